"""How routines and plans are kept, and what becomes of them when a member is forgotten."""

from relaycore.household.home import Home
from relaycore.household.kinds import Kind, always
from relaycore.household.records import Person
from relaycore.skills.plans.planning.routine import Routine
from relaycore.skills.plans.records import Plan, Review

_REVISION = "planning"


def revision(home: Home) -> int:
    """A count that grows whenever a draft may have gone stale. The store's revision also grows with overheard talk."""
    return home.counts.get(_REVISION, 0)


def revise(home: Home) -> None:
    home.counts.put(_REVISION, revision(home) + 1, None)


def usual_deadline(home: Home, routine: str) -> int | None:
    """The deadline of the routine's last confirmed plan, in minutes after midnight. The plan itself soon fades."""
    return home.counts.get(_usual(routine))


def set_usual_deadline(home: Home, routine: str, minutes: int | None) -> None:
    if minutes is None:
        home.counts.delete(_usual(routine))
    else:
        home.counts.put(_usual(routine), minutes, None)


def _usual(routine: str) -> str:
    return f"deadline {routine}"


def _without(home: Home, routine: Routine, person: Person) -> Routine:
    revise(home)
    return routine.with_people(lambda id_: None if id_ in person.ids else id_)


ROUTINES = Kind(
    "routine",
    Routine,
    in_backup=always,
    is_cached=True,
    without_person=_without,
    known_to=lambda home, routine: [each.name for each in routine.people],
)
#: A plan keeps only a forgotten member's id, and then counts their tasks as having nobody.
PLANS = Kind(
    "plan",
    Plan,
    in_backup=always,
    is_cached=True,
    known_to=lambda home, plan: [plan.confirmed_by, *plan.terms.helping] if plan.confirmed_by else [],
)
REVIEWS = Kind("review", Review)
