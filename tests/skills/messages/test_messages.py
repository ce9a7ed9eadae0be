from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from relaycore import ToolCall
from relaycore.inputs import limits
from tests.support.family import bytes_under

TIME = "What time is it?"


def test_a_message_is_read_back_and_heard_once_by_its_recipient_alone(family):
    family.say("Hannah", "Hello")
    assert family.say("Dad", "Tell Hannah to eat dinner.").reply == "Okay, I'll tell Hannah to eat dinner."
    assert [family.say(who, TIME).reply for who in ("Leo", "Dad", None)] == ["It's 9:00."] * 3
    assert family.say("Hannah", TIME).reply == "It's 9:00. By the way, Dad asked me to tell you to eat dinner."
    assert family.say("Hannah", TIME).reply == "It's 9:00."


def test_a_message_waits_for_a_name_that_is_not_known_yet(family):
    assert "I don't know Priya's voice yet" in family.say("Dad", "Tell Priya the taxi is here").reply
    assert family.say("Priya", TIME).passed_on == [("Dad", "the taxi is here")]


def test_cancel_that_withdraws_the_message_and_erases_its_words(family, data_dir):
    family.say("Dad", "Tell Hannah the marzipan is hidden")
    assert "withdrawn" in family.say("Dad", "Cancel that.").reply
    family.host.homes.fade()
    assert b"marzipan" not in bytes_under(data_dir)
    assert family.say("Hannah", TIME).passed_on == []


def test_nobody_else_can_cancel_it_and_a_heard_one_stays_heard(family):
    id_ = family.call("Dad", "leave_message", recipient="Hannah", message="hello").data["message_id"]
    assert family.call("Leo", "cancel_message", message_id=id_).refusal == "no_such_message"
    assert family.call(None, "cancel_message").refusal == "no_such_message"
    family.say("Hannah", TIME)
    assert family.call("Dad", "cancel_message", message_id=id_).refusal == "already_heard"


def test_a_held_message_waits_for_the_local_time(make_family):
    family = make_family(profile="demo", default_timezone="Europe/Berlin")
    assert "at 6:00 PM" in family.say("Dad", "After six, tell Hannah the cake is in the oven").reply
    family.wait(hours=7, minutes=59)
    assert family.say("Hannah", TIME).reply == "It's 5:59."
    assert family.call("Hannah", "get_family_memory").data["messages"] == []
    family.wait(minutes=1)
    assert family.say("Hannah", TIME).passed_on == [("Dad", "the cake is in the oven")]


@pytest.mark.parametrize(
    ("given", "moment"),
    [("18:00", "02T18:00"), ("6 pm", "02T18:00"), ("05:30", "03T05:30"), ("2027-03-02T12:00+02:00", "02T12:00")],
)
def test_the_ways_to_write_a_hold(family, given, moment):
    saved = family.call("Dad", "leave_message", recipient="Leo", message="hi", deliver_after_local=given)
    assert saved.data["deliver_after"].startswith(f"2027-03-{moment}")


def test_a_condition_is_passed_on_with_the_message(family):
    family.say("Dad", "If it rains, tell Hannah to take the bus")
    assert "if it rains" in family.say("Hannah", TIME).reply


def test_everyone_but_the_sender_hears_a_message_to_everyone_once(family):
    family.say("Dad", "Tell everyone the water is off")
    heard = [len(family.say(who, TIME).passed_on) for who in ("Dad", "Leo", "Leo", None, "Hannah", "Hannah")]
    assert heard == [0, 1, 0, 0, 1, 0]


def test_an_interrupted_message_waits_for_the_next_turn(family):
    family.say("Dad", "Tell Hannah to eat")
    family.say("Hannah", TIME, played=False)
    family.say("Hannah", TIME, played=None)
    assert family.say("Dad", "Did Hannah get my message?", device="hall").reply.startswith("Hannah hasn't heard")
    assert family.say("Hannah", TIME).passed_on == [("Dad", "eat")]


def test_a_device_that_dies_while_playing_loses_nothing(family):
    family.say("Dad", "Tell Hannah to eat")
    family.say("Hannah", TIME, played=None)
    assert family.say("Hannah", TIME, device="hall").passed_on == []
    family.wait(minutes=3)
    assert family.say("Hannah", TIME, device="hall").passed_on == [("Dad", "eat")]


def test_devices_that_ask_at_once_play_it_once_even_from_two_processes(make_family):
    first, second = make_family(profile="demo"), make_family(profile="demo")
    first.say("Dad", "Tell Hannah to eat")
    with ThreadPoolExecutor(8) as pool:
        turns = list(pool.map(lambda n: (first, second)[n % 2].say("Hannah", TIME, device=str(n)), range(8)))
    assert [turn.error for turn in turns] == [None] * 8
    assert sum(len(turn.passed_on) for turn in turns) == 1


