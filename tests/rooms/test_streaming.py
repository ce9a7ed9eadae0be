"""A recogniser that works while somebody speaks: what it is given, what is shown, and what is acted on."""

import threading
from dataclasses import dataclass, field

import anyio
import pytest

from relaycore import Audio, Provider, Stage
from relaycore.rooms.precedence import Precedence
from tests.rooms.test_waking import ear
from tests.support.family import plugin
from tests.support.processes import eventually
from tests.support.rooms import HUMMED, Recogniser, Voiceprints, hum, hummed, line_in, silence

REQUEST = "Relay, tell Hannah to eat"


@dataclass
class Stream:
    fails_in: str | None
    pieces: list = field(default_factory=list)
    calls: list = field(default_factory=list)

    def _note(self, call):
        self.calls.append(call)
        if call == self.fails_in:
            raise RuntimeError(REQUEST)

    def feed(self, audio):
        self._note("feed")
        self.pieces.append(audio)

    def so_far(self):
        self._note("so_far")
        return line_in(Audio.join(self.pieces))[1].replace("Hannah", "Anna")

    def finish(self):
        self._note("finish")
        return line_in(Audio.join(self.pieces))[1]

    def close(self):
        self._note("close")


@dataclass
class Streaming(Recogniser):
    fails_in: str | None = None
    streams: list = field(default_factory=list)

    def listen(self, names):
        self.streams.append(Stream(self.fails_in))
        self.streams[-1]._note("listen")
        return self.streams[-1]


@pytest.fixture
def make(make_kitchen):
    def make(*more, fails_in=None, cloud=False, **settings):
        recogniser = Streaming(fails_in=fails_in)
        provider = Provider("stt", "live", lambda setup: recogniser, cloud=cloud)
        return make_kitchen(ear(), provider, *more, wake="ear", stt="live", local_stt="hummed", **settings), recogniser

    return make


@pytest.mark.parametrize("cloud", [False, True])
def test_a_request_is_captioned_as_it_is_spoken_and_only_its_final_words_are_acted_on(make, cloud):
    kitchen, recogniser = make(cloud=cloud)
    kitchen.hear(hum("Dad", REQUEST, 3))
    assert eventually(lambda: kitchen.captions)[0] == "Relay, tell Anna to eat"
    assert kitchen.turns == []
    kitchen.hear(silence(1.5))
    (stream,), (turn,) = recogniser.streams, kitchen.turns
    assert (turn.words, recogniser.heard) == (REQUEST, [])
    assert Audio.join(stream.pieces).seconds == pytest.approx(3.4, abs=0.05)
    assert eventually(lambda: stream.calls[-2:] == ["finish", "close"])


def test_overheard_talk_is_neither_streamed_nor_shown(make):
    kitchen, recogniser = make(cloud=True)
    kitchen.say("Dad", "Relay, what time is it?")
    recogniser.streams.clear()
    kitchen.captions.clear()
    kitchen.hear(silence(1), hum("Mom", "What a day that was.", 4), silence(1.5))
    assert (recogniser.streams, recogniser.heard, kitchen.captions) == ([], [], [])


@pytest.mark.parametrize("fails_in", ["listen", "feed", "so_far", "finish", "close"])
def test_if_the_stream_fails_the_whole_request_is_still_heard(make, fails_in, capfd):
    kitchen, recogniser = make(fails_in=fails_in)
    kitchen.hear(hum("Dad", REQUEST, 3), silence(0.5))
    kitchen.family.portal.call(kitchen.room.settle)
    kitchen.hear(silence(1))
    assert [turn.words for turn in kitchen.turns] == [REQUEST]
    assert eventually(lambda: fails_in in recogniser.streams[0].calls)
    assert "Hannah" not in capfd.readouterr().err


