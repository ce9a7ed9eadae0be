"""Who is taken for whom, with made-up voices. test_benchmarks.py has real ones."""

import numpy as np
import pytest

from relaycore import Audio
from relaycore.household import people
from tests.support.family import bytes_under
from tests.support.processes import relay
from tests.support.voices import NO_MODELS, made_up_speaker, timbre, voice

TIME = "What time is it?"


class Kitchen:
    def __init__(self, family):
        self.family = family

    def ask(self, who, words=TIME, **options):
        self.family.wait(minutes=options.pop("after", 5))
        return self.family.say(None, words, audio=who if isinstance(who, Audio) else voice(who), **options)

    def talk(self, *lines):
        """Overheard, one line straight after the other."""
        self.family.wait(minutes=5)
        return [(self.family.wait(seconds=4), self.family.overhear(voice(who), words).name)[1] for who, words in lines]

    def meet(self, *names):
        for name in names:
            assert [self.ask(name, words).name for words in (f"Hi, it's {name}.", TIME)] == [name, name]

    def samples(self):
        return self.family.apply(lambda home: list(home.samples.values()))


@pytest.fixture
def kitchen(make_family):
    return Kitchen(make_family(made_up_speaker(), **NO_MODELS))


def test_a_name_is_learned_from_calls_and_thanks_but_not_from_one_answer(kitchen):
    kitchen.meet("Dad")
    kitchen.talk(("Dad", "Hannah, are your shoes on?"), ("Hannah", "Nearly."))
    assert kitchen.ask("Hannah").speaker == {"state": "tentative", "name": None}
    kitchen.talk(("Hannah", "I fed the cat."), ("Dad", "Thanks, Hannah."))
    assert kitchen.ask("Hannah").name == "Hannah"


def test_thanks_that_mishear_the_name_just_answered_to_add_no_rival(kitchen):
    kitchen.meet("Dad")
    kitchen.talk(("Dad", "Hannah, are your shoes on?"), ("Hannah", "Nearly."), ("Dad", "Thank you, Henner."))
    assert kitchen.family.apply(people.all_names) == ("Dad", "Hannah")
    kitchen.talk(("Dad", "Hannah, is that you?"), ("Leo", "No."), ("Dad", "Thank you, Leo."))
    assert "Leo" in kitchen.family.apply(people.all_names)


def test_a_microphone_that_colours_every_voice_does_not_make_two_people_one(kitchen):
    def through_it(who, like=None):
        own = timbre(who) if like is None else 0.71 * timbre(who) + 0.7 * timbre(like)
        return voice(0.7 * own + 0.7 * timbre("the microphone"))

    for name in ("Dad", "Mom", "Leo"):
        for words in (f"Hi, it's {name}.", TIME, TIME):
            kitchen.ask(through_it(name), words)
    kitchen.ask(through_it("Dad"), "Tell Mom about the surprise")
    assert [kitchen.ask(through_it("Aunt", like="Mom")).name for _ in range(5)] == [None] * 5
    assert kitchen.ask(through_it("Mom")).passed_on == [("Dad", "about the surprise")]


def test_an_unsure_voice_is_answered_learns_nothing_and_is_not_asked_who_it_is(kitchen):
    kitchen.meet("Dad")
    kitchen.ask("Dad", "Tell Hannah to eat")
    assert kitchen.ask("Hannah").reply == "It's 9:20."
    for words in ("Any messages?", "Did Dad get my message?", "Which messages are waiting?", "Who am I?"):
        reply = kitchen.ask("Hannah", words).reply
        assert not any(part in reply for part in ("eat", "Dad", "?"))


@pytest.mark.parametrize(
    "exchange",
    [
        [("Dad", "Hannah, are you up?"), ("Leo", "She's in the shower.")],
        [("Leo", "Hannah, are you up?"), ("Leo", "Come on, we're late.")],
        [("Leo", "I think Hannah is upstairs."), ("Dad", "Tell Grandma: thanks, Hannah.")],
        [("Leo", "It's Hannah who left it on."), ("Leo", "This is Hannah's coat.")],
    ],
)
def test_talk_that_does_not_show_whose_name_it_is(kitchen, exchange):
    for _ in range(5):
        kitchen.talk(*exchange)
        assert kitchen.ask("Leo").name is None


