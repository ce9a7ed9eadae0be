import pytest


@pytest.mark.parametrize("between", ["Thanks", "What time is it?"])
def test_cancel_that_after_small_talk_undoes_the_last_change_and_not_an_older_message(family, between):
    for words in ("Tell Sam to run", "Add milk to the shopping list", between):
        family.say("Mom", words)
    assert "taken milk off" in family.say("Mom", "Cancel that").reply
    assert family.say("Sam", "Hello").passed_on == [("Mom", "run")]


def test_cancel_that_withdraws_a_message_when_the_house_has_just_said_that_it_would(family):
    for words in ("Tell Sam to run", "Add milk to the shopping list"):
        family.say("Mom", words)
    assert family.say("Mom", "Never mind").reply.endswith("say: cancel that.")
    assert "withdrawn the message for Sam" in family.say("Mom", "Cancel that").reply
