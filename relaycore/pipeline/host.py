"""Takes a turn from start to finish. Speech and text from every source come through here."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Any, get_args

import structlog

from relaycore.audio import Audio
from relaycore.errors import BadInput, TimedOut, TooLarge
from relaycore.hooks import Stage
from relaycore.household.callers import digest
from relaycore.household.home import Home, new_id
from relaycore.household.homes import Homes
from relaycore.household.signals import PlaybackEnded
from relaycore.inputs import limits
from relaycore.pipeline.definition import Occasion, load_pipeline
from relaycore.pipeline.metrics import Metrics
from relaycore.pipeline.providers import Loaded, Providers
from relaycore.pipeline.runner import Run, run_pipeline
from relaycore.pipeline.stages.answering import Answering
from relaycore.pipeline.stages.built_in import BuiltInStage
from relaycore.pipeline.stages.hearing import Hearing
from relaycore.pipeline.stages.speaking import Speaking
from relaycore.pipeline.stages.waking import WakeStage
from relaycore.pipeline.stages.weaving import WeaveStage
from relaycore.pipeline.turn_ending import TurnEnding
from relaycore.protocols import StreamingSTT
from relaycore.settings import Settings
from relaycore.speech import Speech
from relaycore.turn import Turn
from relaycore.values import Announces, CallerId, HandsFree, Voiceprint

log = structlog.get_logger()


@dataclass(frozen=True, repr=False)
class Said:
    """An utterance as it reaches the server. Each field becomes the `Turn`'s field of the same name."""

    household: str
    device: str
    audio: Audio | None = None
    words: str | None = None
    speaking_now: str | None = None
    needs_consent: bool = False
    announces: Announces = "here"
    hands_free: HandsFree | None = None
    continues: Turn | None = None
    live_words: Callable[[], Awaitable[str | None]] | None = None
    #: Set if the speech was found, and the voiceprint taken, before the turn began.
    trimmed: tuple[Audio, Audio] | None = None
    voiceprint: Voiceprint | None = None
    #: Whether taking it has timed out already, and is not worth waiting for again.
    voiceprint_timed_out: bool = False
    #: By `time.perf_counter`, if it ended before its turn began.
    ended_at: float | None = None
    #: The channel and the verified address that it was written from.
    sender: tuple[str, str] | None = None
    caller_id: CallerId | None = None
    #: Where the reply's audio goes, if it is to be played while it is being made.
    stream: Speech | None = None
    #: What an earlier run has worked out from the words.
    memo: dict[Any, Any] | None = None
    is_late: bool = False

    def with_what_was(self, heard: "Outcome | None") -> "Said":
        """With the words and the voiceprint from an earlier run, so that they are not worked out again."""
        if heard is None:
            return self
        kept = ("words", "trimmed", "voiceprint", "voiceprint_timed_out", "memo")
        return replace(self, **{name: getattr(heard.turn, name) for name in kept})

    def unheard(self) -> "Said":
        """Without what was made of its audio."""
        return replace(self, words=None, live_words=None, trimmed=None, voiceprint=None)


@dataclass(frozen=True)
class Outcome:
    """A finished turn, with each stage's time and the error to report, if any."""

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
            "request": turn.request,
            "tools": [{"name": call.name, "arguments": dict(call.arguments)} for call in turn.calls],
            "delivered": [{"from": each.sender, "to": each.recipient, "text": each.text} for each in turn.deliveries],
            "reply": turn.reply or None,
            "timings_ms": self.timings_ms,
            "error": self.error,
        }


