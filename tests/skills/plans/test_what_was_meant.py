"""With several routines, or similar names, what changes is what was meant."""

from datetime import UTC, datetime

import pytest

from relaycore.household import people
from relaycore.skills.plans import routines
from relaycore.skills.plans.planning.routine import Person, Routine
from tests.support.mornings import morning

SWIMMING = {
    "name": "Swimming",
    "people": [{"name": "Ada", "free_from": "16:30"}],
    "tasks": [{"name": "Find the goggles", "minutes": 5}],
}


@pytest.fixture
def home(family):
    family.now = datetime(2027, 3, 2, 7, 0, tzinfo=UTC)
    for name, role in {"Ada": "adult", "Ben": "child"}.items():
        family.apply(people.add, name, role)
    for routine in (morning(), Routine.model_validate(SWIMMING)):
        family.apply(routines.store, routine)
    return family


def seen(home):
    return home.call("Ada", "household_snapshot").data


def drafted(home, *times):
    for time in times:
        home.say("Ada", f"We need to leave by {time}")
    return tuple(seen(home)["draft"][key] for key in ("routine", "day", "leave_by"))


@pytest.mark.parametrize(
    ("times", "expected"),
    [
        (["4:45"], ("Swimming", "2027-03-02", "16:45")),
        (["4:45", "8:12"], ("Morning", "2027-03-02", "08:12")),
        (["8:12 pm", "8:20"], ("Swimming", "2027-03-02", "20:20")),
        (["8:05 tomorrow", "8:20"], ("Morning", "2027-03-03", "08:20")),
    ],
)
def test_the_time_says_which_routine(home, times, expected):
    assert drafted(home, *times) == expected


def test_with_only_an_afternoon_routine_a_time_that_is_near_is_not_put_off_twelve_hours(home):
    home.apply(routines.discard, "Morning")
    assert home.say("Ada", "We need to leave by 8:12").reply.startswith("It can't fit by 8:12 AM.")


def test_a_draft_that_cannot_fit_moves_no_later_one_to_tomorrow(home):
    home.apply(routines.discard, "Swimming")
    assert drafted(home, "6:30")[1:] == ("2027-03-03", "06:30")
    assert drafted(home, "8:12")[1:] == ("2027-03-02", "08:12")


def test_each_routine_and_day_keeps_its_own_confirmed_plan(home):
    for time in ("8:12", "4:45", "8:15 tomorrow"):
        drafted(home, time)
        assert "in place of" not in home.say("Ada", "Confirm the plan").reply
        home.say("Ada", "Yes")
        if time == "8:12":
            home.say("Ada", "Send Ben the plan")
    home.say("Ada", "I found the goggles")
    plans = [seen(home)["confirmed"], *seen(home)["also_confirmed"]]
    done = [(each["leave_by"], sum(job["is_done"] for job in each["assignments"])) for each in plans]
    assert done == [("08:12", 0), ("16:45", 1), ("08:15", 0)]
    assert "to leave by 8:12" in home.say("Ben", "Hello").passed_on[0][1]


def test_a_draft_for_two_who_turn_out_to_be_one_cannot_be_confirmed(home):
    drafted(home, "8:12")
    home.apply(people.merge, "Ada", "Ben")
    assert "out of date" in home.say("Ada", "Confirm the plan").reply


def test_a_new_task_overwrites_none(home):
    def add(task, minutes):
        return home.call("Ada", "set_routine_task", routine="Swimming", task=task, minutes=minutes, is_new=True).refusal

    assert [add("Find goggles", 2), add("find the goggles", 9), add("Find goggles", 2)] == [None, "name_taken", None]
    assert [each["minutes"] for each in seen(home)["routines"][1]["tasks"]] == [5, 2]


def test_a_task_and_a_person_of_one_name_are_removed_only_by_id(home):
    home.call("Ada", "set_routine_task", routine="Morning", task="Ben", minutes=5, is_new=True)
    assert home.call("Ada", "remove_from_routine", routine="Morning", name="Ben").refusal == "ambiguous_job"
    routine = seen(home)["routines"][0]
    twice = [
        home.call("Ada", "remove_from_routine", routine=routine["id"], name=routine["tasks"][-1]["id"]) for _ in "12"
    ]
    left = seen(home)["routines"][0]
    assert ([each.refusal for each in twice], len(left["people"]), len(left["tasks"])) == ([None, "no_such_job"], 2, 5)


@pytest.mark.parametrize(
    ("free_from", "busy", "meant"),
    [
        ("14:30", "3:00-3:45", "15:00-15:45"),
        ("14:30", "3 to 3:45 pm", "15:00-15:45"),
        ("7:00", "11:30-1:00", "11:30-13:00"),
        ("7:00", "7:10-7:20", "07:10-07:20"),
        ("14:30", "03:00-03:45", "03:00-03:45"),
    ],
)
def test_a_busy_span_lies_in_its_routines_half_of_the_day(free_from, busy, meant):
    assert "-".join(Person(name="Ada", free_from=free_from, busy=busy).model_dump()["busy"][0]) == meant
