"""A made-up family, so that the demo's board is not empty."""

from relaycore.household import lists, people
from relaycore.household.callers import Caller
from relaycore.household.home import Home

ADULT = "Jordan"


def seed(home: Home) -> None:
    """Only a household in which nothing has ever happened is filled."""
    if home.serial:
        return
    jordan = Caller((people.add(home, ADULT, "adult"),), is_signed_in=True)
    alex, sam = Caller((people.add(home, "Alex", "adult"),)), Caller((people.add(home, "Sam", "child"),))
    people.add(home, "Robin", "helper")
    lists.start(home, jordan, "Sunday groceries", ["bread", "apples"])
    lists.start(home, jordan, "Chores", ["water the plants", "feed the cat"], "home")
    lists.tick(home, sam, "Chores", ["feed the cat"])
    lists.start(home, alex, "Sam's birthday", ["book the climbing wall", "candles"], "adults")
