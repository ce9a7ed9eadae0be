"""Which recogniser hears a family best across a room, in what time and memory, and does noise reduction help?

RNNoise is no dependency: `pip install pyrnnoise`.
"""

import multiprocessing
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path

import click
import numpy as np

from benchmarks.corpus import readers
from benchmarks.support import clips
from benchmarks.support.clips import Clip
from benchmarks.support.moonshine import Moonshine
from relay_local import whisper
from relay_local.runtime import open_session
from relaycore import STT, Audio, Setup
from relaycore.settings import load_settings

_MODELS = ("base", "base.en", "small.en", "moonshine")
#: The default is chosen on these homes, and on two thirds of the speakers. The rest are left for judging the product.
_HOMES = ("college", "colonial")


def denoised(clip: Clip) -> Clip:
    from pyrnnoise import rnnoise

    # It gives each frame two frames late.
    samples = np.pad(clip.audio.at_rate(rnnoise.SAMPLE_RATE).samples.clip(-1, 1), (0, 2 * rnnoise.FRAME_SIZE))
    state = rnnoise.create()
    frames = np.split(samples, range(rnnoise.FRAME_SIZE, len(samples), rnnoise.FRAME_SIZE))
    pcm = np.concatenate([rnnoise.process_mono_frame(state, frame)[0] for frame in frames])
    rnnoise.destroy(state)
    return replace(clip, audio=Audio.from_pcm(pcm.tobytes(), rnnoise.SAMPLE_RATE).at_rate(clip.audio.rate))


def load(model: str) -> STT:
    if model == "moonshine":
        return Moonshine(open_session)
    return whisper.Whisper(Setup(whisper.Options.model_validate({"size": model}), load_settings().cache_dir))


def megabytes(field: str) -> float:
    status = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text().splitlines())
    return int(status[field].split()[0]) / 1024


def measure(model: str, cells: dict[str, list[Clip]]) -> str:
    """One row of the table. It needs a process of its own, so that the memory is this model's."""
    before = megabytes("VmRSS")
    recogniser, row, seconds = load(model), f"{model:10}", list[float]()
    for played in cells.values():
        heard = []
        for clip in played:
            started = time.process_time()
            heard.append(recogniser.transcribe(clip.audio, ()))
            seconds.append(time.process_time() - started)
        row += f"{clips.word_error_rate(played, heard, is_capped=True):18.1%}"
    median, slow = 1000 * np.percentile(seconds, [50, 95])
    return f"{row}{median:8.0f}{slow:6.0f}{megabytes('VmRSS') - before:8.0f}{megabytes('VmHWM') - before:6.0f}"


@click.command()
@click.argument("models", nargs=-1, type=click.Choice(_MODELS))
@click.option("--count", default=40, show_default=True, help="Clips of each kind of speech.")
def main(models: tuple[str, ...], count: int) -> None:
    speakers = [each for each in readers() if each not in readers()[2::3]]
    close = {
        "family": clips.family(count, tuning=True),
        "adults": clips.read_by([each for each in speakers if not each.is_child], count),
        "children": clips.read_by([each for each in speakers if each.is_child], count),
    }
    far = {kind: clips.across_a_room(played, _HOMES) for kind, played in close.items()}
    quieter = {kind: list(map(denoised, played)) for kind, played in far.items()}
    places = {"close": close, "room": far, "RNNoise": quieter}
    cells = {f"{kind}, {place}": played for place, sets in places.items() for kind, played in sets.items()}
    click.echo("Word errors, capped; processor time, median and 95th percentile; memory added, at the end and at most")
    click.echo(f"{'':10}{''.join(f'{cell:>18}' for cell in cells)}{'ms':>14}{'MB':>14}")
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
        for model in models or _MODELS:
            click.echo(pool.submit(measure, model, cells).result())


if __name__ == "__main__":
    main()
