"""What is done early, and what is dropped, so that an answer comes soon."""

import threading
import time

import anyio
import pytest

from relaycore import Audio, Provider, give_way
from relaycore.rooms.connected import Rooms
from relaycore.rooms.loudspeaker import play_in_time
from relaycore.skills.messages.records import MESSAGES
from relaycore.speech import Speech
from tests.support.processes import eventually
from tests.support.rooms import Hiss, Recogniser, hum, silence


def recogniser_of(kitchen):
    return kitchen.family.host.providers.one("stt").instance


def feed(kitchen, *sounds):
    """Without waiting for the room to finish with it."""
    kitchen.family.portal.call(kitchen.room.feed, Audio.join(sounds))


def slow_over_long_speech(has_begun, may_end):
    class Slow(Recogniser):
        def transcribe(self, audio, names):
            while audio.seconds > 10 and not may_end.is_set():
                has_begun.set()
                give_way()
                time.sleep(0.001)
            return super().transcribe(audio, names)

    return Provider("stt", "slow", lambda setup: Slow())


def test_the_words_are_taken_once_and_during_the_pause_but_nothing_is_done_until_it_is_over(make_kitchen):
    kitchen = make_kitchen()
    kitchen.hear(hum("Dad", "Relay, tell Hannah to eat"), silence(0.75))
    eventually(lambda: recogniser_of(kitchen).heard)
    assert (kitchen.turns, kitchen.family.apply(lambda home: len(home.samples))) == ([], 0)
    kitchen.hear(silence(0.3))
    assert (len(recogniser_of(kitchen).heard), kitchen.played[0][:4]) == (1, "Okay")


def test_what_was_heard_in_a_pause_is_thrown_away_if_speech_resumes(make_kitchen):
    kitchen = make_kitchen()
    kitchen.hear(hum("Dad", "Relay, tell Leo to eat", 1), silence(0.75))
    eventually(lambda: recogniser_of(kitchen).heard)
    kitchen.hear(hum("Dad", "Relay, tell Leo's sister Hannah nothing", 3), silence(1.5))
    assert [turn.words for turn in kitchen.turns] == ["Relay, tell Leo's sister Hannah nothing"]


@pytest.mark.parametrize("follows_an_answer", [False, True])
@pytest.mark.parametrize("how", ["by its wake word", "typed", "in another room"])
def test_a_request_does_not_wait_for_overheard_talk(make_kitchen, how, follows_an_answer):
    has_begun, is_answered = threading.Event(), threading.Event()

    kitchen, hall = make_kitchen(slow_over_long_speech(has_begun, is_answered), stt="slow", devices=("kitchen", "hall"))
    if follows_an_answer:
        kitchen.say("Hannah", "Relay, what time is it?")
        kitchen.played.clear()
        kitchen.family.wait(seconds=5)
    feed(kitchen, hum("Mom", "A long story.", 20), silence(1.5))
    assert has_begun.wait(30)
    asked = hall if how == "in another room" else kitchen
    if how == "typed":
        asked.family.portal.call(asked.room.ask, None, "What day is it?")
    else:
        feed(asked, hum("Dad", "Relay, what day is it?"), silence(1.5))
    assert eventually(lambda: asked.played) == ["It's Tuesday, March 2."]
    is_answered.set()
    kitchen.settle()
    assert [turn.words for turn in kitchen.turns if turn.overheard] == ["A long story."] * (asked is hall)


@pytest.mark.parametrize("how", ["by its wake word", "typed"])
def test_a_long_request_that_a_short_one_overtakes_is_answered_after_it(make_kitchen, how):
    has_begun, is_answered = threading.Event(), threading.Event()
    kitchen = make_kitchen(slow_over_long_speech(has_begun, is_answered), stt="slow")
    feed(kitchen, hum("Mom", "Relay, tell Hannah to take her pills", 20), silence(1.5))
    assert has_begun.wait(30)
    if how == "typed":
        kitchen.family.portal.call(kitchen.room.ask, None, "What day is it?")
    else:
        feed(kitchen, hum("Dad", "Relay, what day is it?"), silence(1.5))
    eventually(lambda: kitchen.played)
    is_answered.set()
    kitchen.settle()
    assert [text[:22] for text in kitchen.played] == ["It's Tuesday, March 2.", "Okay, I'll tell Hannah"]


