"""A phone call as a room. All that is said there is for the house, and no other room is within earshot."""

import numpy as np

from relaycore.audio import RATE, Audio
from relaycore.pipeline.turn_ending import LONGEST_PAUSE
from relaycore.rooms.room import Room


class CallRoom(Room):
    @property
    def is_listening(self) -> bool:
        return self._is_streaming

    @property
    def is_idle(self) -> bool:
        """Whether neither side is speaking, and no answer is owed."""
        return not (self._onsets() or self._is_working or self._loudspeaker.is_playing)

    async def feed(self, audio: Audio) -> None:
        if self.is_listening:
            await super().feed(audio)

    async def prompt(self, text: str, audio: Audio | None) -> bool:
        """Say something after whatever is playing, and give whether it was played to its end."""
        outcome: list[bool] = []
        while self._loudspeaker.is_playing:
            await self._loudspeaker.finish()
        self._barge_in.since = self.endpointer.now
        self._responder.announce(text, audio, outcome.append)
        await self._loudspeaker.finish()
        return any(outcome)

    async def finish(self) -> None:
        """The caller has gone. What they said last is still done, unless the line dropped in the middle of it."""
        if self.endpointer.has_paused:
            await self.feed(Audio(np.zeros(round(2 * LONGEST_PAUSE * RATE), np.float32)))
            await self.settle()
            return
        self._backlog.expect(None)
        await self.settle()
        onset = self.endpointer.onset
        if self._answered and onset is not None and self._answered.may_go_on_at(onset):
            # What was taken for a whole request was only its first part.
            await self._host.answering.taking_back.take_back(self._answered.turn)
        self._forget()
