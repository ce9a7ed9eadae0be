"""What words are taken for, with no household."""

import pytest

from relaycore.language.sentence import Sentence
from relaycore.skills.timers import free_wording, sentences
from relaycore.values import Prompt, Topics
from tests.support.family import MORNING

NAMES = ("Mom", "Leo")
RUNNING = Topics({sentences.TIMER: ("pasta",), sentences.COUNTDOWN: ("pasta",)})


@pytest.fixture
def grammar(shared_hub):
    return shared_hub.host.skills.grammar


def calls(requests):
    return [
        (each.call.name, *(f"{key}={value}" for key, value in sorted(each.call.arguments.items()))) for each in requests
    ]


def test_sentences_and_their_parts(grammar):
    expected = {
        "could you start a twenty-five minute timer for the fish and chips please": [
            ("set_timer", "length=twenty-five minute", "name=fish and chips")
        ],
        "set a second timer for 90 seconds": [("set_timer", "length=90 seconds")],
        "put a timer on for a minute starting now": [("set_timer", "length=a minute")],
        "let me know in ten minutes": [("set_timer", "length=ten minutes")],
        "Tomorrow I need a 5 am alarm called fishing": [("set_alarm", "name=fishing", "time=Tomorrow 5 am")],
        "get the kids up at seven on school days": [("set_alarm", "time=at seven on school days", "wakes=kids")],
        "set an alarm for six and another for 6:30": [("set_alarm", "time=for six"), ("set_alarm", "time=6:30")],
        "set an alarm for after school": [("set_alarm", "day=after school")],
        "do i have any alarms for today": [("get_timers", "which=any alarms for today")],
        "cancel my alarm for today": [("cancel_timer", "which=my alarm for today")],
        "give the pasta another two minutes": [("change_timer", "how=add", "to=two minutes", "which=the pasta")],
    }
    read = {
        words: calls(grammar.requests_in(Sentence(words, NAMES, grammar.language), MORNING, RUNNING))
        for words in expected
    }
    assert read == expected


def test_talk_that_is_about_something_else_is_left_alone(grammar):
    for words in (
        "Wake up, Leo!",
        "The timer on the oven is broken",
        "Turn off the smoke alarm",
        "Cancel the order",
        "Add five and seven",
        "Add a kitchen timer to the shopping list",
        "Remove the timer from the shopping list",
        "Remind Leo to set his alarm for seven",
        "Cancel my reminder about the alarm",
        "How long is the film?",
        "Stop",
        "Five more minutes",
        "I set a timer for ten minutes",
    ):
        assert sentences.read(Sentence(words, NAMES, grammar.language), MORNING, RUNNING, grammar) == [], words


@pytest.mark.parametrize(
    ("finder", "words", "expected"),
    [
        (
            free_wording.find_setting,
            "stick twenty minutes on for the potatoes",
            ("set_timer", "length=twenty minutes", "name=potatoes"),
        ),
        (free_wording.find_setting, "a timer, ten minutes or maybe twelve minutes", ("set_timer",)),
        (free_wording.find_setting, "make sure i'm awake at six", ("set_alarm", "time=at six", "wakes=me")),
        (
            free_wording.find_setting,
            "the pasta timer needs two more minutes",
            ("change_timer", "how=add", "to=two more minutes", "which=the pasta timer"),
        ),
        (free_wording.find_question, "where are we with the pasta timer", ("get_timers", "which=the pasta timer")),
        (
            free_wording.find_cancelling,
            "you can lose my alarm for judo on friday",
            ("cancel_timer", "which=my alarm for judo on friday"),
        ),
    ],
)
def test_the_parts_are_found_in_free_wording(grammar, finder, words, expected):
    sentence = Sentence(words, NAMES, grammar.language)
    assert calls(finder(sentence, Prompt(words, MORNING, topics=RUNNING), grammar)) == [expected]
