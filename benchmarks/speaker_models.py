"""How long does each speaker model take over a real recording, beside the first? They take turns, on one thread."""

import time

import click

from benchmarks.support import clips
from benchmarks.support.ears import Ears
from benchmarks.support.spread import heading, row


@click.command(help=__doc__)
@click.argument("models", nargs=-1)
@click.option("--recordings", default=100, show_default=True)
def main(models: tuple[str, ...], recordings: int) -> None:
    speakers = {name: Ears(name).speaker for name in models or ("campplus", "campplus_int8")}
    seconds = {name: list[float]() for name in speakers}
    for clip in clips.recorded(recordings, children=False):
        for name, speaker in speakers.items():
            started = time.perf_counter()
            speaker.voiceprint(clip.audio)
            seconds[name].append(time.perf_counter() - started)
    heading("One voiceprint")
    first = next(iter(seconds.values()))
    for name, own in seconds.items():
        row(name, own, None if own is first else first)


if __name__ == "__main__":
    main()
