"""What a household stores of its errands. Like `records`, these classes are the stored format."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

#: Who may use a thread besides its owner and participants. "home" takes in helpers, unknown voices and the display.
Access = Literal["home", "family", "adults", "private"]
#: A thread's access rule and its participants.
Audience = tuple[Access, tuple[str, ...]]
Deed = Literal[
    "started", "resumed", "added", "removed", "ticked", "unticked", "noted", "shared", "handed_off", "closed",
    "reopened", "asked", "approved", "declined", "cancelled", "took_over", "voided", "expired", "stopped", "finished",
    "failed",
]  # fmt: skip
TaskState = Literal[
    "waiting", "cleared", "running", "needs_person", "done", "failed", "unsure", "declined", "cancelled", "void",
    "expired",
]  # fmt: skip
Wall = Literal["sign_in", "captcha", "second_factor"]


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
    """Its key is its thread's id."""

    items: tuple[Item, ...] = ()
    note: str = ""
    history: tuple[Event, ...] = ()


@dataclass(frozen=True)
class Order:
    """Put these items on the list page of a shop."""

    shop: str
    host: str
    items: tuple[str, ...] = field(repr=False)


@dataclass(frozen=True)
class Sending:
    """Send words, which are kept as `Words` under the task's id, so that they fade."""

    channel: str
    address: str
    #: The member whose address it is.
    person: str | None = None


@dataclass(frozen=True)
class Approval:
    id: str
    #: Of the exact action.
    digest: str
    #: The reply that says why it is needed.
    reason: str
    given_by: str | None = None


@dataclass(frozen=True)
class Task:
    id: str
    action: Order | Sending
    requester: str
    #: When it lapses, unless it is running.
    expires_at: datetime
    thread: str | None = None
    state: TaskState = "waiting"
    #: None if the policy needs none.
    approval: Approval | None = None
    #: Counts the starts, so that a worker which was taken for dead can report nothing.
    attempt: int = 0
    #: A running task's worker renews this.
    leased_until: datetime | None = None
    wall: Wall | None = None
    #: Why it failed.
    fault: str = ""
    has_screenshot: bool = False
    history: tuple[Event, ...] = ()


@dataclass(frozen=True)
class Contact:
    """An address that an adult has vouched for."""

    person: str
    channel: str
    address: str
    #: Whether receipts and approval requests go here.
    is_chosen: bool = False


@dataclass(frozen=True)
class QueuedLetter:
    """A receipt or a request that waits to go to a member. It never holds a message's words."""

    contact: str
    text: str = field(repr=False)
    due: datetime
    attempts: int = 0
    #: The ids of those whom its text names.
    people: tuple[str, ...] = ()