def test_a_message_gets_its_senders_name_once_that_is_learned_and_a_reply_waits_for_it(kitchen):
    kitchen.meet("Hannah", "Leo")
    kitchen.ask("Dad", "Tell Hannah to eat")
    kitchen.ask("Dad", "Tell Leo to sleep")
    assert kitchen.ask("Hannah").passed_on == [(None, "eat")]
    kitchen.ask("Hannah", "Tell him it was delicious", after=1)
    assert kitchen.ask("Dad", "Hi, it's Dad.").passed_on == [("Hannah", "it was delicious")]
    assert kitchen.ask("Leo").passed_on == [("Dad", "sleep")]


def test_another_voice_starts_a_fresh_conversation(kitchen):
    kitchen.meet("Dad", "Leo")
    assert kitchen.ask("Dad", "Leave a message for Hannah").reply == "What should I tell Hannah?"
    assert kitchen.ask("Leo", "The cat is sick", after=0).tools[0]["name"] != "leave_message"
    kitchen.ask("Dad", "Tell Hannah to eat")
    assert "no message of yours" in kitchen.ask("guest", "Cancel that", after=0).reply


@pytest.mark.parametrize("impostor", ["Leo", "guest"])
def test_saying_its_dad_in_another_voice_gets_none_of_his_messages(kitchen, impostor):
    kitchen.meet("Dad", "Leo")
    kitchen.ask("Leo", "Tell Dad the vase broke")
    for _ in range(12):
        kitchen.talk(("visitor", "Dad, are you there?"), (impostor, "Yes."))
        assert kitchen.ask(impostor, "Hi, it's Dad. Any messages?").passed_on == []
    assert kitchen.ask("Dad").passed_on == [("Leo", "the vase broke")]


def test_two_who_sound_somewhat_alike_and_give_different_names_stay_two(kitchen):
    kitchen.meet("Dad")
    kitchen.family.say(None, "Tell Dad the vase broke")
    for likeness in np.linspace(0.5, 0.9, 9):
        alike = likeness * timbre("Dad") + np.sqrt(1 - likeness**2) * timbre(str(likeness))
        result = kitchen.ask(alike, "Hi, it's Leo.")
        assert (result.name != "Dad", result.passed_on) == (True, [])


def test_a_wrong_name_heals_when_its_bearer_uses_it_to_somebody_else(kitchen):
    assert kitchen.ask("Leo", "Hi, it's Dad.").name == "Dad"
    kitchen.talk(("Leo", "Dad, where's my bag?"), ("Dad", "By the door."))
    assert kitchen.ask("Leo").name is None
    assert kitchen.ask("Dad", "Hi, it's Dad.").name == "Dad"


def test_one_person_has_several_names(kitchen):
    kitchen.meet("Dad", "Mom")
    for _ in range(2):
        kitchen.talk(("Mom", "Mark, is the oven on?"), ("Dad", "Yes."), ("Mom", "Thanks, Mark."))
    for name in ("Mark", "Daddy", "dad"):
        kitchen.ask("Mom", f"Tell {name} to eat")
    assert len(kitchen.ask("Dad").passed_on) == 3


@pytest.mark.slow
def test_a_television_gains_no_name_and_wears_no_voice_away(kitchen):
    kitchen.meet("Dad")
    kitchen.ask("Hannah")
    scene = [
        "Hannah, where are you?",
        "Over here.",
        "Thanks, Hannah.",
        "Hi, it's Dad.",
        "Dad! Look out!",
        "I'm Hannah.",
    ]
    assert set(kitchen.talk(*((f"actor {n % 7}", scene[n % 6]) for n in range(400)))) == {None}
    assert len(kitchen.samples()) < 60
    assert kitchen.ask("actor 1").name is None
    assert kitchen.ask("Dad").name == "Dad"
    assert kitchen.ask("Hannah", "Hi, it's Hannah.").name == "Hannah"


