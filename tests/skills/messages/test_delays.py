"""A sender learns why a message still waits."""

import pytest

from relaycore.household import erasure, people, preferences
from tests.support.household import Household, like
from tests.support.voices import NO_MODELS, made_up_speaker, voice

WAITS = "Hannah hasn't heard your message yet."
NO_VOICE = "I don't know Hannah's voice yet. It helps if they say hello and tell me who they are."
NOT_SPOKEN = "I know the voice, and I'm waiting for Hannah to speak to me."


@pytest.fixture
def home(make_family):
    return Household(make_family(made_up_speaker(), **NO_MODELS))


def why(home, who="Dad"):
    return home.say(who, "Did Hannah get it?").reply.removeprefix(WAITS).strip()


def on_the_board(home, who="Dad"):
    return [each.status for each in home.tap("get_board", by=who).waiting_messages]


def test_each_way_of_asking_gives_the_reason(home):
    home.say("Dad", "Tell Hannah to eat")
    for words in (
        "Did Hannah get it?",
        "Why hasn't Hannah heard my message?",
        "Why didn't Hannah get it?",
        "How come Hannah still hasn't got my message?",
        "Why haven't you told Hannah?",
        "Why didn't you pass my message on to Hannah?",
        "Why is my message to Hannah stuck?",
        "Why is my message still waiting?",
        "What's holding up my message?",
        "Is my message stuck?",
        "Which messages are waiting?",
    ):
        assert home.say("Dad", words).reply == f"{WAITS} {NO_VOICE}", words
    assert on_the_board(home) == [NO_VOICE]
    assert home.say("Dad", "Did Hannah get it?").turn.results[0].data["progress"][0]["why"] == NO_VOICE


def test_following_the_advice_at_once_is_not_taken_for_an_echo(home):
    home.say("Dad", "Tell Hannah to eat")
    assert why(home) == NO_VOICE
    home.family.overhear(voice("Hannah"), "Relay, hi, it's Hannah.")
    assert home.say("Hannah", after=0).passed_on == [("Dad", "eat")]


def test_a_known_voice_that_has_not_spoken_was_unsure_and_was_cut_short(home):
    home.meet("Hannah")
    home.say("Dad", "Tell Hannah to eat")
    home.say("a guest")
    assert why(home) == NOT_SPOKEN
    assert home.say(like("Hannah", 0.3), "Hi, it's Hannah.").name is None
    assert why(home).startswith("I may have heard Hannah since, but wasn't sure enough.")
    playing = home.say("Hannah", played=None)
    assert on_the_board(home) == ["I'm passing it on now."]
    home.family.finish(playing.turn, played=False)
    assert why(home).startswith("Hannah has spoken to me, but I didn't get to the end of it.")
    home.say("Hannah")
    assert (why(home).startswith("Hannah heard your message"), on_the_board(home)) == (True, [])


def test_a_doubt_ends_when_an_adult_says_who_it_was(home):
    home.meet("Hannah")
    home.say("Dad", "Tell Hannah to eat")
    assert home.say(like("Hannah", 0.7)).name is None
    assert on_the_board(home)[0].startswith("I may have heard Hannah")
    home.vouch(home.turns()[0], None)
    assert why(home) == NOT_SPOKEN


def test_turns_during_a_hold_are_no_missed_chance(home):
    home.meet("Hannah")
    home.say("Dad", "Tell Hannah after 6 pm to eat")
    home.say("Hannah")
    assert on_the_board(home) == [why(home)] == ["Your message for Hannah is held, and I'll start at 6:00 PM."]
    home.family.wait(hours=9)
    assert why(home) == NOT_SPOKEN


def test_an_opt_out_and_a_households_no(home):
    home.say("Dad", "Tell Hannah to eat")
    home.family.apply(lambda stored: erasure.forget_voice(stored, people.member(stored, "Hannah"), learn_again=False))
    assert why(home).startswith("Hannah has asked me not to learn their voice")
    home.family.apply(preferences.set_consent, False)
    assert on_the_board(home) == ["I don't learn voices here until an adult agrees to it, in the settings."]


def test_a_reply_to_a_voice_with_no_name(home):
    home.say("Leo", "Tell Dad the door is open")
    turn = home.turns()[0]
    home.say("Dad")
    home.say("Dad", "Reply that I'll shut it", after=0)
    assert on_the_board(home)[0].startswith("I have no name for that voice yet.")
    home.family.apply(lambda stored: stored.samples.delete(turn.sample_id))
    assert on_the_board(home)[0].startswith("I no longer have that voice")


def test_only_the_sender_learns_anything_and_a_helper_not_who_was_home(home):
    home.meet("Hannah", "Robin")
    home.say("Robin", "Tell Hannah to eat")
    assert home.say("a guest", "Tell Hannah to open the door").reply.count(".") == 1
    assert why(home, "Robin") == ""
    home.say("Hannah", played=False)
    assert (why(home, "Robin"), on_the_board(home, "Robin"), on_the_board(home, "Dad")) == ("", [WAITS], [])
    assert why(home, "a guest") == "I'm not sure enough of your voice for that yet."


def test_a_stuck_message_is_mentioned_once_unasked_after_some_hours(home):
    home.meet("Leo")
    home.say("Dad", "Tell Hannah to eat")
    home.say("Dad", "Tell Leo to eat")
    assert "Hannah" not in home.say("Dad", after=160).reply
    assert NO_VOICE in home.say("Dad", after=20, played=False).reply
    told = home.say("Dad").reply
    assert (NO_VOICE in told, "Leo" in told, "Hannah" in home.say("Dad").reply) == (True, False, False)
    assert NO_VOICE in home.say("Dad", "Did anyone get my message?").reply
    assert "faded before they were heard" in home.say("Dad", after=24 * 60).reply


def test_a_sender_who_has_asked_is_not_told_again(home):
    home.say("Dad", "Tell Hannah to eat")
    assert why(home) == NO_VOICE
    assert "Hannah" not in home.say("Dad", after=240).reply
