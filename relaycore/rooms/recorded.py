"""A room whose microphone is a recording, for `relay replay`."""

from dataclasses import dataclass, field
from typing import Literal

import anyio
import numpy as np

from relaycore.audio import RATE, Audio
from relaycore.errors import BadInput, RelayError
from relaycore.pipeline.host import Host, Outcome, Said
from relaycore.pipeline.turn_ending import PAUSE
from relaycore.rooms.output import Activity
from relaycore.rooms.room import Room
from relaycore.speech import Speech

#: Seconds that are fed at a time, as a display sends them.
_CHUNK = 0.1
Awaited = Literal["request", "answer"]


@dataclass
class Playthrough:
    """What a room did on hearing a clip. It stands in for the screen and the loudspeaker, and plays every reply."""

    woke: bool = False
    #: One for each utterance in the clip, whether it was answered or only overheard.
    outcomes: list[Outcome] = field(default_factory=list)
    speech: list[Audio] = field(default_factory=list)
    errors: list[RelayError] = field(default_factory=list)
    #: What it was left listening for, which then needs no wake word.
    awaits: Awaited | None = None

    async def show(self, activity: Activity) -> None: ...

    async def caption(self, words: str) -> None: ...

    async def chime(self) -> None:
        self.woke = True

    async def present(self, outcome: Outcome) -> None:
        self.outcomes.append(outcome)

    async def complain(self, error: RelayError) -> None:
        self.errors.append(error)

    async def play(self, text: str, speech: Speech | None) -> bool:
        # The fillers are left out, since they depend on the machine's speed.
        if speech and any(text == each.turn.reply for each in self.outcomes):
            self.speech += [piece async for piece in speech]
        return True


async def play_to_room(host: Host, said: Said, aloud: bool, awaits: Awaited | None) -> Playthrough:
    """Stream the audio and a closing silence to a room. The stream waits for the room, so speed changes nothing."""
    assert said.audio
    stream, result = Audio.join([said.audio, Audio(np.zeros(round(2 * PAUSE * RATE), np.float32))]), Playthrough()
    async with anyio.create_task_group() as tasks:
        room = Room(host, said, result, (), tasks, aloud)
        await room.stream(True)
        if awaits == "request":
            await room.summon()
        elif awaits == "answer":
            room.await_answer()
        try:
            for start in np.arange(0, stream.seconds, _CHUNK):
                await room.feed(stream.between(start, start + _CHUNK))
                await room.settle()
                # Given words stand for one utterance. They would be acted on again for each further one.
                if said.words is not None and result.outcomes:
                    break
            else:
                if room.endpointer.onset is not None:
                    raise BadInput('"hands_free" needs a vad provider that can tell speech from silence')
        except RelayError as error:
            await result.complain(error)
        if room.awaits_answer:
            result.awaits = "request" if room.is_summoned else "answer"
        room.close()
    return result
