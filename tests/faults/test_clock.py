"""A machine whose clock starts wrong, or is set while the server runs."""

import re
from dataclasses import dataclass
from datetime import timedelta

import pytest

from relaycore.household import tokens
from relaycore.household.schedule import clock_changes, machine_clock
from relaycore.household.schedule.fading import Fading
from relaycore.pipeline.host import Said
from tests.support.family import MORNING, Family, bytes_under
from tests.support.voices import NO_MODELS, made_up_speaker, voice


@dataclass
class Machine:
    family: Family
    wall: float = MORNING.timestamp()
    running: float = 0
    chore: Fading | None = None

    def start_server(self):
        self.family.host.homes.clock = machine_clock.MachineClock()
        self.chore = Fading(self.family.host.homes, self.family.host.drop_ended)
        self.tick()

    def tick(self):
        self.family.portal.call(self.chore.fade)

    def wait(self, **duration):
        self.running += timedelta(**duration).total_seconds()
        self.set_clock(**duration)

    def set_clock(self, ticks=True, **by):
        self.wall += timedelta(**by).total_seconds()
        if ticks:
            self.tick()

    def say(self, who, words):
        turn = self.family.portal.call(self.family.host.answer, Said("home", "kitchen", voice(who), words), False).turn
        self.family.finish(turn)
        return turn.reply


@pytest.fixture
def machine(make_family, monkeypatch):
    machine = Machine(make_family(made_up_speaker(), **NO_MODELS))
    monkeypatch.setattr(machine_clock, "wall_seconds", lambda: machine.wall)
    monkeypatch.setattr(machine_clock, "running_seconds", lambda: machine.running)
    machine.start_server()
    for who in ("Dad", "Hannah"):
        machine.say(who, f"Hi, it's {who}.")
    return machine


@pytest.mark.parametrize("days", [0.5, 2, 30, 57 * 365])
def test_what_is_left_under_a_stale_clock_outlives_its_correction_and_so_does_what_was_left_before(machine, days):
    machine.say("Dad", "Tell Hannah about the marzipan")
    machine.set_clock(ticks=False, days=-days)
    machine.start_server()
    machine.say("Dad", "Tell Hannah about the nougat")
    machine.say("Dad", "Tell Quentin about the fudge")
    machine.set_clock(days=days)
    machine.wait(hours=23)
    reply = machine.say("Hannah", "Hello")
    assert ("marzipan" in reply, "nougat" in reply) == (True, True)
    assert "fudge" in machine.say("Quentin", "Hi, it's Quentin.")


@pytest.mark.parametrize("jumps", [[3], [1000], [1000, -1000], [-400], [-400, 400]], ids=str)
def test_whatever_the_jumps_a_message_and_its_hold_keep_the_time_that_they_had_left(machine, data_dir, jumps):
    machine.say("Dad", "In two hours tell Hannah about the marzipan")
    machine.say("Dad", "Tell Leo about the nougat")
    machine.wait(hours=1)
    for days in jumps:
        machine.set_clock(days=days)
    assert "marzipan" not in machine.say("Hannah", "Hello")
    machine.wait(minutes=61)
    assert "marzipan" in machine.say("Hannah", "Hello")
    machine.wait(hours=21)
    assert b"nougat" in bytes_under(data_dir)
    machine.wait(hours=1)
    assert b"nougat" not in bytes_under(data_dir)
    assert re.search("for Leo .* faded before it was heard", machine.say("Dad", "Hello"))


def test_a_turn_between_a_jump_and_the_next_chore_sees_no_jump(machine, capfd):
    machine.say("Dad", "Tell Hannah to eat")
    machine.set_clock(ticks=False, days=2)
    assert machine.say("Dad", "Did Hannah get it?").startswith("Hannah hasn't heard your message yet.")
    machine.tick()
    assert ("clock_jumped" in capfd.readouterr().err, machine.say("Dad", "What day is it?")) == (
        True,
        "It's Thursday, March 4.",
    )


@pytest.mark.parametrize("hours", [2, 5])
def test_a_correction_of_some_hours_leaves_a_hold_at_its_time_of_day_and_is_owned_up_to(machine, hours):
    machine.say("Dad", "At noon tell Hannah to eat")
    machine.set_clock(hours=hours)
    machine.wait(minutes=61)
    assert machine.say("Hannah", "Any messages?").endswith("so it may be old. Dad asked me to tell you to eat.")


def test_a_pairing_link_lasts_its_hour_across_a_jump(machine):
    homes = machine.family.host.homes
    code = homes.apply(tokens.KEYRING, tokens.create, "pairing", "home")
    machine.set_clock(days=300)
    assert homes.apply(tokens.KEYRING, tokens.verify, code, "pairing")
    machine.wait(minutes=61)
    assert not homes.apply(tokens.KEYRING, tokens.verify, code, "pairing")


def test_words_from_a_clock_that_was_set_back_while_the_server_was_off_fade_a_day_after_it_starts(machine, data_dir):
    machine.say("Dad", "Tell Leo about the marzipan")
    machine.set_clock(ticks=False, days=-400)
    machine.start_server()
    machine.wait(hours=24)
    assert b"marzipan" not in bytes_under(data_dir)
    assert "faded before it was heard" in machine.say("Dad", "Hello")


def test_what_was_lent_under_a_clock_that_is_then_set_back_is_passed_on(family):
    family.wait(days=400)
    family.say("Dad", "Tell Hannah about the marzipan")
    lent = family.say("Hannah", "Hello", played=None)
    family.wait(days=-400)
    family.portal.call(Fading(family.host.homes, family.host.drop_ended).fade)
    assert family.portal.call(family.host.tools.call, lent.turn.calls[0], lent.turn).refusal == "unknown_observation"
    assert "marzipan" in family.say("Hannah", "Hello", device="hall").reply


def test_starting_up_in_the_past_moves_no_hold(machine):
    machine.say("Dad", "In two hours tell Hannah to sleep")
    machine.set_clock(ticks=False, days=-30)
    machine.start_server()
    machine.set_clock(days=30, minutes=2)
    assert "sleep" not in machine.say("Hannah", "Hello")
    machine.wait(hours=2)
    assert "sleep" in machine.say("Hannah", "Hello")


@pytest.mark.parametrize("days_off", [0, 3])
def test_a_message_for_a_far_date_outlasts_a_restart_and_a_power_cut_does_not_move_it(machine, days_off):
    machine.say("Dad", "On March 20th at noon tell Hannah about the marzipan")
    machine.start_server()
    machine.set_clock(days=days_off)
    machine.wait(days=18 - days_off, hours=2)
    assert "marzipan" not in machine.say("Hannah", "Hello")
    machine.wait(hours=24)
    assert "marzipan" in machine.say("Hannah", "Hello")


def test_a_clock_that_is_right_is_left_alone(family):
    family.say("Dad", "After 6 pm tell Hannah to eat")
    family.say("Dad", "Tell Hannah to sleep")
    family.say("Hannah", "Hello", played=None)
    assert family.apply(lambda home: (clock_changes.rein_in(home), home.changes())[1]) == {}
