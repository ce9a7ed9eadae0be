"""Sentences that could send words to somebody they were not meant for."""

import pytest

from relaycore.household import people
from relaycore.household.records import Person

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
        "Tell everyone except Zed that the party is on Saturday",
        "tell everyone the party is on saturday except hannah",
        "Tell everyone minus Leo that there is cake",
        "Tell everyone there is cake, but keep it from Leo",
        "Tell everyone there is cake, Leo mustn't know",
        "Tell everyone the party is a surprise for Leo",
        "Tell everyone except him that the party is on Saturday",
        "tell everyone but her the party is on saturday",
        "tell everyone except me and hannah that the party is on saturday",
        "Tell the kids except the dog and Leo that the party is on Saturday",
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
        (["Tell everyone except Zed it came", "Mom and Leo"], {"Mom": "it came", "Leo": "it came"}),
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
    ("one", "other"),
    [
        ("Kathy", "Katie"),
        ("Julianne", "Julian"),
        ("Joanne", "Joan"),
        ("Marie", "Mary"),
        ("Eli", "Ellie"),
        ("Joey", "Joy"),
        ("Colleen", "Colin"),
        ("Mariah", "Maria"),
    ],
)
def test_names_that_are_said_differently_are_different_people(after, one, other):
    assert after(f"Tell {one} it came", members=(other, one))[1] == {one: "it came"}


def test_all_that_was_saved_is_read_back_when_there_is_too_much(after):
    reply, heard = after(" ".join(f"Tell Leo number {number}." for number in range(9)))
    assert reply.endswith('"number 7." That\'s all I can do at once, so say the rest again.')
    assert heard["Leo"].count("number") == 8


@pytest.mark.parametrize(
    ("turns", "heard"),
    [
        (["Tell my sister I'm broke", "Tell the gardener to mow", "Leo"], {"Leo": "mow"}),
        (["Tell my sister I'm broke", "Let the plumber in on Friday", "Leo"], {}),
        (["Tell my sister I'm broke", "Dim the lights", "Leo"], {}),
        *(
            (["Tell my sister I'm broke", words, "Never mind"], {})
            for words in ("Hi Leo", "Thanks, Leo", "Sorry Leo", "Hello everyone", "Tell Leo")
        ),
        (["Tell Nana I'm broke", "Good morning, Leo"], {}),
        (["Tell my sister I'm broke", "Pardon?", "Um, it's for Hannah, please"], {"Hannah": "I'm broke"}),
        (["Tell Leo and my wife I'm late", "Mom"], {"Leo": "I'm late", "Mom": "I'm late"}),
        (["Tell Leo it came, and Mom too", "Mom"], {"Leo": "it came", "Mom": "it came"}),
        (["Tell Leo Baker that it came"], {}),
        (["tell grandma jo that it came"], {}),
        (["Tell Mom it came", "Each night tell Hannah to wash", "No, I meant Leo", "Cancel that"], {"Mom": "it came"}),
        (["Tell Mom it came", "Delete my messages"], {"Mom": "it came"}),
        (["At six tell Leo it came. Tell Mom the same."], {}),
        (["At six tell Leo it came and tell Mom it left"], {}),
        (["Every day tell Leo to wash and tell Hannah to brush"], {}),
        (["At six tell Leo it came. Tell Mom it left."], {"Mom": "it left"}),
        (["Tell my sister I'm broke", "What time is it?", "Leo"], {}),
        (["Tell my sister I'm broke", ("Hannah", "Leo")], {}),
        (["Tell my sister I'm broke", ("Hannah", "Hello"), "Leo"], {}),
        (["Tell my sister I'm broke. Tell the gardener to mow.", "Leo"], {}),
        (["Tell my sister I'm broke and tell Mom I'm late", "Leo"], {"Mom": "I'm late"}),
        (["Tell Mom I'm late and tell my sister I'm broke", "Hannah"], {"Mom": "I'm late", "Hannah": "I'm broke"}),
        (
            ["Tell Mom I'm broke and tell everyone it came"],
            dict.fromkeys(MEMBERS[2:], "it came") | {"Mom": "I'm broke | it came"},
        ),
        (["Tell Hannah", "Tell my boss that I quit", "Never mind"], {}),
        (["Tell Grandma", "Tell him I quit", "Never mind"], {}),
        ([("Leo", "Tell Dad hi"), "Hello", "Tell my brother I'm broke", "Tell him I'm sorry"], {}),
        ([("Leo", "Tell Dad hi"), "Hello", "Reply to my brother that I'm broke"], {}),
        (["After tea tell Leo I'm broke", "Sing a song", "At five"], {}),
        (["Tell Leo and the sitter I'm late", "Leo and Mom"], {"Leo": "I'm late", "Mom": "I'm late"}),
        (["Tell Leo it came", "Tell Leo once more", "Never mind"], {"Leo": "it came"}),
    ],
)
def test_an_answer_belongs_to_the_question_just_asked_of_the_same_speaker(after, turns, heard):
    assert after(*turns)[1] == heard


