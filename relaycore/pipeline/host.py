"""Takes a turn from start to finish. Every door comes through here."""

from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Any, get_args

import structlog

from relaycore import limits
from relaycore.audio import Audio
from relaycore.errors import BadInput, TimedOut, TooLarge
from relaycore.household import delivery
from relaycore.household.home import new_id
from relaycore.household.homes import Homes
from relaycore.pipeline.answering import Answering
from relaycore.pipeline.definition import Occasion, load_pipeline
from relaycore.pipeline.hearing import Hearing
from relaycore.pipeline.metrics import Metrics
from relaycore.pipeline.providers import Providers
from relaycore.pipeline.runner import Run, run_pipeline
from relaycore.pipeline.speaking import Speaking
from relaycore.plugins import Plugins
from relaycore.settings import Settings
from relaycore.speech import Speech
from relaycore.turn import Turn
from relaycore.values import HandsFree, Voiceprint

log = structlog.get_logger()

#: The stages that change nothing but the turn, and so may run on speech that turns out to be unfinished.
_HARMLESS = ("vad", "stt", "speaker")


@dataclass(frozen=True, repr=False)
class Said:
    """An utterance as a door receives it."""

    household: str
    device: str
    audio: Audio | None = None
    words: str | None = None
    speaking_now: str | None = None
    needs_consent: bool = False
    hands_free: HandsFree | None = None
    #: If it has been taken already.
    voiceprint: Voiceprint | None = None
    #: Whether taking it has timed out already, and is not worth waiting for again.
    voiceprint_timed_out: bool = False
    #: By `time.perf_counter`, if it ended before its turn began.
    ended_at: float | None = None
    #: The channel and the verified address that it was written from.
    sender: tuple[str, str] | None = None
    #: Where the reply's audio goes, if it is to be played while it is being made.
    stream: Speech | None = None

    def with_what_was(self, heard: "Outcome | None") -> "Said":
        if heard is None:
            return self
        turn = heard.turn
        return replace(
            self, words=turn.words, voiceprint=turn.voiceprint, voiceprint_timed_out=turn.voiceprint_timed_out
        )


@dataclass(frozen=True)
class Outcome:
    turn: Turn
    timings_ms: dict[str, int]
    error: str | None

    def after(self, earlier: "Outcome | None") -> "Outcome":
        """With the time that each stage took in an earlier run over the same utterance."""
        before = earlier.timings_ms if earlier else {}
        timings = {name: before.get(name, 0) + self.timings_ms.get(name, 0) for name in before | self.timings_ms}
        return replace(self, timings_ms=timings)

    def as_json(self) -> dict[str, Any]:
        turn = self.turn
        return {
            "transcript": turn.words,
            "speaker": {"state": turn.speaker.state, "name": turn.speaker.name},
            "tools": [{"name": call.name, "arguments": dict(call.arguments)} for call in turn.calls],
            "delivered": [{"from": each.sender, "to": each.recipient, "text": each.text} for each in turn.deliveries],
            "reply": turn.reply or None,
            "timings_ms": self.timings_ms,
            "error": self.error,
        }


