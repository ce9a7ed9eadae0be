"""One microphone and its loudspeaker: when to listen, when to answer, and when to stop talking."""

import math
from collections import deque
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal, Protocol

import anyio
import anyio.abc
import structlog

from relaycore.audio import Audio
from relaycore.errors import RelayError, TimedOut, Unavailable
from relaycore.household import preferences
from relaycore.household.speakers import addressing
from relaycore.inputs import limits
from relaycore.pipeline.host import Host, Outcome, Said
from relaycore.rooms.announcer import Announcer
from relaycore.rooms.backlog import Backlog, QueuedUtterance
from relaycore.rooms.endpointing import Endpointer, Utterance
from relaycore.rooms.loudspeaker import Loudspeaker
from relaycore.rooms.wake_listener import WakeListener
from relaycore.speech import Speech
from relaycore.values import HandsFree, Invitation

log = structlog.get_logger()

#: Seconds for which the device goes on listening after it has spoken or been called.
FOLLOW_UP = 8.0
#: What is said while an answer is slow, and after how many seconds.
STALLS = {"filler": 2.5, "apology": 20.0}
_WAITING_REQUESTS = 3
#: Seconds for which only a request or "stop" can interrupt a reply, after overheard talk has cut one off.
#: Otherwise a television, or an echo that is hard to recognise, could keep a message from ever being heard.
_NO_BARGE_IN_S = 300.0
#: Seconds. After the VAD times out, the microphone is ignored for a while, since typed requests queue behind its audio.
_VAD_TIMEOUT, _VAD_BACKOFF = 10.0, 60.0

#: "hearing" is speech that may not be for the device; "listening" is being ready for a request.
Activity = Literal["resting", "hearing", "listening", "thinking", "speaking"]
_IN_A_TURN: tuple[Activity, ...] = ("thinking", "speaking")


class Output(Protocol):
    """A room's screen and loudspeaker. A display's socket and a satellite's connection each implement it."""

    async def show(self, activity: Activity) -> None: ...

    async def chime(self) -> None:
        """The wake word has been heard. Its speaker may still be talking."""

    async def present(self, outcome: Outcome) -> None:
        """A turn is over, whether it was answered or only overheard."""

    async def complain(self, error: RelayError) -> None:
        """Report an error that no reply will mention."""

    async def play(self, text: str, speech: Speech | None) -> bool:
        """Return when it has been played to its end, or False if it could not be. Cancelling stops it."""


@dataclass
class _Window:
    """A stretch of the stream in which speech needs no wake word. "woken" is a satellite's own wake word."""

    invitation: Invitation | Literal["woken"] = "none"
    start: float = 0.0
    end: float = 0.0
    #: Whether the wake word alone opened it, and not a question.
    is_summons: bool = False

    def at(self, moment: float) -> Invitation | Literal["woken"]:
        return self.invitation if self.start <= moment < self.end else "none"