def test_a_request_that_fails_closes_the_question_before_it(family, monkeypatch):
    family.say("Dad", "Tell my sister I'm broke")
    with monkeypatch.context() as broken:
        broken.setattr("relaycore.language.grammar.questions.requests_in", None)
        assert family.say("Dad", "Tell the gardener to mow").error
    family.say("Dad", "Leo")
    assert family.say("Leo", "Hello").passed_on == []


@pytest.mark.parametrize(
    ("member", "spoken"),
    [("Lori", "Laurie"), ("Shaun", "Sean"), ("Jeff", "Geoff"), ("Søren", "Soren"), ("Łucja", "Lucja")],
)
def test_names_that_are_said_alike_are_one_person(after, member, spoken):
    assert after(f"Tell {spoken} it came", members=("Dad", member))[1] == {member: "it came"}


@pytest.mark.parametrize(
    ("member", "spoken"), [("Erin", "Aaron"), ("Grandma", "Nana"), ("Mary", "Mary Beth"), ("Mary Beth", "Mary")]
)
@pytest.mark.parametrize("answer", ["Yes", "No"])
def test_a_name_that_may_be_a_members_is_asked_about(family, member, spoken, answer):
    family.say(member, "Hello")
    assert family.say("Dad", f"Tell {spoken} that it came").reply == f"Did you mean {member}?"
    meant = member if answer == "Yes" else spoken
    assert family.say("Dad", answer).reply.startswith(f"Okay, I'll tell {meant}: ")
    assert [who for who in (member, spoken) if family.say(who, "Hello").passed_on] == [meant]


def test_only_the_doubtful_one_of_two_names_is_replaced_and_a_stranger_can_be_insisted_on(after):
    members = ("Dad", "Maria", "Marta", "Leo")
    assert after("Tell Mara and Leo it came", "Marta", members=members)[1] == {"Marta": "it came", "Leo": "it came"}
    reply, heard = after("Tell Mara it came", "Mara", members=members)
    assert ("I don't know Mara's voice" in reply, heard) == (True, {})


def test_two_members_who_sound_the_same_are_told_apart_only_in_writing(family):
    for id_, name in enumerate(["Sean", "Shawn"]):
        family.apply(people.claim, Person(f"{id_:016}", (name,)))
    assert "sound the same to me" in family.say("Dad", "Tell Sean it came").reply
    assert family.apply(people.rename, "Shawn", "Junior").name == "Junior"
    assert family.say("Dad", "Tell Sean it came").reply.startswith("Okay")


@pytest.mark.parametrize("name", ["Nana", "Mummy", "Anna Sofia", "Grandad"])
def test_a_new_name_is_kept_as_it_was_said(family, name):
    assert family.say("Leo", f"Tell {name} that it came").reply.startswith(f"Okay, I'll tell {name}: ")
    assert family.say(name, "Hello").passed_on == [("Leo", "it came")]


def test_dropping_a_question_does_not_deny_what_was_saved_beside_it(after):
    reply, heard = after("Tell Leo it came. Tell Nana it left.", "Cancel that")
    assert (reply.endswith("The message for Leo still stands."), heard) == (True, {"Leo": "it came"})


@pytest.mark.parametrize(
    ("words", "answer", "told"),
    [
        ("tell Hannah and Leo shoes on", "Both Hannah and Leo", {"Hannah", "Leo"}),
        ("tell Hannah plus Leo shoes on", "Leo", {"Hannah", "Leo"}),
        ("tell Hannah and her friend shoes on", "Leo", {"Hannah", "Leo"}),
        ("tell Hannah or Leo shoes on", "Leo", {"Leo"}),
    ],
)
def test_a_second_recipient_is_never_left_in_the_words(family, words, answer, told):
    assert family.say("Dad", words).reply == "Who is that for?"
    family.say("Dad", answer)
    heard = {name: family.say(name, "Hello").passed_on for name in ("Hannah", "Leo")}
    assert heard == {name: [("Dad", "shoes on")] * (name in told) for name in heard}
