"""Cuts a microphone's stream into utterances, leaving out the devices' own speech."""

import math
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from relaycore.audio import RATE, Audio
from relaycore.errors import TimedOut
from relaycore.inputs import limits
from relaycore.pipeline.turn_ending import LONGEST_PAUSE, PAUSE
from relaycore.rooms.chime import without_chime
from relaycore.rooms.echoes import TAIL, Playing

#: Seconds. After each hop of audio, the VAD is run on the latest window.
_HOP, _WINDOW = 0.25, 1.25
#: The hop for noticing at once that a request has come to a pause, and the one in that pause, when the models are busy.
_KEEN_HOP, _PAUSED_HOP = 0.04, 0.14
#: A VAD bridges short gaps, and so reports no pause until it has lasted this long, unless silence is put after it.
_BRIDGED = Audio(np.zeros(round(0.32 * RATE), np.float32))
#: Seconds of audio that are kept on either side of an utterance.
_MARGIN = 0.4
#: Seconds of speech in which the wake word is listened for: time enough for "Hey Mister Kettle".
OPENING = 1.5
#: The VAD places the end of the same speech up to this much later, when it is shown another window.
_JITTER = 0.1
#: The least and the most sound that is compared with a reply.
_SHORTEST_ECHO, _LONGEST_ECHO = 0.75, 1.0
#: How many hops in a row a reply must fail to explain, before the speech is taken for a person's.
_HOPS_TO_INTERRUPT = 2

FindSpeech = Callable[[Audio], Awaitable[Sequence[tuple[float, float]]]]
#: How the utterance under way is listened to. "casual" is for talk, which a pause of `PAUSE` ends unless it turns out
#: to be a request. "attentive" is for a request, which lasts for `LONGEST_PAUSE` unless it is found to be finished.
#: "keen" also has it looked at as soon as it pauses. "patient" always waits for `LONGEST_PAUSE`.
Manner = Literal["casual", "attentive", "keen", "patient"]


@dataclass(frozen=True)
class Utterance:
    audio: Audio
    start: float
    end: float
    over_playback: bool
    #: Seconds of its audio that come after its end.
    margin: float

    @property
    def opening(self) -> Audio:
        return self.audio.between(0, _MARGIN + OPENING)


