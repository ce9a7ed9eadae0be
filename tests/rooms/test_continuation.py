"""A request that goes on after it was answered: what is taken back, and what nobody may be told meanwhile."""

import threading
from dataclasses import replace

import pytest

from relaycore import Provider, Unavailable
from relaycore.household import people
from relaycore.pipeline import turn_ending
from relaycore.pipeline.host import Said
from relaycore.pipeline.stages import taking_back
from relaycore.skills.messages.records import MESSAGES, Hearing
from relaycore.skills.plans import routines
from relaycore.values import HandsFree
from tests.rooms import test_turn_ending
from tests.rooms.test_turn_ending import GOING_ON, Stretches, hear, messages, say
from tests.support.mornings import morning
from tests.support.rooms import Hiss, hum, silence

make = test_turn_ending.make
DINNER = "Relay, tell Leo that dinner is ready."


def go_on(kitchen, rest, who="Dad"):
    hear(kitchen, hum(who, rest, 1), silence(1.7))
    return kitchen.turns[-1]


def samples(kitchen):
    return kitchen.family.apply(
        lambda home: [[cue for cue, _ in each.cues] for _, each in sorted(home.samples.items())]
    )


@pytest.mark.parametrize(
    ("first", "rest"), [(DINNER, "And wash your hands."), ("Relay, what time is it?", "It's Dad.")]
)
def test_a_voice_and_a_name_are_learned_from_it_as_from_one_utterance(make, first, rest):
    results = []
    for mark, turns in (("", 2), (GOING_ON, 1)):
        kitchen = make(data_dir=f"home{turns}")
        hear(kitchen, hum("Dad", first + mark), silence(1))
        turn = go_on(kitchen, rest)
        assert len(kitchen.turns) == turns
        results.append((samples(kitchen), turn.speaker))
    assert results[0] == results[1]


def test_taking_back_a_repeat_leaves_the_conversation_as_it_was(make):
    kitchen = make()
    say(kitchen, "Relay, it's Dad. Tell Leo that dinner is ready.")
    say(kitchen, "Relay, add jam to the shopping list.")
    hear(kitchen, silence(1), hum("Dad", "Relay, say that again"), silence(1))
    assert go_on(kitchen, "please.").continues
    say(kitchen, "Relay, cancel that.")
    assert messages(kitchen) == ["dinner is ready"]


def test_speech_after_the_microphone_was_off_during_the_turn_carries_nothing_on(make):
    has_begun, may_end = threading.Event(), threading.Event()

    class Slow(Hiss):
        def speak(self, text):
            has_begun.set()
            assert may_end.wait(30)
            return super().speak(text)

    kitchen = make(Provider("tts", "slow", lambda setup: Slow()), tts="slow")
    hear(kitchen, hum("Dad", DINNER))
    for _ in range(6):
        kitchen.family.portal.call(kitchen.room.feed, silence(0.05))
    assert has_begun.wait(30)
    kitchen.family.portal.call(kitchen.room.stream, False)
    may_end.set()
    kitchen.settle()
    kitchen.do("stream", True)
    hear(kitchen, silence(0.5))
    go_on(kitchen, "Where are my keys?")
    assert messages(kitchen) == ["dinner is ready"]


def test_if_the_first_part_can_no_longer_be_undone_its_speaker_is_told(make):
    kitchen = make()
    hear(kitchen, hum("Dad", DINNER), silence(1))
    kitchen.family.apply(_is_heard)
    assert go_on(kitchen, "And wash your hands.").reply.startswith("It's too late to withdraw that")


def _is_heard(home):
    for key, each in home[MESSAGES].items():
        home[MESSAGES].update(key, replace(each, hearings=(Hearing(each.recipient.person, home.now, home.serial),)))


def test_if_the_whole_cannot_be_transcribed_the_first_part_does_not_stand(make):
    class Failing(Stretches):
        def transcribe(self, audio, names):
            if (words := super().transcribe(audio, names)).endswith("ready. No, Hannah."):
                raise Unavailable("broken")
            return words

    kitchen, outcomes = make(Provider("stt", "failing", lambda setup: Failing()), stt="failing"), []

    async def present(outcome):
        outcomes.append(outcome)

    kitchen.present = present
    hear(kitchen, hum("Dad", DINNER), silence(1), hum("Dad", "No, Hannah.", 1), silence(1.7))
    assert outcomes[-1].error and messages(kitchen) == []
    assert outcomes[-1].turn.reply.startswith("I've undone that")


def test_a_message_is_not_passed_on_in_another_room_while_its_sender_may_be_going_on(make):
    kitchen, hall = make(devices=("kitchen", "hall"))
    hall.do("ask", hum("Leo", "It's Leo. Hello."))
    hear(kitchen, hum("Dad", "Relay, tell Leo that we're going to the zoo."), silence(1))
    hall.do("ask", hum("Leo", "What time is it?"))
    hear(kitchen, silence(2.5))
    hall.do("ask", hum("Leo", "What day is it?"))
    assert [len(turn.deliveries) for turn in hall.turns] == [0, 0, 1]


def test_somebody_who_asks_for_their_messages_meanwhile_waits_for_the_whole(make):
    kitchen, hall = make(devices=("kitchen", "hall"))
    hall.do("ask", hum("Leo", "It's Leo. Hello."))
    hear(kitchen, hum("Dad", "Relay, tell Leo that we're going to the zoo."), silence(1))
    hall.family.portal.call(hall.room.ask, hum("Leo", "Do I have any messages?"))
    go_on(kitchen, "Sorry, I mean Hannah.")
    hear(kitchen, silence(2))
    hall.settle()
    assert (hall.turns[-1].speaker.name, hall.turns[-1].deliveries) == ("Leo", ())


def test_a_fault_in_reading_the_words_at_a_pause_does_not_end_the_room(make, monkeypatch):
    monkeypatch.setattr(turn_ending, "read_at_a_pause", lambda *_: 1 / 0)
    assert say(make(), DINNER).startswith("Okay")


def test_an_undo_that_fails_is_owned_up_to(make, monkeypatch):
    monkeypatch.setattr(taking_back, "inverse_of", lambda tool: lambda done: 1 / 0)
    kitchen = make()
    hear(kitchen, hum("Dad", DINNER), silence(1))
    assert go_on(kitchen, "And wash your hands.").reply.startswith("I can't undo that.")


def test_a_yes_that_cannot_be_taken_back_is_not_acted_on_at_a_pause(make, monkeypatch):
    # As with a recogniser that is sure of its full stop.
    monkeypatch.setattr(turn_ending, "_SURE", 0)
    kitchen = make()
    kitchen.family.apply(routines.store, morning("Dad", "Leo"))
    kitchen.family.apply(people.add, "Dad", "adult")
    say(kitchen, "Relay, it's Dad. Hello.")
    say(kitchen, "Relay, we need to leave by 10:12.")
    assert say(kitchen, "Relay, confirm the plan.").endswith("the family's plan?")
    hear(kitchen, silence(1), hum("Dad", "Yes."), silence(0.7))
    go_on(kitchen, "But not the windows.")
    assert kitchen.turns[-1].words == "Yes. But not the windows."


def test_the_reply_to_a_third_part_still_says_that_the_first_is_undone(family):
    words, turn = "", None
    for part in ("Set an alarm for 7 am", " whenever the moon", " is full"):
        said = Said("home", "kitchen", words=(words := words + part), hands_free=HandsFree("answer"), continues=turn)
        turn = family.portal.call(family.host.answer, said).turn
    assert turn.reply.startswith("I've undone that")
