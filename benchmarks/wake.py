"""Does the wake word wake the device, close up and across a room, and does anything else?

Every clip is a `hands_free` line of a real `relay replay`. `FR_*` variables are passed on, so `FR_WAKE=none` measures
waking by the transcript alone. Constants are chosen with `--tuning`, which has other recordings, speakers, rooms and
words than the figures that are published.
"""

import json
import os
import runpy
import subprocess
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click
import numpy as np
from click.testing import CliRunner

from benchmarks.corpus import SHARED, readers
from benchmarks.speech import VOICES, spoken
from relaycore import Audio
from relaycore.audio import decode_file
from relaycore.cli import main as relay

_KITCHEN = SHARED / "kitchen"
_TUNING_HOMES, _HELD_OUT_HOMES = ("college", "colonial"), ("old",)
_TUNING_WORDS = ("Juniper", "Mister Kettle", "Zorblat", "Blue lantern")
_HELD_OUT_WORDS = ("Alexa", "Snowboy", "Smart mirror", "View glass")
#: Each call, with a part of the reply that it must get. The wake word alone gets none.
_CALLS = {
    "{}.": None,
    "{}, what time is it?": "It's ",
    "{}, it's Dad.": "Hello",
    "{}, tell Leo to come down.": "tell Leo",
}
_MEMBERS = (*VOICES, "Riley", "Leila")
_TUNING_NEAR_MISSES = (
    "Really?",
    "Really, it's fine.",
    "Relay race today.",
    "Hey, relax.",
    "Riley, come here.",
    "Leila!",
    "Ready?",
    "Hey, really good job.",
    "Delay it.",
    "Hey Leo.",
)
_HELD_OUT_NEAR_MISSES = (
    *_TUNING_NEAR_MISSES[:3],
    "Hey Riley.",
    "Hey Leila, dinner is ready.",
    "Oh, really?",
    "We're late!",
    "Replay that bit.",
    "Relax, it's only rain.",
    "Rarely.",
    "We lay on the grass.",
    "Hooray!",
)


@dataclass(frozen=True)
class Trials:
    is_tuning: bool
    #: Whether to print each clip that went wrong.
    is_verbose: bool

    def people(self) -> Iterator[str]:
        """Real people who say the wake word alone."""
        for folder in sorted((_KITCHEN / "wake").iterdir()):
            clips = [decode_file(each) for each in sorted(folder.iterdir())[not self.is_tuning :: 2]]
            for place, results in self._near_and_far(clips, folder.name):
                woke = self._count(results, [result["woke"] for result in results])
                yield f"{folder.name}, {place}: woke for {woke} of {len(clips)}"

    def requests(self) -> Iterator[str]:
        """Piper's voices, with the wake word alone and before a request."""
        others = _TUNING_WORDS if self.is_tuning else _HELD_OUT_WORDS
        for word, phrase in [("Relay", "Relay"), ("Relay", "Hey Relay"), *zip(others, others, strict=True)]:
            calls = list(_CALLS.items())[: None if word == "Relay" else 2]
            clips = [spoken(voice, call.format(phrase)) for voice in VOICES.values() for call, _ in calls]
            for place, results in self._near_and_far(clips, word, _MEMBERS):
                woke = sum(result["woke"] for result in results)
                right = self._count(
                    results,
                    [
                        result["woke"] and (part in (result["reply"] or "") if part else not result["reply"])
                        for result, (_, part) in zip(results, cycle(calls))
                    ],
                )
                yield f"{phrase}, {place}: woke for {woke} of {len(clips)}, and did the right thing for {right}"

    def near_misses(self) -> Iterator[str]:
        """What a family says that sounds like "Relay", in Piper's voices."""
        texts = _TUNING_NEAR_MISSES if self.is_tuning else _HELD_OUT_NEAR_MISSES
        clips = [spoken(voice, text) for voice in VOICES.values() for text in texts]
        for place, results in self._near_and_far(clips, "Relay", _MEMBERS):
            yield f"near misses, {place}: woke for {_count_woken(results)} of {len(clips)}"

    def talk(self, word: str, is_everybody: bool, places: Sequence[str]) -> Iterator[str]:
        """Real adults and children who read sentences."""
        chosen = [each for place, each in enumerate(readers()) if is_everybody or (place % 3 != 2) == self.is_tuning]
        clips = [clip for reader in chosen for clip in reader.recordings()]
        minutes = sum(clip.seconds for clip in clips) / 60
        for place, results in self._near_and_far(clips, word, places=places):
            yield f"talk, {place}: {word} woke for {_count_woken(results)} of {len(clips)} ({minutes:.0f} minutes)"

    def _near_and_far(
        self, clips: list[Audio], word: str, members: Sequence[str] = (), places: Sequence[str] = ("close", "far")
    ) -> Iterator[tuple[str, list[dict[str, Any]]]]:
        homes = _TUNING_HOMES if self.is_tuning else _HELD_OUT_HOMES
        heard = [each for place in places for each in (clips if place == "close" else across_a_room(clips, homes))]
        results = replay(heard, word, members)
        for number, place in enumerate(places):
            yield place, results[number * len(clips) : (number + 1) * len(clips)]

    def _count(self, results: list[dict[str, Any]], are_right: list[bool]) -> int:
        wrong = [each["transcript"] for each, is_right in zip(results, are_right, strict=True) if not is_right]
        if self.is_verbose:
            click.echo(f"  missed: {wrong}", err=True)
        return len(results) - len(wrong)