class Endpointer:
    """Finds where utterances start and end. Times are seconds into the stream, so lag does not change the result."""

    def __init__(self, find_speech: FindSpeech) -> None:
        self._find_speech = find_speech
        self.now = 0.0
        #: When the utterance that is under way began.
        self.onset: float | None = None
        #: That utterance as it will be, if the pause that has begun turns out to end it.
        self.draft: Utterance | None = None
        self.manner: Manner = "casual"
        self.playing: list[Playing] = []
        #: When the room last chimed.
        self.chimed_at: float | None = None
        self._kept = self._waiting = np.zeros(0, np.float32)
        #: Where the audio of the utterance under way begins, and where its speech and the one's before it end.
        self._from = self._last_speech = self._last_end = 0.0
        #: The pause that is to end it, once its draft has been judged.
        self._verdict: float | None = None
        #: The longest pause that it has gone on after, since its opening.
        self._slowest = 0.0
        self._is_looking = False
        #: Speech before this belongs to an earlier utterance, or to a reply.
        self._floor = 0.0
        self._unexplained = 0
        self._over_playback = False

    @property
    def so_far(self) -> Utterance | None:
        """The utterance under way, once all of its opening has been heard or it has come to a pause."""
        if self.draft or self.onset is None or self.now - self._from < _MARGIN + OPENING:
            return self.draft
        return self.cut()

    @property
    def has_paused(self) -> bool:
        """Whether that utterance has been silent for longer than a gap between words. A keen draft is cut sooner."""
        return self.draft is not None and self._silence >= _MARGIN

    async def feed(self, audio: Audio) -> list[Utterance]:
        """The utterances that this audio completes."""
        self._waiting, finished = np.r_[self._waiting, audio.samples], []
        while len(self._waiting) >= (size := self._next_hop()):
            self._kept, self._waiting = np.r_[self._kept, self._waiting[:size]], self._waiting[size:]
            self.now += size / RATE
            await self._look()
            finished += self._end_if_due()
            if self.onset is None:
                self._kept = self._since(self.now - _WINDOW - _MARGIN).samples
            elif self._wants_a_draft():
                self.draft = self.cut()
        return finished

    def end_after(self, draft: Utterance, pause: float) -> list[Utterance]:
        """Say how long a pause ends this draft. Gives it back if it has been that long already."""
        if draft is not self.draft:
            return []
        # Somebody who has stopped to think once is likely to do so again.
        self._verdict = min(max(pause, self._slowest), LONGEST_PAUSE)
        return [] if self._is_looking else self._end_if_due()

    def cut(self) -> Utterance:
        """The utterance under way, as it stands."""
        assert self.onset is not None
        audio = self._since(self._from)
        if self.chimed_at is not None:
            audio = without_chime(audio, self.chimed_at - (self.now - audio.seconds))
        audio = audio.between(0, audio.seconds - max(self._silence - _MARGIN, 0))
        return Utterance(audio, self.onset, self._last_speech, self._over_playback, min(self._silence, _MARGIN))

    def forget(self) -> None:
        """Drop the buffered audio and any utterance under way, because the stream has a gap here."""
        self._reset(self.now)
        self.playing = [each for each in self.playing if each.ended > self.now]
        self._kept = self._waiting = np.zeros(0, np.float32)

    @property
    def _silence(self) -> float:
        return self.now - self._last_speech

    @property
    def _closing_pause(self) -> float:
        if self._verdict is None or self.manner == "patient":
            return PAUSE if self.manner == "casual" else LONGEST_PAUSE
        return self._verdict

    @property
    def _is_keen(self) -> bool:
        """Not while a reply can be heard, since telling its echo from a person takes whole hops."""
        return self.manner == "keen" and all(each.ended + TAIL < self.now - _HOP for each in self.playing)

    def _wants_a_draft(self) -> bool:
        """A draft that was cut as the pause began is cut again with its whole margin, if it did not end the turn."""
        if self.draft:
            return (
                self._silence >= _MARGIN > self.draft.margin and self._closing_pause > _MARGIN and bool(self._verdict)
            )
        return self._silence >= (1 / RATE if self._is_keen else _MARGIN)

    def _end_if_due(self) -> list[Utterance]:
        if self.onset is None:
            return []
        if self._silence < self._closing_pause and self.now - self.onset < limits.AUDIO_SECONDS - _MARGIN:
            return []
        ended, self._last_end = self.draft or self.cut(), self._last_speech
        self._reset(max(self._floor, self._last_speech))
        return [ended]

    def _reset(self, floor: float) -> None:
        self.onset, self.draft, self._floor = None, None, floor
        self.manner, self._verdict, self._slowest = "casual", None, 0.0

    def _next_hop(self) -> int:
        """In samples. The last of a pause is short, so that an utterance ends when its pause does."""
        left = self._closing_pause - self._silence if self.draft else _HOP
        most = max(min(math.ceil(left * RATE) + 1, round(_HOP * RATE)), 1)
        least = round((_PAUSED_HOP if self.draft else _KEEN_HOP) * RATE)
        return min(most, max(len(self._waiting), least)) if self._is_keen else most

    async def _look(self) -> None:
        window = self._since(self.now - _WINDOW)
        offset = self.now - window.seconds
        self._is_looking = True
        try:
            found = await self._find_speech(Audio.join([window, _BRIDGED]) if self._is_keen else window)
        except TimedOut:
            self.forget()
            raise
        finally:
            self._is_looking = False
        spans = [(offset + start, min(offset + end, self.now)) for start, end in found]
        spans = [(max(start, self._floor), end) for start, end in spans if end > self._floor + 0.1]
        self.playing = [each for each in self.playing if each.ended + TAIL > self.now - _WINDOW - _HOP]
        if not spans:
            self._unexplained = 0
        elif not self._may_be_echo(spans[-1][1]):
            is_over_playback = any(spans[0][0] < each.ended + TAIL + 0.1 for each in self.playing)
            if self.onset is None:
                self.onset, self._over_playback = spans[0][0], is_over_playback
                self._from = max(self.onset - (0.1 if is_over_playback else _MARGIN), self._last_end)
            elif self._last_speech - self.onset > OPENING:
                self._slowest = max(self._slowest, spans[-1][0] - self._last_speech)
            if not self.draft or spans[-1][1] > self._last_speech + _JITTER:
                self._last_speech, self.draft, self._verdict = spans[-1][1], None, None
            self._over_playback |= is_over_playback

    def _may_be_echo(self, speech_until: float) -> bool:
        audible = [each for each in self.playing if each.began < speech_until and self.now - _HOP < each.ended + TAIL]
        for each in audible:
            start, end = max(self.now - _LONGEST_ECHO, each.began), min(self.now, each.ended + TAIL)
            heard = self._since(start).between(0, end - start)
            if heard.seconds < _SHORTEST_ECHO:
                return True
            if each.explains(heard, start):
                self._unexplained = 0
                # Somebody may have begun to speak in what still sounds like the reply.
                self._floor = max(self._floor, end if end < self.now else self.now - 2 * _HOP)
                return True
        self._unexplained += 1
        return bool(audible) and self.onset is None and self._unexplained < _HOPS_TO_INTERRUPT

    def _since(self, moment: float) -> Audio:
        return Audio(self._kept[max(len(self._kept) - round((self.now - moment) * RATE), 0) :])
