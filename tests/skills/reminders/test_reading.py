"""What the grammar makes of a sentence, with no household behind it."""

from datetime import UTC, datetime

import pytest

from benchmarks.support.english import SKILLS
from relaycore import Identity, Prompt, ToolCall
from relaycore.language.grammar.responder import Sentences
from relaycore.language.schedules import read_schedule, say_schedule
from relaycore.language.sentence import Sentence
from relaycore.skills.reminders.listing import REMINDED
from relaycore.skills.reminders.sentences import UNDERSTANDING
from relaycore.values import Topics

NOW = datetime(2027, 3, 2, 7, 20, tzinfo=UTC)
NAMES = ("Ada", "Ben", "Cleo", "Dev")
SENTENCES = Sentences(SKILLS.grammar)


def respond(words):
    topics = Topics({REMINDED: ("Dev",), "thread": ("Shopping list",)})
    return SENTENCES.respond(Prompt(words, NOW, Identity("confirmed", "Ada"), NAMES, topics=topics))


def parts(words):
    call = respond(words)
    assert call.name == "set_reminder"
    when = call.arguments.get("when")
    said = when and say_schedule(read_schedule(when, NOW, SKILLS.language), NOW, SKILLS.language)
    return call.arguments.get("recipients"), said, call.arguments["words"]


@pytest.mark.parametrize(
    ("words", "when", "text"),
    [
        ("Remind me on Thursday at four to post the form", "on Thursday at 4:00 PM", "to post the form"),
        ("at four on thursday remind me to post the form", "on Thursday at 4:00 PM", "to post the form"),
        ("Remind me to drain the pasta in a quarter of an hour", "at 7:35 AM", "to drain the pasta"),
        ("remind me tomorrow to ring the bank at three", "tomorrow at 3:00 PM", "to ring the bank"),
        ("Remind me at eight to take my drops every day", "every day at 8:00 AM", "to take my drops"),
        ("Don't let me forget my umbrella on Friday", "on Friday at 9:00 AM", "about my umbrella"),
        ("set a reminder for saturday wash the car", "on Saturday at 9:00 AM", "to wash the car"),
        ("Set a reminder for Cleo's party on Saturday", "on Saturday at 9:00 AM", "about Cleo's party"),
        ("Set an alert at two to remind me to stretch", "at 2:00 PM", "to stretch"),
        ("remind me at five no six to stretch", "at 6:00 PM", "to stretch"),
        ("Give me a nudge at six about the washing", "at 6:00 PM", "about the washing"),
        ("I have a haircut tomorrow, please remind me", "tomorrow at 9:00 AM", "I have a haircut tomorrow"),
        ("I have a scan on Friday at 3, remind me at 2", "on Friday at 2:00 PM", "I have a scan on Friday at 3"),
        ("I fly tomorrow at 6 am, remind me at 9 pm", "at 9:00 PM", "I fly tomorrow at 6 am"),
        ("Put oil the gate on my reminder list", None, "to oil the gate"),
        # A time or a request that is part of its words stays there.
        ("Remind me at six that the train leaves at 8", "at 6:00 PM", "the train leaves at 8"),
        ("Remind me on Friday to pick up Dev at three", "on Friday at 9:00 AM", "to pick up Dev at three"),
        ("Remind me to soak the beans for 20 minutes", None, "to soak the beans for 20 minutes"),
        ("Remind me to ask when the pool opens", None, "to ask when the pool opens"),
        ("Remind me at six to add jam to the shopping list", "at 6:00 PM", "to add jam to the shopping list"),
        ("Remind me at six to phone home and tell Ben", "at 6:00 PM", "to phone home and tell Ben"),
    ],
)
def test_ones_own(words, when, text):
    assert parts(words) == (None, when, text)