class Room:
    """`template` names the household and the device. `all_rooms` holds that household's, this one included.

    Unless it is `aloud`, replies go to the output as text alone.
    """

    def __init__(
        self,
        host: Host,
        template: Said,
        output: Output,
        all_rooms: Iterable["Room"],
        tasks: anyio.abc.TaskGroup,
        aloud: bool = True,
    ) -> None:
        self._host, self._template, self._output, self._tasks, self._aloud = host, template, output, tasks, aloud
        self._loudspeaker = Loudspeaker(
            output.play, lambda: [room.endpointer for room in all_rooms if room._is_streaming], self._refresh, tasks
        )
        self.endpointer = Endpointer(self._find_speech)
        self.announcer = Announcer(host, template.household, template.device)
        self._is_streaming = False
        #: What has been said since the button was pressed.
        self._held: list[Audio] | None = None
        self._requests: deque[Said] = deque()
        self._wake_listener = WakeListener(self._find_wake_word, self._wake, tasks)
        self._backlog = Backlog(
            self._hear_ahead, self._invitation_to, self._wake_listener.check, self._start_work, tasks
        )
        #: When the last utterance began that was given a chime.
        self._chimed_for: float | None = None
        self._being_judged: Utterance | None = None
        self._is_working = self._is_thinking = False
        self._work_done = anyio.Event()
        self._window = _Window()
        self._speaking_since = 0.0
        self._interrupted_by: float | None = None
        self._no_barge_in_until = 0.0
        self._vad_off_until = -math.inf
        self._shown: Activity = "resting"
        self._last_sound = anyio.current_time()
        tasks.start_soon(self._notice_silence)

    @property
    def awaits_answer(self) -> bool:
        """Whether it has just been summoned, or has asked a question."""
        return self._window.at(self.endpointer.now) == "answer"

    @property
    def is_summoned(self) -> bool:
        return self.awaits_answer and self._window.is_summons

    @property
    def is_free(self) -> bool:
        """Whether an announcement would break into no request, reply or question."""
        is_in_use = self._held is not None or self._chimed_for in self._onsets() or self._activity() in _IN_A_TURN
        is_asked = any(self._window.at(at) in ("answer", "woken") for at in (self.endpointer.now, *self._onsets()))
        return not (is_in_use or is_asked)

    async def announce(self, text: str, audio: Audio | None, invites: bool) -> bool:
        """Say something unprompted, and give whether it was played to its end. The room must be free."""
        template, outcome = self._template, []
        # Somebody may be in the middle of answering the ring before.
        since = self._window.start if self._is_invited() else self.endpointer.now
        window = _Window("follow_up" if invites and self._is_streaming else "none", since, math.inf)

        async def settle(played: bool) -> None:
            window.end = self.endpointer.now + FOLLOW_UP
            outcome.append(played)

        now = self._host.homes.now(template.household)
        self._host.conversations.note_reply(template.household, template.device, now, text)
        # It comes into a room where people are talking, so their talk must not cut it off.
        self._window, self._speaking_since = window, math.inf
        self._loudspeaker.start(text, Speech.of(audio), settle)
        if not audio:
            await self._output.chime()
        await self._loudspeaker.finish()
        return any(outcome)

    def close(self) -> None:
        self._tasks.cancel_scope.cancel()

    async def stream(self, is_open: bool) -> None:
        """Turn hands-free listening on or off. While it is on, the microphone sends all that it hears."""
        if is_open and self._is_streaming:
            return
        self._is_streaming, self._window = is_open, _Window()
        self.endpointer.forget()
        if not is_open:
            self._backlog.clear()
            self._wake_listener.clear()
        await self._refresh()

    async def woken(self) -> None:
        """The microphone has heard its own wake word, and will send one request."""
        await self.hush()
        self.endpointer.forget()
        self._last_sound = anyio.current_time()
        self._is_streaming, self._window = False, _Window("woken", self.endpointer.now, self.endpointer.now + FOLLOW_UP)
        await self._refresh()

    async def summon(self, since: float | None = None) -> None:
        """Take whatever is said next for a request, as after the wake word alone."""
        await self.hush()
        now = self.endpointer.now
        self._window = _Window("answer", now if since is None else since, now + FOLLOW_UP, is_summons=True)

    def await_answer(self) -> None:
        """Take whatever is said next for an answer, as after a question."""
        self._window = _Window("answer", self.endpointer.now, self.endpointer.now + FOLLOW_UP)

    async def feed(self, audio: Audio) -> None:
        if self._held is not None:
            self._held.append(audio)
            if sum(each.seconds for each in self._held) >= limits.AUDIO_SECONDS:
                await self.release()
            return
        if not (self._is_streaming or self._is_invited()) or anyio.current_time() < self._vad_off_until:
            return
        self._last_sound = anyio.current_time()
        for utterance in await self.endpointer.feed(audio):
            if self._backlog.add(utterance).is_woken:
                await self.hush()
        self._backlog.expect(self.endpointer.draft)
        if (so_far := self.endpointer.so_far) and self._invitation_to(so_far) != "woken":
            self._wake_listener.check(so_far)
        onset, may_interrupt = (
            self.endpointer.onset,
            self._loudspeaker.is_playing and self.endpointer.now >= self._no_barge_in_until,
        )
        if may_interrupt and onset is not None and onset >= self._speaking_since:
            self._interrupted_by = onset
            await self._loudspeaker.stop()
        await self._refresh()

    async def hold(self) -> None:
        """Push-to-talk: what is fed from now until `release` is a request."""
        self._held = []
        self.endpointer.forget()
        await self.hush()

    async def release(self, is_meant: bool = True) -> None:
        held, self._held = self._held, None
        if held and is_meant:
            await self.ask(audio=Audio.join(held))
        await self._refresh()

    async def ask(self, audio: Audio | None = None, words: str | None = None, speaking_now: str | None = None) -> None:
        if len(self._requests) >= _WAITING_REQUESTS:
            raise Unavailable(self._host.homes.policy.language.say("requests_waiting"))
        self._requests.append(replace(self._template, audio=audio, words=words, speaking_now=speaking_now))
        self._backlog.make_way()
        await self.hush()
        self._start_work()

    async def hush(self) -> None:
        """Stop speaking or ringing, and stop listening for a follow-up."""
        await self.announcer.hush()
        await self._loudspeaker.stop()
        self._window = _Window()
        await self._refresh()

    async def settle(self) -> None:
        """Wait until every utterance that has ended is dealt with, and its reply is played."""
        await self._wake_listener.settle()
        while self._is_working or self._backlog:
            await self._work_done.wait()
        await self._loudspeaker.finish()

    async def _notice_silence(self) -> None:
        """Close the listening window if audio stops arriving. It is timed by the stream, so it would never end."""
        while True:
            await anyio.sleep(FOLLOW_UP / 8)
            if self._is_working or self._backlog or self._loudspeaker.is_playing:
                self._last_sound = anyio.current_time()
            elif anyio.current_time() - self._last_sound > FOLLOW_UP:
                self._window = _Window()
                self.endpointer.forget()
                await self._refresh()

    def _start_work(self) -> None:
        if not self._is_working:
            self._is_working = True
            self._tasks.start_soon(self._work)

    async def _work(self) -> None:
        while self._requests or (waiting := self._backlog.take()):
            try:
                if self._requests:
                    await self._answer(self._requests.popleft())
                elif waiting:
                    self._being_judged = waiting.utterance
                    await self._judge(waiting)
            except RelayError as error:
                await self._output.complain(error)
            self._being_judged, self._is_thinking = None, False
            await self._refresh()
        self._is_working = False
        self._work_done.set()
        self._work_done = anyio.Event()

    async def _may_overhear(self) -> bool:
        return await self._host.homes.run(self._template.household, preferences.may_learn, self._template.needs_consent)

    async def _find_wake_word(self, opening: Audio) -> str | None:
        with suppress(RelayError):
            if await self._may_overhear():
                return await self._host.waking.wake_word_in(opening, self._template.household)
        return None

    async def _wake(self, utterance: Utterance) -> None:
        """Show at once that the wake word was heard. Over a reply, wait for the words: it may be the device's own."""
        if not utterance.over_playback:
            await self._chime(utterance)
            await self._refresh()

    async def _chime(self, utterance: Utterance) -> None:
        if self._chimed_for is None or utterance.start > self._chimed_for:
            self._chimed_for, self.endpointer.chimed_at = utterance.start, self.endpointer.now
            await self._output.chime()

    async def _hear_ahead(self, waiting: QueuedUtterance) -> None:
        """Transcribe early. Errors are ignored, since they recur and are reported when the utterance is judged."""
        homes, household = self._host.homes, self._template.household
        with suppress(RelayError):
            if not (waiting.is_woken or await self._may_overhear()):
                return
            said = replace(self._template, audio=waiting.utterance.audio)
            waiting.is_request |= bool(waiting.check and waiting.check.wake_word)
            waiting.heard = await self._host.hear_ahead(said, overheard=not waiting.is_woken)
            waiting.is_request |= bool(await waiting.wake_word())
            if not waiting.is_request and (words := waiting.heard.turn.words):
                waiting.is_request = await homes.run(household, addressing.has_wake_word, words)

    async def _judge(self, waiting: QueuedUtterance) -> None:
        """Decide whether an utterance is a request, and answer it or only learn from it."""
        utterance = waiting.utterance
        said = replace(self._template, audio=utterance.audio, ended_at=waiting.ended_at).with_what_was(waiting.heard)
        if waiting.is_overtaken:
            # It was said before that reply, so it is no interruption.
            await self._loudspeaker.finish()
        if waiting.is_woken:
            await self._answer(said, waiting.heard)
            return
        if not await self._may_overhear():
            return
        invitation = self._window.at(utterance.start)
        self._is_thinking = invitation == "answer"
        await self._refresh()
        hands_free = HandsFree(
            "answer" if invitation == "woken" else invitation,
            utterance.over_playback,
            await waiting.wake_word(),
            is_summoned=invitation == "woken" or (invitation == "answer" and self._window.is_summons),
        )
        said = replace(said, hands_free=hands_free)
        heard = (await self._host.listen(said, overheard=True)).after(waiting.heard)
        words, household = heard.turn.words or "", said.household
        if heard.turn.address in ("request", "summons") and await self._host.homes.run(
            household, addressing.has_wake_word, words
        ):
            await self.hush()
            await self._chime(utterance)
        match heard.turn.address:
            case "request":
                await self._answer(said, heard)
            case "summons" if self._is_streaming:
                await self.summon(since=utterance.end)
            case "hush":
                await self.hush()
            case "none" if utterance.over_playback and await self.announcer.is_told_to_stop(words):
                await self.hush()
            case "none" if utterance.start == self._interrupted_by:
                self._no_barge_in_until = self.endpointer.now + _NO_BARGE_IN_S
        if heard.turn.address != "request":
            await self._output.present(heard)

    async def _answer(self, said: Said, heard: Outcome | None = None) -> None:
        self._is_thinking = True
        await self.hush()
        waiting, speech = anyio.CancelScope(), Speech(self._tasks, partial(self._host.metrics.count_failure, "tts"))
        self._tasks.start_soon(self._stall, waiting)
        try:
            outcome = await self._host.answer_heard(replace(said, stream=speech), heard, self._aloud)
        finally:
            waiting.cancel()
        turn = outcome.turn
        if not turn.speech:
            speech.abandon()
        await self._output.present(outcome)
        mode = await self._host.homes.run(turn.household, preferences.wake_mode, turn.speaker.name)
        await self._loudspeaker.finish()
        window = _Window("none", self.endpointer.now, math.inf)

        async def settle(played: bool) -> None:
            window.end = self.endpointer.now + FOLLOW_UP
            try:
                await self._host.report_playback(turn.household, turn.observation, played)
            except RelayError as error:
                log.error("playback_not_recorded", reason=str(error))

        if not turn.reply or self._held is not None or self._requests:
            speech.abandon()
            await settle(played=False)
            return
        if self._is_streaming and (turn.answer.endswith("?") or mode != "wake_word"):
            window.invitation = "answer" if turn.answer.endswith("?") else "follow_up"
        self._window, self._speaking_since = window, self.endpointer.now
        self._loudspeaker.start(turn.reply, speech if turn.speech else None, settle)

    async def _stall(self, waiting: anyio.CancelScope) -> None:
        """Say the fillers while an answer is slow, until `waiting` is cancelled."""
        template, homes, began = self._template, self._host.homes, anyio.current_time()
        with waiting:
            for reply, seconds in STALLS.items():
                await anyio.sleep_until(began + seconds)
                if not self._loudspeaker.is_playing and self._held is None:
                    text = homes.policy.language.say(reply)
                    self._host.conversations.note_reply(
                        template.household, template.device, homes.now(template.household), text, is_filler=True
                    )
                    self._loudspeaker.start(text, Speech.of(self._host.speaking.kept.get(text)))

    async def _find_speech(self, audio: Audio) -> Sequence[tuple[float, float]]:
        model = await self._host.hearing.provider("vad", self._template.household, overheard=True)
        with anyio.move_on_after(_VAD_TIMEOUT):
            spans: Sequence[tuple[float, float]] = await model.call(lambda vad: vad.find_speech(audio))
            return spans
        failure = TimedOut(f"vad: no result after {_VAD_TIMEOUT:g} s")
        self._host.metrics.count_failure("vad", failure)
        log.warning("stage_failed", stage="vad", code=failure.code, reason=str(failure))
        self._vad_off_until = anyio.current_time() + _VAD_BACKOFF
        self.endpointer.forget()
        raise failure

    def _invitation_to(self, utterance: Utterance) -> Invitation | Literal["woken"]:
        return self._window.at(utterance.start)

    def _onsets(self) -> list[float]:
        """When each utterance began that has not been judged yet."""
        starts = [each.start for each in (self._being_judged, *self._backlog) if each]
        return starts if self.endpointer.onset is None else [*starts, self.endpointer.onset]

    def _is_invited(self) -> bool:
        return any(self._window.at(moment) != "none" for moment in (self.endpointer.now, *self._onsets()))

    def _activity(self) -> Activity:
        if self._held is not None:
            return "listening"
        if self._is_thinking or self._requests or self._backlog.has_request:
            return "thinking"
        if self._loudspeaker.is_playing:
            return "speaking"
        is_called = self._chimed_for in self._onsets()
        return "listening" if is_called or self._is_invited() else "hearing" if self._onsets() else "resting"

    async def _refresh(self) -> None:
        if (activity := self._activity()) != self._shown:
            self._shown = activity
            await self._output.show(activity)
