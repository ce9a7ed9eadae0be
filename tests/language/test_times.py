"""A time that is named is kept to, asked about, or refused. It is never dropped."""

from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from relaycore import Identity, Prompt, ToolCall
from relaycore.household.registry.skills import SkillRegistry
from relaycore.language.grammar.responder import Sentences
from relaycore.plugins import Plugins
from relaycore.values import Topics

# Where reminders run, "Remind Ben to floss at nine" is one of theirs.
SENTENCES = Sentences(SkillRegistry(Plugins.installed(), off=["reminders"]).grammar)


def respond(words, now="2027-03-02T09:00"):
    moment = datetime.fromisoformat(now).replace(tzinfo=ZoneInfo("Europe/London"))
    topics = Topics({"thread": ("Groceries",)})
    return SENTENCES.respond(Prompt(words, moment, Identity("confirmed", "Ada"), ("Ada", "Ben", "Cleo"), topics=topics))


@pytest.mark.parametrize(
    ("now", "time", "hold"),
    [
        ("09:00", "In thirty-seven minutes", "02T09:37"),
        ("09:00", "in a hundred and ten minutes", "02T10:50"),
        ("09:00", "In three quarters of an hour", "02T09:45"),
        ("09:00", "In two and a half hours", "02T11:30"),
        ("09:00", "In 2 hrs 5 mins", "02T11:05"),
        ("09:00", "In 1/2 hour", "02T09:30"),
        ("09:00", "In ninety seconds", "02T09:01:30"),
        ("09:00", "In a couple of hours", "02T11:00"),
        ("09:00", "Twelve minutes from now", "02T09:12"),
        ("09:00", "Wait an hour and then", "02T10:00"),
        ("09:00", "At twenty five to four", "02T15:35"),
        ("09:00", "At quarter to one", "02T12:45"),
        ("09:00", "At ten oh five", "02T10:05"),
        ("09:00", "at half ten", "02T10:30"),
        ("09:00", "At 1145", "02T11:45"),
        ("09:00", "At 06:30", "03T06:30"),
        ("09:00", "At 7 am", "03T07:00"),
        ("09:00", "At 12 am", "03T00:00"),
        ("09:00", "At ten past midnight", "03T00:10"),
        ("09:00", "At 12:30 tonight", "03T00:30"),
        ("09:00", "This evening", "02T17:00"),
        ("20:00", "Tomorrow evening", "03T17:00"),
        ("20:00", "Tomorrow, um, at eight,", "03T08:00"),
        ("22:00", "At twelve", "03T00:00"),
        ("20:00", "Tonight at one", "03T01:00"),
        ("00:20", "Tonight at one", "02T01:00"),
        ("00:20", "Tomorrow morning", "02T05:00"),
        ("00:20", "Tomorrow at 8", "02T08:00"),
        ("05:40", "At six", "02T06:00"),
        ("00:30", "At 1", "02T01:00"),
        ("07:10", "At seven", "02T19:00"),
        ("19:00", "After six", None),
        ("09:00", "Next Monday morning", "08T05:00"),
        ("09:00", "Next Friday at six,", "12T18:00"),
        ("05:00", "At six on March 20th", "20T18:00"),
        ("09:00", "On Friday, March 12, at 7 am,", "12T07:00"),
        ("09:00", "on the twenty-first", "21T05:00"),
        ("09:00", "In two weeks", "16T05:00"),
        ("09:00", "The day after tomorrow at noon", "04T12:00"),
        ("09:00", "This weekend", "06T05:00"),
        ("09:00", "On Easter Sunday in the evening", "28T17:00"),
        ("09:00", "I'm off out, so at five", "02T17:00"),
    ],
)
def test_a_hold_is_until_the_time_that_was_meant(now, time, hold):
    arguments = respond(f"{time} tell Ben to water the beans", f"2027-03-02T{now}").arguments
    assert (arguments["message"], arguments.get("deliver_after_local")) == (
        "to water the beans",
        hold and f"2027-03-{hold}",
    )