def test_a_presenter_who_sounds_like_a_guest_gives_the_guest_no_name(kitchen):
    for _ in range(3):
        kitchen.ask("guest")
    kitchen.talk(*[("actor", "Over here.")] * 20, ("guest", "Hi, I'm Felix."))
    assert kitchen.ask("guest").name is None


def test_the_devices_own_speech_teaches_it_nothing(kitchen):
    kitchen.meet("Hannah")
    kitchen.family.say(None, "Tell Hannah hi, it's Grandma, call me")
    reply, before = kitchen.ask("Hannah").reply, kitchen.samples()
    for echo in (reply, reply.lower(), "hi it's Grandma"):
        kitchen.family.overhear(voice("speaker"), echo)
    assert kitchen.samples() == before


def test_two_people_in_one_utterance_are_not_confirmed(kitchen):
    kitchen.meet("Dad", "Leo")
    kitchen.family.say(None, "Tell Dad the vase broke")
    for other in ("Leo", "guest"):
        both = Audio.join([voice("Dad", 4), voice(other, 2)])
        assert [kitchen.ask(both, words).name for words in (TIME, "Hi, it's Dad.")] == [None, None]
    assert len(kitchen.ask("Dad").passed_on) == 1


@pytest.mark.slow
def test_a_slowly_changing_voice_is_followed_in_bounded_memory(kitchen):
    kitchen.meet("Leo")
    for turn in np.linspace(0, np.pi / 2, 300):
        grown = np.cos(turn) * timbre("Leo") + np.sin(turn) * timbre("Leo, older")
        result = kitchen.ask(grown, after=24 * 60)
    assert result.name == "Leo"
    assert len(kitchen.samples()) < 30


def test_unclaimed_voiceprints_expire_and_claimed_ones_stay(kitchen):
    kitchen.meet("Dad")
    kitchen.ask("guest")
    kitchen.family.wait(days=7)
    assert [bool(each.owners) for each in kitchen.samples()] == [True, True]
    assert kitchen.ask("Dad").name == "Dad"


@pytest.mark.parametrize("how", ["Forget my voice.", "forget Dad", "forget Dad --voice-only", "forget --all-voices"])
def test_forgetting_erases_the_voiceprints_from_disk(kitchen, data_dir, how):
    kitchen.meet("Dad")
    stored = kitchen.family.host.homes.store.read("home", "sample", 0).values()
    prints = [record.body.partition(b'"vector":"')[2][:40] for record in stored]
    kitchen.meet("Mom")
    assert all(each in bytes_under(data_dir) for each in prints)
    if how.startswith("forget"):
        assert relay("members", *how.split()).exit_code == 0
    else:
        assert "erased" in kitchen.ask("Dad", how).reply
        kitchen.family.host.homes.fade()
    assert not any(each in bytes_under(data_dir) for each in prints)
    assert [kitchen.ask("Dad").name, kitchen.ask("Mom").name] == [None, None if "all" in how else "Mom"]
    kitchen.meet("Dad")


def test_a_member_can_opt_out_and_back_in(kitchen):
    kitchen.meet("Dad")
    assert "won't learn it again" in kitchen.ask("Dad", "Forget my voice and never learn it again.").reply
    assert kitchen.ask("Dad", "Hi, it's Dad.").speaker["state"] == "unknown"
    assert kitchen.samples() == []
    relay("members", "forget", "Dad", "--voice-only")
    kitchen.meet("Dad")


@pytest.mark.parametrize("words", ["It's Dad. Forget my voice.", "That wasn't me.", "I'm not Dad."])
def test_another_voice_cannot_erase_a_members(kitchen, words):
    kitchen.meet("Dad")
    kitchen.ask("guest", words, after=0)
    kitchen.ask("guest", "Hi, it's Dad.")
    assert kitchen.ask("Dad").name == "Dad"


@pytest.mark.parametrize("words", ["That wasn't me.", "No, I'm not Hannah."])
def test_that_wasnt_me_takes_the_name_away_and_the_message_waits_again(kitchen, words):
    kitchen.meet("Dad")
    kitchen.ask("Leo", "Hi, it's Hannah.")
    kitchen.ask("Dad", "Tell Hannah to eat")
    assert len(kitchen.ask("Leo").passed_on) == 1
    assert kitchen.ask("Leo", words, after=0).reply.startswith("Sorry")
    assert kitchen.ask("Leo").name is None
    assert kitchen.ask("Dad", "Did Hannah get it?").reply.startswith("Hannah hasn't heard your message yet.")
    assert kitchen.ask("Hannah", "Hi, it's Hannah.").passed_on == [("Dad", "eat")]


