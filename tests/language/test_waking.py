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
        ("Really? It's Dad.", "It's Dad."),
        ("Really, my name is Leo.", "my name is Leo."),
        ("Really? It's Dad?", None),
        ("Really, it's fine.", None),
        ("Really? It's Dad who did it.", None),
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


@pytest.mark.parametrize(
    ("wake_word", "heard", "wanted"),
    [
        ("Relay", "Really? It's Dad.", "Relay. It's Dad."),
        ("Relay", "Hey, really? Tell Hannah to eat.", "Relay. Tell Hannah to eat."),
        ("Relay", "We lay tell Hannah to eat", "Relay, tell Hannah to eat"),
        ("Relay", "Leila, what time is it?", "Relay, what time is it?"),
        ("Relay", "A relay, what time is it?", "Relay, what time is it?"),
        ("Relay", "Oh, Relay, what time is it?", "Oh, Relay, what time is it?"),
        ("Relay", "Relay race today.", "Relay race today."),
        ("Relay", "Read it all day.", "Relay."),
        ("Relay", "", "Relay."),
        ("Relay", "What time is it?", "Relay. What time is it?"),
        ("Relay", "Tell Hannah, dinner is ready.", "Relay. Tell Hannah, dinner is ready."),
        ("Relay", "At six, tell Hannah to eat.", "Relay. At six, tell Hannah to eat."),
        ("Computer", "Tomorrow, tell Hannah to eat.", "Computer. Tomorrow, tell Hannah to eat."),
        ("Relay", "Stop.", "Relay. Stop."),
        ("Relay", "Really? Stop.", "Relay. Stop."),
        ("Relay", "Really? No.", "Relay. No."),
        ("Relay", "Really, yes.", "Relay, yes."),
        ("Relay", "Hey really no thanks", "Relay, no thanks"),
        ("Relay", "Really? Okay.", "Relay. Okay."),
        ("Relay", "No, Leila.", "Relay. No, Leila."),
        ("Relay", "Yes.", "Relay. Yes."),
        ("Computer", "Come here, Peter.", "Computer."),
        ("Jarvis", "Thank you.", "Jarvis."),
        ("Jarvis", "Drivers, tell Hannah to eat.", "Jarvis, tell Hannah to eat."),
        ("Zorblat", "So, I'm glad. Any messages?", "Zorblat. Any messages?"),
        ("Mister Kettle", "Mr. Cattle, it's Dad.", "Mister Kettle, it's Dad."),
    ],
)
def test_a_wake_word_that_was_heard_in_the_sound_replaces_its_mishearing_and_nothing_else(wake_word, heard, wanted):
    waking = Waking(wake_word, ("Dad", "Hannah"), MORNING, SKILLS.grammar)
    assert waking.restored(heard) == waking.restored(wanted) == wanted


@pytest.mark.parametrize(("wake_word", "taught"), [("Relay", "Hey Relay"), ("Hi Kettle", "Hi Kettle")])
def test_the_phrase_that_is_taught_has_one_hail(wake_word, taught):
    assert Waking(wake_word, (), MORNING, SKILLS.grammar).phrases[-1] == taught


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
