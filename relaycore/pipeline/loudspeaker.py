"""What one room says aloud, one thing at a time. A message counts as heard only if it was played to its end."""

from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass, field

import anyio
import anyio.abc

from relaycore.audio import Audio
from relaycore.pipeline.echoes import Playing
from relaycore.pipeline.endpointing import Endpointer

#: Returns when the speech has been played to its end, or False if it could not be. Cancelling stops it.
Play = Callable[[str, Audio | None], Awaitable[bool]]

#: Seconds that a device may take beyond the speech itself, before it is taken not to have played it.
_LATE = 15
_SLOW_SPEECH_CHARACTERS_A_SECOND = 8


async def play_in_time(play: Play, text: str, speech: Audio | None) -> bool:
    with anyio.move_on_after(_LATE + (speech.seconds if speech else len(text) / _SLOW_SPEECH_CHARACTERS_A_SECOND)):
        return await play(text, speech)
    return False


@dataclass(frozen=True)
class _Playback:
    scope: anyio.CancelScope = field(default_factory=anyio.CancelScope)
    settled: anyio.Event = field(default_factory=anyio.Event)


class Loudspeaker:
    def __init__(
        self,
        play: Play,
        within_earshot: Callable[[], Iterable[Endpointer]],
        on_change: Callable[[], Awaitable[None]],
        tasks: anyio.abc.TaskGroup,
    ) -> None:
        self._play, self._within_earshot, self._on_change, self._tasks = play, within_earshot, on_change, tasks
        self._current: _Playback | None = None

    @property
    def is_playing(self) -> bool:
        return self._current is not None

    def start(self, text: str, speech: Audio | None, settle: Callable[[bool], Awaitable[None]] | None = None) -> None:
        """Plays in the background, so that what is said over it can be heard. `settle` learns how it ended."""
        assert not self._current
        self._current = _Playback()
        self._tasks.start_soon(self._run, self._current, text, speech, settle)

    async def finish(self) -> None:
        if self._current:
            await self._current.settled.wait()

    async def stop(self) -> None:
        if self._current:
            self._current.scope.cancel()
        await self.finish()

    async def _run(
        self, playback: _Playback, text: str, speech: Audio | None, settle: Callable[[bool], Awaitable[None]] | None
    ) -> None:
        played = False
        echoes = {ears: Playing(speech, ears.now) for ears in self._within_earshot()} if speech else {}
        for ears, echo in echoes.items():
            ears.playing.append(echo)
        try:
            with playback.scope:
                await self._on_change()
                played = await play_in_time(self._play, text, speech)
        finally:
            for ears, echo in echoes.items():
                echo.ended = ears.now
            # Even if the room has just been disconnected.
            with anyio.CancelScope(shield=True):
                if settle:
                    await settle(played)
            self._current = None
            playback.settled.set()
        await self._on_change()
