"""The stage that says a reply aloud."""

import asyncio
import re
import time
from collections.abc import Callable
from functools import partial

from relaycore.audio import Audio
from relaycore.call_queue import give_way
from relaycore.errors import RelayError
from relaycore.hooks import Changes, Stage
from relaycore.language.pack import Language
from relaycore.language.pronouncing import respelt
from relaycore.pipeline.providers import Providers
from relaycore.pipeline.stages.built_in import BuiltInStage
from relaycore.protocols import TTS
from relaycore.turn import Turn

#: The note in which the `llm` stage gives how the household's names are said.
RESPELLINGS = "respellings"
#: A reply's first words, such as "Okay,". Their audio is cached, and plays while the rest is synthesised.
_OPENING = re.compile(r"[A-Z][^{,.?!]{1,12},(?= )")
#: What must follow an opening for it to be split off, since a voice mumbles a sentence of one or two words.
_LONG_ENOUGH = re.compile(r"(?: [^\s.?!]+){3}")


class Speaking:
    def __init__(self, providers: Providers, language: Language) -> None:
        self._providers, self._language = providers, language
        self.openings = {found[0] for found in map(_OPENING.match, language.replies.values()) if found}
        self._fixed = self.openings | {reply for reply in language.replies.values() if "{" not in reply}
        #: Cached audio, by text. Only fixed phrases from the language's files are cached, so nothing private is.
        self.kept: dict[str, Audio] = {}

    def stages(self) -> list[Stage]:
        return [BuiltInStage("tts", self.tts, follows=("answer", "woven"), gives=("speech",), provider="tts")]

    async def tts(self, turn: Turn) -> Changes | None:
        if not (turn.aloud and turn.reply):
            return None
        reply = respelt(turn.reply, turn.notes.get(RESPELLINGS, {}))
        if turn.stream:
            return {"speech": await turn.stream.begin(partial(self._make, reply, turn.clock_marks))}
        return {"speech": await self.speak(reply, turn.clock_marks)}

    async def speak(self, text: str, clock_marks: dict[str, float]) -> Audio | None:
        pieces: list[Audio] = []
        await self._make(text, clock_marks, pieces.append)
        return Audio.join(pieces) if pieces else None

    async def _make(self, text: str, clock_marks: dict[str, float], hand_over: Callable[[Audio], None]) -> None:
        def take(piece: Audio) -> None:
            clock_marks.setdefault("first_audio", time.perf_counter())
            hand_over(piece)

        opening = _OPENING.match(text)
        is_kept = (
            opening and opening[0] in self.kept and text not in self.kept and _LONG_ENOUGH.match(text, opening.end())
        )
        for part in (opening[0], text[opening.end() :].lstrip()) if opening and is_kept else (text,):
            if part in self.kept:
                take(self.kept[part])
            elif pieces := await self._synthesise(part, take):
                self.kept |= {part: Audio.join(pieces)} if part in self._fixed else {}
            elif is_kept:
                # The opening alone must not pass for the whole reply.
                raise RelayError("the voice gave no audio")

    async def _synthesise(self, text: str, take: Callable[[Audio], None]) -> list[Audio]:
        loop = asyncio.get_running_loop()

        def speak(tts: TTS) -> list[Audio]:
            pieces = []
            for piece in tts.speak(self._language.speakable(text)):
                give_way()
                if piece.seconds:
                    pieces.append(piece)
                    loop.call_soon_threadsafe(take, piece)
            return pieces

        return await self._providers.one("tts").call(speak)
