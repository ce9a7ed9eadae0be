"""A real `local` server, spoken to through a display's WebSocket in real time: its delay, its memory, and its rest.

A time ends when the first piece of the answer has arrived. A row's ratio is its time to that of its table's first row.
Linux only. Name some SECTIONS to run only those.
"""

import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import click
import numpy as np

from benchmarks.speech import VOICES, spoken
from benchmarks.support import clips
from benchmarks.support.asking import Answer, Asked, push_to_talk, say
from benchmarks.support.clips import Request
from benchmarks.support.display import Display, open_display
from benchmarks.support.peers import Peers, PeerTimes
from benchmarks.support.server import Server, serving
from benchmarks.support.spread import heading, row
from relaycore.audio import RATE, Audio

#: Seconds of silence after which the peers take a request to be over.
PAUSE = 1.0
#: Seconds from the last word to letting go of the talk button. The page waits about this long for a last syllable.
_LET_GO_S = 0.2
#: Seconds of other talk before a request, and of quiet between the two.
_TALK_S, _AFTER_TALK_S = 25, 1.3
#: How many requests are made in one state of the house, before the next state has its turn at the same ones.
_BLOCK = 5
#: Each state: whether there are three microphones, a television at the other two, and whether those hear the request.
_HOUSES = {
    "one microphone": (False, False, False),
    "three, with a television at two": (True, True, False),
    "the same, and all hear the request": (True, True, True),
    "three that all hear it, with no television": (True, False, True),
}


@dataclass
class Run:
    stack: ExitStack
    checkout: Path | None
    chunk_s: float
    tuning: bool
    is_verbose: bool

    @cached_property
    def server(self) -> Server:
        return self.stack.enter_context(serving(self.checkout))

    @cached_property
    def kitchen(self) -> Display:
        """In a home that knows the four voices, and has answered hands-free before."""
        display = self.connect(self.server.first_device | self.server.adult)
        for name, voice in VOICES.items():
            push_to_talk(spoken(voice, f"Hi, this is {name}."), display, is_live=False).settle(0)
        with display.hands_free():
            say(spoken("john", "Hey Relay, what day is it?"), [display]).settle()
        return display

    @cached_property
    def peers(self) -> Peers:
        return Peers(spoken("john", "What day is it?"))

    def connect(self, cookies: dict[str, str]) -> Display:
        return self.stack.enter_context(open_display(self.server.url, cookies, self.chunk_s))

    def requests(self, count: int, call: str = "Hey Relay, ") -> list[Request]:
        return clips.requests(count, self.tuning, call)

    def note(self, request: Request, answer: Answer) -> Answer:
        if self.is_verbose:
            took = answer.verdict if answer.seconds is None else f"{1000 * answer.seconds:.0f} ms"
            click.echo(f"{took:>9} {request.words!r}: {answer.transcript!r} -> {answer.reply!r} {answer.stages_ms}")
        return answer


def _race(peers: Peers, request: Request, asked: Asked) -> PeerTimes | None:
    """The peers have their turn as soon as the server has had its own."""
    answer = asked.wait()
    return None if answer.seconds is None else peers.time(request.audio, answer.reply)


def _seconds(answers: Sequence[Answer]) -> list[float | None]:
    return [each.seconds for each in answers]


def _beside_peers(answers: Sequence[Answer], peers: Sequence[PeerTimes | None], pause: float) -> None:
    ours, after = _seconds(answers), f", after {pause:g} s of pause" if pause else ""
    timed = [each if own is not None else None for each, own in zip(peers, ours, strict=True)]
    row("Family Relay", ours)
    row(f"faster-whisper base and Piper{after}", [each.stock + pause if each else None for each in timed], ours)
    row(f"Moonshine base and Piper{after}", [each.moonshine + pause if each else None for each in timed], ours)
    if pause:
        row("Moonshine base and Piper, with no pause", [each.moonshine if each else None for each in timed], ours)


