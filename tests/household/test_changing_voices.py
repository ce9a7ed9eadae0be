"""A voice keeps its name through a brief answer, a new microphone and a new speaker model, with made-up voices."""

import numpy as np
import pytest

from relaycore import Audio, Provider, Unavailable
from relaycore.household import erasure, people
from relaycore.household.speakers.learning import home_model
from tests.support.family import plugin
from tests.support.household import TIME, Household, like
from tests.support.voices import NO_MODELS, MadeUpSpeaker, made_up_speaker, timbre


@pytest.fixture
def home(make_family):
    home = Household(make_family(made_up_speaker(), **NO_MODELS))
    home.meet("Hannah", "Leo")
    return home


def elsewhere(name, likeness):
    return like(name, likeness, other=f"{name} elsewhere")


def names(home, who, *requests):
    return [home.say(who, words).name for words in requests]


def test_names_follow_a_whole_household_to_a_microphone_that_changes_every_voice(home):
    for words in ("Hi, it's {}.", TIME, TIME, TIME, TIME, TIME):
        heard = [home.say(elsewhere(name, 0.35), words.format(name)).name for name in ("Dad", "Hannah")]
    assert heard == ["Dad", "Hannah"]
    for _ in range(22):
        both = (elsewhere("Hannah", 0.35), "Hannah")
        assert [home.say(each, after=4 * 60).name for each in both] == ["Hannah"] * 2


@pytest.mark.parametrize(("likeness", "claim"), [(0, "Dad"), (0.35, "Dad"), (0.6, "Dad")])
def test_a_house_sitter_who_keeps_giving_a_name_does_not_get_it(home, likeness, claim):
    assert set(names(home, elsewhere("Dad", likeness), *[f"Hi, it's {claim}.", TIME] * 8)) == {None}


def test_a_like_voice_does_not_take_the_name_of_somebody_who_is_being_heard(home):
    for _ in range(8):
        assert home.say(elsewhere("Dad", 0.6), "Hi, it's Dad.").name is None
        assert home.say("Dad").name == "Dad"


@pytest.mark.parametrize("words", ["It's Zoe.", "This is Zoe. Any messages?"])
def test_a_like_voice_that_gives_another_name_hears_nothing(home, words):
    home.say("Dad", "Tell Hannah the secret")
    assert home.say(like("Hannah", 0.95), words).passed_on == []


def test_an_unclear_request_is_confirmed_only_straight_after_a_clear_one(home):
    def unclear(after_s):
        kept = [np.frombuffer(each.vector, "<f2") for each in home.samples().values() if hannah in each.owners]
        centre = np.sum(kept, axis=0, dtype=float) / np.linalg.norm(np.sum(kept, axis=0, dtype=float))
        noise = timbre(f"a tap {after_s}") - timbre(f"a tap {after_s}") @ centre * centre
        vector = 0.64 * centre + 0.77 * noise / np.linalg.norm(noise)
        home.family.wait(seconds=after_s)
        return home.family.say(None, TIME, audio=Audio(np.tile(vector / 2, 200).astype(np.float32))).name

    hannah = home.id_of("Hannah")
    assert (home.say("Hannah").name, unclear(60)) == ("Hannah", None)
    assert (home.say("Hannah").name, unclear(5)) == ("Hannah", "Hannah")
    assert (home.say("Leo").name, unclear(6)) == ("Leo", None)


def test_an_answer_too_unclear_to_confirm_still_answers_the_question(home):
    assert home.say("Dad", "Leave a message for Hannah").reply == "What should I tell Hannah?"
    answer = home.say(like("Dad", 0.68), "The cat is sick", after=0)
    assert (answer.name, answer.tools[0]["name"]) == (None, "leave_message")


def test_speech_in_which_two_talk_at_once_is_nobodys(make_family):
    class Judge:
        share = 0.0

        def overlap(self, audio):
            return self.share

    judge = plugin([Provider("overlap", "judge", lambda setup: Judge())])
    home = Household(make_family(made_up_speaker(), judge, **NO_MODELS, overlap="judge"))
    before = home.samples()
    for Judge.share in (0.5, float("nan")):
        assert home.say("Dad").name is None
    assert home.samples() == before
    Judge.share = 0.2
    assert home.say("Dad").name is None


class Better(MadeUpSpeaker):
    def voiceprint(self, audio):
        return super().voiceprint(audio)[::-1]


def missing(setup):
    raise Unavailable("it is not here")


def reopened(make_family, home, better=lambda setup: Better(), first=made_up_speaker):
    newer = plugin([Provider("speaker", "better", better)])
    now, home.family = home.family.now, make_family(first(), newer, **NO_MODELS | {"speaker": ["better", "made-up"]})
    home.family.now = now


def test_a_home_moves_to_a_better_model_once_that_knows_everybody(home, make_family):
    def days_of(*members):
        for _ in range(8):
            assert [home.say(each, after=8 * 60).name for each in members] == list(members)
        return home.family.apply(home_model)

    reopened(make_family, home)
    assert home.say("guest", "Hi, it's Leo.").name is None
    assert days_of("Dad", "Hannah") == "made-up"
    assert days_of("Leo") == "better"
    assert {(each.model, each.successor) for each in home.samples().values()} == {("better", None)}
    assert home.say("guest", "Hi, it's Leo.").name is None
    assert days_of("Dad", "Hannah", "Leo") == "better"


def test_a_move_waits_no_more_than_six_weeks_for_somebody_who_is_away(home, make_family):
    reopened(make_family, home)
    for _ in range(6):
        assert [home.say(each, after=4 * 24 * 60).name for each in ("Dad", "Hannah")] == ["Dad", "Hannah"]
    assert home.family.apply(home_model) == "better"
    home.meet("Leo")


def test_a_move_that_is_broken_off_loses_no_voice(home, make_family):
    reopened(make_family, home)
    home.say("Dad")
    reopened(make_family, home, better=missing)
    assert [home.say(each).name for each in ("Dad", "Hannah", "Leo")] == ["Dad", "Hannah", "Leo"]


def test_a_better_model_does_not_stand_in_for_the_one_that_knows_the_voices(home, make_family):
    reopened(make_family, home, first=lambda: plugin([Provider("speaker", "made-up", missing)]))
    assert home.family.host.providers.lack("speaker")


def test_a_forgotten_member_is_in_no_other_voices_cues(home):
    home.say("Dad", "Tell Leo to eat")
    leo = home.id_of("Leo")
    home.family.apply(lambda each: erasure.forget_member(each, people.member(each, "Leo")))
    assert leo not in {person for each in home.samples().values() for _, person in each.cues}
