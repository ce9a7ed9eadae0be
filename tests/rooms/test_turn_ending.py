"""When a request is over: at once if it is whole, later if it may not be, and again if its speaker goes on."""

from dataclasses import dataclass, field

import numpy as np
import pytest

from relaycore import Provider, Unavailable
from relaycore.household import people
from relaycore.skills.messages.records import WORDS
from tests.rooms.test_waking import ear
from tests.support.processes import eventually
from tests.support.rooms import Voiceprints, hum, lines_in, silence
from tests.support.voices import voice

GOING_ON = "~"


class Stretches:
    """Writes each stretch of humming in turn. A line that ends in a tilde sounds unfinished."""

    def transcribe(self, audio, names):
        return " ".join(words.removesuffix(GOING_ON) for _, words in lines_in(audio))


class FirstVoice(Voiceprints):
    def voiceprint(self, audio):
        return super(Voiceprints, self).voiceprint(voice(lines_in(audio)[0][0]))


@dataclass
class Intonation:
    asked: list = field(default_factory=list)

    def completeness(self, audio):
        self.asked.append(words := lines_in(audio)[-1][1])
        return 0.001 if words.endswith(GOING_ON) else 0.999


@pytest.fixture
def make(make_kitchen):
    def make(*more, judge=Intonation, **settings):
        own = [
            Provider("stt", "stretches", lambda setup: Stretches()),
            Provider("speaker", "first", lambda setup: FirstVoice()),
            Provider("end_of_turn", "tone", lambda setup: judge()),
        ]
        chosen = {"stt": "stretches", "speaker": "first", "wake": "ear", "end_of_turn": "tone"}
        made = make_kitchen(ear(), *own, *more, **chosen | settings)
        for name in ("Leo", "Hannah"):
            (made[0] if isinstance(made, list) else made).family.apply(people.add, name, "child")
        return made

    return make


def hear(kitchen, *sounds):
    """In a page's chunks, so that a pause is noticed as soon as it would be."""
    for sound in sounds:
        step = 0.05 if not sound.samples.any() else 0.25
        for start in np.arange(0, sound.seconds - 0.001, step):
            kitchen.family.portal.call(kitchen.room.feed, sound.between(start, start + step))
            kitchen.family.portal.call(kitchen.room.settle) if kitchen.plays_at_once else kitchen.settle()


def wait_for_an_answer(kitchen, words, who="Dad"):
    """The seconds of silence until the turn is taken."""
    before = len(kitchen.turns)
    hear(kitchen, silence(0.25), hum(who, words))
    for step in range(1, 40):
        hear(kitchen, silence(0.05))
        if kitchen.turns[before:]:
            return round(step * 0.05, 1)
    return None


def say(kitchen, words):
    kitchen.family.wait(seconds=6)
    hear(kitchen, silence(2), hum("Dad", words), silence(1.7))
    return kitchen.played[-1]


def messages(kitchen):
    return kitchen.family.apply(lambda home: [each.text for each in home[WORDS].values()])


@pytest.mark.parametrize(
    ("words", "seconds"),
    [
        ("Relay, what time is it?", 0.2),
        ("Relay, tell Leo that dinner is ready.", 0.2),
        ("Relay, tell Leo that dinner is ready.~", 1.6),
        ("Relay, tell Leo to", 1.6),
        ("Relay, tell Leo to fetch the, um.", 1.6),
        ("Relay, tell Leo that dinner is ready...", 1.6),
        ("Relay, tell Leo.", 1.6),
        ("Relay, could you tell", 1.6),
        # It could not be taken back.
        ("Relay, announce that dinner is ready.", 1.6),
        ("Relay, cancel my message to Leo.", 1.6),
        ("Relay, tell Leo to come down, it's urgent.", 1.6),
        ("Relay, there's a fire!", 1.0),
        ("Relay.", 1.0),
        ("What a day that was.", 1.0),
    ],
)
def test_the_pause_that_ends_an_utterance_depends_on_its_words_and_its_sound(make, words, seconds):
    kitchen = make()
    if words == "Relay.":
        hear(kitchen, hum("Dad", words), silence(seconds + 0.05))
        assert kitchen.room.is_summoned
    else:
        assert wait_for_an_answer(kitchen, words) == pytest.approx(seconds, abs=0.11)


def test_with_no_provider_every_request_ends_after_a_second(make):
    assert wait_for_an_answer(make(end_of_turn="none"), "Relay, what time is it?") == pytest.approx(1, abs=0.11)


@pytest.mark.parametrize("result", [Unavailable("broken"), 7, float("nan"), None])
def test_a_provider_that_fails_ends_nothing_early(make, result):
    class Broken:
        def completeness(self, audio):
            if isinstance(result, Exception):
                raise result
            return result

    assert wait_for_an_answer(make(judge=Broken), "Relay, tell Leo that dinner is ready.") >= 1


def test_talk_between_people_is_not_given_to_the_provider(make):
    kitchen = make()
    wait_for_an_answer(kitchen, "What a day that was.")
    assert kitchen.family.host.providers.one("end_of_turn").instance.asked == []


def test_nothing_is_saved_or_said_during_a_pause_of_a_second_and_a_half(make):
    kitchen = make()
    hear(kitchen, hum("Dad", "Relay, tell Leo to"), silence(1.5))
    assert (kitchen.turns, kitchen.played, kitchen.family.apply(lambda home: len(home.samples))) == ([], [], 0)
    hear(kitchen, hum("Dad", "bring in the washing.", 1), silence(1.7))
    assert (messages(kitchen), len(kitchen.played)) == (["to bring in the washing"], 1)


