"""Does a room wait for somebody who has only paused, and how soon does it answer somebody who has finished?

Each clip is streamed to a real room, which the stream waits for. So the times are of silence, and not of work.
"""

import random
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import cycle
from pathlib import Path

import anyio
import click
import numpy as np

from benchmarks.corpus import SHARED
from benchmarks.speech import VOICES
from benchmarks.support import clips
from benchmarks.support.pauses import Manner, Paused, paused
from relay_local.silero import Silero
from relaycore import Audio
from relaycore.audio import RATE
from relaycore.cli import assembly
from relaycore.household import people, preferences
from relaycore.household.home import Home, new_id
from relaycore.pipeline.host import Host, Outcome, Said
from relaycore.rooms.recorded import Playthrough
from relaycore.rooms.room import Room
from relaycore.server.mcp_tools import tools_connected
from relaycore.turn import Turn

#: Seconds: as the page sends it, the quiet before a clip and after it, and the range of the pauses.
_CHUNK, _LEAD, _TAIL, _PAUSES = 0.04, 0.5, 2.5, (0.3, 1.5)
#: A wait that is shorter than this is no longer than the work that is done in it.
_AT_ONCE = 0.4
_MANNERS: tuple[Manner, ...] = ("abrupt", "trailing", "abrupt", "trailing", "um")
_SLOWNESS = 1.4
_SETS = ("close", "slow", "room", "adults", "children")


@dataclass(frozen=True)
class Case:
    audio: Audio
    #: When the last word ends.
    end: float
    #: Whether it has no wake word, and so follows one.
    is_summoned: bool


@dataclass
class Turns(Playthrough):
    """The turns that a room took, each with the moment in its stream."""

    now: float = 0
    taken: list[tuple[float, Turn]] = field(default_factory=list)

    async def present(self, outcome: Outcome) -> None:
        if not outcome.turn.overheard:
            self.taken.append((self.now, outcome.turn))


def case_of(parts: Paused, homes: tuple[str, ...], is_summoned: bool, draw: random.Random) -> Case:
    def quiet(seconds: float) -> Audio:
        return Audio(np.zeros(round(seconds * RATE), np.float32))

    rest = [quiet(draw.uniform(*_PAUSES)), parts.after] if parts.after else []
    audio = Audio.join([quiet(_LEAD), parts.before, *rest, quiet(_TAIL)])
    hiss = np.random.default_rng(0).normal(0, 0.001, len(audio.samples)).astype(np.float32)
    clip = clips.Clip(Audio(audio.samples + hiss), "")
    heard = clips.across_a_room([clip], homes, draw.randrange(2**32))[0] if homes else clip
    return Case(heard.audio, audio.seconds - _TAIL, is_summoned)


def pairs(name: str, count: int, tuning: bool) -> Iterator[tuple[Case, Case]]:
    """Each request of a set, without a pause and with one."""
    draw = random.Random(name)
    homes = () if name != "room" else ("college", "colonial") if tuning else ("old",)
    if is_read := name in ("adults", "children"):
        parts = _read_aloud(count, name == "children", tuning)
    else:
        slowness, script = _SLOWNESS if name == "slow" else 1, clips.script(count, tuning)
        long_enough = ((voice, words) for voice, words, _ in script if len(words.split()) > 1)
        parts = (
            (paused(voice, words, "fluent", slowness), paused(voice, words, manner, slowness))
            for (voice, words), manner in zip(long_enough, cycle(_MANNERS))
        )
    for whole, broken in parts:
        yield case_of(whole, homes, is_read, draw), case_of(broken, homes, is_read, draw)


def _read_aloud(count: int, children: bool, tuning: bool) -> Iterator[tuple[Paused, Paused]]:
    """Real people who stopped in the middle of a sentence. That pause of their own is drawn out."""
    vad, found = Silero(None), 0  # type: ignore[arg-type]
    for clip in clips.recorded(min(8 * count, 400), children, tuning):
        if found < count and len(spans := vad.find_speech(clip.audio)) > 1:
            found, audio = found + 1, clip.audio.between(0, spans[-1][1])
            yield Paused(audio, None), Paused(audio.between(0, spans[0][1]), audio.between(spans[1][0], audio.seconds))


