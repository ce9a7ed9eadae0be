"""The stages that turn sound into words and a speaker."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from relaycore.audio import Audio
from relaycore.errors import RelayError
from relaycore.hooks import Changes, Stage
from relaycore.household import people, preferences
from relaycore.household.homes import Homes
from relaycore.household.speakers import addressing, observing
from relaycore.household.speakers.learning import home_model
from relaycore.pipeline.conversations import Conversations
from relaycore.pipeline.providers import Loaded, Providers, Slot
from relaycore.pipeline.stages.built_in import BuiltInStage
from relaycore.pipeline.voiceprints import find_speech, take_voiceprint
from relaycore.protocols import Kind
from relaycore.turn import Turn
from relaycore.values import Voiceprint

#: The note in which a turn keeps what was learned from it, in case its speaker had only paused.
_TRACE = "speaker_trace"


@dataclass(frozen=True)
class Hearing:
    providers: Providers
    homes: Homes
    conversations: Conversations

    def stages(self) -> list[Stage]:
        return [
            BuiltInStage(
                "vad",
                self.vad,
                needs=("audio",),
                gives=("audio", "voiced", "trimmed"),
                provider="vad",
                may_run_ahead=True,
            ),
            BuiltInStage(
                "stt",
                self.stt,
                needs=("audio",),
                follows=("voiced",),
                gives=("words",),
                provider="stt",
                may_run_ahead=True,
            ),
            BuiltInStage(
                "speaker",
                self.speaker,
                needs=("audio",),
                follows=("voiced",),
                gives=("voiceprint",),
                provider="speaker",
                beside=("overlap",),
                may_run_ahead=True,
            ),
            BuiltInStage(
                "identify",
                self.identify,
                follows=("words", "voiceprint", "address"),
                gives=("speaker", "reason", "observation", "conversation", "finished", _TRACE),
            ),
        ]

    async def provider(self, kind: Kind, household: str, overheard: bool) -> Loaded:
        """The provider to use. Overheard talk goes to a cloud one only if the household has opted in."""
        chosen = self.providers.one(kind)
        return chosen if await self._may_hear(chosen, household, overheard) else self.providers.local_fallback(kind)

    async def optional_provider(self, kind: Kind, household: str, overheard: bool) -> Loaded | None:
        """The same for an optional kind. None if there is none that may be used."""
        chosen = self.providers.optional(kind)
        return chosen if chosen and await self._may_hear(chosen, household, overheard) else None

    async def _may_hear(self, model: Loaded, household: str, overheard: bool) -> bool:
        return not (model.cloud and overheard) or (await self.homes.run(household, preferences.of)).cloud_overhearing

    async def warm_up(self, speech: Audio) -> None:
        """Call each local model once, since its first call is slow. A cloud provider would charge for it."""
        trials: dict[Slot, Callable[[Any], object]] = {
            "vad": lambda vad: vad.find_speech(speech),
            "stt": lambda stt: stt.transcribe(speech, ()),
            "end_of_turn": lambda judge: judge.completeness(speech),
            "speaker": lambda speaker: speaker.voiceprint(speech),
            "overlap": lambda judge: judge.overlap(speech),
        }
        for slot, trial in trials.items():
            for model in self.providers.loaded.get(slot, ()):
                if not model.cloud:
                    await model.call(trial, math.inf)

    async def vad(self, turn: Turn) -> Changes:
        audio = turn.audio
        assert audio
        model = await self.provider("vad", turn.household, turn.overheard)
        around, voiced = turn.trimmed or await model.call(lambda vad: find_speech(vad, audio), _rank(turn))
        return {"audio": around, "voiced": voiced, "trimmed": (around, voiced)}

    async def stt(self, turn: Turn) -> Changes:
        words = await self._transcribe(turn) if turn.words is None else turn.words
        if turn.hands_free and (wake_word := turn.hands_free.wake_word):
            # Otherwise what the recogniser made of it would pass for a part of the request, or for somebody's name.
            words = await self.homes.run(turn.household, addressing.with_wake_word, words, wake_word)
        return {"words": words}

    async def _transcribe(self, turn: Turn) -> str:
        audio = turn.audio
        assert audio
        if not audio.seconds:
            return ""
        if (words := await turn.live_words() if turn.live_words else None) is None:
            names = await self.homes.run(turn.household, people.likely_names)
            model = await self.provider("stt", turn.household, turn.overheard)
            words = await model.call(lambda stt: stt.transcribe(audio, names), _rank(turn))
        return words.strip() if any(map(str.isalnum, words)) else ""

    async def speaker(self, turn: Turn) -> Changes | None:
        """A phone call gives no voiceprint: its narrow sound would spoil those from the house."""
        audio = turn.audio
        assert audio
        if turn.voiceprint or turn.voiceprint_timed_out or turn.caller_id:
            return None
        model = best = await self.provider("speaker", turn.household, turn.overheard)
        if earlier := {each.name: each for each in self.providers.all("speaker")[1:]}:
            in_use = await self.homes.run(turn.household, home_model)
            model = earlier.get(in_use or "", best)
        voiceprint = await _voiceprint(model, turn)
        if voiceprint and model is not best:
            voiceprint = replace(voiceprint, successor=await _voiceprint(best, turn))
        if voiceprint and (judge := await self.optional_provider("overlap", turn.household, turn.overheard)):
            share = float(await judge.call(lambda each: each.overlap(audio), _rank(turn)))
            if not 0 <= share <= 1:
                raise RelayError(f"{judge.name} gave {share}, which is no share from 0 to 1")
            voiceprint = replace(voiceprint, overlap=share)
        return {"voiceprint": voiceprint}

    async def identify(self, turn: Turn) -> Changes:
        # A request by push-to-talk or a satellite's own wake word skips `wake`, so duplicates are caught here.
        is_direct = turn.needs_consent and turn.audio and not turn.hands_free
        if is_direct and turn.words and not self.conversations.is_first_to_hear(turn, is_addressed=True):
            return {"finished": True}
        # A cough can pass for speech, but it has no words. The device's own speech is nobody's.
        is_nobody = turn.words == "" or self.conversations.is_echo(turn, 2 if turn.overheard else math.inf)
        words, voiceprint = ("", None) if is_nobody else (turn.words or "", turn.voiceprint)
        heard = observing.Heard(
            turn.device,
            words,
            voiceprint,
            turn.overheard,
            not turn.audio,
            turn.speaking_now,
            turn.needs_consent,
            turn.sender,
            turn.announces,
            turn.continues.notes.get(_TRACE) if turn.continues else None,
            turn.caller_id,
        )
        observed = await self.homes.run(turn.household, observing.observe, heard)
        return {
            "speaker": observed.speaker,
            "reason": observed.reason,
            "observation": observed.id,
            "conversation": observed.conversation,
            _TRACE: observed.trace,
        }


async def _voiceprint(model: Loaded, turn: Turn) -> Voiceprint | None:
    speech = turn.voiced or turn.audio
    assert speech
    taken = await model.call(lambda speaker: take_voiceprint(model.name, speaker, speech), _rank(turn))
    return taken and replace(taken, calibration=model.own_calibration or taken.calibration)


def _rank(turn: Turn) -> float:
    """The priority of a turn's calls, lowest first: requests, then short talk, which is likelier to be a request."""
    return turn.audio.seconds if turn.overheard and turn.audio else 0
