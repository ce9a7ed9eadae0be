"""Who may see and manage a list. Every read of one goes through here."""

from dataclasses import replace

from relaycore.household import people
from relaycore.household.access import FAMILY, GROWN_UPS, is_grown_up, role_of
from relaycore.household.callers import Caller
from relaycore.household.home import Home
from relaycore.household.records import Role
from relaycore.skills.board.views import Access
from relaycore.skills.lists.records import Event, Thread, ThreadState

_ADMITTED: dict[Access, tuple[Role, ...]] = {"family": FAMILY, "adults": GROWN_UPS, "private": ()}


def may_see(caller: Caller, thread: Thread) -> bool:
    if thread.access == "home":
        return True
    return role_of(caller) in _ADMITTED[thread.access] or any(
        map(caller.is_person, (thread.owner, *thread.participants))
    )


def is_seen_by(home: Home, person: str | None, thread: Thread) -> bool:
    return (found := people.by_id(home, person)) is not None and may_see(Caller((found,)), thread)


def may_manage(caller: Caller, thread: Thread) -> bool:
    """A grown-up may tidy what the family shares, but may not widen what was shared with them in private."""
    is_shared = thread.access != "private" and may_see(caller, thread)
    return caller.is_person(thread.owner) or (is_grown_up(caller) and is_shared)


def history_seen(caller: Caller, thread: Thread, state: ThreadState) -> list[Event]:
    """The events that the caller may see, newest first. Sharing a thread does not reveal what happened before."""
    seen, is_seen = [], may_see(caller, thread)
    for event in reversed(state.history):
        if is_seen:
            seen.append(event)
        if event.was:
            is_seen = may_see(caller, audience_before(event, thread))
    return seen


def audience_before(event: Event, thread: Thread) -> Thread:
    return replace(thread, access=event.was[0], participants=event.was[1]) if event.was else thread