@pytest.mark.parametrize("rule", [people.rename, people.alias, people.merge])
def test_a_corrected_name_keeps_its_voice_and_gets_what_waited_for_it(kitchen, rule):
    kitchen.meet("Anna")
    assert kitchen.family.say(None, "Tell Hannah to eat").reply == "Did you mean Anna?"
    kitchen.family.say(None, "No")
    kitchen.family.apply(rule, *(("Hannah", "Anna") if rule is people.merge else ("Anna", "Hannah")))
    result = kitchen.ask("Anna")
    assert (result.name, len(result.passed_on)) == ("Anna" if rule is people.alias else "Hannah", 1)


def test_voice_status_says_why(kitchen):
    def why(who):
        return kitchen.ask(who, "Who am I?").reply

    assert why("Leo").startswith("Your voice is new to me.")
    assert "not heard you give a name" in why("Leo")
    kitchen.talk(("Dad", "Leo, are you up?"), ("Leo", "Yes."))
    assert "I have a guess" in why("Leo")
    kitchen.meet("Dad", "Mom")
    assert why("Dad") == "I know you as Dad, because you told me your name. I also know Mom by voice."
    kitchen.ask("guest", "It's Dad.")
    assert why("guest").startswith("I know another voice by the name you gave.")


@pytest.mark.parametrize("turns", [["Leave a message", "It's Hannah."], ["This is Hannah."], ["Hi, it's Hannah."]])
def test_a_known_voice_does_not_take_a_name_that_is_somebody_elses(kitchen, turns):
    kitchen.meet("Dad", "Mom")
    kitchen.ask("Mom", "Tell Hannah the secret")
    assert not any(kitchen.ask("Dad", words, after=0).passed_on for words in [*turns, "Never mind", TIME])
    assert len(kitchen.ask("Hannah", "Hi, it's Hannah.").passed_on) == 1


def test_a_parent_can_give_their_own_name(kitchen):
    kitchen.meet("Dad", "Mom")
    for words in ("My name is Mark.", TIME):
        kitchen.ask("Dad", words)
    kitchen.ask("Mom", "Tell Mark to eat")
    assert len(kitchen.ask("Dad").passed_on) == 1


@pytest.mark.parametrize(("who", "words"), [("Leo", "That wasn't me!"), ("Dad", "It wasn't me!")])
def test_a_denial_of_something_else_corrects_nothing(kitchen, who, words):
    kitchen.meet("Dad", "Leo")
    kitchen.ask("Dad", "Tell Hannah to eat")
    kitchen.ask(who, words, after=0)
    assert kitchen.ask("Dad", "Did Hannah get it?").reply.startswith("Hannah hasn't heard your message yet.")
    assert kitchen.ask("Leo").name == "Leo"


def test_a_word_that_only_looked_like_a_name_fades(kitchen, data_dir):
    kitchen.ask("Dad", "Tell Hannah")
    assert "Ozempic" in kitchen.ask("Dad", "Ozempic, it's in the fridge.", after=0).reply
    kitchen.talk(("Mom", "Yes, Prozac."))
    kitchen.family.wait(hours=24)
    kitchen.family.host.homes.fade()
    assert b"Ozempic" not in bytes_under(data_dir)
    assert b"Prozac" not in bytes_under(data_dir)


def test_the_answer_to_a_question_is_no_introduction_even_at_another_server(kitchen, make_family):
    kitchen.meet("Mom")
    kitchen.ask("Mom", "Tell Hannah the secret")
    assert kitchen.ask("Guest", "Leave a message").reply == "Who is that for?"
    replica = make_family(made_up_speaker(), **NO_MODELS)
    replica.now = kitchen.family.now
    answer = replica.say(None, "It's Hannah.", audio=voice("Guest"))
    assert (answer.name, answer.passed_on) == (None, [])