def _account_for(answers: Sequence[Answer], label: str = "") -> None:
    """What is left out of the times, and the turns' own account of them. A stage may have run before the last word."""
    verdicts = Counter(each.verdict for each in answers)
    counts = ", ".join(f"{verdicts[each]} {each}" for each in ("cut off", "doubled", "missing", "failed"))
    click.echo(f"  {label}{': ' if label else ''}{len(answers)} asked, {counts}")
    traces = [each.stages_ms for each in answers if each.stages_ms]
    if stages := dict.fromkeys(name for each in traces for name in each):
        medians = (f"{name} {np.median([each.get(name, 0) for each in traces]):.0f}" for name in stages)
        click.echo(f"    the median of each stage, in ms: {', '.join(medians)}")


def first(run: Run, count: int) -> None:
    """Each of `count` new servers is spoken to as soon as it has a display, and then hears the same again."""
    cold, warm = [], []
    for request in run.requests(count):
        with (
            serving(run.checkout) as server,
            open_display(server.url, server.first_device, run.chunk_s) as display,
            display.hands_free(),
        ):
            cold.append(run.note(request, say(request.audio, [display]).settle()))
            warm.append(run.note(request, say(request.audio, [display]).settle()))
    heading("Last word to first audio, after start-up")
    row("the second request", _seconds(warm))
    row("the first", _seconds(cold), _seconds(warm))
    _account_for(cold + warm)


def hands_free(run: Run, count: int) -> None:
    requests, stacks, kitchen = run.requests(count), run.peers, run.kitchen
    answers, peers = list[Answer](), list[PeerTimes | None]()
    with kitchen.hands_free():
        for request in requests:
            peers.append(_race(stacks, request, asked := say(request.audio, [kitchen])))
            answers.append(run.note(request, asked.settle()))
    for label, kinds in (("all requests", (True, False)), ("leaving a message", (True,)), ("the rest", (False,))):
        chosen = [number for number, each in enumerate(requests) if each.is_message in kinds]
        heading(f"Last word to first audio, hands-free: {label}")
        _beside_peers(own := [answers[each] for each in chosen], [peers[each] for each in chosen], PAUSE)
        _account_for(own)
    heading("First word to the chime")
    row("a request", [each.chime_seconds for each in answers])


def button(run: Run, count: int) -> None:
    requests, stacks, kitchen = run.requests(count, call=""), run.peers, run.kitchen
    held, whole, peers = list[Answer](), list[Answer](), list[PeerTimes | None]()
    for request in requests:
        length = round((clips.speech_span(request.audio)[1] + _LET_GO_S) * RATE)
        clip = Audio(np.r_[request.audio.samples, np.zeros(RATE, np.float32)][:length])
        peers.append(_race(stacks, request, asked := push_to_talk(clip, kitchen, is_live=True)))
        held.append(run.note(request, asked.settle(0)))
        whole.append(run.note(request, push_to_talk(clip, kitchen, is_live=False).settle(0)))
    for label, answers in (("letting go of the talk button", held), ("a whole clip", whole)):
        heading(f"To first audio from {label}")
        _beside_peers(answers, peers, pause=0)
        _account_for(answers)


@contextmanager
def _open(displays: Sequence[Display], television: Audio | None) -> Iterator[None]:
    with ExitStack() as stack:
        for each in displays:
            stack.enter_context(each.hands_free())
        if television:
            for each in displays[1:]:
                each.hear(television, time.perf_counter())
            # So that the first request does not begin together with the talk.
            time.sleep(2)
        yield


def television(run: Run, count: int) -> None:
    displays = [run.kitchen, *(run.connect(run.server.pair() | run.server.adult) for _ in range(2))]
    requests, answers = run.requests(count), {label: list[Answer]() for label in _HOUSES}
    for block, start in enumerate(range(0, count, _BLOCK)):
        programme = clips.television(30 * _BLOCK, seed=block, tuning=run.tuning)
        # In turn forwards and backwards, so that no state always meets the house as another has left it.
        for label, (has_three, has_television, all_hear) in list(_HOUSES.items())[:: -1 if block % 2 else 1]:
            with _open(used := displays if has_three else displays[:1], programme if has_television else None):
                for request in requests[start : start + _BLOCK]:
                    answers[label].append(run.note(request, say(request.audio, used, all_hear).settle()))
    heading("Last word to first audio, with other microphones")
    alone = next(iter(answers.values()))
    for label, own in answers.items():
        row(label, _seconds(own), None if own is alone else _seconds(alone))
    for label, own in answers.items():
        _account_for(own, label)