def test_a_reply_reaches_the_sender_with_the_time_it_was_heard(family):
    family.say("Dad", "Tell Hannah to eat dinner")
    family.wait(hours=9, minutes=5)
    family.say("Hannah", TIME)
    family.say("Hannah", "Tell him it was delicious.")
    assert family.say("Dad", "Did Hannah eat?").reply == (
        'Hannah heard your message at 6:05 PM. Hannah replied: "it was delicious."'
    )


def test_the_sender_is_told_once_that_it_was_heard_or_faded(family):
    family.say("Dad", "Tell Hannah to eat")
    family.say("Dad", "Tell Leo to sleep")
    family.say("Hannah", TIME)
    assert family.say("Dad", TIME).reply == "It's 9:00. By the way, Hannah heard your message at 9:00 AM."
    family.wait(hours=24)
    assert family.say("Leo", TIME).passed_on == []
    assert (
        family.say("Dad", TIME).reply
        == "It's 9:00. By the way, the message that you left for Leo yesterday at 9:00 AM faded before it was heard."
    )
    assert family.say("Dad", TIME).reply == "It's 9:00."


@pytest.mark.slow
def test_words_fade_from_every_file_though_nobody_speaks(make_family, data_dir):
    family = make_family(profile="demo", message_ttl_hours=2)
    for number in range(60):
        family.say("Dad", f"If it drizzles, tell Hannah marzipan {number} {'and more ' * number}")
    assert b"marzipan" in bytes_under(data_dir)
    family.wait(hours=2)
    family.host.homes.fade()
    assert b"marzipan" not in bytes_under(data_dir)
    assert b"drizzles" not in bytes_under(data_dir)


@pytest.mark.parametrize(("who", "household"), [("Leo", "home"), (None, "home"), ("Hannah", "next door")])
def test_no_tool_shows_the_text_to_anybody_else(family, who, household):
    id_ = family.call("Dad", "leave_message", recipient="Hannah", message="marzipan").data["message_id"]
    calls = {
        "get_pending_messages": {},
        "get_family_memory": {},
        "get_speaker_status": {},
        "ask_status": {"about": "Hannah"},
        "reply_to_message": {"reply": "no", "message_id": id_},
        "cancel_message": {"message_id": id_},
    }
    for tool, arguments in calls.items():
        result = family.call(who, tool, household=household, **arguments)
        assert "marzipan" not in f"{result.text} {result.data}"
        assert id_ not in str(result.data)
    assert family.say("Hannah", TIME).passed_on == [("Dad", "marzipan")]


def test_an_observation_is_short_lived_and_of_one_household(family):
    turn = family.say("Hannah", TIME).turn

    def refusal(turn):
        return family.portal.call(family.host.tools.call, ToolCall("get_pending_messages"), turn).refusal

    assert refusal(turn) is None
    assert refusal(replace(turn, household="next door")) == "unknown_observation"
    assert refusal(replace(turn, observation=None)) == "observation_required"
    family.wait(minutes=5)
    assert refusal(turn) == "unknown_observation"


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        ({"message": "x" * (limits.MESSAGE_CHARACTERS + 1)}, "too_long"),
        ({"message": " \n"}, "empty_message"),
        ({"message": None}, "bad_input"),
        ({"recipient": "<b>"}, "bad_name"),
        ({"recipient": "him"}, "ambiguous_recipient"),
        ({"deliver_after_local": "25:99"}, "bad_time"),
        ({"deliver_after_local": "2028-03-09T18:00"}, "too_late"),
        ({"deliver_after_local": "9999-12-31T23:59-12:00"}, "too_late"),
    ],
)
def test_a_bad_message_is_refused_with_a_code_and_saves_nothing(family, arguments, code):
    assert family.call("Dad", "leave_message", **{"recipient": "Leo", "message": "hi"} | arguments).refusal == code
    assert family.call("Dad", "get_family_memory").data["messages"] == []


def test_a_full_home_refuses_more_and_passes_on_all_that_it_has(family):
    for number in range(limits.WAITING_MESSAGES):
        assert not family.call("Dad", "leave_message", recipient="Leo", message=f"number {number}").refusal
    assert family.call("Dad", "leave_message", recipient="Leo", message="one more").refusal == "too_many"
    heard = [text for _ in range(10) for _, text in family.say("Leo", "Any messages?").passed_on]
    assert heard == [f"number {number}" for number in range(limits.WAITING_MESSAGES)]
