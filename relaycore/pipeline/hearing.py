"""The stages that turn sound into words and a speaker."""

from dataclasses import dataclass

from relaycore.hooks import Changes, Stage
from relaycore.household import observing, people
from relaycore.household.homes import Homes
from relaycore.pipeline.conversations import Conversations
from relaycore.pipeline.providers import Providers
from relaycore.pipeline.voiceprints import find_speech, print_of, prints_of_parts
from relaycore.protocols import Speaker
from relaycore.turn import Turn
from relaycore.values import Voiceprint

_NO_CUES = "…"


@dataclass(frozen=True)
class Hearing:
    providers: Providers
    homes: Homes
    conversations: Conversations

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
        names = await self.homes.run(turn.household, people.likely_names)
        words = await self.providers.one("stt").call(lambda stt: stt.transcribe(audio, names))
        return {"words": words.strip() if any(map(str.isalnum, words)) else ""}

    async def speaker(self, turn: Turn) -> Changes:
        speech = turn.voiced or turn.audio
        assert speech
        model = self.providers.one("speaker")

        def take(speaker: Speaker) -> Voiceprint | None:
            if (vector := print_of(speaker, speech)) is None:
                return None
            calibration = self.providers.own_calibration or speaker.calibration
            return Voiceprint(model.name, vector, speech.seconds, calibration, prints_of_parts(speaker, speech))

        return {"voiceprint": await model.call(take)}

    async def identify(self, turn: Turn) -> Changes:
        # A cough can pass for speech, but it has no words. The device's own speech is nobody's.
        is_nobody = turn.words == "" or self.conversations.is_echo(turn)
        words, voiceprint = ("", None) if is_nobody else (turn.words or "", turn.voiceprint)
        if not turn.overheard and self.conversations.awaits_answer(turn):
            # "Who is that for?" "It's Hannah." That says nothing of who is speaking.
            words = _NO_CUES if words else ""
        heard = observing.Heard(turn.device, words, voiceprint, turn.overheard, not turn.audio, turn.speaking_now)
        observed = await self.homes.run(turn.household, observing.observe, heard)
        return {"speaker": observed.speaker, "observation": observed.id, "conversation": observed.conversation}
