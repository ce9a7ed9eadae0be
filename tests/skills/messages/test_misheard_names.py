"""A recipient's name that the recogniser got wrong, and what the house learns of it."""

import json
from types import SimpleNamespace

import numpy as np
import pytest

from benchmarks.speech import spoken
from relaycore import Audio, Provider
from relaycore.household import erasure, people
from relaycore.skills.messages.records import MESSAGES
from tests.support.family import bytes_under, plugin
from tests.support.processes import relay
from tests.support.voices import NO_MODELS, made_up_speaker, timbre, voice


class Scripted:
    """A recogniser whose readings and scores a test sets, and a voice that notes what it is given."""

    def __init__(self):
        self.readings, self.scores, self.unhinted, self.spoken, self.hints = [], {}, -5, [], ()

    def transcribe(self, audio, names):
        self.hints = names
        return self.readings[0]

    def recall(self, audio):
        return self if self.scores else None

    def likelihoods(self, texts, hint):
        if not hint:
            return [self.unhinted, 0]
        return [next((score for words, score in self.scores.items() if words in text), -30) for text in texts]

    def speak(self, text):
        self.spoken.append(text)
        yield Audio(np.zeros(160, np.float32))


@pytest.fixture
def home(make_family):
    models = Scripted()
    providers = plugin([Provider(kind, "scripted", lambda setup: models) for kind in ("stt", "tts")])
    family = make_family(made_up_speaker(), providers, **NO_MODELS | {"stt": "scripted", "tts": "scripted"})
    for name in ("Dad", "Rhys", "Leila", "Mei", "Chloe", "Ian", "Ewan", "Siobhan"):
        family.apply(people.add, name, "adult" if name == "Dad" else "child")

    def say(*readings, scores=None, who="Dad", seconds=3):
        models.readings, models.scores = readings, scores or {}
        turn = family.say(None, None, audio=voice(who, seconds), aloud=True)
        assert not turn.error
        return turn.reply

    for words in ("Hi, it's Dad.", "What time is it?", "What day is it?"):
        say(words)
    return SimpleNamespace(say=say, family=family, models=models, names=lambda: set(family.apply(people.all_names)))


def test_a_mishearing_is_asked_about_once(home):
    assert home.say("Tell Risa to eat") == "Did you mean Rhys?"
    assert home.say("Yes") == "Okay, I'll tell Rhys to eat."
    assert home.say("Tell Risa to wash") == "Okay, I'll tell Rhys to wash."
    assert home.say("Did Risa get my message?").startswith("Rhys hasn't")
    assert "Risa" not in home.names()


def test_an_unknown_voice_teaches_no_mishearing(home):
    assert [home.say(each, who="Guest") for each in ("Tell Risa to eat", "Yes")][-1].startswith("Okay, I'll tell Rhys")
    assert home.say("Tell Risa to wash") == "Did you mean Rhys?"


@pytest.mark.parametrize(
    ("then", "learned"),
    [
        (["Cancel that"], ()),
        (["Thanks", "Cancel my message for Rhys"], ()),
        (["No, I meant Chloe"], ()),
        (["Tell Chloe to wash", "Cancel that"], ("Risa",)),
    ],
)
def test_a_yes_teaches_nothing_if_its_message_is_taken_back_at_once(home, then, learned):
    for words in ("Tell Risa to eat", "Yes", *then):
        home.say(words)
    assert home.family.apply(people.member, "Rhys").heard_as == learned


def test_a_no_is_respected_after_the_message_has_gone(home):
    home.say("Tell Risa to eat")
    assert home.say("No").startswith("Okay, I'll tell Risa to eat")
    home.family.wait(days=20)
    assert "Rhys" not in home.say("Tell Risa to wash")


def test_a_no_settles_both_of_two_close_names_until_both_are_members(home):
    home.family.apply(people.add, "Hannah", "child")
    assert home.say("Tell Anna to eat") == "Did you mean Hannah?"
    home.say("No")
    for name in ("Hannah", "Anna"):
        assert home.say(f"Tell {name} to wash").startswith(f"Okay, I'll tell {name} to wash.")
    home.family.apply(people.add, "Anna", "child")
    assert home.say("Tell Hannah to sleep") == "Did you mean Hannah?"


def test_two_close_members_who_are_both_named_are_not_asked_about(home):
    for name in ("Tim", "Tom"):
        home.family.apply(people.add, name, "child")
    assert (
        home.say("Tell Tim to eat and tell Tom to wash") == "Okay, I'll tell Tim to eat. Okay, I'll tell Tom to wash."
    )
    assert home.say("Tell Tim and Chloe to sleep") == "Did you mean Tim?"