@pytest.mark.parametrize(
    ("words", "message", "hold"),
    [
        ("Tomorrow tell Ben at 7 am to get up", "to get up", "03T07:00"),
        ("Ask Ben at six what he wants", "what he wants?", "02T18:00"),
        ("Tell Ben to wash. Tell him at six.", "to wash", "02T18:00"),
        ("Remind Ben to stir the soup in ten minutes", "to stir the soup", "02T09:10"),
        ("Remind Ben to floss at nine tonight", "to floss at nine tonight", "02T21:00"),
        ("Remind Ben to floss tonight", "to floss tonight", "02T17:00"),
        ("Tonight remind Ben to floss at 8", "to floss at 8", "02T20:00"),
        ("Tell Ben from now on he has to knock", "from now on he has to knock", None),
        ("Tell Ben I love him, every day", "I love him, every day", None),
        ("One second, tell Ben to knock", "to knock", None),
        ("Wish Ben happy birthday at midnight", "happy birthday at midnight", "03T00:00"),
        ("Leave Ben a note for tomorrow morning: good luck", "good luck", "03T05:00"),
        ("Remind Ben to be home at six", "to be home at six", None),
        ("Tell Ben next Monday", "next Monday", None),
        ("Tell Ben March 20th, please", "March 20th", None),
        ("Tell Ben Christmas is coming", "Christmas is coming", None),
        ("Tell Ben next week we go skiing", "next week we go skiing", None),
        ("Tell Ben next week to pack", "to pack", "08T05:00"),
        ("Tell Ben seven o'clock", "seven o'clock", None),
        ("Reply to Ben 7 pm tomorrow, please", "7 pm tomorrow", None),
        ("Reply to Ben with tomorrow at six", "tomorrow at six", None),
        ("Tell Ben tomorrow that we're coming", "we're coming", "03T05:00"),
        ("Tell Ben tomorrow is sports day", "tomorrow is sports day", None),
        ("The train leaves at ten, tell Ben to hurry", "The train leaves at ten. Hurry", None),
    ],
)
def test_a_time_elsewhere_in_the_sentence_is_a_hold_or_stays_in_the_words(words, message, hold):
    arguments = respond(words).arguments
    assert (arguments["message"], arguments.get("deliver_after_local")) == (message, hold and f"2027-03-{hold}")


@pytest.mark.parametrize(
    "words",
    [
        *(
            form.format(time)
            for form in ("{}, tell Ben to wash", "tell Ben {} to wash")
            for time in ("after swimming", "at bedtime", "before supper", "in a little while", "later", "at 7:75")
        ),
        "Between five and six tell Ben to wash",
        "Until Friday, tell Ben to wash",
        "Today at 6 am tell Ben to wash",
        "When dinner is ready tell Ben to wash",
        "Straight after school tell Ben to wash",
        "Today after school tell Ben to wash",
        "Not before bed, tell Ben to wash",
        "Remind Ben to wash after dinner",
        "Remind Ben to bake it at 400",
        "When the film ends tell Ben to wash",
        "When Cleo gets home tell Ben to wash",
        "Tell Ben when Cleo is back to wash",
        "Tell Ben to wash, but wait until supper",
        "Tell Ben to wash. Tell him after swimming.",
        "In the garage tell Ben to wash",
        "On February 30th tell Ben to wash",
        "On Monday March 20th tell Ben to wash",
        "On his birthday tell Ben to wash",
        "In June tell Ben to wash",
        "Last Friday tell Ben to wash",
    ],
)
def test_a_time_that_is_not_understood_is_asked_about(words):
    assert respond(words).endswith("Should I tell Ben now, or at what time?")


@pytest.mark.parametrize(
    "words",
    [
        "Each morning at seven tell Ben to floss",
        "on weekdays remind ben to floss",
        "Mondays and Thursdays, remind Ben to floss",
        "Twice a day remind Ben to floss",
        "Remind Ben every evening to floss",
        "Remind Ben to floss every night at nine",
        "Tell Ben to floss. Every night.",
        "Set a daily reminder for Ben to floss",
    ],
)
def test_a_schedule_is_refused(words):
    assert respond(words).startswith("I can't repeat a message on a schedule, so I haven't saved it.")


@pytest.mark.parametrize(
    "words",
    [
        "On Saturday, order the groceries",
        "Order the groceries at six",
        "Order the groceries for tomorrow",
        "Every Monday, add milk to the groceries",
        "Text Ben's phone at five saying I'm late",
        "Forget my voice tomorrow",
        "In three years tell Ben to floss",
        "On June 5th 2030 tell Ben to floss",
    ],
)
def test_nothing_else_is_done_now_that_was_asked_for_later(words):
    assert not isinstance(respond(words), ToolCall)