class Host:
    """Holds the providers and the three pipelines, and runs each utterance through the right one."""

    def __init__(self, settings: Settings, homes: Homes, providers: Providers | None = None) -> None:
        """Give it another host's `providers` to share their models."""
        self.settings, self.homes, self.skills = settings, homes, homes.policy.skills
        self.plugins = plugins = self.skills.plugins
        self.providers = providers or Providers(settings, plugins, self.skills.grammar)
        self.answering = answering = Answering(self.providers, homes, settings.llm_audio_input)
        self.tools, self.conversations = answering.tools, answering.conversations
        self.hearing = Hearing(self.providers, homes, self.conversations)
        self.metrics = Metrics()
        self.waking = WakeStage(self.hearing, self.metrics)
        self.turn_ending = TurnEnding(self.hearing, self.metrics)
        self.speaking = Speaking(self.providers, homes.policy.language)
        weaving = WeaveStage(self.skills, self.tools, answering.taking_back)
        built_in = [
            stage for each in (self.hearing, self.waking, answering, weaving, self.speaking) for stage in each.stages()
        ]
        stages = {stage.name: stage for stage in built_in} | plugins.stages
        self._giver_of = {field: stage.name for stage in built_in for field in stage.gives}
        self.pipelines = {occasion: load_pipeline(occasion, settings, stages) for occasion in get_args(Occasion)}

    def uses(self, provider: str) -> bool:
        """Whether any pipeline calls this kind of provider."""
        stages = (each.stage for pipeline in self.pipelines.values() for step in pipeline for each in step)
        return any(isinstance(stage, BuiltInStage) and provider in (stage.provider, *stage.beside) for stage in stages)

    @property
    def streaming_stt(self) -> Loaded | None:
        """The recogniser, if it can work while a request is spoken, and no plugin's stage must have the audio first."""
        model = self.providers.optional("stt")
        is_plain = self._audio_stages("overheard") == self._audio_stages("spoken") == [self._giver_of["voiced"]]
        is_asked = any(each.stage.name == self._giver_of["words"] for step in self.pipelines["spoken"] for each in step)
        return model if model and is_plain and is_asked and isinstance(model.instance, StreamingSTT) else None

    def drop_ended(self) -> None:
        """Drop from memory the conversations and questions that are over, since they hold what was said."""
        self.answering.drop_ended()

    async def answer(self, said: Said, aloud: bool = True) -> Outcome:
        """Answer a request. The messages in its reply count as heard only after `report_playback`."""
        run = await self._run("spoken" if said.audio else "typed", said, aloud=aloud)
        turn, error = run.turn, run.error(run.aborted_at)
        # A reply that could not be spoken can still be shown.
        if error and run.aborted_at != self._failed_to_give("speech", run):
            turn = replace(turn, answer=turn.answer or self.homes.policy.language.say("failed"), woven="")
        if turn.continues and (taking_back := self.answering.taking_back).is_unsettled(turn.continues):
            # The whole never reached the `llm` stage, and its first part must not stand for it.
            taken_back = await taking_back.take_back(turn.continues)
            turn = replace(turn, answer=taking_back.told(taken_back, turn, turn.answer).strip())
        if (turn.words or error) and not self.conversations.has_noted(turn):
            # A request that failed or was ended early still closes the question before it.
            self.conversations.end(turn)
        # In the demo the browser speaks. Anywhere else, a reply without audio has not been heard.
        if error or self._failed_to_give("deliveries", run) or (aloud and not turn.speech and not self.settings.demo):
            await self.report_playback(turn.household, turn.observation, played=False)
            turn = replace(turn, deliveries=(), speech=None if error else turn.speech)
        self.conversations.note_turn(turn)
        lesser = (run.error(self._failed_to_give(field, run)) for field in ("answer", "woven", "speech"))
        return Outcome(turn, run.timings_ms, error or next(filter(None, lesser), None))

    async def listen(self, said: Said, overheard: bool) -> Outcome:
        """Learn from an utterance and stay silent: it is talk between people, or another host will answer it."""
        run = await self._run("overheard", said, overheard=overheard)
        return Outcome(run.turn, run.timings_ms, run.error(run.aborted_at))

    async def hear_ahead(self, said: Said, overheard: bool) -> Outcome:
        """Transcribe and voiceprint early, by running the pipeline's leading stages that store nothing."""
        run = await self._run("overheard" if overheard else "spoken", said, overheard=overheard, is_trial=True)
        return Outcome(run.turn, run.timings_ms, run.error(run.aborted_at))

    async def transcribe(self, household: str, audio: Audio) -> str | None:
        """The words alone, or None if that fails. No voiceprint is taken, and nothing is stored."""
        wanted = (self._giver_of["voiced"], self._giver_of["words"])
        steps = [[each for each in step if each.stage.name in wanted] for step in self.pipelines["spoken"]]
        return (await run_pipeline(steps, Turn(household, "", self.homes.now(household), audio))).turn.words

    async def answer_heard(self, said: Said, heard: Outcome | None, aloud: bool = True) -> Outcome:
        """Answer what `listen` or `hear_ahead` may have heard already, without hearing it twice."""
        if heard and heard.turn.overheard and self._audio_stages("overheard") != self._audio_stages("spoken"):
            # The two pipelines process audio differently, so the words and the voiceprint must be taken again.
            return (await self.answer(said.unheard(), aloud)).after(heard)
        said = said.with_what_was(heard)
        if heard and heard.turn.overheard:
            # If a local recogniser stood in for a cloud one, transcribe again: a request may go to the cloud.
            stt = await self.hearing.provider("stt", said.household, overheard=True)
            said = said if stt is self.providers.one("stt") else replace(said, words=None)
        return (await self.answer(said, aloud)).after(heard)

    async def report_playback(self, household: str, observation: str | None, played: bool, is_seen: bool = True) -> int:
        """The device has played all of a turn's reply, or has not. Gives how many messages now count as heard.

        Unless it `is_seen`, the reply was only handed to something that should play it.
        """
        ended = PlaybackEnded(digest(observation or ""), played, is_seen)
        return len(await self.homes.run(household, Home.send, ended))

    def _failed_to_give(self, field: str, run: Run) -> str | None:
        """The name of the built-in stage that gives this field of a turn, if it failed."""
        return name if (name := self._giver_of[field]) in run.failures else None

    def _audio_stages(self, occasion: Occasion) -> list[str]:
        return [
            planned.stage.name
            for step in self.pipelines[occasion]
            for planned in step
            if "audio" in planned.stage.gives
        ]

    async def _run(
        self, occasion: Occasion, said: Said, overheard: bool = False, aloud: bool = False, is_trial: bool = False
    ) -> Run:
        if said.audio is None and said.words is None:
            raise BadInput("there is neither audio nor text")
        if len(said.words or "") > limits.TURN_CHARACTERS:
            too_long = self.homes.policy.language.replies["request_too_long"]
            raise TooLarge(too_long.format(limit=limits.TURN_CHARACTERS))
        if said.speaking_now is not None and not self.settings.demo:
            raise BadInput('"speaker" works only in the demo profile. Anywhere else, the voice says who is speaking')
        words = said.words and said.words.strip()
        now = self.homes.now(said.household)
        turn = Turn(now=now, overheard=overheard, aloud=aloud, **vars(replace(said, words=words, memo=said.memo or {})))
        steps = self.pipelines[occasion]
        if is_trial:
            steps = list(takewhile(lambda step: all(_may_run_ahead(each.stage) for each in step), steps))
        with structlog.contextvars.bound_contextvars(turn=new_id()[:8], pipeline=occasion):
            run = await run_pipeline(steps, turn)
            log.debug("turn_finished", speaker=run.turn.speaker.state, tools=len(turn.calls), timings_ms=run.timings_ms)
        if isinstance(run.failures.get(self._giver_of["voiceprint"]), TimedOut):
            run.turn = replace(run.turn, voiceprint_timed_out=True)
        given = (field for field in ("trimmed", "words", "voiceprint") if getattr(said, field) is not None)
        self.metrics.count(occasion, run, [self._giver_of[field] for field in given])
        return run


def _may_run_ahead(stage: Stage) -> bool:
    return isinstance(stage, BuiltInStage) and stage.may_run_ahead