def test_the_time_to_first_audio_takes_in_the_wait_for_the_words(make_kitchen):
    has_begun, may_end = threading.Event(), threading.Event()
    kitchen = make_kitchen(slow_over_long_speech(has_begun, may_end), stt="slow")
    feed(kitchen, hum("Mom", "Relay, what day is it?", 20), silence(1.5))
    time.sleep(0.5)
    may_end.set()
    kitchen.settle()
    assert kitchen.family.host.metrics.registry.get_sample_value("relay_first_audio_seconds_sum") >= 0.5


def test_an_opening_that_was_kept_does_not_pass_for_the_whole_reply(make_kitchen):
    class Mute(Hiss):
        def speak(self, text):
            return iter(()) if "By the way" in text else super().speak(text)

    kitchen = make_kitchen(Provider("tts", "mute", lambda setup: Mute()), tts="mute")
    host = kitchen.family.host
    kitchen.family.portal.call(Rooms(host).prepare)
    kitchen.say("Dad", "Relay, tell Hannah to eat")
    assert "By the way" in kitchen.say("Hannah", "Relay, it's Hannah. Tell Leo to sleep")
    assert not kitchen.family.apply(lambda home: any(each.hearings for each in home[MESSAGES].values()))
    assert host.metrics.registry.get_sample_value("relay_stage_failures_total", {"stage": "tts", "code": "failed"}) == 1


@pytest.mark.anyio
async def test_speech_that_is_far_longer_than_its_text_is_given_time_to_play():
    async def make(hand_over):
        for _ in range(3):
            hand_over(silence(40))
            await anyio.lowlevel.checkpoint()
            await anyio.wait_all_tasks_blocked()

    async def play(text, speech):
        seconds = sum([piece.seconds async for piece in speech])
        return anyio.current_effective_deadline() - anyio.current_time() > seconds

    async with anyio.create_task_group() as tasks:
        await (speech := Speech(tasks)).begin(make)
        assert await play_in_time(play, "482917", speech)


@pytest.mark.parametrize("ending", ["whole", "broken"])
def test_a_reply_plays_while_it_is_made_and_counts_as_heard_only_if_it_was_made_whole(make_kitchen, ending):
    may_go_on = threading.Event()

    class Halting(Hiss):
        def speak(self, text):
            yield from super().speak(text)
            if "By the way" in text and not may_go_on.is_set() and may_go_on.wait(30) and ending == "broken":
                raise RuntimeError

    kitchen = make_kitchen(Provider("tts", "halting", lambda setup: Halting()), tts="halting")
    kitchen.say("Dad", "Relay, tell Hannah to eat")
    feed(kitchen, hum("Hannah", "Relay, it's Hannah. What day is it?", 3), silence(1.5))
    eventually(lambda: kitchen.activity == "speaking")
    may_go_on.set()
    kitchen.settle()
    heard = kitchen.family.apply(lambda home: [bool(each.hearings) for each in home[MESSAGES].values()])
    assert heard == [ending == "whole"]


def test_only_the_languages_own_phrases_are_kept_as_audio(make_kitchen):
    spoken = []

    class Noting(Hiss):
        def speak(self, text):
            spoken.append(text)
            return super().speak(text)

    kitchen = make_kitchen(Provider("tts", "noting", lambda setup: Noting()), tts="noting")
    host = kitchen.family.host
    kitchen.family.portal.call(Rooms(host).prepare)
    spoken.clear()
    for words in ["Relay, tell Hannah about the marzipan", "Relay, fly to the moon"] * 2:
        kitchen.say("Dad", words)
    assert [text[:12] for text in spoken] == ["I'll remind ", "I can't do t", "I'll remind ", "I can't do t"]
    assert all(
        any(phrase in reply for reply in host.homes.policy.language.replies.values()) for phrase in host.speaking.kept
    )
