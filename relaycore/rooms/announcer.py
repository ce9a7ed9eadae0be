"""Plays the household's announcements in one room, between its conversations."""

import math
from typing import Protocol

import anyio
import structlog

from relaycore.audio import Audio
from relaycore.errors import safe_to_show
from relaycore.household import people, preferences
from relaycore.household.home import Home
from relaycore.household.kinds import ANNOUNCEMENTS
from relaycore.household.records import Announcement
from relaycore.household.schedule import announcing
from relaycore.household.schedule.alarm import Alarm, logging_failure
from relaycore.language.pronouncing import respelt
from relaycore.pipeline.host import Host
from relaycore.rooms.chime import ATTENTION, RING

log = structlog.get_logger()

#: Seconds of silence between two rings, in which "stop" is easy to hear.
RING_PAUSE = 4.0
#: Seconds until an announcement that the device could not play, as with its sound off, is tried again.
_RETRY_S = 30.0
#: Seconds between two looks at a room that is in a conversation.
_BUSY_S = 0.25
#: Seconds. A timer must ring even if the voice hangs.
_TTS_TIMEOUT = 20.0


class Venue(Protocol):
    """The part of a `Room` that an announcer uses."""

    @property
    def is_free(self) -> bool: ...

    async def announce(self, text: str, audio: Audio | None, invites: bool) -> bool: ...


class Announcer:
    def __init__(self, host: Host, household: str, device: str) -> None:
        self._host, self._homes, self._household, self._device = host, host.homes, household, device
        #: By id: when to play it next, by the event loop's clock, and its audio, which a ring uses again.
        self._not_before: dict[str, float] = {}
        self._audio: dict[tuple[str, str], Audio | None] = {}
        self._is_ringing = False
        self._current: str | None = None

    async def run(self, room: Venue) -> None:
        """Until cancelled."""
        with Alarm.watching(self._homes, lambda changes: any(ANNOUNCEMENTS.name in key for key in changes)) as alarm:
            pause = 0.0
            while True:
                if pause:
                    await alarm.wait(pause)
                pause = math.inf
                with alarm.retrying("announcements"):
                    pause = await self._play_next(room)

    async def hush(self) -> None:
        """Somebody has answered. What rings stops for good, and what they have cut short is not said again."""
        if self._current:
            self._not_before[self._current] = math.inf
        if self._is_ringing:
            self._is_ringing = False
            with logging_failure("announcements"):
                await self._homes.run(self._household, announcing.silence, self._device)

    async def is_told_to_stop(self, words: str) -> bool:
        """Whether words that were heard over a ring ask it to stop."""
        return self._is_ringing and await self._homes.run(self._household, self._hushes_the_ring, words)

    def _hushes_the_ring(self, home: Home, words: str) -> bool:
        """The ring's echo garbles a transcript or runs into it, so a "stop" at either end is enough."""
        hushes, heard = preferences.waking(home).hushes, words.split()
        own = (word for each in announcing.waiting_for(home, self._device).values() for word in each.words.split())
        return any(hushes(" ".join(each)) for each in (heard[:1], heard[:2], heard[-1:])) and not any(map(hushes, own))

    async def _play_next(self, room: Venue) -> float:
        """Play one, if there is one and the room is free. Gives the seconds until it is worth looking again."""
        waiting, changes_in, invites = await self._homes.run(self._household, self._look)
        self._not_before = {id_: self._not_before.get(id_, 0) for id_ in waiting}
        self._audio = {key: audio for key, audio in self._audio.items() if key[0] in waiting}
        self._is_ringing &= any(each.rings for each in waiting.values())
        if not waiting:
            return changes_in
        id_ = min(waiting, key=self._not_before.__getitem__)
        if (pause := self._not_before[id_] - anyio.current_time()) > 0:
            return min(pause, changes_in)
        due = waiting[id_]
        if (id_, due.words) not in self._audio:
            self._audio[id_, due.words] = await self._sound_of(due)
            # It may have been withdrawn meanwhile.
            return 0
        if not room.is_free:
            return _BUSY_S
        self._current, self._is_ringing = id_, self._is_ringing or due.rings
        try:
            played = await room.announce(due.words, self._audio[id_, due.words], invites or due.rings)
        finally:
            self._current = None
        again = anyio.current_time() + (RING_PAUSE if due.rings else _RETRY_S)
        self._not_before[id_] = max(self._not_before[id_], again)
        if played:
            await self._homes.run(self._household, announcing.note_played, id_, self._device)
        return 0

    def _look(self, home: Home) -> tuple[dict[str, Announcement], float, bool]:
        """What waits, the seconds until that may change, and whether it may be answered with no wake word."""
        change = announcing.next_change(home)
        seconds = (change - home.now).total_seconds() if change else math.inf
        return announcing.waiting_for(home, self._device), seconds, preferences.of(home).wake_mode != "wake_word"

    async def _sound_of(self, announcement: Announcement) -> Audio | None:
        """A tone and then the words. None in the demo, where the browser speaks."""
        if self._host.settings.demo:
            return None
        tone, speech = RING if announcement.rings else ATTENTION, None
        text = respelt(announcement.words, await self._homes.run(self._household, people.respellings))
        try:
            with anyio.fail_after(_TTS_TIMEOUT):
                speech = await self._host.speaking.speak(text, {})
        except Exception as error:
            log.warning("announcement_not_spoken", reason=str(safe_to_show(error)))
        if speech:
            return Audio.join([tone.at_rate(speech.rate), speech])
        # A ring means something without its words. Any other tone must not pass for the announcement.
        return tone if announcement.rings else None