def talk(run: Run, count: int) -> None:
    kitchen, alone, behind = run.kitchen, list[Answer](), list[Answer]()
    with kitchen.hands_free():
        for request in run.requests(count):
            alone.append(run.note(request, say(request.audio, [kitchen]).settle()))
            kitchen.hear(clips.unbroken_talk(_TALK_S), time.perf_counter())
            time.sleep(_TALK_S + _AFTER_TALK_S)
            behind.append(run.note(request, say(request.audio, [kitchen]).settle()))
    heading("Last word to first audio, after other talk")
    row("in a quiet room", _seconds(alone))
    row(f"straight after {_TALK_S} s of talk", _seconds(behind), _seconds(alone))
    _account_for(behind)


def chime(run: Run, count: int) -> None:
    kitchen, calls = run.kitchen, [spoken(voice, "Hey Relay.") for voice in VOICES.values()]
    times = []
    with kitchen.hands_free():
        for number in range(count):
            asked = say(calls[number % len(calls)], [kitchen])
            time.sleep(3)
            times.append(
                next((each.at - asked.began for each in kitchen.since(asked.began) if each.type == "chime"), None)
            )
            kitchen.send("hush")
    heading("First word to the chime")
    row("the wake word alone", times)


def rest(run: Run, count: int) -> None:
    """`count` is in seconds. The peak is that of all the sections before it."""
    server = run.server
    with run.kitchen.hands_free():
        time.sleep(2)
        busy = server.busy_seconds()
        time.sleep(count)
        click.echo(f"\nIn a quiet room: {(server.busy_seconds() - busy) / count:.1%} of a core")
    click.echo(f"Memory: {server.megabytes('VmRSS'):.0f} MB now, {server.megabytes('VmHWM'):.0f} MB at most")
    server.post_turn(clips.unbroken_talk(59).to_wav())
    server.post_turn({"text": f"Tell Hannah {'the boiler is mended and ' * 38}"})
    click.echo(f"After the longest audio and the longest message: {server.megabytes('VmHWM'):.0f} MB at most")


#: In the order in which they run, each with its usual count.
_SECTIONS: dict[str, tuple[Callable[[Run, int], None], int]] = {
    "first": (first, 2),
    "hands-free": (hands_free, 60),
    "button": (button, 16),
    "television": (television, 10),
    "talk": (talk, 2),
    "chime": (chime, 3),
    "rest": (rest, 20),
}


@click.command(help=__doc__)
@click.argument("sections", nargs=-1, type=click.Choice(list(_SECTIONS)))
@click.option("--requests", type=click.IntRange(1), help="How many in each section. For `rest`, its seconds.")
@click.option("--tuning", is_flag=True, help="Play the sentences and talk that constants are chosen on.")
@click.option("--checkout", type=click.Path(exists=True, resolve_path=True, path_type=Path), help="Serve this code.")
@click.option("--chunk-ms", default=40, show_default=True, help="How much audio is sent at a time, as by the page.")
@click.option("--verbose", is_flag=True, help="Print each request, with its answer and its stages.")
def main(
    sections: Sequence[str], requests: int | None, tuning: bool, checkout: Path | None, chunk_ms: int, verbose: bool
) -> None:
    with ExitStack() as stack:
        run = Run(stack, checkout, chunk_ms / 1000, tuning, verbose)
        for name, (section, count) in _SECTIONS.items():
            if name in sections or not sections:
                section(run, requests or count)


if __name__ == "__main__":
    main()
