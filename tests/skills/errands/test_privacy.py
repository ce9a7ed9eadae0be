"""What was meant for few stays with them."""

import pytest

from relaycore.household import people
from relaycore.household.callers import Caller
from relaycore.skills.errands import approvals, requesting, task_leases
from tests.support.hub import Refused


@pytest.fixture
def hub(make_hub, chromium):
    return make_hub().add_family()


def order_done(home, name):
    jordan = Caller((people.member(home, "Jordan"),), is_signed_in=True)
    approvals.approve(home, jordan, (task := requesting.order(home, jordan, name).tasks[0]).approval_id)
    task_leases.finish(home, task_leases.begin(home, task_leases.due(home)[0]), "done", "", "AAAA")
    return task.id


def test_an_orders_proof_is_for_its_approver_alone(hub):
    jordan = hub.sign_in("Jordan")
    jordan("start_thread", name="Groceries", items=["tea"])
    task = hub.apply(order_done, "Groceries")
    assert jordan("get_task_screenshot", task_id=task)["jpeg_base64"] == "AAAA"
    for other in map(hub.sign_in, ("Sam", "Alex")):
        assert [(each["state"], each["has_screenshot"]) for each in other("get_board")["tasks"]] == [("done", False)]
        with pytest.raises(Refused, match="no_such_task"):
            other("get_task_screenshot", task_id=task)


@pytest.mark.parametrize("widening", [{"access": "family"}, {"add": ["Sam"]}])
@pytest.mark.parametrize("busy", [0, 101])
def test_new_readers_of_a_list_see_nothing_that_left_it_before(hub, widening, busy):
    jordan, sam = hub.sign_in("Jordan"), hub.sign_in("Sam")
    jordan("start_thread", name="Party", items=["drum kit"], access="private")
    hub.apply(order_done, "Party")
    jordan("clear_list", thread="Party")
    jordan("add_to_list", thread="Party", items=["balloons"])
    jordan("share_thread", thread="Party", **widening)
    for number in range(busy):
        jordan("save_note", thread="Party", note=str(number))
    sam("add_to_list", thread="Party", items=["cake"])
    for seen in (str(sam("get_board")), str(sam("get_thread", thread="Party"))):
        assert ("drum" in seen, "balloons" in seen, "Sam added cake" in seen) == (False, True, True)
    assert "drum" in str(jordan("get_board"))


@pytest.mark.parametrize("name", ["a private list called presents", "a private list"])
def test_a_private_list_is_never_somebody_elses(hub, name):
    title = hub.say("Alex", f"Start {name}").removeprefix("I've started ").partition(",")[0]
    hub.say("Alex", f"Share the {title} with Jordan")
    assert hub.say("Jordan", f"Start {name}") == f"I've started {title}, which only you can see."
    hub.say("Jordan", f"Add a scarf to my private {'presents ' * ('presents' in name)}list")
    assert ("scarf" in str(hub.sign_in("Alex")("get_board")), "scarf" in str(hub.sign_in("Jordan")("get_board"))) == (
        False,
        True,
    )


def test_starting_a_private_list_does_not_continue_ones_own_that_has_been_shared(hub):
    jordan = hub.sign_in("Jordan")
    jordan("start_thread", name="Presents", access="private")
    jordan("share_thread", thread="Presents", add=["Sam"])
    with pytest.raises(Refused, match="which is for Jordan and Sam alone"):
        jordan("start_thread", name="Presents", access="private", items=["drum kit"])
