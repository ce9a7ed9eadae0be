"""Hands-free listening."""

import threading
from pathlib import Path

import pytest

from benchmarks.speech import spoken
from benchmarks.talking_over import in_a_room, mixed
from relaycore import Audio, Provider, Stage
from relaycore.household import people, preferences
from relaycore.rooms import responder, room
from relaycore.rooms.connected import Rooms
from relaycore.rooms.responder import STALLS
from tests.support.family import bytes_under, plugin
from tests.support.processes import eventually
from tests.support.rooms import HUMMED, Recogniser, entered, hum, hummed, silence

LATER = room.FOLLOW_UP + 1


@pytest.fixture
def kitchen(make_kitchen):
    return make_kitchen()


def set_mode(kitchen, mode, name=None):
    if name:
        kitchen.family.apply(lambda home: preferences.set_wake_mode(home, people.member(home, name), mode))
    else:
        kitchen.family.apply(preferences.set_listening, "Relay", mode, False)


@pytest.mark.parametrize(
    ("mode", "cold", "straight_after", "later"),
    [("wake_word", False, False, False), ("follow_up", False, True, False), ("always", True, True, True)],
)
def test_each_wake_mode_says_when_the_wake_word_is_needed(kitchen, mode, cold, straight_after, later):
    set_mode(kitchen, mode)
    assert bool(kitchen.say("Dad", "What time is it?")) == cold
    assert kitchen.say("Dad", "Relay, what day is it?") == "It's Tuesday, March 2."
    assert bool(kitchen.say("Dad", "What time is it?", after=room.FOLLOW_UP - 1)) == straight_after
    assert bool(kitchen.say("Dad", "What time is it?", after=LATER)) == later


def test_a_persons_own_mode_comes_before_the_households(kitchen):
    for name in ("Grandma", "Leo"):
        kitchen.say(name, f"Relay, my name is {name}.")
    set_mode(kitchen, "always", "Grandma")
    set_mode(kitchen, "wake_word", "Leo")
    assert not kitchen.say("Leo", "What time is it?", after=LATER)
    assert kitchen.say("Grandma", "What time is it?")
    assert not kitchen.say("Leo", "What day is it?")
    set_mode(kitchen, None, "Leo")
    set_mode(kitchen, "wake_word")
    assert kitchen.say("Grandma", "What time is it?")
    assert not kitchen.say("Leo", "What day is it?")


def test_talk_between_people_is_learned_from_but_never_answered_or_kept(kitchen, data_dir):
    set_mode(kitchen, "always")
    kitchen.say("Dad", "Relay, this is Dad. Tell Hannah to eat.")
    talk = [
        ("Dad", "Hannah, what time is it?"),
        ("Hannah", "Nearly marzipan time."),
        ("Dad", "Thanks, Hannah."),
        ("Mom", "Hannah, tell Leo to come down."),
        ("Hannah", "He is asleep."),
    ]
    assert [kitchen.say(*line) for line in talk] == [None] * len(talk)
    assert b"marzipan" not in bytes_under(data_dir)
    assert "asked me to tell you to eat" in kitchen.say("Hannah", "What time is it?")


def test_the_wake_word_alone_or_a_question_invites_one_answer(kitchen):
    set_mode(kitchen, "wake_word")
    assert not kitchen.say("Dad", "Hey Relay.")
    assert kitchen.activity == "listening"
    assert kitchen.say("Dad", "Tell Hannah.") == "What should I tell Hannah?"
    assert "The bus is late" in kitchen.say("Dad", "The bus is late.")
    assert not kitchen.say("Dad", "What time is it?")
    assert kitchen.activity == "resting"


def test_a_pause_for_thought_does_not_end_an_utterance(kitchen):
    half = hum("Dad", "Relay, what time is it?", seconds=1)
    kitchen.hear(silence(1), half, silence(0.7), half, silence(2))
    (turn,) = kitchen.turns
    assert turn.audio.seconds > 2.7


