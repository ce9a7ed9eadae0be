"""Plays a room's replies, one at a time. A message counts as heard only if it was played to its end."""

from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field

import anyio
import anyio.abc
import numpy as np
import structlog

from relaycore.audio import Audio
from relaycore.errors import RelayError
from relaycore.rooms.echoes import Playing
from relaycore.rooms.endpointing import Endpointer
from relaycore.speech import Speech

log = structlog.get_logger()

#: Returns when the speech has been played to its end, or False if it could not be. Cancelling stops it.
Play = Callable[[str, Speech | None], Awaitable[bool]]

#: Seconds that a device may take beyond the speech itself, before it is taken not to have played it.
_LATE = 15
_SLOW_SPEECH_CHARACTERS_A_SECOND = 8


async def play_in_time(play: Play, text: str, speech: Speech | None) -> bool:
    seconds = max(speech.seconds if speech else 0, len(text) / _SLOW_SPEECH_CHARACTERS_A_SECOND)
    with anyio.move_on_after(_LATE + seconds) as limit:
        if speech:
            speech.time_limits.append(limit)
        try:
            return await play(text, speech)
        except RelayError as error:
            log.warning("reply_cut_short", reason=str(error))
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

    def start(self, text: str, speech: Speech | None, settle: Callable[[bool], Awaitable[None]] | None = None) -> None:
        """Play in the background, so that the room can go on listening. `settle` is told if it played to its end."""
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
        self, playback: _Playback, text: str, speech: Speech | None, settle: Callable[[bool], Awaitable[None]] | None
    ) -> None:
        played = False
        echoes = (
            {endpointer: Playing(speech.pieces[0], endpointer.now) for endpointer in self._within_earshot()}
            if speech
            else {}
        )
        if speech and echoes:
            self._tasks.start_soon(_follow, speech, list(echoes.values()))
        for endpointer, echo in echoes.items():
            endpointer.playing.append(echo)
        try:
            with playback.scope:
                await self._on_change()
                played = await play_in_time(self._play, text, speech)
        finally:
            if speech:
                speech.abandon()
            for endpointer, echo in echoes.items():
                echo.ended = endpointer.now
            # Even if the room has just been disconnected.
            with anyio.CancelScope(shield=True):
                if settle:
                    await settle(played)
            self._current = None
            playback.settled.set()
        await self._on_change()


async def _follow(speech: Speech, echoes: list[Playing]) -> None:
    """Keep the echo detectors' copy of a reply up to date, with silence wherever a piece came late."""
    began, played = anyio.current_time(), None
    with suppress(RelayError):
        async for piece in speech:
            if played:
                late = max(anyio.current_time() - began - played.seconds, 0)
                played = Audio.join([played, Audio(np.zeros(round(late * piece.rate), np.float32)), piece])
            else:
                played = piece
            for echo in echoes:
                echo.extend(played)
