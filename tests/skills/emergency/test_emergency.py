from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from relaycore.household import contacts, people
from relaycore.language.sentence import Sentence
from relaycore.settings import load_settings
from relaycore.skills.emergency.numbers import EmergencyNumber

EMERGENCIES = {
    "Help, I've fallen and I can't get up.": "fall",
    "grandma fell down the stairs": "fall",
    "I slipped in the bathroom and hit my head": "fall",
    "the kitchen's on fire": "fire",
    "Fire! Fire!": "fire",
    "there's a fire upstairs": "fire",
    "I can smell gas": "gas",
    "Someone's breaking in": "intruder",
    "Leo is choking": "medical",
    "dad's not breathing": "medical",
    "I think I'm having a heart attack": "medical",
    "the baby swallowed a battery": "medical",
    "I want to kill myself": "despair",
    "the toaster's on fire": "fire",
    "mommy is on the floor and she's not moving": "fall",
    "the baby's gone floppy": "medical",
    "Leo got hit by a car": "medical",
    "call an ambulance": "unspecified",
    "Can you please call 911?": "unspecified",
    "somebody help me": "unspecified",
    "It's an emergency!": "unspecified",
}
NOT_EMERGENCIES = [
    "Help",
    "Can you help me?",
    "Somebody help me with my homework",
    "Add a fire extinguisher to the shopping list",
    "Tell Dad the fire alarm needs a battery",
    "If there's a fire, where do we meet?",
    "Tell Mom Leo fell down the stairs last week",
    "Remind me to call the police about the bike",
    "Don't call an ambulance",
    "The baby has fallen asleep",
    "I fell asleep and couldn't get up for the bus yesterday",
    "Tell Dad to call the emergency plumber",
    "Tell Leo I can't get up this early",
    "What's the emergency number?",
    "The picture fell down the stairs",
    "I'm drowning in laundry",
    "I can't breathe through my nose",
    "I need 112 grams of flour",
    "Get the ambulance out of the toy box",
]
WORRIES = [
    "I fell",
    "Help!",
    "help me",
    "daddy won't wake up",
    "I smell smoke",
    "someone's in the house",
    "he's wheezing",
]


@pytest.fixture
def family(make_family):
    family = make_family(profile="demo", emergency_number=112)
    family.host.homes.policy.channels.update(sms=str)
    for name, role in {"Mom": "adult", "Dad": "adult", "Grandma": "adult", "Leo": "child"}.items():
        family.apply(people.add, name, role)
    family.apply(lambda home: contacts.set_address(home, people.member(home, "Mom"), "sms", "+15550100"))
    family.apply(lambda home: [home.letters.delete(key) for key in home.letters])
    return family


def letters(family):
    return family.apply(lambda home: [each.text for each in home.letters.values()])


def ringing(family):
    return family.apply(lambda home: [(each.words, each.not_in) for each in home.announcements.values()])


def test_which_words_raise_the_alarm(family):
    grammar = family.host.skills.grammar

    def trouble_in(words):
        requests = grammar.requests_in(Sentence(words, ("Leo", "Dad"), grammar.language), datetime.now(UTC))
        return requests[0].call.arguments["trouble"] if requests and requests[0].is_pressing else None

    assert {words: trouble_in(words) for words in EMERGENCIES} == EMERGENCIES
    assert list(filter(trouble_in, NOT_EMERGENCIES)) == []


def test_the_speaker_is_told_what_to_do_and_each_adult_is_alerted_once(family):
    reply = family.say("Grandma", "Help, I've fallen and I can't get up.").reply
    assert "I can't call for help" in reply and "Call 112 now" in reply and reply.endswith("an alert to Mom.")
    assert "Call 112 now" in family.say("Grandma", "Help! Help!").reply
    assert ringing(family) == [("Emergency, Dad and Mom: Grandma needs help.", "kitchen")]
    assert [each.partition(". ")[0] for each in letters(family)] == [
        "Emergency at home: Grandma asked for help at 9:00 AM, and spoke of a fall"
    ]
    assert family.say("Dad", "What happened?").reply.startswith("Grandma asked me to tell you")
    assert "Shall I alert the adults?" in family.say("Grandma", "help").reply
    assert family.say("Leo", "Hello").reply == "Hello, Leo."


def test_doubtful_words_get_the_number_and_a_question_and_alert_nobody(family):
    for words in WORRIES:
        family.wait(hours=1)
        assert family.say(None, words).reply.endswith("112. I can't make that call myself. Shall I alert the adults?")
    assert "haven't alerted anybody" in family.say(None, "No, I'm fine").reply
    assert family.say("Leo", "Tell Dad I fell").request == "messages.leave"
    assert (ringing(family), letters(family)) == ([], [])


@pytest.mark.parametrize("answer", ["Yes please", "I can't get up"])
def test_a_yes_or_more_of_the_same_raises_the_alarm(family, answer):
    family.say("Grandma", "I slipped in the shower")
    assert "Call 112 now" in family.say("Grandma", answer).reply
    assert "spoke of a fall" in letters(family)[0]


def test_an_unknown_voice_is_answered_even_in_the_middle_of_a_question(family):
    assert family.say(None, "Leave a message for Leo").reply.endswith("?")
    assert "Call 112 now" in family.say(None, "The oven is on fire").reply
    assert "someone asked for help" in letters(family)[0]


def test_a_message_in_the_same_breath_is_still_left(family):
    assert "Call 112 now" in family.say("Grandma", "Tell Leo I've fallen and I can't get up").reply
    assert family.say("Leo", "Hello").passed_on


def test_an_intruder_is_not_called_out_and_no_alert_is_claimed_that_was_not_sent(family):
    reply = family.say("Mom", "There's a burglar").reply
    assert "no adult's phone" in reply and "ringing" not in reply
    assert (ringing(family), letters(family)) == ([], [])


@pytest.mark.parametrize("words", ["Sorry, false alarm", "Cancel that", "Cancel the alarm", "No, I'm fine"])
def test_a_false_alarm_stops_the_ringing_and_the_adults_learn_who_said_so(family, words):
    family.say("Leo", "Call the police")
    assert family.say("Leo", words).reply == "Okay, the alarm is off, and I'm telling Mom."
    assert ringing(family) == []
    assert letters(family)[1] == "The emergency at home was called off at 9:00 AM, by Leo."


@pytest.mark.parametrize(
    ("zone", "number"),
    [
        ("America/Chicago", "911"),
        ("Europe/London", "999"),
        ("Europe/Berlin", "112"),
        ("UTC", None),
    ],
)
def test_the_number_is_that_of_the_zones_country_or_is_not_guessed(zone, number):
    assert EmergencyNumber.of(load_settings(profile="demo", default_timezone=ZoneInfo(zone))).digits == number


def test_wording_that_is_on_no_list_is_asked_about_before_anybody_is_alerted(family):
    asked = family.say("Leo", "The little one has got into the medicine cabinet and the bottle is empty")
    assert (asked.request, "call 112" in asked.reply, letters(family)) == ("emergency.ask", True, [])
    assert family.say("Leo", "Yes").reply.endswith("an alert to Mom.")
