"""The interface through which another skill passes a reminder on."""

import pytest

from benchmarks.support.english import SKILLS
from relaycore.household import people
from relaycore.language import retelling
from relaycore.skills.messages import reminding


@pytest.fixture
def ids(family):
    return {name: family.apply(people.add, name, "adult").id for name in ("Mom", "Leo")}


@pytest.mark.parametrize(
    ("text", "sender", "told"),
    [
        ("to wrap my gift", None, "You asked me to remind you to wrap your gift."),
        ("I am on call", None, 'You asked me to remind you: "you are on call."'),
        ("about the ill cat at 6 am", None, "You asked me to remind you about the ill cat at 6 am."),
        ("to pack his bag", "Mom", "Mom asked me to remind you to pack your bag."),
        ("to call me", "Mom", 'Mom asked me to remind you: "call me."'),
    ],
)
def test_it_is_retold_as_a_reminder(text, sender, told):
    assert retelling.as_reminder(text, sender, ["Leo"], SKILLS.language) == told


def test_ones_own_reminder_has_no_receipt_and_is_no_message_of_ones_own(family, ids):
    id_ = family.apply(lambda home: reminding.leave(home, "to rest", ids["Mom"], ids["Mom"], note="I'm late."))
    assert family.call("Mom", "cancel_message").refusal == "no_such_message"
    assert family.say("Mom", "Any messages?").reply == "You asked me to remind you to rest. I'm late."
    assert family.say("Mom", "Did anyone get my message?").reply == "You have no recent messages."
    assert family.apply(reminding.state, id_) == reminding.State("heard", family.now, (ids["Mom"],))
    assert not family.apply(reminding.withdraw, id_)


def test_anothers_reminder_has_a_receipt_if_wanted_and_can_be_withdrawn(family, ids):
    wanted = {"to floss": True, "to sweep": False, "to sing": True}
    left = [family.apply(reminding.leave, text, ids["Mom"], ids["Leo"], each) for text, each in wanted.items()]
    assert family.apply(reminding.withdraw, left[2])
    assert family.apply(reminding.state, left[2]) is None
    assert family.say("Leo", "Hello").passed_on == [("Mom", "floss"), ("Mom", "sweep")]
    assert [each["message_id"] for each in family.call("Mom", "get_pending_messages").data["receipts"]] == left[:1]
