"""What the house says unprompted. It is stored in the commit that causes it, and each room plays it from there."""

from dataclasses import replace
from datetime import datetime, timedelta

from relaycore.household import erasure
from relaycore.household.home import Home
from relaycore.household.kinds import ANNOUNCEMENTS
from relaycore.household.records import Announcement
from relaycore.household.signals import Announced, Silenced

#: After this long with no word from its own room, which may be switched off, the other rooms play it.
_ROOM_MAY_BE_OFF = timedelta(seconds=10)


def waiting_for(home: Home, room: str) -> dict[str, Announcement]:
    """What this room has to play, the oldest first. One that was missed comes with the words for that."""
    waiting = {}
    for id_, each in home.announcements.items():
        if room == each.not_in:
            continue
        if home.now >= each.stale_at:
            if each.if_missed and not each.played_in:
                waiting[id_] = replace(each, words=each.if_missed, rings=False)
        elif (each.rings or room not in each.played_in) and _is_for(each, room, home.now):
            waiting[id_] = each
    return waiting


def next_change(home: Home) -> datetime | None:
    """When the passing of time alone may next change what is waiting."""
    moments = (at for each in home.announcements.values() for at in (each.at + _ROOM_MAY_BE_OFF, each.stale_at))
    return min((at for at in moments if at > home.now), default=None)


def note_played(home: Home, id_: str, room: str) -> None:
    if (played := home.announcements.get(id_)) and room not in played.played_in:
        home.announcements.put(id_, replace(played, played_in=(*played.played_in, room)), played.stale_at)
        if not played.played_in:
            home.send(Announced(id_))


def is_ringing(home: Home, id_: str) -> bool:
    return (each := home.announcements.get(id_)) is not None and each.rings and home.now < each.stale_at


def silence(home: Home, room: str) -> None:
    """Somebody has answered in this room, so whatever rings there stops in every room."""
    for id_, each in waiting_for(home, room).items():
        if each.rings:
            withdraw(home, id_)
            home.send(Silenced(id_))


def withdraw(home: Home, id_: str) -> None:
    """Stop it if it rings, and say it in no further room."""
    if id_ in home.announcements:
        erasure.erase(home, ANNOUNCEMENTS, id_)


def spare(home: Home, id_: str, room: str | None) -> None:
    """Keep it out of one room, whose speaker has been told already."""
    home.announcements.update(id_, replace(home.announcements[id_], not_in=room))


def quiet_until(home: Home, at: datetime | None = None) -> datetime | None:
    """When the quiet hours end, if it is within them now, or at that moment."""
    if not home.policy.quiet_hours:
        return None
    now, (start, end) = (at or home.now).astimezone(home.policy.zone), home.policy.quiet_hours
    is_quiet = start <= now.time() < end if start < end else not end <= now.time() < start
    return datetime.combine(now.date() + timedelta(now.time() >= end), end, now.tzinfo) if is_quiet else None


def _is_for(announcement: Announcement, room: str, now: datetime) -> bool:
    own_room_is_off = announcement.room not in announcement.played_in and now >= announcement.at + _ROOM_MAY_BE_OFF
    return announcement.room in (None, room) or own_room_is_off
