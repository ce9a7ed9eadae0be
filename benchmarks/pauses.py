"""Is a request understood the same with a pause in it?

A hesitation or a full stop is put after a word drawn with a fixed seed. The reading is compared with the fluent one.
"""

import random
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime

import click

from benchmarks.language import MEMBERS, OWN_SENTENCES, read_cases
from benchmarks.support.english import SKILLS
from relaycore import Identity, Prompt, ToolCall, ToolResult
from relaycore.language import memo
from relaycore.language.classifier.model import FOREIGN
from relaycore.language.grammar.responder import Sentences
from relaycore.language.recipients.members import Member
from relaycore.language.recipients.resolving import Resolver
from scripts.classifier import data

_NOW = datetime(2027, 3, 2, 7, 20, tzinfo=UTC)
#: How recognisers write a pause.
_PAUSES = {"um": " um ", "commas": ", uh, ", "dots and um": "... um... ", "dots": "... ", "full stop": ". "}
_OUTCOMES = ("same", "asks or refuses", "something else")
_MOST_CALLS = 8


@click.command(help=__doc__)
@click.option("--tuning", is_flag=True, help="Use other sentences than those that are reported, and list the mistakes.")
def main(tuning: bool) -> None:
    written = data.written_by_people(data.REQUESTS, data.REQUESTS.parent)
    ours = (each for each in written if each.is_scored and each.kind != FOREIGN)
    sets = {
        "people's": [each.words for each in ours if (each.is_for_tuning if tuning else each.is_held_out)],
        "the family's": [each["text"] for each in read_cases(OWN_SENTENCES)][tuning::2],
    }
    grammar = Sentences(SKILLS.grammar)
    for name, sentences in sets.items():
        counts = Counter(_outcomes(sentences, grammar, tuning))
        click.echo(f"{name:14}" + "".join(f"{each:>17}" for each in _OUTCOMES))
        for pause in _PAUSES:
            click.echo(f"{pause:14}" + "".join(f"{counts[pause, each]:17}" for each in _OUTCOMES))


def _outcomes(sentences: list[str], grammar: Sentences, lists_mistakes: bool) -> Iterator[tuple[str, str]]:
    for text in sentences:
        words, (calls, reply) = text.split(), _reading(text, grammar)
        if len(words) < 2 or not (calls or reply):
            continue
        for name, pause in _PAUSES.items():
            place = random.Random(name + text).randrange(1, len(words))
            rest = " ".join(words[place:])
            rest = rest[0].upper() + rest[1:] if name == "full stop" else rest
            paused = " ".join(words[:place]).rstrip(",.?!") + pause + rest
            now_calls, now_reply = _reading(paused, grammar)
            is_same = _plain(now_calls or now_reply) == _plain(calls or reply)
            is_open = not now_calls and (not now_reply or now_reply.endswith("?"))
            owns_up = SKILLS.language.say("part_not_done") in now_reply
            yield name, (outcome := _OUTCOMES[0 if is_same else 1 if is_open or owns_up else 2])
            if lists_mistakes and not is_same:
                click.echo(f"{outcome}: {paused} -> {now_calls or now_reply}, not {calls or reply}")


def _reading(words: str, grammar: Sentences) -> tuple[list[tuple[str, object]], str]:
    """The calls that a turn would make if each were refused, and the grammar's own words."""
    prompt = Prompt(words, _NOW, Identity("confirmed", "Dad"), MEMBERS, guessing="freely")
    with memo.using({}):
        prompt = Resolver(prompt, SKILLS.grammar, [Member((each,)) for each in MEMBERS], is_spoken=True).resolve()
        while isinstance(step := grammar.respond(prompt), ToolCall) and len(prompt.results) < _MOST_CALLS:
            prompt = replace(prompt, results=(*prompt.results, ToolResult(step, "", refusal="unmade")))
    calls = [(each.call.name, sorted(each.call.arguments.items())) for each in prompt.results]
    return [*calls], step if isinstance(step, str) else ""


def _plain(reading: object) -> str:
    """Capitals and punctuation inside a message or a title change nothing that is done."""
    return " ".join(re.findall(r"\w+|'", str(reading).lower()))


if __name__ == "__main__":
    main()
