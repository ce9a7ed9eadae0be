"""What is stored of routines and plans. These classes are the stored format: to change one, add a migration.

A stored routine or schedule has each person's id in place of their name.
"""

from dataclasses import dataclass
from datetime import date, datetime

from relaycore.skills.plans.planning.problem import Schedule

#: The key of a household's one draft. A plan under any other key is confirmed.
DRAFT = "draft"


@dataclass(frozen=True)
class Terms:
    """What a plan was drafted from."""

    id: str
    routine: str
    name: str
    day: date
    #: In minutes after midnight.
    leave_by: int
    helping: tuple[str, ...]
    without: tuple[str, ...]
    #: `kinds.revision` when it was drafted. A draft is stale once that has grown.
    revision: int
    #: Whether somebody named the day, as opposed to its following from the time.
    is_day_said: bool = False


@dataclass(frozen=True)
class Plan:
    terms: Terms
    schedule: Schedule
    drafted_at: datetime
    #: The tasks that are done, those from before a redraft included.
    done: tuple[str, ...] = ()
    confirmed_by: str | None = None
    #: The observation at which that was done.
    confirmed_at_turn: str | None = None
    #: The ids of the messages that pass it on.
    messages: tuple[str, ...] = ()


@dataclass(frozen=True)
class Review:
    """A draft that has been put to a grown-up, who has yet to answer."""

    id: str
    #: A hash of the plan, and of the very words that were shown.
    digest: str
    person: str
    #: Where it was asked: the device, or else `Caller.via`.
    place: str
    until: datetime
