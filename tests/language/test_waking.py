import pytest

from benchmarks.support.english import SKILLS
from relaycore.errors import Refusal
from relaycore.household import people, preferences
from relaycore.language.waking import Waking
from tests.support.family import MORNING


def request_in(words, wake_word="Relay", names=("Dad", "Hannah")):
    return Waking(wake_word, names, MORNING, SKILLS.grammar).request_in(words)


@pytest.mark.parametrize(
    ("words", "wanted"),
    [
        ("Relay, what time is it?", "what time is it?"),
        ("hey relay tell hannah to eat", "tell hannah to eat"),
        ("Oh, hey, Relay. Play some music.", "Play some music."),
        ("What time is it, Relay?", "What time is it"),
        ("Relay.", ""),
        ("Really, what time is it?", "what time is it?"),
        ("Re-lay tell Hannah to eat", "tell Hannah to eat"),
        ("Hey Riley, any messages?", "any messages?"),
        ("Hey, relax.", None),
        ("Hey, really good job today.", None),
        ("Really? Tell Hannah to come down.", None),
        ("Relay race today, so take your trainers.", None),
        ("Really, that is a lovely hat.", None),
        ("Really?", None),
        ("What time is it? Really?", "What time is it"),
        ("Can you tell me whether Leo replied?", None),
        ("Tell Hannah we won the relay.", None),
        ("What time is it?", None),
        ("", None),
    ],
)
def test_the_wake_word_survives_a_mishearing_but_not_as_an_everyday_word(words, wanted):
    assert request_in(words) == wanted


def test_a_members_name_is_never_a_mishearing():
    assert request_in("Riley, what time is it?", names=["Riley"]) is None


def test_another_wake_word_replaces_the_usual_one():
    assert request_in("Jennifer, what time is it?", "Juniper") == "what time is it?"
    assert request_in("Mr. Kettle what time is it", "Mister Kettle") == "what time is it"
    assert request_in("Relay, what time is it?", "Juniper") is None


@pytest.mark.parametrize("word", ["", "Al", "Hanna", "Hey Hannah", "Hello", "Stop", "<b>x</b>", "one two three four"])
def test_a_wake_word_that_would_not_work_is_refused(family, word):
    family.apply(people.add, "Hannah", "child")
    with pytest.raises(Refusal, match=r"wake word|Choose another"):
        family.apply(preferences.set_listening, word, "follow_up", False)
