"""A made-up family, so that the demo's board is not empty."""

from relaycore.household import people
from relaycore.household.callers import Caller
from relaycore.household.home import Home
from relaycore.skills.lists import lists
from relaycore.skills.plans import routines
from relaycore.skills.plans.planning.routine import Routine

ADULT = "Jordan"
_SCHOOL_DAY = {
    "name": "School day",
    "people": [
        {"name": ADULT, "free_from": "07:50"},
        {"name": "Alex", "free_from": "08:00"},
        {"name": "Sam", "free_from": "08:04"},
    ],
    "tasks": [
        {"name": "Make the sandwiches", "minutes": 8, "who": [ADULT, "Alex"]},
        {"name": "Pack the lunch box", "minutes": 3, "after": "Make the sandwiches"},
        {"name": "Load the dishwasher", "minutes": 7},
        {"name": "Find the gym kit", "minutes": 4},
        {"name": "Water the herbs", "minutes": 4, "optional": True},
    ],
}


def seed(home: Home) -> None:
    """Only a household in which nothing has ever happened is filled."""
    if home.serial:
        return
    jordan = Caller((people.add(home, ADULT, "adult"),), is_signed_in=True)
    alex, sam = Caller((people.add(home, "Alex", "adult"),)), Caller((people.add(home, "Sam", "child"),))
    people.add(home, "Robin", "helper")
    if "plans" in home.skills.running:
        routines.store(home, Routine.model_validate(_SCHOOL_DAY))
    if "lists" not in home.skills.running:
        return
    lists.start(home, jordan, "Sunday groceries", ["bread", "apples"])
    lists.start(home, jordan, "Chores", ["water the plants", "feed the cat"], "home")
    lists.tick(home, sam, "Chores", ["feed the cat"])
    lists.start(home, alex, "Sam's birthday", ["book the climbing wall", "candles"], "adults")
