"""What is kept in memory between turns changes no result, and outlasts nothing that is stored."""

import gc
import random
import weakref
from datetime import timedelta

import numpy as np
import pytest

from relaycore.household import erasure, people
from relaycore.household.homes import Homes
from relaycore.household.speakers import learning, observing
from relaycore.household.speakers.observing import Heard
from relaycore.skills.messages.records import MESSAGES
from relaycore.values import Voiceprint
from tests.support.voices import NO_MODELS, MadeUpSpeaker, made_up_speaker, timbre, voice

NAMES = ("Dad", "Hannah", "Leo", "Mom")
WORDS = ("What time is it?", "Hi, it's {own}.", "Hi, it's {other}.", "{other}, come here!", "Thanks, {other}.", "Yes?")


@pytest.fixture
def family(make_family):
    return make_family(made_up_speaker(), **NO_MODELS)


def another_process(family):
    """It has nothing in memory."""
    homes = Homes(family.host.homes.store, family.host.homes.policy)
    homes.clocks["home"] = family.now
    return homes


def heard_from(who, words, overheard=False):
    vector = MadeUpSpeaker().voiceprint(voice(who))
    return Heard("kitchen", words, Voiceprint("made-up", vector, 3, calibration=MadeUpSpeaker.calibration), overheard)


def weighed(home, heard):
    observed = observing.observe(home, heard)
    kept = [(each.vector, each.cues, each.owners) for _, each in sorted(home.samples.items())]
    names = {each.id: each.name for each in home.people.values()}
    cues = [(vector, [(cue, names.get(id_)) for cue, id_ in cues]) for vector, cues, _ in kept]
    return observed.speaker, observed.reason, cues, [{*map(names.get, owners)} for *_, owners in kept]


@pytest.mark.parametrize("seed", range(3))
def test_evidence_carried_from_turn_to_turn_is_weighed_as_if_it_were_read_afresh(family, seed):
    chance, states = random.Random(seed), set()
    timbres = {name: timbre(name) for name in NAMES}
    timbres["Leo"] = (timbres["Leo"] + 0.5 * timbres["Hannah"]) / np.sqrt(1.25)
    for _ in range(70):
        own, other = chance.sample(NAMES, 2)
        words = chance.choices(WORDS, (6, 2, 0.5, 2, 2, 2))[0].format(own=own, other=other)
        heard = heard_from(timbres[own], words, overheard=words in ("Yes?", f"{other}, come here!"))
        family.wait(seconds=chance.choices((4, 300, 3 * 86_400), (10, 5, 1))[0])
        if chance.random() < 0.1:
            another_process(family).apply("home", observing.observe, heard_from(timbres[other], "Hi"))
        if chance.random() < 0.2:
            family.host.homes.fade(may_scrub=False)
        afresh = family.portal.call(another_process(family).peek, "home", weighed, heard)
        assert family.apply(weighed, heard) == afresh
        states.add(afresh[0].state)
    assert states == {"unknown", "tentative", "confirmed"}


def test_a_turn_reads_no_voiceprint_or_message_that_the_last_one_read(family, monkeypatch):
    for words in ("Hi, it's Dad.", "Tell Leo to eat."):
        family.say(None, words, audio=voice("Dad"))
    family.wait(minutes=30)
    family.host.homes.fade()
    store, kinds = family.host.homes.store, set()
    read = store.read
    monkeypatch.setattr(store, "read", lambda home, kind, *rest: kinds.add(kind) or read(home, kind, *rest))
    assert family.say(None, "Tell Leo to sleep.", audio=voice("Dad")).name == "Dad"
    assert kinds.isdisjoint({"sample", "person", "message"})


@pytest.mark.parametrize("how", ["erased by another process", "expired"])
def test_a_voiceprint_that_is_gone_leaves_memory_at_the_next_sweep(family, how):
    family.apply(observing.observe, heard_from("guest", "Hello."))
    sample = family.apply(lambda home: weakref.ref(*home.samples.values()))
    assert sample()
    if how == "expired":
        family.now += learning.UNCLAIMED_LIFE + timedelta(seconds=1)
        family.wait()
    else:
        another_process(family).apply("home", erasure.forget_all_voices)
    family.host.homes.fade()
    gc.collect()
    assert sample() is None


def test_what_another_process_adds_to_an_empty_table_is_seen(family):
    assert family.apply(lambda home: (len(home.contacts), len(home.people), len(home[MESSAGES]))) == (0, 0, 0)
    another_process(family).apply("home", people.add, "Ada", "adult")
    assert family.apply(people.all_names) == ("Ada",)


def test_what_a_peek_changes_is_not_remembered(family):
    family.portal.call(family.host.homes.peek, "home", people.add, "Ada", "adult")
    assert family.apply(people.all_names) == ()