def _count_woken(results: list[dict[str, Any]]) -> int:
    woken = [(number, each["transcript"]) for number, each in enumerate(results) if each["woke"]]
    if woken:
        click.echo(f"  woke for: {woken}", err=True)
    return len(woken)


def across_a_room(clips: Sequence[Audio], homes: Sequence[str]) -> list[Audio]:
    """Through `kitchen.py`, in these homes by turns."""
    kitchen, rng = runpy.run_path(str(_KITCHEN / "kitchen.py"))["Kitchen"], np.random.default_rng(0)
    with TemporaryDirectory() as temporary:
        # It picks any home that its folder has, so each is given a folder with one.
        for home in homes:
            (folder := Path(temporary, home, "homes")).mkdir(parents=True)
            (folder / home).symlink_to(_KITCHEN / "homes" / home)
            folder.with_name("noise").symlink_to(_KITCHEN / "noise")
        rooms = cycle([kitchen(Path(temporary, home), rng) for home in homes])
        return [Audio(next(rooms).hear(clip.samples).astype(np.float32)) for clip in clips]


def replay(clips: Sequence[Audio], wake_word: str, members: Sequence[str]) -> list[dict[str, Any]]:
    """The clips are ten minutes apart, so that none follows on from another. Voices play no part in waking."""
    variables = os.environ | {"FR_WAKE_WORD": wake_word, "FR_SPEAKER": "switch", "FR_LOG_LEVEL": "error"}
    with TemporaryDirectory() as folder:
        options = ["--profile=local", f"--data-dir={folder}/data"]
        for name in members:
            CliRunner().invoke(relay, ["members", "add", name, "--role=adult", *options], catch_exceptions=False)
        with Path(folder, "clips.jsonl").open("w") as script:
            for number, clip in enumerate(clips):
                Path(folder, f"{number}.wav").write_bytes(clip.to_wav())
                at = datetime.fromisoformat("2027-03-02T07:00Z") + number * timedelta(minutes=10)
                print(json.dumps({"audio": f"{number}.wav", "hands_free": True, "at": at.isoformat()}), file=script)
        command = [sys.executable, "-m", "relaycore", "replay", script.name, "--json", *options]
        played = subprocess.run(command, env=variables, stdout=subprocess.PIPE, text=True, check=True)
        return [json.loads(line) for line in played.stdout.splitlines()]


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(["people", "requests", "near-misses", "talk"]))
@click.option("--tuning", is_flag=True, help="Use the part of each set that constants are chosen on.")
@click.option("--verbose", is_flag=True, help="Print the transcripts of the clips that went wrong.")
@click.option("--talk-word", default="Relay", show_default=True, help="The wake word during the talk.")
@click.option("--talk-from", multiple=True, default=["close", "far"], type=click.Choice(["close", "far"]))
@click.option("--everybody", is_flag=True, help="All two hours of talk, from the speakers of both parts.")
def main(
    parts: tuple[str, ...], tuning: bool, verbose: bool, talk_word: str, talk_from: tuple[str, ...], everybody: bool
) -> None:
    trials = Trials(tuning, verbose)
    measures = {
        "people": trials.people(),
        "requests": trials.requests(),
        "near-misses": trials.near_misses(),
        "talk": trials.talk(talk_word, everybody, talk_from),
    }
    for part in parts or measures:
        for line in measures[part]:
            click.echo(line)


if __name__ == "__main__":
    main()