@pytest.mark.parametrize(
    ("words", "who", "when", "text"),
    [
        ("every monday at 6 pm remind dev to floss", ["dev"], "every Monday at 6:00 PM", "to floss"),
        ("Remind Cleo and Dev to floss at nine tonight", ["Cleo", "Dev"], "at 9:00 PM", "to floss"),
        ("Don't let Cleo forget her violin on Friday", ["Cleo"], "on Friday at 9:00 AM", "about her violin"),
        ("Dev needs reminding at six to floss", ["Dev"], "at 6:00 PM", "to floss"),
        ("Remind Dev, I mean Cleo, at five to floss", ["Cleo"], "at 5:00 PM", "to floss"),
        ("Remind Dev at five, no, Cleo, to floss", ["Cleo"], "at 5:00 PM", "to floss"),
        ("Remind Dev at five to floss, I mean Cleo", ["Cleo"], "at 5:00 PM", "to floss"),
    ],
)
def test_anothers(words, who, when, text):
    assert parts(words) == (who, when, text)


@pytest.mark.parametrize(
    "words",
    [
        "Remind Ben to lock the shed",
        "Remind Dev to bring his flute tomorrow",
        "Remind Dev to be home at six",
        "Remind Dev that the train leaves at 8",
        "Remind Ben that we're away next week",
        "Tell Dev to remind me at six",
    ],
)
def test_what_is_not_to_wait_stays_a_message(words):
    call = respond(words)
    assert (call.name, call.arguments.get("deliver_after_local")) == ("leave_message", None)


@pytest.mark.parametrize(
    ("words", "question"),
    [
        ("I'd like to set a reminder", "What should I remind you about?"),
        ("Remind Dev at six", "What should I remind Dev about?"),
        ("Remind me when I get to work to email Jo", '"when I get to work". When should I remind you?'),
        ("After the match remind me to lock up", '"After the match". When should I remind you?'),
        ("Remind me at the garage to check the tyres", '"at the garage". When should I remind you?'),
        ("Remind me to roast it at 425", '"at 425". When should I remind you?'),
        ("Remind me that the train leaves at 8", "When should I remind you?"),
        ("The train leaves at 8, remind me to hurry", "When should I remind you?"),
        ("Remind him at five to floss", "Who is that for?"),
        ("Remind everyone except Zed at six to sign the card", "Who is that for?"),
        ("Remind us at six to wrap the bike", "just you, everyone, or you and somebody else?"),
    ],
)
def test_what_is_missing_or_unclear_is_asked_about(words, question):
    assert respond(words).endswith(question)


@pytest.mark.parametrize(
    "words",
    [
        "You always remind me of my aunt",
        "That reminds me",
        "I should remind Dev at five",
        "Ben, remind me to buy jam",
        "Thanks for the reminder",
        "Remind me why we moved here",
    ],
)
def test_talk_of_reminding_asks_for_nothing(words):
    sentence, grammar = Sentence(words, NAMES, SKILLS.language), SKILLS.grammar
    assert not [each for each in grammar.requests_in(sentence, NOW) if grammar.kind_of(each).startswith("reminders")]
    for kind in ("reminders.set", "reminders.cancel"):
        assert UNDERSTANDING.find_parts[kind](sentence, Prompt(words, NOW), grammar) == []


@pytest.mark.parametrize(
    ("words", "tool", "arguments"),
    [
        ("Which reminders have I got", "get_reminders", {}),
        ("When is my optician reminder?", "get_reminders", {"about": "optician"}),
        ("Have I got any reminders on Sunday?", "get_reminders", {"set_for": "Sunday"}),
        ("Is oiling the gate on my reminder list?", "get_reminders", {"about": "oiling the gate"}),
        ("Did Dev hear his reminder?", "get_reminders", {"recipient": "Dev", "fallen_due": True}),
        ("Did Cleo hear her reminder?", "ask_status", {"about": "Cleo"}),
        ("cancel optician reminder", "cancel_reminder", {"about": "optician"}),
        ("Delete tomorrow's reminder", "cancel_reminder", {"set_for": "tomorrow"}),
        ("Stop reminding Dev to floss", "cancel_reminder", {"recipient": "Dev", "about": "floss"}),
        ("Take the gate off my reminders", "cancel_reminder", {"about": "the gate"}),
        ("Clear my reminders", "cancel_reminder", {"every": True}),
        ("Move my gate reminder to Sunday", "move_reminder", {"about": "gate", "when": "Sunday"}),
    ],
)
def test_looking_for_some(words, tool, arguments):
    assert respond(words) == ToolCall(tool, arguments)
