"""Waking by the sound, with a stand-in that knows what was really said."""

import threading
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pytest

from relaycore import Audio, Provider, Unavailable
from relaycore.household import people, preferences
from relaycore.pipeline.stages import waking
from relaycore.plugins import Plugins
from relaycore.rooms.chime import CHIME
from tests.support.family import installed_with
from tests.support.processes import eventually, json_lines, relay, write_script
from tests.support.rooms import HUMMED, Recogniser, hum, hummed, line_in, silence


@dataclass
class Ear:
    asked: list = field(default_factory=list)

    def is_called(self, audio, phrases, names):
        self.asked.append((audio.seconds, phrases, names))
        return line_in(audio)[1].startswith(tuple(f"{each}{pause}" for each in phrases for pause in ",."))


class HardOfHearing(Recogniser):
    def transcribe(self, audio, names):
        return super().transcribe(audio, names).replace("Relay", "Leila")


def ear(load=Ear, **more):
    return Provider("wake", "ear", lambda setup: load(), **more)


@pytest.fixture
def make(make_kitchen):
    def make(wake=None, *, cloud_stt=False, **settings):
        recogniser = Provider("stt", "deaf", lambda setup: HardOfHearing(), cloud=cloud_stt)
        return make_kitchen(wake or ear(), recogniser, **{"wake": "ear", "stt": "deaf"} | settings)

    return make


def asked(kitchen):
    return kitchen.family.host.providers.one("wake").instance.asked


@pytest.mark.parametrize("cloud_stt", [False, True])
def test_the_misheard_word_is_in_no_request_message_or_name(make, cloud_stt):
    kitchen = make(cloud_stt=cloud_stt, local_stt="hummed")
    kitchen.say("Dad", "Relay, it's Dad.")
    assert '"eat."' in kitchen.say("Dad", "Hey Relay, tell Hannah: eat.", after=20).lower()
    assert [turn.words for turn in kitchen.turns] == ["Relay, it's Dad.", "Relay, tell Hannah: eat."]
    assert set(kitchen.family.apply(people.all_names)) == {"Dad", "Hannah"}


def test_it_chimes_once_and_shows_it_while_the_person_is_still_speaking(make):
    kitchen, request = make(), hum("Dad", "Relay, what day is it?", seconds=5)
    kitchen.hear(silence(1), request.between(0, 2))
    assert (kitchen.chimes, kitchen.activity) == (1, "listening")
    kitchen.hear(request.between(2, 5), silence(1.5))
    assert (kitchen.chimes, kitchen.played) == (1, ["It's Tuesday, March 2."])
    ((seconds, phrases, _),) = asked(kitchen)
    assert (seconds <= 2, phrases) == (True, ("Relay", "Hey Relay"))


def test_the_wake_word_alone_chimes_before_its_pause_is_over(make):
    kitchen = make()
    kitchen.hear(silence(1), hum("Dad", "Relay.", seconds=0.5), silence(0.75))
    assert kitchen.chimes == 1
    assert kitchen.say("Dad", "What day is it?") == "It's Tuesday, March 2."
    assert kitchen.chimes == 1


def test_its_own_chime_is_taken_out_of_the_request(make):
    kitchen, request = make(), hum("Dad", "Relay, what day is it?", seconds=4)
    kitchen.hear(silence(1), request.between(0, 2))
    rest = request.between(2, 4).samples.copy()
    rest[: len(CHIME.samples)] += CHIME.samples
    kitchen.hear(Audio(rest), silence(1.5))
    heard = kitchen.turns[0].audio
    power, hertz = np.abs(np.fft.rfft(heard.samples)) ** 2, np.fft.rfftfreq(len(heard.samples), 1 / heard.rate)
    chime = np.abs(np.fft.rfft(CHIME.samples, len(heard.samples))) ** 2
    in_chime = chime > chime.max() / 2
    assert hertz[in_chime].min() > 1000 and power[in_chime].sum() < chime[in_chime].sum() / 100


def test_without_a_provider_the_words_wake_it_and_it_chimes_then(make_kitchen):
    kitchen = make_kitchen(wake="none")
    assert (kitchen.say("Dad", "Nice day."), kitchen.chimes) == (None, 0)
    assert (kitchen.say("Dad", "Relay, what day is it?"), kitchen.chimes) == ("It's Tuesday, March 2.", 1)
    assert (kitchen.say("Dad", "What time is it?")[:4], kitchen.chimes) == ("It's", 1)


