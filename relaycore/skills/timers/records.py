"""What is stored of timers and alarms. These classes are the stored format."""

from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from typing import Literal

Sort = Literal["timer", "alarm"]


@dataclass(frozen=True)
class Timer:
    """A countdown, or an alarm. It is running (`due`), paused (`left`) or has lately rung (`rang_at`)."""

    id: str
    sort: Sort
    #: Where it rings. None for every room.
    room: str | None
    set_at: datetime
    due: datetime | None
    name: str = field(default="", repr=False)
    #: A countdown's length as it was set, and what has been added since, in seconds.
    seconds: int = 0
    added: int = 0
    #: The seconds that a paused countdown has left.
    left: int | None = None
    #: The ids of the member who set an alarm, and of those whom it wakes.
    set_by: str | None = None
    wakes: tuple[str, ...] = ()
    #: Whether `name` is that of somebody to wake who is no member.
    wakes_a_guest: bool = False
    #: The turn that set an alarm, in case that is taken for the wrong person's.
    turn: str | None = None
    #: Whether an alarm's day was named. If not, a new time may fall on another day.
    is_dated: bool = False
    #: An alarm's recurrence rule, and the days on which that is not to ring.
    repeat: str | None = None
    skips: tuple[date, ...] = ()
    is_snoozed: bool = False
    rang_at: datetime | None = None
    #: Whether "stop the timer" has already been taken for this one's ringing.
    is_stopped: bool = False
    #: The id of the announcement that it last made.
    announcement: str | None = None

    @property
    def owners(self) -> tuple[str, ...]:
        """The members whose alarm a family would call it."""
        return self.wakes or ((self.set_by,) if self.set_by and not self.wakes_a_guest else ())

    def time_left(self, now: datetime) -> timedelta:
        return max(self.due - now, timedelta()) if self.due else timedelta(seconds=self.left or 0)


@dataclass(frozen=True)
class Change:
    """What one request did, kept for as long as it can be undone."""

    before: tuple[Timer, ...]
    after: tuple[Timer, ...]

    @property
    def people(self) -> list[str]:
        return [id_ for each in (*self.before, *self.after) for id_ in (each.set_by, *each.wakes) if id_]