def test_somebody_who_has_stopped_to_think_is_given_as_long_again(make):
    kitchen = make()
    hear(kitchen, hum("Dad", "Relay, tell Leo that~"), silence(0.7))
    assert wait_for_an_answer(kitchen, "dinner is ready.") == pytest.approx(0.95, abs=0.16)


@pytest.mark.parametrize(
    ("first", "rest", "then"),
    [
        ("Relay, tell Leo that dinner is ready.", "And wash your hands.", "Did Leo get my message?"),
        ("Relay, tell Leo and Hannah that dinner is ready.", "Come down.", "Did Hannah get my message?"),
        ("Relay, set a timer for ten minutes", "and thirty seconds.", "What timers are there?"),
        ("Relay, add milk to the shopping list", "and eggs to the shopping list.", "What's on the shopping list?"),
        ("Relay, set an alarm for 7 am", "on Friday.", "What alarms are there?"),
        ("Relay, what time is it", "in Tokyo?", "Say that again"),
    ],
)
def test_a_request_that_goes_on_after_its_answer_ends_up_as_if_it_had_been_waited_for(make, first, rest, then):
    results = []
    for mark, turns in (("", 2), (GOING_ON, 1)):
        kitchen = make(data_dir=f"home{turns}")
        say(kitchen, "Relay, it's Dad. Hello.")
        say(kitchen, "Relay, add jam to the shopping list.")
        kitchen.turns.clear()
        hear(kitchen, silence(2), hum("Dad", first + mark), silence(1.3), hum("Dad", rest, 1), silence(1.7))
        assert len(kitchen.turns) == turns
        results.append((kitchen.played[-1], messages(kitchen), say(kitchen, f"Relay, {then}")))
    assert results[0] == results[1]


def test_taking_back_a_look_at_the_messages_withdraws_none(make):
    kitchen = make()
    say(kitchen, "Relay, it's Dad. Tell Leo that dinner is ready.")
    hear(
        kitchen,
        silence(1),
        hum("Dad", "Relay, do I have any messages"),
        silence(1),
        hum("Dad", "today?", 1),
        silence(1.7),
    )
    assert kitchen.turns[-1].continues
    assert messages(kitchen) == ["dinner is ready"]


def test_if_the_whole_is_not_understood_it_says_that_the_first_part_is_undone(make):
    kitchen = make()
    first, rest = "Relay, set an alarm for 7 am", "whenever the moon is full."
    hear(kitchen, hum("Dad", first), silence(1), hum("Dad", rest, 1), silence(1.7))
    assert kitchen.played[-1].startswith("I've undone that, since you hadn't finished. ")
    assert say(kitchen, "Relay, what alarms are there?") == "There's no alarm set."


def test_an_answer_that_goes_on_still_answers_the_question_and_names_nobody(make):
    kitchen = make()
    say(kitchen, "Relay, it's Dad. Hello.")
    hear(kitchen, silence(1), hum("Dad", "Relay, tell Leo."), silence(2.5), hum("Dad", "It's Hannah's turn to cook."))
    hear(kitchen, silence(1), hum("Dad", "It's Hannah.", 1), silence(1.7))
    assert kitchen.turns[-1].continues
    assert (messages(kitchen), kitchen.turns[-1].speaker.name) == (["It's Hannah's turn to cook. It's Hannah"], "Dad")


@pytest.mark.parametrize(
    ("who", "words", "pause"),
    [
        ("Mom", "And I'm starving.", 1),
        ("Dad", "Relay, what day is it?", 1),
        ("Dad", "Stop.", 1),
        ("Dad", "Well then.", 1.8),
    ],
)
def test_other_speech_after_a_request_is_not_added_to_it(make, who, words, pause):
    kitchen = make()
    hear(kitchen, hum("Dad", "Relay, tell Leo that dinner is ready."), silence(pause), hum(who, words), silence(1.7))
    assert messages(kitchen) == ["dinner is ready"]
    assert not any(turn.continues for turn in kitchen.turns)


def test_speech_after_the_microphone_was_off_carries_nothing_on(make):
    kitchen = make()
    hear(kitchen, hum("Dad", "Relay, tell Leo that dinner is ready."), silence(0.3))
    kitchen.do("stream", False)
    kitchen.do("stream", True)
    hear(kitchen, silence(0.2), hum("Dad", "Where are my keys?"), silence(1.7))
    assert messages(kitchen) == ["dinner is ready"]


def test_a_reply_stops_for_somebody_who_goes_on(make):
    kitchen = make()
    kitchen.plays_at_once = False
    hear(kitchen, hum("Dad", "Relay, tell Leo that dinner is ready."), silence(0.25))
    eventually(lambda: hear(kitchen, silence(0.01)) or kitchen.activity == "speaking")
    hear(kitchen, hum("Dad", "And wash your hands."), silence(1.7))
    assert (len(kitchen.stopped), messages(kitchen)) == (1, ["dinner is ready. And wash your hands"])


def test_a_satellite_that_stops_sending_when_the_turn_ends_is_never_answered_early(make):
    kitchen = make()
    kitchen.do("woken")
    assert wait_for_an_answer(kitchen, "What time is it?") == pytest.approx(1, abs=0.11)


def test_a_second_microphone_that_waited_through_the_pause_does_not_answer_too(make):
    kitchen, hall = make(devices=("kitchen", "hall"))
    first, rest = "Relay, tell Leo that dinner is ready.", "And wash your hands and lay the table for the six of us."
    hear(kitchen, hum("Dad", first), silence(1))
    kitchen.family.wait(seconds=6)
    hear(hall, hum("Dad", first + GOING_ON), silence(1), hum("Dad", rest, 4), silence(1.7))
    hear(kitchen, hum("Dad", rest, 4), silence(1.7))
    assert (hall.played, len(messages(kitchen))) == ([], 1)
