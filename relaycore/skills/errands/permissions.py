"""Who may see, cancel and approve an errand."""

from relaycore.household.access import is_grown_up
from relaycore.household.callers import Caller
from relaycore.household.home import Home
from relaycore.household.records import Person
from relaycore.inputs import limits
from relaycore.skills.errands.records import PAST_ERRANDS, Errand
from relaycore.skills.lists.kinds import THREAD_STATES, THREADS
from relaycore.skills.lists.records import Thread
from relaycore.skills.lists.visibility import audience_before, may_see


def may_see_task(home: Home, caller: Caller, task: Errand) -> bool:
    if task.thread:
        thread = home[THREADS].get(task.thread)
        return thread is not None and may_see(caller, thread) and _saw_it_end(home, caller, task, thread)
    return caller.is_person(task.requester) or (task.approval is not None and is_grown_up(caller))


def _saw_it_end(home: Home, caller: Caller, task: Errand, thread: Thread) -> bool:
    """Whether the caller could see the list when the order ended. It names items that may have left the list since."""
    if task.id not in home[PAST_ERRANDS] or caller.is_person(task.requester):
        return True
    ended, (_, *history) = task.history[-1].serial, home[THREAD_STATES][thread.id].history
    if len(history) >= limits.THREAD_EVENTS - 1 and history[0].serial > ended:
        # The history no longer reaches back far enough to say.
        return task.approval is not None and caller.is_person(task.approval.given_by)
    for event in reversed(history):
        thread = audience_before(event, thread) if event.serial > ended else thread
    return may_see(caller, thread)


def may_cancel(caller: Caller, task: Errand) -> bool:
    return caller.is_person(task.requester) or is_grown_up(caller)


def approvers(home: Home, task: Errand) -> list[Person]:
    callers = (Caller((person,)) for person in home.people.values())
    return [each.people[0] for each in callers if is_grown_up(each) and may_see_task(home, each, task)]