@pytest.mark.parametrize("is_meant", [True, False])
def test_speech_with_the_button_held_is_streamed(make, is_meant):
    kitchen, recogniser = make()
    kitchen.do("hold")
    kitchen.hear(hum("Dad", "Tell Hannah to eat"))
    eventually(lambda: kitchen.captions)
    kitchen.do("release", is_meant)
    assert [turn.words for turn in kitchen.turns] == ["Tell Hannah to eat"] * is_meant
    assert eventually(lambda: recogniser.streams[0].calls[-1] == "close")
    assert ("finish" in recogniser.streams[0].calls, recogniser.heard) == (is_meant, [])


@pytest.mark.parametrize("action", [("stream", False), ("hold",), ("woken",)])
def test_a_stream_is_closed_when_its_request_is_dropped(make, action):
    kitchen, recogniser = make()
    kitchen.hear(hum("Dad", REQUEST, 3))
    eventually(lambda: kitchen.captions)
    kitchen.family.portal.call(getattr(kitchen.room, action[0]), *action[1:])
    assert eventually(lambda: recogniser.streams[0].calls[-1] == "close")


def test_an_answer_waits_for_the_decision_on_who_is_speaking(make):
    has_begun, may_end = threading.Event(), threading.Event()

    class Slow(Voiceprints):
        def voiceprint(self, audio):
            has_begun.set()
            assert may_end.wait(30)
            return super().voiceprint(audio)

    kitchen, recogniser = make(Provider("speaker", "slow", lambda setup: Slow()), speaker="slow")
    kitchen.hear(hum("Dad", "Relay, it's Dad. What time is it?", 3))
    kitchen.family.portal.call(kitchen.room.feed, silence(2))
    assert has_begun.wait(30) and eventually(lambda: "so_far" in recogniser.streams[0].calls)
    assert (kitchen.turns, kitchen.played) == ([], [])
    may_end.set()
    kitchen.settle()
    assert kitchen.turns[0].speaker.name == "Dad"


def test_nothing_is_streamed_past_a_stage_that_changes_the_audio(make_family, tmp_path):
    steps = "".join(f'[[steps]]\nstage = "{each}"\n' for each in ("filter", "vad", "stt", "identify", "llm"))
    (path := tmp_path / "spoken.toml").write_text(steps)
    extra = plugin(stages=[Stage("filter", lambda turn: {"audio": turn.audio}, needs=("audio",), gives=("audio",))])
    providers = hummed(Provider("stt", "live", lambda setup: Streaming()))
    assert make_family(providers, extra, **HUMMED | {"stt": "live"}).host.streaming_stt
    assert not make_family(providers, extra, **HUMMED | {"stt": "live"}, spoken_pipeline=str(path)).host.streaming_stt


@pytest.mark.anyio
async def test_other_rooms_wait_while_one_is_answered_and_then_begin_again():
    precedence, events, may_end = Precedence(), [], anyio.Event()

    async def work(room):
        events.append(f"{room} begins")
        await may_end.wait()
        events.append(f"{room} ends")

    async with anyio.create_task_group() as tasks:
        tasks.start_soon(precedence.run, "lounge", lambda: work("lounge"))
        await anyio.wait_all_tasks_blocked()
        for room in ("kitchen", "hall"):
            precedence.claim(room, True)
            tasks.start_soon(precedence.run, room, lambda room=room: work(room))
        await anyio.wait_all_tasks_blocked()
        may_end.set()
        for room in ("kitchen", "hall"):
            await anyio.wait_all_tasks_blocked()
            precedence.claim(room, False)
    assert events == [
        "lounge begins",
        *(f"{room} {what}" for room in ("kitchen", "hall", "lounge") for what in ("begins", "ends")),
    ]


def test_an_answer_that_is_no_longer_awaited_is_no_longer_streamed(make):
    kitchen, recogniser = make(cloud=True)
    kitchen.do("summon")
    talk = hum("Mom", "What a day that was.", 6)
    kitchen.hear(talk.between(0, 2))
    eventually(lambda: kitchen.captions)
    kitchen.do("hush")
    kitchen.hear(talk.between(2, 6), silence(2))
    (stream,) = recogniser.streams
    assert (Audio.join(stream.pieces).seconds <= 2, recogniser.heard) == (True, [])
