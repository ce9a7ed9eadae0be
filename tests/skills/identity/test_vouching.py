"""An adult says on the board who spoke."""

import numpy as np
import pytest

from relaycore import Audio
from relaycore.errors import Refusal
from relaycore.household import erasure, people, preferences
from relaycore.skills.identity.turns import TURNS
from tests.support.household import TIME, Household, like
from tests.support.voices import NO_MODELS, made_up_speaker, voice


@pytest.fixture
def home(make_family):
    return Household(make_family(made_up_speaker(), **NO_MODELS))


@pytest.fixture
def mistaken(home):
    """The turn at which Leo, who gave his sister's name, was played her message."""
    home.say("Leo", "Hi, it's Hannah.")
    home.say("Dad", "Tell Hannah to eat")
    assert home.say("Leo").passed_on == [("Dad", "eat")]
    return home.turns()[0]


def refusal(action, *arguments, **options):
    with pytest.raises(Refusal) as refused:
        action(*arguments, **options)
    return refused.value.code


def test_a_confirmed_voice_gets_its_message_at_its_next_turn(home):
    home.say("Dad", "Tell Hannah to eat")
    assert home.say("Hannah").passed_on == []
    turn = home.turns()[0]
    assert (turn.taken_for, turn.is_just_now) == (None, True)
    assert home.vouch(turn, "Hannah") == "Noted: that was Hannah."
    assert home.say("Leo").passed_on == []
    assert home.say("Hannah").passed_on == [("Dad", "eat")]


def test_somebody_whom_only_a_message_names_can_be_confirmed(home):
    home.say("Dad", "Tell Grandma to call")
    home.family.overhear(voice("Dad"), "Thanks, Victor.")
    home.say("Grandma")
    assert [each.name for each in home.turns()[0].choices] == ["Dad", "Grandma", "Hannah", "Leo", "Robin", None]
    home.vouch(home.turns()[0], "Grandma")
    assert home.say("Grandma").passed_on == [("Dad", "call")]


def test_only_requests_with_a_voice_are_listed_and_only_for_a_day(home):
    home.family.overhear(voice("Leo"), "Where are my shoes?")
    home.family.say(None, TIME)
    assert [each.taken_for for each in home.turns()] == ["Dad"] * 3
    home.family.say(None, TIME, audio=Audio(np.concatenate([voice("Dad").samples, voice("Leo").samples])))
    assert (home.turns()[0].is_mixed, home.turns()[0].choices) == (True, [])
    home.family.wait(hours=24)
    assert home.turns() == []


def test_a_correction_takes_the_name_away_and_the_message_waits_again(home, mistaken):
    assert "Hannah heard your message" in home.say("Dad", after=120).reply
    assert mistaken.taken_for == "Hannah"
    assert refusal(home.vouch, mistaken, "Leo") == "needs_relearning"
    reply = home.vouch(mistaken, "Leo", relearn=True)
    assert ("Hannah afresh" in reply, "waits again" in reply) == (True, True)
    assert home.say("Leo").passed_on == []
    assert "Hannah hasn't heard your message yet" in home.say("Dad").reply
    assert "Hannah" not in home.say("Dad").reply
    assert home.say("Hannah", "Hi, it's Hannah.").passed_on == [("Dad", "eat")]
    assert "Hannah heard your message" in home.say("Dad").reply
    assert home.say("Leo").name == "Leo"


def test_somebody_whose_voice_a_correction_erased_does_not_pass_for_the_other(home):
    home.meet("Hannah")
    assert home.say(like("Hannah", 0.97)).name == "Hannah"
    home.vouch(home.turns()[0], "Leo", relearn=True)
    home.say("Dad", "Tell Leo the secret")
    assert [home.say("Hannah").passed_on for _ in range(3)] == [[]] * 3


def test_a_second_voice_that_an_adult_confirms_leaves_the_first_its_name(home):
    home.meet("Hannah")
    assert [home.say("Hannah, upstairs").name for _ in range(2)] == [None, None]
    home.vouch(home.turns()[0], "Hannah")
    assert [home.say(each).name for each in ["Hannah, upstairs", "Hannah"] * 6] == ["Hannah"] * 12


def test_a_correction_of_an_introduction_drops_its_claim(home, mistaken):
    home.vouch(home.turns()[2], "Leo", relearn=True)
    home.say("Dad", "Tell Hannah to sleep")
    assert home.say("Leo").passed_on == []
    home.say("Hannah", "Hi, it's Hannah.")
    leo = home.say("Leo")
    assert (leo.name, leo.passed_on) == ("Leo", [])


def test_a_message_that_is_still_playing_does_not_count_once_corrected(home):
    home.say("Leo", "Hi, it's Hannah.")
    home.say("Dad", "Tell Hannah to eat")
    playing = home.say("Leo", played=None)
    home.vouch(home.turns()[0], None, relearn=True)
    assert home.family.finish(playing.turn) == 0


def test_a_correction_spares_what_adults_have_said_of_others(home, mistaken):
    home.say("Robin")
    home.vouch(home.turns()[0], "Robin")
    home.vouch(mistaken, "Leo", relearn=True)
    assert [home.say(each).name for each in ("Robin", "Dad")] == ["Robin", "Dad"]