@pytest.mark.parametrize("answer", ["No, not Rhys", "Yes, at six", "No, Risa from next door", "Um, yeah, the tall one"])
def test_a_yes_or_no_with_more_that_is_not_understood_is_asked_again(home, answer):
    assert [home.say(each) for each in ("Tell Risa to eat", answer)] == ["Did you mean Rhys?"] * 2
    assert home.say("No").startswith("Okay, I'll tell Risa to eat")


@pytest.mark.parametrize(
    ("answer", "reply"),
    [
        ("Yes, Risa", "Okay, I'll tell Rhys"),
        ("Risa", "Did you mean Rhys?"),
        ("No, Risa", "Okay, I'll tell Risa"),
        ("No, Chloe", "Okay, I'll tell Chloe"),
        ("Yes, Chloe", "Okay, I'll tell Chloe"),
    ],
)
def test_an_answer_may_be_misheard_too(home, answer, reply):
    home.say("Tell Risa to eat")
    assert home.say(answer).startswith(reply)


@pytest.mark.parametrize("words", ["Pardon?", "Hang on", "Eassa"])
def test_what_is_no_answer_neither_settles_the_question_nor_makes_a_member(home, words):
    assert [home.say(each) for each in ("Tell me to eat", words)] == ["Did you mean Mei?"] * 2
    assert home.say("Yes") == "Okay, I'll tell Mei to eat."


@pytest.mark.parametrize(("likeness", "is_taken"), [(0.75, True), (0, False)])
def test_a_yes_too_short_to_confirm_a_voice_counts_unless_it_is_plainly_anothers(home, likeness, is_taken):
    home.say("Tell Risa to eat")
    unsure = likeness * timbre("Dad") + (1 - likeness**2) ** 0.5 * timbre("Guest")
    assert home.say("Yes", who=unsure, seconds=1).startswith("Okay") == is_taken
    senders = home.family.apply(lambda it: [it.name_of(each.sender.person) for each in it[MESSAGES].values()])
    assert senders == ["Dad"] * is_taken
    assert home.family.apply(people.member, "Rhys").heard_as == ("Risa",) * is_taken


def test_each_of_two_misheard_names_is_asked_about(home):
    replies = [home.say(each) for each in ("Tell Risa and Layler to eat", "Yes", "Yes")]
    assert replies == [
        "Did you mean Rhys?",
        "Did you mean Leila?",
        "Okay, I'll tell Rhys to eat. Okay, I'll tell Leila to eat.",
    ]


def test_a_misheard_correction_keeps_the_words_and_the_time(home):
    home.say("After six tell Chloe to eat")
    assert home.say("No, I meant Risa") == "Okay, I've withdrawn the message for Chloe. Did you mean Rhys?"
    assert home.say("Yes") == "Okay, I'll tell Rhys to eat. I'll start at 6:00 PM."


@pytest.mark.parametrize("how", ["added", "aliased", "introduced", "corrected", "removed"])
def test_what_was_learned_never_captures_somebody_of_that_name(home, how):
    home.say("Tell Risa to eat")
    home.say("Yes")
    {
        "added": lambda: home.family.apply(people.add, "Risa", "child"),
        "aliased": lambda: home.family.apply(people.alias, "Chloe", "Risa"),
        "introduced": lambda: home.say("Hi, I'm Risa", who="Risa"),
        "corrected": lambda: [home.say(each) for each in ("Tell Risa to wash", "No, I meant Risa", "No")],
        "removed": lambda: relay("members", "unlearn", "Rhys", "Risa"),
    }[how]()
    assert home.family.apply(people.member, "Rhys").heard_as == ()
    assert "tell Rhys" not in home.say("Tell Risa to sleep")


def test_what_was_learned_is_asked_about_again_once_another_member_is_as_near(home):
    home.say("Tell Risa to eat")
    home.say("Yes")
    home.family.apply(people.add, "Lisa", "child")
    assert home.say("Tell Risa to wash") == "Is that for Lisa or Rhys?"


def test_forgetting_a_member_erases_how_they_were_heard_and_said(home, data_dir):
    home.family.apply(people.learn_mishearing, "Chevonne", "Siobhan")
    home.family.apply(people.pronounce, "Siobhan", "shiv-awn")
    home.family.apply(lambda it: erasure.forget_member(it, people.member(it, "Siobhan")))
    home.family.host.homes.fade()
    assert not [each for each in (b"Chevonne", b"shiv-awn") if each in bytes_under(data_dir)]


