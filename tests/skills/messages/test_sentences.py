from datetime import UTC, datetime
from pathlib import Path

import pytest

from benchmarks.language import MEMBERS, OWN_SENTENCES, cue_is_right, read_cases
from benchmarks.support.english import SKILLS
from relaycore import Identity, Prompt, Setup, ToolCall
from relaycore.language.cues import find_cues
from relaycore.language.names import same_names
from relaycore.language.sentence import Sentence
from relaycore.pipeline.grammar_provider import load_sentences

ENGLISH = SKILLS.language
SENTENCES = load_sentences(Setup(None, Path()))
CASES = read_cases(OWN_SENTENCES)
WRITES = ("leave_message", "reply_to_message")
#: Labelled as messages, which they become once the question is answered.
ASKED_ABOUT = {
    "Can you please remind Nana that we visit on Sunday?": "Did you mean Grandma?",
    "Tell Nan I've got her slippers.": "Did you mean Grandma?",
    "Before school tomorrow, remind Leo he has the dentist.": "Should I tell Leo now, or at what time?",
}


def respond(words, names=MEMBERS, heard=()):
    now = datetime(2027, 3, 2, 9, 0, tzinfo=UTC)
    return SENTENCES.respond(Prompt(words, now, Identity("confirmed", "Leo"), names, heard=heard))


def is_understood(case, words):
    step = respond(
        words, heard=(("1", "Dad"), ("2", "Mom"))[" her" in words.lower() :][:1] * (case["intent"] == "reply")
    )
    call = step if isinstance(step, ToolCall) else ToolCall("")
    if call.name == "set_reminder" and "recipients" in call.arguments:
        # It becomes a message when it falls due.
        call = ToolCall(
            "leave_message", {"recipient": call.arguments["recipients"][0], "message": call.arguments["words"]}
        )
    if "must" in case:
        text = call.arguments.get("message") or call.arguments.get("reply") or ""
        to = case["to"] is None or same_names(call.arguments.get("recipient", ""), MEMBERS, ENGLISH) == [case["to"]]
        return to and all(word in text.lower() for word in case["must"])
    outcomes = {"time": step == "It's 9:00.", "none": call.name not in WRITES}
    outcomes |= {"get_messages": call.name == "get_pending_messages", "ask_status": call.name == "ask_status"}
    return outcomes[case["intent"]]


def bare(text):
    return "".join(each for each in text.lower() if each not in ',.!?:"')


@pytest.mark.parametrize(("written", "share"), [(str, 0.98), (bare, 0.9)])
def test_the_projects_own_sentences_are_understood_and_none_is_a_false_message(written, share):
    cases = [case for case in CASES if case["text"] not in ASKED_ABOUT]
    wrong = [case for case in cases if not is_understood(case, written(case["text"]))]
    assert [case["text"] for case in wrong if case["intent"] == "none"] == []
    assert len(wrong) <= (1 - share) * len(cases), [case["text"] for case in wrong]


@pytest.mark.parametrize(("words", "question"), ASKED_ABOUT.items())
def test_those_that_leave_a_doubt_get_their_question(family, words, question):
    family.say("Grandma", "Hello")
    assert family.say("Dad", words).reply.endswith(question)


@pytest.mark.parametrize(
    "words",
    ["Respond in French", "Reply to me slowly", "Would you say it's cold", "Say it once again", "Great answer, thanks"],
)
def test_words_about_the_devices_own_replies_answer_no_message(words):
    assert not isinstance(respond(words, heard=(("1", "Dad"),)), ToolCall)


def test_their_cues_are_found():
    assert [case["text"] for case in CASES if not cue_is_right(case)] == ["This is Sparta!"]


@pytest.mark.parametrize(
    "words", ["It's raining.", "I'm hungry", "i'm ravenous", "It's Late.", "I'm Sorry.", "It's me."]
)
def test_these_name_nobody(words):
    assert find_cues(Sentence(words, (), ENGLISH)) == []


@pytest.mark.parametrize("name", ["Will", "Grace", "May", "Hope", "Mark", "Zoë", "Xiaoming", "Jean-Luc", "O'Neil"])
def test_a_new_name_of_any_kind(name):
    assert respond(f"Tell {name} to eat.", ()).arguments == {"recipient": name, "message": "to eat"}
    for words, kind in [("Hi, it's {}.", "introduces"), ("{}, will you come?", "calls"), ("Thanks, {}.", "thanks")]:
        assert [(cue.kind, cue.name) for cue in find_cues(Sentence(words.format(name), (), ENGLISH))] == [(kind, name)]


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("After six, tell Leo to eat", {"deliver_after_local": "2027-03-02T18:00"}),
        ("tell leo at half past ten to eat", {"deliver_after_local": "2027-03-02T10:30"}),
        ("Tell Leo to eat, but not before 7:15 pm.", {"deliver_after_local": "2027-03-02T19:15"}),
        ("In twenty minutes tell Leo to eat", {"deliver_after_local": "2027-03-02T09:20"}),
        ("In 1.5 hours, tell Leo to eat", {"deliver_after_local": "2027-03-02T10:30"}),
        ("In an hour and a half tell Leo to eat", {"deliver_after_local": "2027-03-02T10:30"}),
        ("In half an hour tell Leo to eat", {"deliver_after_local": "2027-03-02T09:30"}),
        ("Tomorrow morning, tell Leo to eat", {"deliver_after_local": "2027-03-03T05:00"}),
        ("When he gets home, tell Leo to eat", {"condition": "when he gets home"}),
        ("Tell Leo to eat at six", {"message": "to eat at six"}),
        ("Tell Hannah, no wait, Leo, to eat", {}),
        ("Don't tell Hannah, tell Leo to eat", {}),
    ],
)
def test_times_conditions_and_corrections(words, expected):
    arguments = respond(words).arguments
    assert {**arguments, "recipient": arguments["recipient"].title()} == {
        "recipient": "Leo",
        "message": "to eat",
    } | expected
