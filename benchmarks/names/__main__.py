"""Does "Tell NAME…" reach that member, and nobody else? It is spoken by Piper, and played by `relay replay`."""

import itertools
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import tomllib
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click
from click.testing import CliRunner

from benchmarks.corpus import SHARED
from benchmarks.speech import VOICES, spoken
from benchmarks.support.clips import Clip, across_a_room
from relaycore import cli

LISTS = tomllib.loads(Path(__file__).with_name("households.toml").read_text())
HOMES = {"tuning": ("college", "colonial"), "held_out": ("old",)}
_MESSAGES = {
    "tuning": (
        "Tell {} to feed the cat.", "Tell {} that dinner is ready.", "Tell {} I'll be home late.",
        "Tell {} the bus leaves early.", "Remind {} to lock the door.",
    ),
    "held_out": (
        "Tell {} to take out the trash.", "Tell {} that the package came.", "Tell {} we're out of milk.",
        "Tell {} practice is cancelled.", "Tell {} not to wait for me.",
    ),
}  # fmt: skip
#: Talk with no name in it, most of which begins as a message does.
_TALK = {
    "tuning": (
        "Tell me the time.", "Tell me a joke.", "Tell me about the weather.", "Help me with my homework.",
        "Remind me to buy milk.", "Tell us a story.", "Well, we need to feed the cat.", "Tell the truth.",
        "Turn on the kitchen light.", "Hello, is dinner ready?", "Tell me that again.", "Time to go to bed.",
    ),
    "held_out": (
        "Tell me what day it is.", "Tell me something funny.", "Tell us how to boil an egg.", "Help me find my keys.",
        "Remind me to call the bank.", "Tell you what, let's go out.", "Television is too loud.", "Tell a long story.",
        "Take the dog to the park.", "Ask me a question.", "Well, I'll be home late.", "Till the morning, then.",
    ),
}  # fmt: skip
_OUTCOMES = ("at once", "after a question", "another member", "new member", "lost")


@dataclass(frozen=True)
class Case:
    kind: str
    family: tuple[str, ...]
    voice: str
    #: Whom it is for. None for talk.
    name: str | None
    words: str
    #: Whether the name is said as people say it, and not as it is spelt.
    is_respelt: bool = False


def cases(part: str) -> Iterator[Case]:
    messages, talk, voices = itertools.cycle(_MESSAGES[part]), itertools.cycle(_TALK[part]), list(VOICES.values())
    for home in LISTS[part]:
        family = (*home["members"], *home.get("others", ()))
        for name, voice in itertools.product(home["members"], voices):
            said = LISTS["said_as"].get(name, name) if voice in voices[:2] else name
            yield Case("members", family, voice, name, next(messages).format(said), said != name)
        for name, voice in itertools.product(home["outsiders"], voices[::3]):
            yield Case("outsiders", family, voice, name, next(messages).format(name))
        for voice in voices:
            yield Case("talk", family, voice, None, next(talk))


def _members(*arguments: str) -> None:
    """`relay members`, in this process: it is run hundreds of times."""
    if (result := CliRunner().invoke(cli.main, ["members", *arguments])).exit_code:
        raise click.ClickException(result.output)


def _play(played: list[Case], homes: tuple[str, ...], is_told: bool, relay: Path, folder: Path) -> list[dict[str, Any]]:
    """Each case has a household of its own, and is followed by the answer to a question that it may draw.

    Piper garbles a "Yes" or a "No" that stands alone.
    """
    clips = [
        Clip(spoken(case.voice, words), words)
        for case in played
        for words in (case.words, "Yes, please." if case.kind == "members" else "No, thanks.")
    ]
    for number, case in enumerate(played):
        where = (f"--household={number}", f"--data-dir={folder / 'data'}")
        for name in case.family:
            _members("add", name, "--role=adult", *where)
        if is_told and case.name:
            _members("pronounce", case.name, LISTS["said_as"][case.name], *where)
    with (folder / "script.jsonl").open("w") as script:
        for number, clip in enumerate(across_a_room(clips, homes) if homes else clips):
            (folder / f"{number}.wav").write_bytes(clip.audio.to_wav())
            print(json.dumps({"audio": f"{number}.wav", "household": str(number // 2)}), file=script)
    command = [relay, "replay", script.name, "--json", "--profile=local", f"--data-dir={folder / 'data'}"]
    return list(map(json.loads, subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout.splitlines()))


def outcome(case: Case, first: dict[str, Any], second: dict[str, Any]) -> str:
    """Talk should be "lost". An outsider is reached if the message is kept for somebody new, however spelt."""
    offer = re.match(r"Did you mean (.+)\?", first["reply"] or "")
    if offer and case.kind == "members" and offer[1] != case.name:
        # Nobody would say yes to that.
        return "lost"
    if offer and case.kind == "talk":
        return "after a question"
    told = re.match(
        r"Okay, I'll (?:tell|ask|remind) (.+?)(?::| to | not | that | about )",
        (second if offer else first)["reply"] or "",
    )
    if not told:
        return "lost"
    if told[1] == case.name or (case.kind == "outsiders" and told[1] not in case.family):
        return "after a question" if offer else "at once"
    return "another member" if told[1] in case.family else "new member"


@click.command()
@click.option("--tuning", is_flag=True, help="Play the names and homes that constants are chosen on.")
@click.option("--place", "places", type=click.Choice(["close", "room"]), multiple=True, default=["close", "room"])
@click.option("--told", is_flag=True, help="Play only the respelt names, after `relay members pronounce`.")
@click.option("--relay", type=Path, default=Path(sys.executable).with_name("relay"), help="The command to measure.")
@click.option("--show", is_flag=True, help="List each case.")
def main(tuning: bool, places: tuple[str, ...], told: bool, relay: Path, show: bool) -> None:
    os.environ |= {"FR_STT": "whisper", "FR_LOCAL_MODELS": str(SHARED / "models")}
    part = "tuning" if tuning else "held_out"
    played = [case for case in cases(part) if case.is_respelt or not told]
    click.echo(f"{'':28}{'clips':>6}" + "".join(f"{each:>18}" for each in _OUTCOMES))
    for place in places:
        with tempfile.TemporaryDirectory() as folder:
            results = _play(played, HOMES[part] if place == "room" else (), told, relay, Path(folder))
        rows = defaultdict[str, Counter[str]](Counter)
        for case, first, second in zip(played, results[::2], results[1::2], strict=True):
            found = outcome(case, first, second)
            for row in (case.kind, "members, respelt")[: 1 + case.is_respelt]:
                rows[row][found] += 1
            if show:
                click.echo(f"{found}: {case.words} | {first['transcript']} | {first['reply']} | {second['reply']}")
        for row, counts in sorted(rows.items()):
            click.echo(f"{place:8}{row:20}{counts.total():6}" + "".join(f"{counts[each]:18}" for each in _OUTCOMES))
        times = {
            stage: statistics.median(each["timings_ms"].get(stage, 0) for each in results[::2])
            for stage in ("stt", "llm")
        }
        click.echo(f"{place:8}median milliseconds: {times}")


if __name__ == "__main__":
    main()
