"""Mangled sentences and files, for the fuzz tests and for `benchmarks.slowest`."""

import json
import re
from collections.abc import Sequence
from datetime import UTC, datetime
from functools import cache
from pathlib import Path

from hypothesis import strategies as st

from benchmarks.support.english import SKILLS
from relaycore import Identity, Prompt, Setup, ToolCall
from relaycore.hooks import NoOptions
from relaycore.inputs import limits
from relaycore.language import memo
from relaycore.language.cues import find_cues
from relaycore.language.grammar.responder import Sentences
from relaycore.language.recipients.members import Member
from relaycore.language.recipients.resolving import Resolver
from relaycore.language.sentence import Sentence
from relaycore.language.waking import Waking
from relaycore.pipeline.definition import Pipeline, read_pipeline
from relaycore.pipeline.grammar_provider import load_sentences
from relaycore.pipeline.host import Host
from relaycore.skills.plans.planning.routine import Routine, load_routine

_NAMES, _NOW = ("Dad", "Hannah", "Leo", "Mom"), datetime(2027, 3, 2, 9, tzinfo=UTC)
_LINES = [
    json.loads(line)["text"] for line in Path(__file__).parent.with_name("sentences.jsonl").read_text().splitlines()
]
_ERRANDS = "add to the list order text leave by can't help takes minutes done Relay 8:12 25:99 99999999999 ² ٣"
_VALUES = [
    "[]",
    "{}",
    "[[1]]",
    "-1",
    "0",
    "1e999",
    "nan",
    "true",
    '""',
    '"\\u0000"',
    '"²:²²"',
    "07:00:00",
    "2027-03-02",
]

_word = st.sampled_from(sorted({*" ".join(_LINES).split()})) | st.sampled_from(_ERRANDS.split()) | st.text(max_size=4)
_phrase = st.lists(_word | st.sampled_from(_LINES), max_size=6).map(" ".join)
#: Repeats are what make a regular expression slow.
sentences = st.builds(
    lambda first, middle, times, last: f"{first} {f'{middle} ' * times}{last}"[: limits.TURN_CHARACTERS],
    *(_phrase, _phrase, st.sampled_from([0, 1, 1, 1, 1, 2, 5, 1000]), _phrase),
)


@st.composite
def mutations(draw: st.DrawFn, originals: Sequence[str]) -> str:
    """Mostly still TOML, so that what lies behind the parser is reached."""
    lines = [line for line in draw(st.sampled_from(originals)).splitlines() if line and not line.startswith("#")]
    values = st.sampled_from(_VALUES + re.findall(r'"[^"\n]*"', "\n".join(lines))) | st.text(max_size=9).map(json.dumps)
    for _ in range(draw(st.integers(1, 3))):
        place = draw(st.integers(0, len(lines) - 1))
        revalued = values.map(f"{lines[place].partition('=')[0]}= ".__add__)
        lines[place] = draw(revalued | revalued.map(str.strip) | st.sampled_from(["", *lines]) | st.text(max_size=9))
    return "\n".join(lines)


@cache
def _grammar() -> Sentences:
    return load_sentences(Setup(NoOptions(), Path()))


def understand(words: str) -> str | ToolCall | None:
    """All that a turn does with its words."""
    language = SKILLS.language
    prompt = Prompt(words, _NOW, Identity("confirmed", "Dad"), _NAMES, guessing="freely")
    with memo.using({}):
        Waking("Relay", _NAMES, _NOW, SKILLS.grammar).request_in(words)
        list(find_cues(Sentence.of(words, _NAMES, language)))
        resolver = Resolver(prompt, SKILLS.grammar, [Member((each,)) for each in _NAMES], is_spoken=True)
        return _grammar().respond(resolver.resolve())


def read_pipeline_text(text: str, path: Path, host: Host) -> Pipeline:
    path.write_text(text, "utf-8")
    tasks = (task for pipeline in host.pipelines.values() for step in pipeline for task in step)
    return read_pipeline(path, "spoken", {task.stage.name: task.stage for task in tasks})


def read_routine_text(text: str, path: Path) -> Routine:
    path.write_text(text, "utf-8")
    return load_routine(path)
