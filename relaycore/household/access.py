"""Who may see and do what. Every read of a thread or a task goes through here."""

from dataclasses import replace

from relaycore import limits
from relaycore.errors import Refusal
from relaycore.household.callers import Caller, require_confirmed
from relaycore.household.errand_records import Access, Event, Task, Thread
from relaycore.household.home import Home
from relaycore.household.records import Person, Role

GROWN_UPS: tuple[Role, ...] = ("adult", "guardian")
_ADMITTED: dict[Access, tuple[Role, ...]] = {"family": (*GROWN_UPS, "child"), "adults": GROWN_UPS, "private": ()}


def role_of(caller: Caller) -> Role | None:
    """A learned voice has a child's rights until an adult says otherwise. One that is not confirmed has none."""
    return (caller.people[0].role or "child") if caller.people else None


def is_grown_up(caller: Caller) -> bool:
    return role_of(caller) in GROWN_UPS


def is_family(caller: Caller) -> bool:
    return role_of(caller) in _ADMITTED["family"]


def may_see(caller: Caller, thread: Thread) -> bool:
    if thread.access == "home":
        return True
    return role_of(caller) in _ADMITTED[thread.access] or any(
        map(caller.is_person, (thread.owner, *thread.participants))
    )


def may_manage(caller: Caller, thread: Thread) -> bool:
    """A grown-up may tidy what the family shares, but may not widen what was shared with them in private."""
    is_shared = thread.access != "private" and may_see(caller, thread)
    return caller.is_person(thread.owner) or (is_grown_up(caller) and is_shared)


def may_see_task(home: Home, caller: Caller, task: Task) -> bool:
    if task.thread:
        thread = home.threads.get(task.thread)
        return thread is not None and may_see(caller, thread) and _saw_it_end(home, caller, task, thread)
    return caller.is_person(task.requester) or (task.approval is not None and is_grown_up(caller))


def history_seen(home: Home, caller: Caller, thread: Thread) -> list[Event]:
    """Newest first. Sharing a thread shares it from then on: what happened before stays with those who had it."""
    seen, audience = [], thread
    for event in reversed(home.thread_states[thread.id].history):
        if may_see(caller, audience):
            seen.append(event)
        audience = _before(event, audience)
    return seen


def _saw_it_end(home: Home, caller: Caller, task: Task, thread: Thread) -> bool:
    """An order that is over names items which may have left the list before the caller was let in."""
    if task.id not in home.past_tasks or caller.is_person(task.requester):
        return True
    ended, (_, *history) = task.history[-1].serial, home.thread_states[thread.id].history
    if len(history) >= limits.THREAD_EVENTS - 1 and history[0].serial > ended:
        # The history no longer reaches back far enough to say.
        return task.approval is not None and caller.is_person(task.approval.given_by)
    for event in reversed(history):
        thread = _before(event, thread) if event.serial > ended else thread
    return may_see(caller, thread)


def _before(event: Event, thread: Thread) -> Thread:
    return replace(thread, access=event.was[0], participants=event.was[1]) if event.was else thread


def may_cancel(caller: Caller, task: Task) -> bool:
    return caller.is_person(task.requester) or is_grown_up(caller)


def approvers(home: Home, task: Task) -> list[Person]:
    callers = (Caller((person,)) for person in home.people.values())
    return [each.people[0] for each in callers if is_grown_up(each) and may_see_task(home, each, task)]


def require_grown_up(home: Home, caller: Caller, reply: str) -> Person:
    person = require_confirmed(home, caller)
    if not is_grown_up(caller):
        raise Refusal("not_an_adult", home.language.say(reply))
    return person


def require_a_grown_up_left(home: Home) -> None:
    if not any(person.role in GROWN_UPS for person in home.people.values()):
        raise Refusal("not_allowed", home.language.say("last_grown_up"))


def require_human(home: Home, caller: Caller) -> Person:
    if not (caller.is_signed_in and caller.people):
        raise Refusal("human_only", home.language.say("human_only"))
    return caller.people[0]
