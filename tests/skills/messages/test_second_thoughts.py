"""What is said just after a request, and what must not be taken for a part of it."""

import pytest

from relaycore.skills.messages.records import MESSAGES


@pytest.mark.parametrize(
    ("turns", "held_until"),
    [
        ("At five tell Leo to eat / No, at six", "2027-03-02 18:00"),
        ("Tomorrow at 7 am tell Leo to eat / Make it eight", "2027-03-03 08:00"),
        ("On Friday at 5 pm tell Leo to eat / No, Saturday", "2027-03-06 17:00"),
        ("Tell Leo to eat / Not until six", "2027-03-02 18:00"),
        ("Tell Leo dinner is at five / No, at six", None),
    ],
)
def test_the_time_of_a_message_can_be_put_right(house, shared_hub, turns, held_until):
    house.play(turns)
    holds = shared_hub.host.homes.apply(house.name, lambda home: [each.not_before for each in home[MESSAGES].values()])
    assert [each and f"{each:%Y-%m-%d %H:%M}" for each in holds] == [held_until]


def test_a_late_undo_does_not_reach_past_a_list_to_an_older_message(house, shared_hub):
    for words in ("Tell Leo to eat", "Add jam to the shopping list"):
        house.play(words)
        shared_hub.wait(minutes=10)
    assert house.play("Undo").turn.results == []
    assert house.play("Leo: Hello").passed_on == [("Mom", "eat")]


def test_who_a_relation_is_is_told_to_its_speaker_alone(house):
    assert house.play("My husband is Dad / Who is my husband?").reply.endswith("I take it to mean Dad.")
    assert not any("Dad" in house.play(f"{who}: Who is my husband?").reply for who in ("Leo", "?"))
    assert "Dad" not in house.play("Who is my husband? / Leo: Say that again").reply


@pytest.mark.parametrize(
    ("words", "is_partial"),
    [
        ("Add jam to the shopping list and put on some jazz", True),
        ("Turn off the lights and set a timer for five minutes", True),
        ("Be a dear and add jam to the shopping list", False),
        ("Tell Leo to come in and turn off the lights", False),
    ],
)
def test_a_request_that_no_skill_serves_is_not_dropped_in_silence(house, words, is_partial):
    turn = house.play(words)
    assert (len(turn.turn.results), turn.reply.startswith("I can only do a part of that.")) == (1, is_partial)


@pytest.mark.parametrize("words", ["What was the message?", "Can I hear that again?", "Who was that from?"])
def test_a_message_that_was_just_heard_is_repeated_to_its_recipient_alone(house, words):
    assert "mat" not in house.play(f"Tell Leo the key is under the mat / Leo: Hello / Hannah: {words}").reply
    assert "mat" in house.play(f"Leo: {words}").reply


@pytest.mark.parametrize(
    ("words", "tools"),
    [
        ("Add rice to the shopping list, set a timer for five minutes", ["add_to_list", "set_timer"]),
        ("Add rice to the shopping list and dusting to the chores list", ["add_to_list", "add_to_list"]),
        ("Turn off the lights and set a timer for five minutes", ["set_timer"]),
    ],
)
def test_each_request_in_one_breath_makes_its_own_call(house, words, tools):
    assert [each.call.name for each in house.play(words).turn.results] == tools
