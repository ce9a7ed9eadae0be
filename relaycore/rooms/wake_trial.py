"""Tries a wake word on a microphone's stream, as a room would hear it. Nothing is answered, learned or stored."""

from collections.abc import Sequence

from relaycore.audio import Audio
from relaycore.errors import RelayError
from relaycore.household.speakers import addressing
from relaycore.pipeline.host import Host, Said
from relaycore.rooms.endpointing import Endpointer, Utterance


class WakeTrial:
    def __init__(self, host: Host, household: str, word: str) -> None:
        self._host, self._household, self._word = host, household, word
        self._endpointer = Endpointer(self._find_speech)

    async def feed(self, audio: Audio) -> list[bool]:
        """For each utterance that this audio completes, whether it would have woken the device."""
        return [await self._wakes(each) for each in await self._endpointer.feed(audio)]

    async def _wakes(self, utterance: Utterance) -> bool:
        host, household = self._host, self._household
        if await host.waking.wake_word_in(utterance.opening, household, self._word):
            return True
        heard = await host.hear_ahead(Said(household, "trial", utterance.audio), overheard=True)
        if heard.error:
            raise RelayError(heard.error)
        return await host.homes.run(household, addressing.has_wake_word, heard.turn.words or "", self._word)

    async def _find_speech(self, audio: Audio) -> Sequence[tuple[float, float]]:
        model = await self._host.hearing.provider("vad", self._household, overheard=True)
        spans: Sequence[tuple[float, float]] = await model.call(lambda vad: vad.find_speech(audio))
        return spans
