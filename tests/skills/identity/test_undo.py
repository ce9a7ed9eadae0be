import pytest


@pytest.mark.parametrize("request_", ["Forget my voice", "That wasn't me", "Who am I?"])
def test_undo_does_not_reach_past_it_to_withdraw_a_message(family, request_):
    family.say("Mom", "Tell Leo to eat")
    family.say("Mom", "What time is it?")
    family.say("Mom", request_)
    assert "withdrawn" not in family.say("Mom", "Undo").reply
    assert family.say("Leo", "Hello").passed_on == [("Mom", "eat")]