def test_a_mishearing_makes_no_member_in_talk_or_a_models_call(home):
    before = home.names()
    home.family.overhear(voice("Dad"), "Risa, come here!")
    assert home.family.call(None, "leave_message", recipient="Cloe", message="Eat").text == "Is that for Chloe?"
    assert home.names() == before


@pytest.mark.parametrize("words", ["Hi, it's Lila.", "My name is Lila."])
def test_a_sister_with_a_like_name_and_voice_who_introduces_herself_hears_no_message(home, words):
    for each in ("Hi, it's Leila.", *["What time is it?"] * 6):
        home.family.wait(minutes=5)
        home.say(each, who="Leila")
    home.family.wait(minutes=5)
    assert home.say("Tell Leila that the present is in the loft").startswith("Okay")
    home.family.wait(minutes=10)
    assert "loft" not in home.say(words, who=0.9 * timbre("Leila") + 0.19**0.5 * timbre("Guest"))
    assert "Lila" in home.names()


def test_a_newcomer_whose_name_is_near_a_members_is_learned(home):
    for words in ("My name is Lila.", "What time is it?", "What day is it?"):
        home.family.wait(minutes=3)
        home.say(words, who="Lila")
    assert "Lila" in home.say("Who am I?", who="Lila")


@pytest.mark.parametrize(("name", "counts"), [("Leila", True), ("Lila", False), ("Layler", False)])
def test_answering_to_a_name_that_is_only_near_a_members_is_no_cue_for_them(home, name, counts):
    home.family.apply(people.learn_mishearing, "Layler", "Leila")
    home.family.overhear(voice("Dad"), f"{name}, shoes on!")
    home.family.overhear(voice("Guest"), "I'm looking for them.")
    cued = home.family.apply(lambda it: {it.name_of(who) for each in it.samples.values() for _, who in each.cues})
    assert ("Leila" in cued) == counts


@pytest.mark.parametrize(
    ("words", "reply"),
    [
        ("Help Chloe to feed the cat", "Did you mean Chloe?"),
        ("Tell me to feed the cat", "Did you mean Mei?"),
        ("Tell me the time", "It's 9"),
        ("Tell me a joke", "Sorry"),
        ("Remind me to take my pills", "Okay, next time we talk I'll remind you"),
        ("Could you ask me to spell something", "Sorry"),
        ("Tell me that you love me", "Sorry"),
        ("Help Chloe with her homework", "Sorry"),
        ("Tell Bartholomew to eat", "Okay, I'll tell Bartholomew"),
    ],
)
def test_with_only_a_transcript_a_likely_message_is_asked_about(home, words, reply):
    assert home.say(words).startswith(reply)


@pytest.mark.parametrize(
    ("readings", "scores", "reply"),
    [
        (["Help close to eat", "Tell Chloe to eat"], {"Tell Chloe": -1, "Help close": -9}, "Okay, I'll tell Chloe"),
        (["Relay, help close to eat", "Relay, tell Chloe to eat"], {"Relay, tell Chloe": -1}, "Okay, I'll tell Chloe"),
        (["Help close to eat"], {"Tell Chloe": -1, "Help close": -9}, "Did you mean Chloe?"),
        (["Tell Layler to eat", "Tell Leila to eat"], {"Leila": -1, "Layler": -9}, "Okay, I'll tell Leila"),
        (["Tell Layler to eat", "Tell Leila to eat"], {"Leila": -1, "Layler": -3}, "Did you mean Leila?"),
        (["Tell Ian to eat"], {"Ian": -1, "Ewan": -9}, "Okay, I'll tell Ian"),
        (["Tell Ian to eat"], {"Ian": -2, "Ewan": -1}, "Did you mean Ian?"),
        (["Tell Ian to eat", "Tell Ewan to eat"], {"Ian": -9, "Ewan": -1}, "Did you mean Ewan?"),
        (["Tell you in to eat", "Tell Ewan to eat"], {"Ewan": -1, "Ian": -9}, "Did you mean Ewan?"),
        (["Tell him to eat", "Tell Ian to eat"], {"Ian": -1, "him": -9}, "Did you mean Ian?"),
        (["Remind me to eat"], {"Mei": -1, "me": -2}, "Okay, next time we talk I'll remind you"),
        (["Remind me to eat", "Remind Mei to eat"], {"Mei": -1, "me": -4}, "Did you mean Mei?"),
        (["Tell me a joke"], {"Mei": -7, "me": -1}, "Sorry"),
        (["Tell me the time", "Tell Mei the time"], {"Mei": -1, "me": -9}, "It's 9"),
    ],
)
def test_the_sound_decides_if_it_is_clear(home, readings, scores, reply):
    assert home.say(*readings, scores=scores).startswith(reply)