def test_a_voice_that_was_learned_afresh_is_not_erased_for_an_older_mistake(home, mistaken):
    introduction = home.turns()[2]
    home.vouch(introduction, None, relearn=True)
    home.meet("Hannah")
    assert "no longer have that voiceprint to learn from" in home.vouch(mistaken, "Leo")
    assert home.say("Hannah").passed_on == [("Dad", "eat")]


def test_an_unsure_utterance_that_is_kept_as_anothers_teaches_no_name(home):
    home.meet("Hannah")
    home.say("Dad", "Tell Leo the secret")
    assert home.say(like("Hannah", 0.74)).name is None
    before = home.samples()
    assert refusal(home.vouch, home.turns()[0], "Leo", relearn=True) == "too_alike"
    assert home.samples() == before
    assert home.vouch(home.turns()[0], "Hannah") == "Noted: that was Hannah."


def test_confirming_a_right_name_erases_nothing(home):
    before = home.samples().keys()
    assert home.vouch(home.turns()[0], "Dad") == "Noted: that was Dad."
    assert home.samples().keys() == before


def test_a_double_tap_changes_nothing_more(home, mistaken):
    home.vouch(mistaken, "Leo", relearn=True)
    home.meet("Hannah")
    before = home.samples()
    assert home.vouch(mistaken, "Leo", relearn=True).startswith("Noted: that was Leo.")
    assert home.samples() == before
    assert "erased, though" in home.tap("undo_vouching", sample_id=mistaken.sample_id)
    assert home.tap("undo_vouching", sample_id=mistaken.sample_id) == "Okay, I've taken that answer back."


def test_a_slip_is_undone_with_what_it_led_to(home):
    home.say("Dad", "Tell Hannah to eat")
    home.say("Leo")
    home.vouch(slip := home.turns()[0], "Hannah")
    assert home.say("Leo").passed_on == [("Dad", "eat")]
    home.tap("undo_vouching", sample_id=slip.sample_id)
    assert "I don't know Hannah's voice yet" in home.say("Dad", "Did Hannah get it?").reply
    assert home.say("Leo").name is None
    assert home.say("Hannah", "Hi, it's Hannah.").passed_on == [("Dad", "eat")]


def test_a_second_answer_replaces_the_first(home):
    home.say("Leo")
    home.vouch(turn := home.turns()[0], "Hannah")
    home.say("Dad")
    assert home.vouch(turn, "Leo") == "Noted: that was Leo."
    assert home.samples()[turn.sample_id].cues == (("vouched", home.id_of("Leo")),)
    assert home.say("Leo").name == "Leo"


def test_a_slip_that_erased_a_voice_is_mended_from_the_same_utterance(home):
    home.meet("Hannah")
    home.vouch(turn := home.turns()[0], None, relearn=True)
    home.tap("undo_vouching", sample_id=turn.sample_id)
    home.vouch(turn, "Hannah")
    assert home.say("Hannah", after=60).name == "Hannah"


def test_an_outsiders_voiceprint_is_erased(home):
    home.say("a guest")
    home.vouch(turn := home.turns()[0], None)
    home.family.wait(minutes=11)
    assert turn.sample_id not in home.samples()


def test_a_sample_that_is_gone_is_refused(home):
    home.say("Hannah")
    turn = home.turns()[0]
    home.family.apply(lambda stored: stored.samples.delete(turn.sample_id))
    assert (refusal(home.vouch, turn, "Hannah"), home.turns()[0].choices) == ("no_such_sample", [])
    assert refusal(home.tap, "vouch_for_voice", sample_id="nonsense", member_id=None) == "no_such_sample"
    assert refusal(home.tap, "vouch_for_voice", sample_id=turn.sample_id, member_id="nonsense") == "unknown_member"


def test_an_adult_cannot_overrule_an_opt_out(home):
    home.meet("Hannah")
    home.say("Hannah", "Never learn my voice")
    home.say("Hannah")
    assert [each.taken_for for each in home.turns()] == [None, "Dad", "Dad", "Dad"]
    assert "Hannah" not in [each.name for each in home.turns()[0].choices]
    assert refusal(home.vouch, home.turns()[0], "Hannah") == "opted_out"
    home.family.apply(preferences.set_consent, False)
    assert (home.turns(), home.tap("get_board").voices.is_agreed) == ([], False)


def test_only_a_signed_in_grown_up_sees_who_spoke(home):
    assert [home.tap("get_board", by=each).voices for each in ("Hannah", "Robin")] == [None, None]
    spoken = home.say("Dad", "Show the board").turn.results[0].data
    assert (spoken["viewer"]["name"], spoken["voices"]) == ("Dad", None)


def test_a_forgotten_member_leaves_no_trace_in_the_turns(home, mistaken):
    home.vouch(mistaken, "Leo", relearn=True)
    hannah = home.id_of("Hannah")
    home.family.apply(lambda stored: erasure.forget_member(stored, people.member(stored, "Hannah")))
    left = home.family.apply(lambda stored: list(stored[TURNS].values()))
    assert (len(left), hannah in str(left)) == (4, False)


def test_that_wasnt_me_shows_on_the_board(home, mistaken):
    home.say("Leo", "That wasn't me", after=0)
    assert [each.taken_for for each in home.turns()[:2]] == [None, None]