def test_it_stops_listening_if_the_audio_stops_arriving(make_kitchen, monkeypatch):
    monkeypatch.setattr(room, "FOLLOW_UP", 1)
    kitchen = make_kitchen()
    kitchen.do("ask", None, "What time is it?")
    assert eventually(lambda: kitchen.played and kitchen.activity == "resting")


def test_nothing_is_heard_while_muted_but_the_button_still_works(kitchen):
    kitchen.hear(hum("Dad", "Relay, what time is it?"))
    kitchen.do("stream", False)
    assert not kitchen.say("Dad", "Relay, what time is it?")
    for is_meant in (False, True):
        kitchen.do("hold")
        kitchen.hear(hum("Dad", "What day is it?"))
        kitchen.do("release", is_meant)
    assert [turn.reply for turn in kitchen.turns] == ["It's Tuesday, March 2."]


def test_no_voice_is_learned_before_consent_or_after_it_is_withdrawn(make_kitchen):
    kitchen = make_kitchen(consent=None)
    family = kitchen.family

    def introduce():
        family.wait(minutes=1)
        kitchen.do("ask", hum("Dad", "Hello, this is Dad."))
        return kitchen.turns[-1].speaker.name, family.apply(lambda home: len(list(home.samples.values())))

    assert not kitchen.say("Dad", "Relay, this is Dad.")
    assert family.host.providers.one("stt").instance.heard == []
    assert introduce() == (None, 0)
    family.apply(preferences.give_first_consent)
    assert introduce() == ("Dad", 1)
    family.apply(preferences.set_consent, False)
    family.apply(preferences.give_first_consent)
    assert introduce() == (None, 0)


def test_only_requests_reach_a_cloud_recogniser_until_the_household_opts_in(make_kitchen):
    cloud = Recogniser()
    kitchen = make_kitchen(Provider("stt", "cloud", lambda setup: cloud, cloud=True), stt="cloud", local_stt="hummed")
    kitchen.say("Dad", "The boiler is broken.")
    assert kitchen.say("Dad", "Relay, what time is it?")
    assert cloud.heard == ["Relay, what time is it?"]
    kitchen.family.apply(preferences.set_listening, "Relay", "follow_up", True)
    kitchen.say("Dad", "The boiler is mended.")
    assert cloud.heard[1:] == ["The boiler is mended."]


@pytest.mark.parametrize("woken", [(False, False), (True, False), (False, True), (True, True)])
def test_of_two_devices_within_earshot_one_answers(make_kitchen, woken):
    kitchens = make_kitchen(devices=("kitchen", "hall"))
    kitchens[0].family.wait()
    for each, has_woken_itself in zip(kitchens, woken, strict=True):
        if has_woken_itself:
            each.do("woken")
        each.hear(silence(1), hum("Dad", "Relay, tell Hannah to eat."), silence(2))
    assert [len(each.played) for each in kitchens] == [1, 0]


@pytest.mark.parametrize(
    ("in_the_hall", "answers"),
    [("Relay. Reminder for Leo's swimming kit tomorrow.", 0), ("Relay, tell Leo that it is raining.", 1)],
)
def test_two_devices_that_spell_a_request_differently_have_heard_one(make_kitchen, in_the_hall, answers):
    kitchen, hall = make_kitchen(devices=("kitchen", "hall"))
    kitchen.family.wait()
    for each, words in ((kitchen, "Hey, relay. Remind of a Leo swimming kit tomorrow."), (hall, in_the_hall)):
        each.hear(silence(1), hum("Dad", words), silence(2))
    assert (len(kitchen.played), len(hall.played)) == (1, answers)


