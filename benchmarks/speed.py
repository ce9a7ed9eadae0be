"""From the end of an utterance to the first audio of its answer, beside two peers, with everyone's word errors."""

import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import anyio
import click
import numpy as np

from benchmarks.corpus import SHARED
from benchmarks.speech import VOICES, spoken
from benchmarks.support import clips
from benchmarks.support.clips import Clip, word_error_rate
from benchmarks.support.moonshine import Moonshine
from benchmarks.support.stock import Stock
from relaycore import Audio
from relaycore.cli import assembly
from relaycore.pipeline.host import Host, Said
from relaycore.rooms.connected import Rooms
from relaycore.server.mcp_tools import tools_connected

#: The peers' threads spin for a moment after their work, which must not count against whoever is next.
_REST_S = 0.2
_OWN = "Family Relay"
_PERCENTILES = (5, 50, 95)


@dataclass
class Side:
    milliseconds: list[float] = field(default_factory=list)
    words: list[str] = field(default_factory=list)


class Race:
    def __init__(self, host: Host) -> None:
        self._host, self._stock = host, Stock()
        self._peers: dict[str, Callable[[Audio], str]] = {
            "faster-whisper": self._stock.transcribe,
            "Moonshine": Moonshine().transcribe,
        }

    async def run(self, played: list[Clip]) -> tuple[dict[str, Side], list[dict[str, int]]]:
        """Turn and turn about, so that all meet the same machine. The peers are handed the reply for nothing.

        Gives each one's results, and the time of our stages in each turn.
        """
        host, sides, stages = self._host, {name: Side() for name in (_OWN, *self._peers)}, []
        for clip in played:
            await anyio.sleep(_REST_S)
            outcome = await host.answer(Said("home", "kitchen", clip.audio))
            if outcome.error:
                raise click.ClickException(outcome.error)
            await host.report_playback("home", outcome.turn.observation, played=True)
            sides[_OWN].words.append(outcome.turn.words or "")
            if reply := host.homes.policy.language.speakable(outcome.turn.reply):
                sides[_OWN].milliseconds.append(outcome.timings_ms["first_audio"])
                stages.append(outcome.timings_ms)
            for name, transcribe in self._peers.items():
                await anyio.sleep(_REST_S)
                started = time.perf_counter()
                sides[name].words.append(transcribe(clip.audio))
                if reply:
                    self._stock.say_first_sentence(reply)
                    sides[name].milliseconds.append(1000 * (time.perf_counter() - started))
        return sides, stages


def report(played: list[Clip], sides: dict[str, Side], stages: list[dict[str, int]]) -> None:
    ours = np.percentile(sides[_OWN].milliseconds, _PERCENTILES)
    for name, side in sides.items():
        times = zip(np.percentile(side.milliseconds, _PERCENTILES), ours, strict=True)
        row = "".join(f"{theirs:9.0f} ms{theirs / own:6.1f}x" for theirs, own in times)
        rates = (word_error_rate(played, side.words, is_capped) for is_capped in (False, True))
        click.echo(f"  {name:16}{row}" + "".join(f"{rate:13.1%}" for rate in rates))
    # The time of `tts` is that of the whole reply, most of which is made after its first audio.
    names = [name for name in stages[0] if name not in ("tts", "first_audio")]
    medians = (f"{name} {np.median([each.get(name, 0) for each in stages]):.0f}" for name in names)
    click.echo(f"  Median ms in each stage: {', '.join(medians)}")


async def compare(host: Host, sets: dict[str, list[Clip]]) -> None:
    race, headings = Race(host), "".join(f"{f'{each}th percentile':>19}" for each in _PERCENTILES)
    click.echo(f"{'':18}{headings}{'word errors':>13}{'capped':>13}")
    async with tools_connected(host):
        await Rooms(host).prepare()
        # This warms the peers up, and gives the home its names and voices.
        await race.run([Clip(spoken(voice, f"Hi, this is {name}."), "") for name, voice in VOICES.items()])
        for label, played in sets.items():
            click.echo(f"{label}: {len(played)} clips")
            report(played, *await race.run(played))


@click.command()
@click.option("--share", default=1.0, show_default=True, help="How much of each set to play.")
@click.option("--tuning", is_flag=True, help="Play the half that constants are chosen on.")
@click.option("--speaker", default="campplus", show_default=True)
@click.option("--only", type=click.Choice(["family", "adults", "children"]), help="Play this set alone.")
def main(share: float, tuning: bool, speaker: str, only: str | None) -> None:
    sets = {
        "family": clips.family(round(150 * share), tuning),
        "adults": clips.recorded(round(200 * share), children=False, tuning=tuning),
        "children": clips.recorded(round(100 * share), children=True, tuning=tuning),
    }
    with tempfile.TemporaryDirectory() as folder:
        settings = assembly.configure(
            profile="local",
            stt="whisper",
            speaker=speaker,
            local_models=SHARED / "models",
            data_dir=Path(folder),
            database_url=None,
            log_level="warning",
        )
        with assembly.open_homes(settings) as homes:
            host = assembly.build_host(settings, homes)
            assembly.load_models(host)
            anyio.run(compare, host, {only: sets[only]} if only else sets)


if __name__ == "__main__":
    main()