@pytest.mark.parametrize(
    ("answers", "hold"),
    [(["Half past four"], "4:30 PM"), (["um, in two hours"], "11:00 AM"), (["After tea", "At five"], "5:00 PM")],
)
def test_the_answer_gives_the_time(family, answers, hold):
    replies = [family.say("Ada", words).reply for words in ("After swimming tell Ben to wash", *answers)]
    assert replies[-1].startswith(f"Okay, I'll tell Ben to wash. I'll start at {hold}.")
    assert family.say("Ben", "Hello").passed_on == []


@pytest.mark.parametrize(
    ("hours_on", "time", "answer", "hold"),
    [
        (-2, "This evening after dinner", "At seven", "at 7:00 PM"),
        (-2, "At bedtime", "Eight thirty", "at 8:30 PM"),
        (11, "Tomorrow morning before school", "6:30", "tomorrow at 6:30 AM"),
        (11, "At 6:45", "In the morning", "tomorrow at 6:45 AM"),
        (11, "At six", "PM", "tomorrow at 6:00 PM"),
    ],
)
def test_the_answer_is_read_with_what_was_said_before(family, hours_on, time, answer, hold):
    family.wait(hours=hours_on)
    family.say("Ada", f"{time} tell Ben to wash")
    assert f"I'll start {hold}." in family.say("Ada", answer).reply


def test_the_answer_keeps_the_day_and_now_keeps_the_words(family):
    family.say("Ada", "Before school tomorrow tell Ben to wash")
    assert "I'll start tomorrow at 7:30 AM" in family.say("Ada", "Seven thirty").reply
    family.say("Ada", "After swimming tell Ben to shower")
    family.say("Ada", "Now")
    assert (
        family.say("Ben", "Any messages?").reply == 'Ada asked me to tell you to shower. That\'s for "after swimming."'
    )


@pytest.mark.parametrize(
    ("now", "words", "minutes"),
    [
        ("2027-10-31T00:45+00:00", "In thirty minutes", 30),
        ("2027-10-31T01:10+00:00", "In thirty minutes", 30),
        ("2027-10-31T01:10+00:00", "At 1:30 am", 20),
        ("2027-03-28T00:45+00:00", "In an hour", 60),
    ],
)
def test_a_change_of_summer_time_moves_no_hold(make_family, now, words, minutes):
    family = make_family(profile="demo", default_timezone="Europe/London")
    family.now = datetime.fromisoformat(now)
    family.say("Ada", f"{words} tell Ben to sleep")
    family.wait(minutes=minutes - 1)
    assert family.say("Ben", "Hello").passed_on == []
    family.wait(minutes=1)
    assert family.say("Ben", "Hello").passed_on == [("Ada", "sleep")]


@pytest.mark.parametrize(
    ("words", "hours", "is_dated"),
    [
        ("the match is tomorrow", 20, True),
        ("the match is tomorrow", 5, False),
        ("we eat out tonight", 20, True),
        ("lunch is in ten minutes", 1, True),
        ("lunch is in ten minutes", 0, False),
        ("the cat is fed", 20, False),
    ],
)
def test_words_that_have_dated_come_with_when_they_were_left(family, words, hours, is_dated):
    family.say("Ada", f"Tell Ben {words}")
    family.wait(hours=hours)
    assert ("This was left " in family.say("Ben", "Any messages?").reply) == is_dated


@pytest.mark.parametrize(
    ("words", "is_here_and_now"),
    [
        ("What's the time right now, please?", True),
        ("What time is it? I have to be at work at six", True),
        ("What day of the week is it today?", True),
        ("What time is it currently in Lagos?", False),
        ("In Lima, what time is it?", False),
        ("what's the time pacific time", False),
        ("What's the date a week from today?", False),
        ("What day is it on Christmas?", False),
        ("Tell me the date my passport runs out", False),
    ],
)
def test_the_time_here_and_now_answers_no_other_question(words, is_here_and_now):
    assert (respond(words) in ("It's 9:00.", "It's Tuesday, March 2.")) == is_here_and_now
