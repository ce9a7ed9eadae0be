"""A room that needs no model. Each line is hummed at a pitch of its own, by which stand-ins know words and voice."""

import time
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import cycle

import anyio
import numpy as np

from relaycore import Audio, Provider
from tests.support.family import Family, plugin
from tests.support.processes import eventually
from tests.support.voices import MadeUpSpeaker, voice

RATE = 16_000
HUMMED = {"vad": "loudness", "stt": "hummed", "speaker": "hummed", "tts": "hiss"}
#: The line that is hummed at each pitch. Pitches are used again, long after their tests, or they would alias.
_LINES, _PITCHES = {}, cycle(range(220, 6000, 20))


def silence(seconds):
    return Audio(np.zeros(round(seconds * RATE), np.float32))


def hum(who, words, seconds=2, highest=RATE // 2):
    _LINES[hertz := next(each for each in _PITCHES if each < highest)] = who, words
    return Audio(0.3 * np.sin(2 * np.pi * hertz * np.arange(round(seconds * RATE)) / RATE).astype(np.float32))


def line_in(audio):
    hertz = np.abs(np.fft.rfft(audio.samples)).argmax() / audio.seconds
    return _LINES[20 * round(hertz / 20)]


class Loudness:
    def find_speech(self, audio):
        loud = np.abs(audio.samples[: len(audio.samples) // 400 * 400]).reshape(-1, 400).max(axis=1) > 0.05
        return (np.flatnonzero(np.diff(np.r_[0, loud, 0])).reshape(-1, 2) * 400 / RATE).tolist()


@dataclass
class Recogniser:
    heard: list = field(default_factory=list)

    def transcribe(self, audio, names):
        self.heard.append(line_in(audio)[1])
        return self.heard[-1]


class Voiceprints(MadeUpSpeaker):
    def voiceprint(self, audio):
        return super().voiceprint(voice(line_in(audio)[0]))


class Hiss:
    def speak(self, text):
        yield Audio(np.random.default_rng(0).normal(0, 0.1, RATE).astype(np.float32))


def lines_in(audio):
    """Each stretch of humming, for a request that has pauses in it."""
    return [line_in(audio.between(*span)) for span in Loudness().find_speech(audio) if span[1] - span[0] > 0.1]


def hummed(*more):
    return plugin(
        [
            Provider("vad", "loudness", lambda setup: Loudness()),
            Provider("stt", "hummed", lambda setup: Recogniser()),
            Provider("speaker", "hummed", lambda setup: Voiceprints()),
            Provider("tts", "hiss", lambda setup: Hiss()),
            *more,
        ]
    )


async def _as_played(speech):
    """With a silence wherever a piece came too late, as on a busy machine."""
    pieces, began = [], anyio.current_time()
    async for piece in speech:
        late = anyio.current_time() - began - sum(each.seconds for each in pieces) if pieces else 0
        pieces += [Audio(np.zeros(max(round(late * piece.rate), 0), np.float32), piece.rate), piece]
    return Audio.join(pieces)


@dataclass
class Kitchen:
    """An outlet that notes what it is given. A reply plays until `finish_reply`, unless `plays_at_once`."""

    family: Family
    plays_at_once: bool = True
    room: object = None
    turns: list = field(default_factory=list)
    captions: list = field(default_factory=list)
    played: list = field(default_factory=list)
    stopped: list = field(default_factory=list)
    #: The whole of what is playing, and None between replies.
    speech: Audio | None = None
    activity: str = "resting"
    chimes: int = 0
    _end: anyio.Event | None = None

    async def show(self, activity):
        self.activity = activity

    async def chime(self):
        self.chimes += 1

    async def caption(self, words):
        self.captions.append(words)

    async def present(self, outcome):
        assert outcome.error is None
        self.turns.append(outcome.turn)

    async def complain(self, error):
        raise error

    async def play(self, text, speech):
        self._end = anyio.Event()
        try:
            self.speech = speech and await _as_played(speech)
            await (anyio.lowlevel.checkpoint() if self.plays_at_once else self._end.wait())
        except anyio.get_cancelled_exc_class():
            self.stopped.append(text)
            raise
        finally:
            # The room shows "speaking" before it hands over a reply, and a test must not find the last one then.
            self.speech = self._end = None
        self.played.append(text)
        return True

    def do(self, action, *arguments):
        self.family.portal.call(getattr(self.room, action), *arguments)
        self.settle()

    def hear(self, *sounds):
        """As fast as the room can take it, so no test depends on the machine's speed."""
        audio = Audio.join(sounds)
        for start in np.arange(0, audio.seconds, 0.25):
            self.do("feed", audio.between(start, start + 0.25))

    def say(self, who, words, after=1.0):
        """Returns the reply, or None."""
        before = len(self.turns)
        self.family.wait(seconds=after + 5)
        self.hear(silence(after), hum(who, words), silence(1.5))
        return next((turn.reply for turn in self.turns[before:] if turn.reply), None)

    def finish_reply(self):
        """Returns once the room has taken note, whether or not something else is then played."""

        async def finish(end):
            end.set()
            await self.room._loudspeaker.finish()
            await self.room._refresh()

        self.family.portal.call(finish, eventually(lambda: self._end))

    def settle(self):
        deadline = time.monotonic() + 60
        self.family.portal.call(self.room._wake_listener.settle)
        while self.room._is_working or self.room._backlog or (self.plays_at_once and self.room._loudspeaker.is_playing):
            assert time.monotonic() < deadline
            time.sleep(0.002)


@contextmanager
def entered(family, rooms, device="kitchen"):
    kitchen = Kitchen(family)
    with family.portal.wrap_async_context_manager(rooms.enter("home", device, kitchen)) as kitchen.room:
        kitchen.do("stream", True)
        yield kitchen