@pytest.mark.parametrize("fault", ["load", "raise", "hang"])
def test_if_the_provider_fails_the_words_still_wake_it(make, monkeypatch, fault):
    monkeypatch.setattr(waking, "_TIMEOUT", 0.05)
    may_end = threading.Event()

    class Broken:
        def __init__(self):
            if fault == "load":
                raise Unavailable("no model")

        def is_called(self, audio, phrases, names):
            return may_end.wait(30) if fault == "hang" else 1 / 0

    assert make(ear(Broken), stt="hummed").say("Dad", "Relay, what day is it?") == "It's Tuesday, March 2."
    may_end.set()


def test_a_cloud_provider_gets_no_talk_until_the_household_opts_in(make):
    kitchen = make(ear(cloud=True))
    assert (kitchen.say("Dad", "Relay, why is the sky blue?"), asked(kitchen)) == (None, [])
    kitchen.family.apply(preferences.set_listening, None, None, True)
    assert kitchen.say("Dad", "Relay, why is the sky blue?")


def test_nothing_is_listened_for_without_consent(make):
    kitchen = make(consent=None)
    assert (kitchen.say("Dad", "Relay, what day is it?"), kitchen.chimes, asked(kitchen)) == (None, 0, [])


def test_muting_drops_a_wake_that_was_still_being_checked(make):
    has_begun, may_end = threading.Event(), threading.Event()

    class Slow:
        def is_called(self, audio, phrases, names):
            has_begun.set()
            return may_end.wait(30)

    kitchen = make(ear(Slow))
    kitchen.family.portal.call(kitchen.room.feed, Audio.join([silence(1), hum("Dad", "Relay, hello")]))
    eventually(has_begun.is_set)
    kitchen.do("stream", False)
    may_end.set()
    kitchen.do("stream", True)
    kitchen.hear(silence(2))
    assert (kitchen.chimes, kitchen.turns, kitchen.activity) == (0, [], "resting")


def test_the_setting_is_the_wake_word_until_the_household_chooses_one(make):
    kitchen = make(wake_word=" Juniper! ", stt="hummed")
    assert [bool(kitchen.say("Dad", f"{word}, hello.", after=20)) for word in ("Relay", "Juniper")] == [False, True]
    kitchen.family.apply(preferences.set_listening, "Kettle")
    assert [bool(kitchen.say("Dad", f"{word}, hello.", after=20)) for word in ("Juniper", "Kettle")] == [False, True]


@pytest.mark.parametrize("word", ["Al", "Stop", "<b>x</b>"])
def test_a_setting_that_would_not_work_stops_start_up(monkeypatch, word):
    monkeypatch.setenv("FR_WAKE_WORD", word)
    result = relay("members", "list", "--profile=demo")
    assert (result.exit_code, "FR_WAKE_WORD" in result.stderr) == (2, True)


@pytest.fixture
def replay(monkeypatch):
    plugins = installed_with([hummed(ear())])
    monkeypatch.setattr(Plugins, "installed", lambda: plugins)
    for kind, name in (HUMMED | {"wake": "ear"}).items():
        monkeypatch.setenv(f"FR_{kind.upper()}", name)

    def replay(*lines, options=()):
        """Each line is its seconds past nine, and the utterances in its clip."""
        script = []
        for number, (seconds, *utterances) in enumerate(lines):
            sounds = [part for words in utterances for part in (hum("Dad", words), silence(1.5))] or [silence(1)]
            Path(f"{number}.wav").write_bytes(Audio.join(sounds).to_wav())
            script.append({"audio": f"{number}.wav", "hands_free": True, "at": f"2027-03-02T09:00:{seconds:02}"})
        return json_lines(relay("replay", write_script(script), "--json", *options).stdout)

    return replay


def test_a_replayed_line_needs_the_wake_word_unless_the_device_is_waiting_for_it(replay):
    results = replay(
        (0, "What day is it?"),
        (1, "Relay, what day is it?"),
        (2, "What day is it?"),
        (3, "Hey Relay."),
        (5, "What day is it?"),
        (10, "Relay."),
        (30, "What day is it?"),
        (31,),
    )
    assert [each["woke"] for each in results] == [False, True, False, True, False, True, False, False]
    assert [number for number, each in enumerate(results) if each["reply"]] == [1, 4]
    assert [each["transcript"] for each in results[-3:]] == ["Relay.", "What day is it?", ""]
    assert not any(each["error"] for each in results)


def test_a_replayed_clip_of_several_utterances_gives_one_result_and_passes_messages_on(replay):
    left, heard = replay(
        (0, "Relay.", "Tell everyone.", "The bus is late."),
        (1, "Relay, it's Dad. What day is it?"),
        options=("--audio-out", "out"),
    )
    assert (left["woke"], left["transcript"]) == (True, "Relay. Tell everyone. The bus is late.")
    assert ([call["name"] for call in left["tools"]].count("leave_message"), heard["speaker"]["name"]) == (1, "Dad")
    assert sorted(path.name for path in Path("out").iterdir()) == ["001.wav", "002.wav"]
