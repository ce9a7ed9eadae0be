"""From the end of an utterance to the first audio of its answer, beside the stock stack, with both's word errors."""

import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path

import anyio
import click
import numpy as np

from benchmarks.corpus import SHARED
from benchmarks.speech import VOICES, spoken
from benchmarks.support import clips
from benchmarks.support.clips import Clip, word_error_rate
from benchmarks.support.stock import Stock
from relaycore.cli import assembly
from relaycore.pipeline.host import Host, Said
from relaycore.rooms.connected import Rooms
from relaycore.server.mcp_tools import tools_connected

#: The stock libraries' threads spin for a moment after their work, which must not count against the other side.
_REST_S = 0.2


@dataclass
class Side:
    milliseconds: list[float] = field(default_factory=list)
    words: list[str] = field(default_factory=list)


async def race(host: Host, stock: Stock, played: list[Clip]) -> tuple[Side, Side]:
    """Turn and turn about, so that both meet the same machine. The stock stack is handed the reply for nothing."""
    theirs, ours = Side(), Side()
    for clip in played:
        await anyio.sleep(_REST_S)
        outcome = await host.answer(Said("home", "kitchen", clip.audio))
        if outcome.error:
            raise click.ClickException(outcome.error)
        await host.report_playback("home", outcome.turn.observation, played=True)
        started = time.perf_counter()
        theirs.words.append(stock.transcribe(clip.audio))
        stock.say_first_sentence(host.homes.policy.language.speakable(outcome.turn.reply))
        ours.words.append(outcome.turn.words or "")
        if outcome.turn.reply:
            theirs.milliseconds.append(1000 * (time.perf_counter() - started))
            ours.milliseconds.append(outcome.timings_ms["first_audio"])
    return theirs, ours


async def compare(host: Host, sets: dict[str, list[Clip]]) -> None:
    stock = Stock()
    click.echo(f"{'':10}{'clips':>6}{'median: stock, own':>27}{'95th percentile':>27}{'word errors':>18}{'capped':>18}")
    async with tools_connected(host):
        await Rooms(host).prepare()
        # This warms both sides up, and gives the home its names and voices.
        await race(host, stock, [Clip(spoken(voice, f"Hi, this is {name}."), "") for name, voice in VOICES.items()])
        for label, played in sets.items():
            sides, row = await race(host, stock, played), f"{label:10}{len(played):6}"
            for theirs, ours in np.percentile([side.milliseconds for side in sides], [50, 95], axis=1):
                row += f"{theirs:11.0f}{ours:6.0f} ms{theirs / ours:6.1f}x"
            rates = (word_error_rate(played, side.words, is_capped) for is_capped in (False, True) for side in sides)
            click.echo(row + "".join(f"{rate:9.1%}" for rate in rates))


@click.command()
@click.option("--share", default=1.0, show_default=True, help="How much of each set to play.")
@click.option("--tuning", is_flag=True, help="Play the half that constants are chosen on.")
@click.option("--speaker", default="campplus", show_default=True)
def main(share: float, tuning: bool, speaker: str) -> None:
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
            anyio.run(compare, host, sets)


if __name__ == "__main__":
    main()
