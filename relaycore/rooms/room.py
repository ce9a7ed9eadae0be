"""One microphone and its loudspeaker: when to listen, when to answer, and when to stop talking."""

import math
from collections.abc import Iterable
from dataclasses import replace

import anyio
import anyio.abc

from relaycore.audio import Audio
from relaycore.errors import RelayError
from relaycore.household import preferences
from relaycore.pipeline.host import Host, Outcome, Said
from relaycore.rooms.announcer import Announcer
from relaycore.rooms.attention import Attention
from relaycore.rooms.backlog import Backlog, QueuedUtterance
from relaycore.rooms.barge_in import BargeIn
from relaycore.rooms.continuation import Answered
from relaycore.rooms.direct_requests import DirectRequest, DirectRequests, OnDone
from relaycore.rooms.endpointing import Endpointer, Utterance
from relaycore.rooms.listening_window import FOLLOW_UP, ListeningWindow, Reason
from relaycore.rooms.loudspeaker import Loudspeaker
from relaycore.rooms.output import Activity, Output
from relaycore.rooms.precedence import Precedence
from relaycore.rooms.recognisers import Recognisers
from relaycore.rooms.responder import Responder
from relaycore.rooms.wake_listener import WakeListener
from relaycore.turn import Turn

_IN_A_TURN: tuple[Activity, ...] = ("thinking", "speaking")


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
        precedence: Precedence | None = None,
    ) -> None:
        self._host, self._template, self._output, self._tasks = host, template, output, tasks
        self._loudspeaker = Loudspeaker(
            output.play, lambda: [room.endpointer for room in all_rooms if room._is_streaming], self._refresh, tasks
        )
        self._window = ListeningWindow(lambda: self.endpointer.now, is_always_open=template.caller_id is not None)
        self._barge_in = BargeIn()
        self._attention = Attention(host, template.household, output.caption, tasks)
        recognisers = Recognisers(host, template, self._window, self._attention, precedence or Precedence())
        self._recognisers = recognisers
        self.endpointer: Endpointer = Endpointer(recognisers.find_speech)
        self.announcer = Announcer(host, template.household, template.device)
        self._responder = Responder(host, template, self._loudspeaker, self._window, tasks, aloud)
        self._direct = DirectRequests(template, host.homes.policy.language)
        self._wake_listener = WakeListener(recognisers.find_wake_word, self._wake, tasks)
        self._backlog = Backlog(
            recognisers.hear_ahead, self._window, self._wake_listener.check, self._start_work, self._end_after, tasks
        )
        #: When the last utterance began that was given a chime.
        self._chimed_for: float | None = None
        self._being_judged: QueuedUtterance | None = None
        #: The last request, for as long as its speaker may turn out to have only paused.
        self._answered: Answered | None = None
        #: When the stream last had a gap.
        self._gap_at = -math.inf
        self._is_streaming = self._is_working = self._is_thinking = self._is_closed = False
        self._work_done = anyio.Event()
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
        is_in_use = self._direct.is_held or self._chimed_for in self._onsets() or self._activity() in _IN_A_TURN
        is_asked = any(self._window.at(at) in ("answer", "woken") for at in (self.endpointer.now, *self._onsets()))
        return not (is_in_use or is_asked)

    async def announce(self, text: str, audio: Audio | None, invites: bool) -> bool:
        """Say something unprompted, and give whether it was played to its end. The room must be free."""
        outcome: list[bool] = []
        # Somebody may be in the middle of answering the ring before.
        since = self._window.start if self._is_invited() else None
        self._window.hold_open("follow_up" if invites and self._is_streaming else "none", since)
        # It comes into a room where people are talking, so their talk must not cut it off.
        self._barge_in.since = math.inf
        self._responder.announce(text, audio, outcome.append)
        if not audio:
            await self._output.chime()
        await self._loudspeaker.finish()
        return any(outcome)

    def close(self) -> None:
        """End the room's tasks. The requests that it has taken are carried out first, so that none is half done."""
        self._is_closed, self._is_streaming = True, False
        self._backlog.clear()
        self._recognisers.hurry(False)
        if not (self._direct.waiting or self._is_thinking):
            self._settle_last_turn()
            self._tasks.cancel_scope.cancel()

    async def stream(self, is_open: bool) -> None:
        """Turn hands-free listening on or off. While it is on, the microphone sends all that it hears."""
        if is_open and self._is_streaming:
            return
        self._is_streaming = is_open
        self._window.close()
        self._forget()
        if not is_open:
            self._backlog.clear()
            self._wake_listener.clear()
        await self._refresh()

    async def woken(self) -> None:
        """The microphone has heard its own wake word, and will send one request."""
        await self.hush()
        self._forget()
        self._is_streaming, self._last_sound = False, anyio.current_time()
        self._window.open("woken")
        await self._refresh()

    async def summon(self, since: float | None = None) -> None:
        """Take whatever is said next for a request, as after the wake word alone."""
        await self.hush()
        self._window.open("answer", since, is_summons=True)

    def await_answer(self) -> None:
        """Take whatever is said next for an answer, as after a question."""
        self._window.open("answer")

    async def feed(self, audio: Audio) -> None:
        if self._direct.is_held:
            if not self._direct.feed(audio):
                await self.release()
            return
        if not (self._is_streaming or self._is_invited()) or not self._recognisers.can_find_speech:
            return
        self._last_sound, before = anyio.current_time(), self.endpointer.now
        await self._queue(await self.endpointer.feed(audio))
        if self.endpointer.now == before:
            return
        await self._attend()
        self._backlog.expect(draft := self.endpointer.draft, bool(draft and self._attention.transcript_of(draft.start)))
        if (so_far := self.endpointer.so_far) and self._window.at(so_far.start) != "woken":
            self._wake_listener.check(so_far)
        if self._loudspeaker.is_playing and self._barge_in.interrupts(self.endpointer.onset, self.endpointer.now):
            await self._loudspeaker.stop()
        await self._refresh()

    async def hold(self) -> None:
        """Push-to-talk: what is fed from now until `release` is a request."""
        self._direct.hold(self._attention.open_transcript())
        self._forget()
        await self.hush()

    async def release(self, is_meant: bool = True, on_done: OnDone | None = None) -> bool:
        """Gives whether there was a request."""
        if is_request := self._direct.release(is_meant, on_done):
            await self._put_first()
        await self._refresh()
        return is_request

    async def ask(
        self,
        audio: Audio | None = None,
        words: str | None = None,
        who: str | None = None,
        on_done: OnDone | None = None,
    ) -> None:
        """Queue a request. `who` is the demo's "Speaking now"."""
        self._direct.add(DirectRequest(replace(self._template, audio=audio, words=words, speaking_now=who), on_done))
        await self._put_first()

    async def hush(self) -> None:
        """Stop speaking or ringing, and stop listening for a follow-up."""
        await self.announcer.hush()
        await self._loudspeaker.stop()
        self._window.close()
        await self._refresh()

    async def settle(self) -> None:
        """Wait until every utterance that has ended is dealt with, and its reply is played."""
        await self._wake_listener.settle()
        while self._is_working or self._backlog or self._backlog.is_hearing_a_draft:
            await self._work_done.wait()
        await self._loudspeaker.finish()

    async def _put_first(self) -> None:
        """A direct request has been made, and it waits for no talk and no reply."""
        self._backlog.make_way()
        await self.hush()
        self._start_work()

    def _forget(self) -> None:
        """The stream has a gap here, so nothing after it carries on what came before."""
        self.endpointer.forget()
        self._answered, self._gap_at = None, self.endpointer.now

    def _settle_last_turn(self) -> None:
        self._host.answering.taking_back.settle(self._template.household, self._template.device)

    async def _queue(self, ended: list[Utterance]) -> None:
        for utterance in ended:
            if self._backlog.add(utterance).is_woken:
                await self.hush()

    async def _attend(self) -> None:
        """Listen to the utterance under way as closely as it deserves."""
        if (onset := self.endpointer.onset) is None:
            return
        reason = self._window.at(onset)
        if self._answered and self._answered.may_go_on_at(onset):
            self.endpointer.manner = "patient"
        elif self._chimed_for == onset or reason == "woken" or (reason == "answer" and await self._may_follow(onset)):
            self._attention.follow(self.endpointer, self._recognisers.judges_pauses)

    async def _may_follow(self, onset: float) -> bool:
        return self._attention.follows(onset) or (
            await self._recognisers.may_overhear() and self.endpointer.onset == onset
        )

    async def _end_after(self, draft: Utterance, pause: float) -> None:
        await self._queue(self.endpointer.end_after(draft, pause))
        await self._refresh()

    async def _notice_silence(self) -> None:
        """Close the listening window if audio stops arriving. It is timed by the stream, so it would never end."""
        while True:
            await anyio.sleep(FOLLOW_UP / 8)
            if self._is_working or self._backlog or self._loudspeaker.is_playing:
                self._last_sound = anyio.current_time()
            elif anyio.current_time() - self._last_sound > FOLLOW_UP:
                self._window.close()
                self._forget()
                await self._refresh()

    def _start_work(self) -> None:
        if not self._is_working:
            self._is_working = True
            self._tasks.start_soon(self._work)

    async def _work(self) -> None:
        while self._direct.waiting or (waiting := self._backlog.take()):
            request = self._direct.waiting.popleft() if self._direct.waiting else None
            try:
                if request:
                    await self._answer(request.said, on_done=request.on_done)
                elif waiting:
                    self._being_judged = waiting
                    await self._judge(waiting)
            except RelayError as error:
                if request and request.on_done:
                    request.on_done(error)
                await self._output.complain(error)
            if request:
                request.close()
            self._being_judged, self._is_thinking = None, False
            await self._refresh()
        self._is_working = False
        self._work_done.set()
        self._work_done = anyio.Event()
        if self._is_closed:
            self.close()

    async def _wake(self, utterance: Utterance) -> None:
        """Show at once that the wake word was heard. Over a reply, wait for the words: it may be the device's own."""
        if not utterance.over_playback:
            await self._chime(utterance)
            await self._refresh()

    async def _chime(self, utterance: Utterance) -> None:
        if self._chimed_for is None or utterance.start > self._chimed_for:
            self._chimed_for, self.endpointer.chimed_at = utterance.start, self.endpointer.now
            await self._output.chime()

    async def _judge(self, waiting: QueuedUtterance) -> None:
        """Decide whether an utterance is a request, and answer it or only learn from it."""
        utterance, said = waiting.utterance, self._recognisers.said_in(waiting)
        if waiting.is_overtaken:
            # It was said before that reply, so it is no interruption.
            await self._loudspeaker.finish()
        if waiting.is_woken:
            await self._answer(said, waiting.heard)
            return
        if not await self._recognisers.may_overhear():
            return
        if self._answered and (whole := await self._answered.continued_by(waiting, self._host)):
            await self._answer_hands_free(whole, None, utterance)
            return
        self._is_thinking = self._window.at(utterance.start) == "answer"
        await self._refresh()
        said, heard = await self._recognisers.overhear(said, waiting)
        words = heard.turn.words or ""
        if heard.turn.address in ("request", "summons") and await self._recognisers.has_wake_word(words):
            await self.hush()
            await self._chime(utterance)
        match heard.turn.address:
            case "request":
                await self._answer_hands_free(said, heard, utterance)
            case "summons" if self._is_streaming:
                await self.summon(since=utterance.end)
            case "hush":
                await self.hush()
            case "none" if utterance.over_playback and await self.announcer.is_told_to_stop(words):
                await self.hush()
            case "none":
                self._barge_in.was_overheard(utterance.start, self.endpointer.now)
        if heard.turn.address != "request":
            await self._output.present(heard)

    async def _answer_hands_free(self, said: Said, heard: Outcome | None, utterance: Utterance) -> None:
        turn = await self._answer(said, heard)
        may_go_on = self._recognisers.judges_pauses and self._gap_at < utterance.end
        if may_go_on and self._host.answering.taking_back.is_possible(turn):
            self._answered = Answered(said, turn, utterance.end)
            # Its speaker may have gone on already, and the reply must not talk over them.
            self._barge_in.since = min(self._barge_in.since, utterance.end)

    async def _answer(self, said: Said, heard: Outcome | None = None, on_done: OnDone | None = None) -> Turn:
        self._is_thinking, self._answered = True, None
        await self.hush()
        outcome, speech = await self._responder.think(said, heard, may_stall=lambda: not self._direct.is_held)
        turn = outcome.turn
        await self._output.present(outcome)
        if on_done:
            on_done(outcome)
        mode = await self._host.homes.run(turn.household, preferences.wake_mode, turn.speaker.name)
        await self._loudspeaker.finish()
        if not turn.reply or self._is_closed or self._direct.is_held or self._direct.waiting:
            await self._responder.withhold(turn, speech)
            return turn
        reason: Reason = "answer" if turn.answer.endswith("?") else "none" if mode == "wake_word" else "follow_up"
        self._window.hold_open(reason if self._is_streaming else "none")
        self._barge_in.since = self.endpointer.now
        self._responder.say(turn, speech)
        return turn

    def _onsets(self) -> list[float]:
        """When each utterance began that has not been judged yet."""
        starts = [each.start for each in (self._being_judged and self._being_judged.utterance, *self._backlog) if each]
        return starts if self.endpointer.onset is None else [*starts, self.endpointer.onset]

    def _is_invited(self) -> bool:
        return any(self._window.at(moment) != "none" for moment in (self.endpointer.now, *self._onsets()))

    def _activity(self) -> Activity:
        if self._direct.is_held:
            return "listening"
        if self._is_thinking or self._direct.waiting or self._backlog.has_request:
            return "thinking"
        if self._loudspeaker.is_playing:
            return "speaking"
        is_called = self._chimed_for in self._onsets()
        return "listening" if is_called or self._is_invited() else "hearing" if self._onsets() else "resting"

    def _is_awaited(self) -> bool:
        """Whether somebody is waiting for an answer, or will be as soon as their pause is found to end the request."""
        is_judging_one = bool(self._being_judged and self._being_judged.is_request)
        return is_judging_one or self._backlog.may_soon_have_request or self._activity() == "thinking"

    async def _refresh(self) -> None:
        onsets, onset = self._onsets(), self.endpointer.onset
        # Once the window has closed, the rest of an answer is overheard talk, which may not be streamed.
        is_talk = onset is not None and onset != self._chimed_for and self._window.at(onset) not in ("answer", "woken")
        self._attention.keep_only([each for each in onsets if not (is_talk and each == onset)])
        self._recognisers.hurry(self._is_awaited() and not self._is_closed)
        if self._answered and self._answered.is_over(self.endpointer.now, onsets):
            self._answered = None
        if not (self._answered or self._is_thinking):
            self._settle_last_turn()
        if (activity := self._activity()) != self._shown:
            self._shown = activity
            await self._output.show(activity)
