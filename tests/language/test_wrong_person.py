"""Sentences that could send words to somebody they were not meant for."""

import pytest

MEMBERS = ("Dad", "Mom", "Hannah", "Leo", "Grandma")


@pytest.fixture
def after(family):
    """Says the turns, and gives the last reply and what everybody then hears."""

    def after(*turns, speaker="Dad", members=MEMBERS):
        for who in members:
            family.say(who, "Hello")
        replies = [family.say(*turn if isinstance(turn, tuple) else (speaker, turn)).reply for turn in turns]
        heard = {who: [text for _, text in family.say(who, "Hello").passed_on] for who in members}
        return replies[-1], {who: " | ".join(texts) for who, texts in heard.items() if texts}

    return after


@pytest.mark.parametrize(
    "words",
    [
        "Tell Mom that Leo failed the test, sorry I mean Hannah",
        "Tell Mom the present is for Hannah, no wait, for Leo",
        "Tell everyone except Hannah that the party is on Saturday",
        "tell everyone but hannah the party is on saturday",
        "Tell everyone the party is Saturday but don't tell Hannah",
        "Tell my mom I'm late",
    ],
)
def test_real_doubt_about_the_recipient_gets_a_question(after, words):
    reply, heard = after(words)
    assert (reply[-1], heard) == ("?", {})


@pytest.mark.parametrize(
    "turns",
    [["When my brother gets home tell him I broke the vase"], ["Did Leo get my message?", "Tell him I broke the vase"]],
)
def test_him_is_not_taken_for_the_last_sender_when_somebody_else_was_spoken_of(after, turns):
    reply, heard = after(("Dad", "Tell Hannah to eat"), "Hello", *turns, speaker="Hannah")
    assert (reply[-1], heard) == ("?", {})


@pytest.mark.parametrize(
    ("words", "heard"),
    [
        ("Tell Leo no wait for Mom", {"Leo": "no wait for Mom"}),
        ("Tell Hannah, I mean Leo, no, Mom, that I'm late", {"Mom": "I'm late"}),
        ("Tell Grandma Rose the results are bad", {}),
        ("Tell Grandma Rose called", {"Grandma": "Rose called"}),
        ("Ask Mom if we should go and tell Hannah why", {"Mom": "if we should go and tell Hannah why?"}),
        ("Tell Mom I'll explain and tell Leo the news myself", {"Mom": "I'll explain and tell Leo the news myself"}),
        ("Tell Mom if it rains, tell Hannah we stay", {"Mom": "if it rains, tell Hannah we stay"}),
        ("Tell Leo to go up and tell Grandma it's ready", {"Leo": "go up and tell Grandma it's ready"}),
        ("Tell Leo I'm late and leave a message for Mom that it came", {"Leo": "I'm late", "Mom": "it came"}),
        ("Tell Leo I'll be late and message Mom that it came", {"Leo": "I'll be late", "Mom": "it came"}),
        ("Tell Mom I'm late. Tell Hannah the same.", {"Mom": "I'm late", "Hannah": "I'm late"}),
        ("Tell Hannah and Leo and Mom it's ready", dict.fromkeys(["Hannah", "Leo", "Mom"], "it's ready")),
        ("On her birthday tell Hannah the bike is in the shed", {}),
        ("In two days, tell Hannah the bike is in the shed", {}),
        ("Tell Hannah at 7 tomorrow morning happy birthday", {}),
    ],
)
def test_who_hears_what(after, words, heard):
    assert after(words)[1] == heard


@pytest.mark.parametrize(
    ("correction", "heard"),
    [
        ("Cancel that, tell Hannah instead", {"Hannah": "it came"}),
        ("No wait, tell Hannah instead", {"Hannah": "it came"}),
        ("No, I meant Hannah", {"Hannah": "it came"}),
        ("Cancel that and tell Mom I'm late", {"Mom": "I'm late"}),
        ("Cancel my message for Leo", {}),
        ("Actually don't tell Leo", {}),
        ("Never mind", {}),
        ("Don't tell Hannah", {"Leo": "it came"}),
        ("Cancel the message to Hannah", {"Leo": "it came"}),
    ],
)
def test_a_correction_after_the_read_back(after, correction, heard):
    assert after("Tell Leo it came", correction)[1] == heard


def test_an_earlier_message_is_withdrawn_by_its_recipients_name(after):
    turns = "Tell Leo it came", "Tell Mom it left", ("Grandma", "Hello"), "Delete my message to Leo"
    assert after(*turns) == ("Okay, I've withdrawn the message for Leo.", {"Mom": "it left"})


@pytest.mark.parametrize(
    ("turns", "heard"),
    [
        (["Tell Hannah", "No, Leo", "it came"], {"Leo": "it came"}),
        (["Tell Hannah", "Hang on", "it came"], {"Hannah": "it came"}),
        (["Tell Hannah", "cancel that message"], {}),
        (["Tell Hannah", "Oh never mind, it's fine"], {}),
        (["Tell Hannah", "Did Leo get my message?"], {}),
        (["Tell Hannah", "Good night"], {"Hannah": "Good night"}),
        (["Tell her it came", "My wife", "Mom"], {"Mom": "it came"}),
        (["Tell everyone except Hannah it came", "Mom and Leo"], {"Mom": "it came", "Leo": "it came"}),
    ],
)
def test_what_follows_a_question_is_not_always_its_answer(after, turns, heard):
    assert after(*turns)[1] == heard


@pytest.mark.parametrize("reply", ["dinner was delicious", "practice is cancelled", "Mom is coming", "well done"])
@pytest.mark.parametrize(("pronoun", "sender"), [("him", "Dad"), ("her", "Grandma")])
def test_a_reply_may_begin_with_any_word(after, reply, pronoun, sender):
    turns = (sender, "Tell Hannah to eat"), "Hello", f"Tell {pronoun} {reply}"
    assert after(*turns, speaker="Hannah")[1] == {sender: reply}


def test_a_contraction_is_nobodys_name(after):
    turns = ("Dad", "Tell Hannah to eat"), "Hello", "Tell him I'll do it, tell him I promise"
    assert after(*turns, speaker="Hannah")[1] == {"Dad": "I'll do it | I promise"}


@pytest.mark.parametrize(
    ("one", "other"), [("Kathy", "Katie"), ("Julianne", "Julian"), ("Joanne", "Joan"), ("Marie", "Mary")]
)
def test_names_that_are_said_differently_are_different_people(after, one, other):
    assert after(f"Tell {one} it came", members=(other, one))[1] == {one: "it came"}


def test_all_that_was_saved_is_read_back_when_there_is_too_much(after):
    reply, heard = after(" ".join(f"Tell Leo number {number}." for number in range(9)))
    assert reply.endswith('"number 7." That\'s all I can do at once, so say the rest again.')
    assert heard["Leo"].count("number") == 8
