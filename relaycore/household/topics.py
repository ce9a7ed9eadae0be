"""What a household has that a sentence may be about. Without it, "the keys are done" is only talk."""

from collections.abc import Iterable

from relaycore.household import people
from relaycore.household.errand_records import Thread
from relaycore.household.home import Home
from relaycore.values import Topics


def of(home: Home, threads: Iterable[Thread]) -> Topics:
    jobs = [task.name for routine in home.routines.values() for task in routine.tasks]
    jobs += [each.task for plan in home.plans.values() for each in plan.schedule.assignments]
    routines = tuple(each.name for each in home.routines.values())
    members = tuple(each.names for each in people.expected(home))
    return Topics(tuple(each.name for each in threads), tuple(dict.fromkeys(jobs)), routines, bool(home.plans), members)
