"""Asks the models about a room's hands-free audio, as far as the household has agreed to be overheard."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

import anyio
import structlog

from relaycore.audio import Audio
from relaycore.errors import RelayError, TimedOut
from relaycore.household import preferences
from relaycore.household.schedule.alarm import logging_failure
from relaycore.household.speakers import addressing
from relaycore.pipeline.host import Host, Outcome, Said
from relaycore.pipeline.turn_ending import PAUSE
from relaycore.rooms.attention import Attention
from relaycore.rooms.backlog import QueuedUtterance
from relaycore.rooms.listening_window import ListeningWindow
from relaycore.rooms.precedence import Precedence
from relaycore.turn import Turn
from relaycore.values import HandsFree

log = structlog.get_logger()

#: Seconds. After the VAD times out, the microphone is ignored for a while, since typed requests queue behind its audio.
_VAD_TIMEOUT, _VAD_BACKOFF = 10.0, 60.0


class Recognisers:
    """`template` names the household and the device."""

    def __init__(
        self, host: Host, template: Said, window: ListeningWindow, attention: Attention, precedence: Precedence
    ) -> None:
        self._host, self._template, self._household = host, template, template.household
        self._window, self._attention, self._precedence = window, attention, precedence
        self._vad_off_until = -math.inf

    @property
    def can_find_speech(self) -> bool:
        return anyio.current_time() >= self._vad_off_until

    @property
    def judges_pauses(self) -> bool:
        """Whether what was said decides when a request ends. Not if a replay gives the words of all of it."""
        return self._host.turn_ending.is_on and self._template.words is None

    def hurry(self, is_urgent: bool) -> None:
        """Say whether somebody is waiting for an answer. While they are, the other rooms' hearing waits."""
        self._precedence.claim(self, is_urgent)

    async def may_overhear(self) -> bool:
        """A caller needs nobody's consent: all that they say is for the house, and no voice is learned from it."""
        homes, template = self._host.homes, self._template
        return bool(template.caller_id) or await homes.run(
            self._household, preferences.may_learn, template.needs_consent
        )

    async def find_speech(self, audio: Audio) -> Sequence[tuple[float, float]]:
        model = await self._host.hearing.provider("vad", self._household, overheard=True)
        with anyio.move_on_after(_VAD_TIMEOUT):
            spans: Sequence[tuple[float, float]] = await model.call(lambda vad: vad.find_speech(audio))
            return spans
        failure = TimedOut(f"vad: no result after {_VAD_TIMEOUT:g} s")
        self._host.metrics.count_failure("vad", failure)
        log.warning("stage_failed", stage="vad", code=failure.code, reason=str(failure))
        self._vad_off_until = anyio.current_time() + _VAD_BACKOFF
        raise failure

    async def find_wake_word(self, opening: Audio) -> str | None:
        with suppress(RelayError):
            if not self._template.caller_id and await self.may_overhear():
                return await self._precedence.run(
                    self, partial(self._host.waking.wake_word_in, opening, self._household)
                )
        return None

    async def has_wake_word(self, words: str) -> bool:
        return await self._host.homes.run(self._household, addressing.has_wake_word, words)

    async def hear_ahead(self, waiting: QueuedUtterance) -> None:
        """Transcribe early. Errors are ignored, since they recur and are reported when the utterance is judged."""
        with suppress(RelayError):
            if not (waiting.is_woken or await self.may_overhear()):
                return
            waiting.is_request |= bool(waiting.check and waiting.check.wake_word)
            by_sound = await self._precedence.run(self, partial(self._hear, waiting))
            waiting.is_request |= bool(await waiting.wake_word())
            if not waiting.is_request and waiting.heard and (words := waiting.heard.turn.words):
                waiting.is_request = await self.has_wake_word(words)
            if waiting.heard and self._may_end_early(waiting):
                waiting.pause = await self._closing_pause(waiting, waiting.heard.turn, by_sound)

    def said_in(self, waiting: QueuedUtterance) -> Said:
        """An utterance that has ended, with what has been heard of it so far."""
        said = replace(self._as_said(waiting, is_whole=True), ended_at=waiting.ended_at).with_what_was(waiting.heard)
        # A stream's words at a pause are not yet its last.
        return replace(said, words=None) if said.live_words else said

    async def overhear(self, said: Said, waiting: QueuedUtterance) -> tuple[Said, Outcome]:
        """Learn from an utterance, and find what it wants of the device. Gives it as it would be answered, too."""
        said = replace(said, hands_free=await self.hands_free(waiting))
        return said, (await self._host.listen(said, overheard=True)).after(waiting.heard)

    async def hands_free(self, waiting: QueuedUtterance) -> HandsFree:
        reason = self._window.as_opened_at(waiting.utterance.start)
        if self._template.caller_id and reason != "answer":
            return HandsFree("call", waiting.utterance.over_playback, is_summoned=True)
        is_summoned = reason == "woken" or (reason == "answer" and self._window.is_summons)
        invitation = "answer" if reason == "woken" else reason
        return HandsFree(invitation, waiting.utterance.over_playback, await waiting.wake_word(), is_summoned)

    def _as_said(self, waiting: QueuedUtterance, is_whole: bool = False) -> Said:
        audio = waiting.utterance.audio
        if transcript := self._attention.transcript_of(waiting.utterance.start):
            return replace(self._template, audio=transcript.extend(audio, is_whole), live_words=transcript.words)
        return replace(self._template, audio=audio)

    async def _hear(self, waiting: QueuedUtterance) -> float | None:
        """Gives the chance that it is finished by its sound, if it is already known to be a request."""
        said, chance = self._as_said(waiting), None

        async def listen_for_the_end() -> None:
            nonlocal chance
            chance = await self._by_sound(waiting)

        async with anyio.create_task_group() as tasks:
            if waiting.is_request and self._may_end_early(waiting):
                tasks.start_soon(listen_for_the_end)
            with suppress(RelayError):
                waiting.heard = await self._host.hear_ahead(said, overheard=not (waiting.is_woken or said.live_words))
        return chance

    def _may_end_early(self, waiting: QueuedUtterance) -> bool:
        return self.judges_pauses and waiting.ended_at is None

    async def _by_sound(self, waiting: QueuedUtterance) -> float | None:
        """The pause itself is left out: the longer it is, the more a model takes any speech for finished."""
        audio = waiting.utterance.audio
        return await self._host.turn_ending.by_sound(
            audio.between(0, audio.seconds - waiting.utterance.margin), self._household
        )

    async def _closing_pause(self, waiting: QueuedUtterance, heard: Turn, by_sound: float | None) -> float:
        ending = self._host.turn_ending
        reading = None
        # It runs outside any stage, where a skill's fault would end the room. The turn meets it again, and reports it.
        with logging_failure("reading at a pause"):
            reading = await ending.by_words(heard, await self.hands_free(waiting))
        if not reading:
            return PAUSE
        # A tool's question is settled for good by a yes or a no, and "Yes" may yet go on with "but".
        if self._host.tools.question_at(self._household, self._template.device):
            reading = replace(reading, is_reversible=False)
        pause = ending.pause_after(heard, reading, await self._by_sound(waiting) if by_sound is None else by_sound)
        # A satellite with its own wake word stops sending when the turn ends, so the rest would never come.
        return max(pause, PAUSE) if waiting.is_woken else pause
