"""The stages that turn sound into words and a speaker."""

from dataclasses import dataclass

import numpy as np

from relaycore.audio import Audio
from relaycore.hooks import Changes, Stage
from relaycore.household import observing, people
from relaycore.household.homes import Homes
from relaycore.pipeline.providers import Providers
from relaycore.protocols import VAD, Speaker
from relaycore.turn import Turn
from relaycore.values import Voiceprint

#: Seconds kept around the speech, since a recogniser needs the soft start of a word that a VAD misses.
_MARGIN = 0.4
#: Less speech than this gives a print that is only noise.
_SHORTEST_PRINT = 0.3


@dataclass(frozen=True)
class Hearing:
    providers: Providers
    homes: Homes

    def stages(self) -> list[Stage]:
        return [
            Stage("vad", self.vad, needs=("audio",), gives=("audio", "voiced")),
            Stage("stt", self.stt, needs=("audio",), follows=("voiced",), gives=("words",)),
            Stage("speaker", self.speaker, needs=("audio",), follows=("voiced",), gives=("voiceprint",)),
            Stage(
                "identify",
                self.identify,
                follows=("words", "voiceprint"),
                gives=("speaker", "observation", "conversation"),
            ),
        ]

    async def vad(self, turn: Turn) -> Changes:
        audio = turn.audio
        assert audio
        around, voiced = await self.providers.one("vad").call(lambda vad: find_speech(vad, audio))
        return {"audio": around, "voiced": voiced}

    async def stt(self, turn: Turn) -> Changes | None:
        audio = turn.audio
        assert audio
        if turn.words is not None:
            return None
        if not audio.seconds:
            return {"words": ""}
        names = await self.homes.run(turn.household, people.all_names)
        words = await self.providers.one("stt").call(lambda stt: stt.transcribe(audio, names))
        return {"words": words.strip() if any(map(str.isalnum, words)) else ""}

    async def speaker(self, turn: Turn) -> Changes:
        speech = turn.voiced or turn.audio
        assert speech
        model = self.providers.one("speaker")
        return {"voiceprint": await model.call(lambda speaker: take_voiceprint(speaker, model.name, speech))}

    async def identify(self, turn: Turn) -> Changes:
        # A cough can pass for speech, but it has no words.
        voiceprint = None if turn.words == "" else turn.voiceprint
        heard = observing.Heard(
            turn.device, turn.words or "", voiceprint, turn.overheard, not turn.audio, turn.speaking_now
        )
        observed = await self.homes.run(turn.household, observing.observe, heard)
        return {"speaker": observed.speaker, "observation": observed.id, "conversation": observed.conversation}


def find_speech(vad: VAD, audio: Audio) -> tuple[Audio, Audio]:
    """The audio from the first word to the last, and the same without its pauses. Both are empty if nobody spoke."""
    if not (spans := vad.find_speech(audio)):
        return audio.between(0, 0), audio.between(0, 0)
    around = audio.between(max(spans[0][0] - _MARGIN, 0), spans[-1][1] + _MARGIN)
    return around, Audio.join([audio.between(*span) for span in spans])


def take_voiceprint(speaker: Speaker, model: str, speech: Audio) -> Voiceprint | None:
    vector = speaker.voiceprint(speech) if speech.seconds >= _SHORTEST_PRINT else None
    return (
        None
        if vector is None
        else Voiceprint(model, np.asarray(vector, np.float32), speech.seconds, speaker.calibration)
    )
