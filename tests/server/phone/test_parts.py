"""An open page's views are kept between looks, and are always what a new page would be sent."""

import pytest

from relaycore.household import people
from relaycore.household.callers import Caller
from relaycore.household.homes import Homes
from relaycore.server.phone.parts import PartViews

SAID = [
    ("Dad", "Add milk to the shopping list"),
    ("Dad", "Tell Mom to buy stamps"),
    ("Mom", "Remind me tomorrow at six to call the vet"),
    ("Mom", "Tell Dad that the shop is shut"),
    ("Mom", "Set a timer for five minutes"),
    ("Dad", "Take milk off the shopping list"),
    ("Mom", "Cancel the timer"),
]


def look(home, views, name="Mom"):
    return views.current(home, Caller((people.member(home, name),), is_signed_in=True))


@pytest.fixture
def views(family):
    for name in ("Dad", "Mom"):
        family.apply(people.add, name, "adult")
    with PartViews.watching(family.host.homes, "home") as watched:
        family.apply(look, watched)
        yield watched


def test_kept_views_follow_every_change(family, views):
    for who, words in SAID:
        before = family.apply(look, views)
        family.say(who, words)
        assert before != family.apply(look, views) == family.apply(look, PartViews("home")), words


def test_a_view_is_made_again_only_if_it_read_what_has_changed(family, views):
    before = family.apply(look, views)
    family.say("Dad", "Add milk to the shopping list")
    after = family.apply(look, views)
    assert after["lists"] != before["lists"]
    assert after["messages"] is before["messages"] is not None


def test_views_are_not_kept_past_another_servers_commit_a_sweep_or_a_change_of_viewer(family, views):
    homes, first = family.host.homes, family.apply(look, views)["messages"]
    Homes(homes.store, homes.policy).apply("home", people.add, "Ada", "child")
    second = family.apply(look, views)["messages"]
    assert "Ada" in [each.name for each in second.recipients] and second != first
    views.outdate()
    assert family.apply(look, views)["messages"] is not second
    assert "Mom" in [each.name for each in family.apply(look, views, "Dad")["messages"].recipients]
