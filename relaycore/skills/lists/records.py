"""What is stored of lists. A list with its note and history is a thread. These classes are the stored format."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from relaycore.skills.board.views import Access

#: A thread's access rule and its participants.
Audience = tuple[Access, tuple[str, ...]]
#: What was done, in the history of a list or an errand.
Deed = Literal[
    "started", "resumed", "added", "removed", "ticked", "unticked", "noted", "shared", "handed_off", "closed",
    "reopened", "asked", "approved", "declined", "cancelled", "took_over", "voided", "expired", "stopped", "finished",
    "failed",
]  # fmt: skip


@dataclass(frozen=True)
class Event:
    at: datetime
    serial: int
    deed: Deed
    #: None for a voice that was not confirmed, and for what the hub did itself.
    person: str | None = None
    #: Where it came from, as in `Caller.via`. None for the hub.
    via: str | None = None
    detail: str = field(default="", repr=False)
    #: The observation at which it was done.
    turn: str | None = None
    #: For "shared": how it stood before.
    was: Audience | None = None
    #: For "shared": the access rule from then on.
    became: Access | None = None
    #: For "shared" and "handed_off": with or to whom, by id. Older records have their names in `detail` instead.
    people: tuple[str, ...] = ()


@dataclass(frozen=True)
class Thread:
    """All that is needed to find a thread, which is little, since every turn reads them all."""

    id: str
    name: str
    owner: str
    access: Access
    participants: tuple[str, ...] = ()
    #: Whom it was handed to.
    holder: str | None = None
    is_closed: bool = False


@dataclass(frozen=True, repr=False)
class Item:
    text: str
    is_done: bool = False


@dataclass(frozen=True, repr=False)
class ThreadState:
    """A thread's contents, stored apart from it under the same key."""

    items: tuple[Item, ...] = ()
    note: str = ""
    history: tuple[Event, ...] = ()