def _settle(home: Home) -> None:
    preferences.set_consent(home, True)
    for name in (*VOICES, "Grandma"):
        people.add(home, name, "adult")


async def play(host: Host, case: Case) -> list[tuple[float, Turn]]:
    """In a household of its own. Gives each turn, with its seconds after the last word."""
    host.homes.apply(household := new_id(), _settle)
    async with anyio.create_task_group() as tasks:
        room = Room(host, Said(household, "kitchen"), turns := Turns(), (), tasks, aloud=False)
        await room.stream(True)
        if case.is_summoned:
            await room.summon()
        for start in np.arange(0, case.audio.seconds, _CHUNK):
            turns.now = start + _CHUNK - case.end
            await room.feed(case.audio.between(start, start + _CHUNK))
            await room.settle()
            if turns.taken and turns.taken[-1][0] >= 0:
                break
        room.close()
    return turns.taken


def _done(turn: Turn) -> tuple[str | None, list[str]]:
    return turn.request, [each.call.name for each in turn.results if not each.refusal]


async def measure(host: Host, name: str, count: int, tuning: bool, is_verbose: bool) -> None:
    waits, broken_off, cut, mended, understood = list[float](), 0, 0, 0, 0
    for whole, broken in pairs(name, count, tuning):
        fluent, halting = await play(host, whole), await play(host, broken)
        if is_verbose:
            for at, turn in fluent + halting:
                click.echo(f"  {at:5.2f} {turn.words} -> {turn.reply}")
        if not (fluent and halting):
            continue
        waits.append(fluent[-1][0])
        understood += fluent[-1][1].request is not None
        broken_off += fluent[0][0] < 0
        if halting[0][0] < 0:
            last = halting[-1][1]
            cut, mended = cut + 1, mended + (last.continues is not None and _done(last) == _done(fluent[-1][1]))
    median, slow = np.percentile(waits, [50, 95])
    at_once = np.mean(np.array(waits) < _AT_ONCE)
    click.echo(
        f"{name:10}{len(waits):6}{understood:12}{at_once:9.0%}{median:8.2f}{slow:6.2f}{broken_off:9}{cut:16}{mended:11}"
    )


async def measure_all(host: Host, sets: tuple[str, ...], count: int, tuning: bool, is_verbose: bool) -> None:
    click.echo(f"{'':28}{'With no pause: wait, in seconds':>32}{'With a pause':>27}")
    fluent = f"{'woke':>6}{'understood':>12}{'at once':>9}{'median':>8}{'95th':>6}{'cut off':>9}"
    click.echo(f"{'':10}{fluent}{'cut off':>16}{'put right':>11}")
    async with tools_connected(host):
        for name in sets:
            await measure(host, name, count, tuning, is_verbose)


@click.command(help=__doc__)
@click.argument("sets", nargs=-1, type=click.Choice(_SETS))
@click.option("--requests", default=100, show_default=True, help="In each set.")
@click.option("--tuning", is_flag=True, help="Play the sentences, speakers and homes that constants are chosen on.")
@click.option("--verbose", is_flag=True, help="Print every turn.")
def main(sets: tuple[str, ...], requests: int, tuning: bool, verbose: bool) -> None:
    with tempfile.TemporaryDirectory() as folder:
        settings = assembly.configure(
            profile="local",
            stt="whisper",
            local_models=SHARED / "models",
            data_dir=Path(folder),
            database_url=None,
            log_level="error",
        )
        with assembly.open_homes(settings) as homes:
            assembly.load_models(host := assembly.build_host(settings, homes))
            anyio.run(measure_all, host, sets or _SETS, requests, tuning, verbose)


if __name__ == "__main__":
    main()