def test_talking_over_a_message_stops_it_and_it_is_said_again(kitchen):
    kitchen.say("Dad", "Relay, tell Hannah to eat.")
    kitchen.plays_at_once = False
    assert "to eat" in kitchen.say("Hannah", "Relay, my name is Hannah.")
    assert not kitchen.say("Leo", "Stop.")
    assert "to eat" in kitchen.stopped[0]
    assert "to eat" in kitchen.say("Hannah", "Relay, what time is it?")
    kitchen.finish_reply()
    assert "to eat" not in kitchen.say("Hannah", "Relay, what day is it?")


def test_a_television_cannot_keep_a_message_from_being_heard(kitchen):
    kitchen.plays_at_once = False
    for _ in range(2):
        kitchen.say("Dad", "Relay, what time is it?")
        kitchen.say("Television", "And now the weather.")
    assert (len(kitchen.stopped), kitchen.activity) == (1, "speaking")
    kitchen.say("Dad", "Be quiet.")
    assert len(kitchen.stopped) == 2


def test_a_slow_answer_gets_a_filler_then_an_apology(make_kitchen, monkeypatch):
    assert STALLS == {"filler": 2.5, "apology": 20}
    monkeypatch.setattr(responder, "STALLS", {"filler": 0.01, "apology": 0.3})
    ready = threading.Event()

    class Slow:
        def respond(self, prompt):
            return "Here it is." if ready.wait(30) else None

    kitchen = make_kitchen(Provider("llm", "slow", lambda setup: Slow()), llm="slow")
    kitchen.family.portal.call(kitchen.room.ask, None, "A hard question")
    eventually(lambda: len(kitchen.played) == 2)
    assert kitchen.activity == "thinking"
    ready.set()
    kitchen.settle()
    assert kitchen.played == ["One moment.", "Sorry, this is taking too long. I'm still working on it.", "Here it is."]


@pytest.mark.models
@pytest.mark.slow
def test_with_real_models_its_own_echo_is_not_answered_and_a_person_over_it_is(make_kitchen):
    kitchen = make_kitchen(stand_ins={})
    set_mode(kitchen, "always")
    kitchen.plays_at_once = False

    def echo_of_the_reply(*others):
        kitchen.do("ask", None, "Tell Hannah to ask Leo what time it is, and to tell Grandma that dinner is ready")
        speech = eventually(lambda: kitchen.speech)
        echo = in_a_room(speech.at_rate(16_000), 0, loudspeaker=True)
        return mixed(speech.seconds + 0.1, (0.1, echo, 0.3), *others)

    kitchen.hear(echo_of_the_reply())
    kitchen.finish_reply()
    kitchen.hear(mixed(3))
    assert (len(kitchen.turns), kitchen.stopped) == (1, [])

    person = in_a_room(spoken("john", "Hang on a moment, please. What day is it today?"), 1, loudspeaker=False)
    heard = echo_of_the_reply((1.5, person, 1))
    kitchen.hear(heard.between(0, 3))
    assert len(kitchen.stopped) == 1
    kitchen.hear(Audio.join([mixed(person.seconds, (0, person, 1)).between(1.5, person.seconds), mixed(2)]))
    assert kitchen.turns[-1].reply.startswith("It's Tuesday")


def test_a_hands_free_request_is_heard_through_the_spoken_pipelines_audio_stages(make_family):
    cleaned = hum("Dad", "Relay, what day is it?")
    stage = Stage("clean", lambda turn: {"audio": cleaned}, needs=("audio",), gives=("audio",))
    steps = ", ".join(
        f'{{ stage = "{name}" }}' for name in ("clean", "vad", "stt", "speaker", "identify", "llm", "tts")
    )
    Path("own.toml").write_text(f"steps = [{steps}]")
    family = make_family(hummed(), plugin(stages=[stage]), **HUMMED, spoken_pipeline="own.toml")
    family.apply(preferences.set_consent, True)
    with entered(family, Rooms(family.host)) as kitchen:
        assert kitchen.say("Dad", "Relay, what time is it?") == "It's Tuesday, March 2."