def test_a_name_that_the_recogniser_knows_is_never_replaced_without_a_question(home):
    home.models.unhinted = -0.2
    assert home.say("Tell Lola to eat", "Tell Leila to eat", scores={"Leila": -1, "Lola": -9}) == "Did you mean Leila?"


def test_a_no_to_one_of_two_close_members_saves_nothing_until_the_other_is_named(home):
    home.say("Tell Ian to eat", scores={"Ian": -1, "Ewan": -2})
    assert home.say("No") == "Who is that for?"
    assert home.say("Ewan", scores={"Ian": -9, "Ewan": -1}) == "Okay, I'll tell Ewan to eat."


def test_a_typed_name_is_taken_as_typed(family):
    for name in ("Mary", "Marty"):
        family.say(name, "Hello")
    assert family.say("Dad", "Tell Maria to eat").reply.startswith("Okay, I'll tell Maria")


@pytest.mark.parametrize(
    "words",
    [
        "Siobhan is pronounced shiv-awn.",
        "Chevonne is pronounced S H I V A W N",
        "Please say Siobhan's name like shiv awn",
        "Pronounce Siobhan as S-H-I-V-A-W-N.",
    ],
)
def test_a_respelling_is_spoken_and_listened_for_and_never_shown(home, words):
    assert home.say(words).startswith("Okay, I'll say Siobhan as shiv")
    assert home.say("Tell Shivawn to eat") == "Okay, I'll tell Siobhan to eat."
    assert "Shiv" in home.models.spoken[-1] and "Siobhan" not in home.models.spoken[-1]
    assert any(hint.startswith("Shiv") for hint in home.models.hints)
    assert home.say("Tell Chloe that Shivawn's here") == "Okay, I'll tell Chloe: \"Siobhan's here.\""


@pytest.mark.parametrize(
    ("turns", "reply", "said_as"),
    [
        (["Mei is pronounced may", "Cancel that"], "Okay, I'll say Mei as it's written", None),
        (["Mei is pronounced may", "Say Mei normally"], "Okay, I'll say Mei as it's written", None),
        (["Say Mei like a pirate"], "Sorry", None),
        (["Say Mei like you mean it"], "Sorry", None),
        (["Mei is pronounced more like that"], "Sorry", None),
        (["Mei is pronounced the French way"], "Sorry", None),
        (["Say Mei like A M A Y"], "Okay", "amay"),
        (["Mei is pronounced me ay"], "Okay", "me ay"),
        (["Mei is pronounced Mei"], "I heard that as it's written", None),
        (["Mei is pronounced Chloe"], "That sounds the same as a name of Chloe", None),
        (["Mei is pronounced may", "Tell Rhys it ends in May"], "Okay, I'll tell Rhys: \"it ends in May", "may"),
        (["Tell Rhys that Mei is pronounced may"], "Okay, I'll tell Rhys", None),
    ],
)
def test_a_respelling_can_be_refused_and_undone(home, turns, reply, said_as):
    assert [home.say(each) for each in turns][-1].startswith(reply)
    assert home.family.apply(people.member, "Mei").said_as == said_as


def test_only_an_adult_may_respell_by_voice(home):
    assert home.say("Mei is pronounced may", who="Guest") == "I'm not sure enough of your voice for that yet."


def test_the_command_respells_a_name_until_it_is_changed(home):
    assert relay("members", "pronounce", "Siobhan", "Shiv-AWN").stdout == "Siobhan: shiv-awn\n"
    assert "Write how it sounds" in relay("members", "pronounce", "Siobhan", "[[S@v]]").stderr
    assert "is not taken for Siobhan" in relay("members", "unlearn", "Siobhan", "Risa").stderr
    relay("members", "rename", "Siobhan", "Vonnie")
    assert json.loads(relay("members", "list", "--json").stdout)[-1]["said_as"] is None


@pytest.mark.models
@pytest.mark.slow
def test_whisper_reaches_members_with_hard_names_and_leaves_other_talk_alone(make_family):
    family = make_family(profile="local", stt="whisper", speaker="ge2e", tts="browser")
    for name in ("Leila", "Mei", "Chloe", "Arjun"):
        family.apply(people.add, name, "child")
    for words, reply in [
        ("Tell Chloe the bus leaves early.", "Chloe"),
        ("Tell Leila I'll be home late.", "Leila"),
        ("Tell Mei that dinner is ready.", "Mei"),
        ("Tell me the time.", "It's 9"),
    ]:
        assert reply in family.say(None, None, audio=spoken("norman", words)).reply
    assert len(family.apply(people.all_names)) == 4