class Host:
    def __init__(self, settings: Settings, plugins: Plugins, homes: Homes, providers: Providers | None = None) -> None:
        """Give it another host's `providers` to share their models."""
        self.settings, self.plugins, self.homes = settings, plugins, homes
        self.providers = providers or Providers(settings, plugins)
        self.answering = answering = Answering(self.providers, homes, settings.llm_audio_input)
        self.tools, self.conversations = answering.tools, answering.conversations
        self.hearing = Hearing(self.providers, homes, self.conversations)
        self.metrics = Metrics()
        self.speaking = Speaking(self.providers, homes.policy.language)
        built_in = [*self.hearing.stages(), *answering.stages(), *self.speaking.stages()]
        stages = {stage.name: stage for stage in built_in} | plugins.stages
        self.pipelines = {occasion: load_pipeline(occasion, settings, stages) for occasion in get_args(Occasion)}

    def uses(self, stage: str) -> bool:
        return any(
            task.stage.name == stage for pipeline in self.pipelines.values() for step in pipeline for task in step
        )

    async def answer(self, said: Said, aloud: bool = True) -> Outcome:
        """What the reply passes on counts as heard only after `report_playback`."""
        run = await self._run("spoken" if said.audio else "typed", said, aloud=aloud)
        turn, error = run.turn, run.error(run.aborted_at)
        if error and run.aborted_at != "tts":
            turn = replace(turn, answer=turn.answer or self.homes.policy.language.say("failed"), woven="")
        if (turn.words or error) and not self.conversations.has_noted(turn):
            # A request that failed or was ended early still closes the question before it.
            self.conversations.end(turn)
        # In the demo the browser speaks. Anywhere else, a reply without audio has not been heard.
        if error or "weave" in run.failures or (aloud and not turn.speech and not self.settings.demo):
            await self.report_playback(turn.household, turn.observation, played=False)
            turn = replace(turn, deliveries=(), speech=None if error else turn.speech)
        self.conversations.note_reply(turn.household, turn.device, turn.now, turn.reply)
        return Outcome(turn, run.timings_ms, error or run.error("llm") or run.error("weave") or run.error("tts"))

    async def listen(self, said: Said, overheard: bool) -> Outcome:
        """Learn from an utterance and stay silent: it is talk between people, or another host will answer it."""
        run = await self._run("overheard", said, overheard=overheard)
        return Outcome(run.turn, run.timings_ms, run.error(run.aborted_at))

    async def hear_ahead(self, said: Said, overheard: bool) -> Outcome:
        """Take the words and the voiceprint, as far as the pipeline begins with that. Nothing is learned or stored."""
        run = await self._run("overheard" if overheard else "spoken", said, overheard=overheard, is_trial=True)
        return Outcome(run.turn, run.timings_ms, run.error(run.aborted_at))

    async def answer_heard(self, said: Said, heard: Outcome | None) -> Outcome:
        """Answer what `listen` or `hear_ahead` may have heard already, without hearing it twice."""
        if heard and heard.turn.overheard and self._audio_stages("overheard") != self._audio_stages("spoken"):
            # A request gets the spoken pipeline's own treatment of its audio, so what was made of other audio is void.
            said = replace(said, words=None, voiceprint=None)
            return (await self.answer(said)).after(heard)
        said = said.with_what_was(heard)
        if heard and heard.turn.overheard:
            # Unless a local model only stood in: a request may go to the one that the profile chose.
            stt = await self.hearing.provider("stt", said.household, overheard=True)
            said = said if stt is self.providers.one("stt") else replace(said, words=None)
        return (await self.answer(said)).after(heard)

    async def report_playback(self, household: str, observation: str | None, played: bool) -> int:
        return await self.homes.run(household, delivery.report_playback, observation or "", played)

    def _audio_stages(self, occasion: Occasion) -> list[str]:
        return [task.stage.name for step in self.pipelines[occasion] for task in step if "audio" in task.stage.gives]

    async def _run(
        self, occasion: Occasion, said: Said, overheard: bool = False, aloud: bool = False, is_trial: bool = False
    ) -> Run:
        if said.audio is None and said.words is None:
            raise BadInput("there is neither audio nor text")
        if len(said.words or "") > limits.TURN_CHARACTERS:
            raise TooLarge(f"the text is longer than {limits.TURN_CHARACTERS} characters")
        if said.speaking_now is not None and not self.settings.demo:
            raise BadInput('"speaker" works only in the demo profile. Anywhere else, the voice says who is speaking')
        words = said.words and said.words.strip()
        now = self.homes.now(said.household)
        turn = Turn(now=now, overheard=overheard, aloud=aloud, **vars(replace(said, words=words)))
        steps = self.pipelines[occasion]
        if is_trial:
            steps = list(takewhile(lambda step: all(task.stage.name in _HARMLESS for task in step), steps))
        with structlog.contextvars.bound_contextvars(turn=new_id()[:8], pipeline=occasion):
            run = await run_pipeline(steps, turn)
            log.debug("turn_finished", speaker=run.turn.speaker.state, tools=len(turn.calls), timings_ms=run.timings_ms)
        if isinstance(run.failures.get("speaker"), TimedOut):
            run.turn = replace(run.turn, voiceprint_timed_out=True)
        given = {"stt": said.words, "speaker": said.voiceprint}
        self.metrics.count(occasion, run, [stage for stage, result in given.items() if result is not None])
        return run
