"""Keeps timers right when the clock jumps, or a voice turns out to be somebody else's."""

from dataclasses import replace
from datetime import UTC, timedelta

from relaycore.household.home import Home
from relaycore.household.schedule.clock_changes import postpone
from relaycore.household.signals import ClockJumping, Disowned
from relaycore.language.schedules import next_occurrence
from relaycore.skills.timers.storing import NAMES, TIMERS


def follow_jump(home: Home, signal: ClockJumping) -> None:
    """A countdown keeps the time that it had left. An alarm keeps its time of day, by whichever clock."""
    jump, new_now = signal.jump, (home.now + signal.jump).astimezone(home.policy.zone)
    for timer in home[TIMERS].values():
        if (timer.sort == "timer" or timer.is_snoozed or timer.rang_at) and signal.moves(timer.set_at):
            dates = {name: at + jump for name in ("set_at", "due", "rang_at") if (at := getattr(timer, name))}
            postpone(home[TIMERS], timer.id, jump, **dates)
            postpone(home[NAMES], timer.id, jump)
        elif timer.repeat and jump < -timedelta(days=1) and (due := next_occurrence(timer.repeat, new_now)):
            # Its next ringing was worked out by a clock that was days ahead.
            home[TIMERS].update(timer.id, replace(timer, due=due.astimezone(UTC)))


def disown(home: Home, signal: Disowned) -> None:
    """The alarm stays, since somebody wants it. It is no longer that person's."""
    for timer in home[TIMERS].values():
        if timer.turn in signal.turns:
            wakes = tuple(each for each in timer.wakes if each != timer.set_by)
            home[TIMERS].update(timer.id, replace(timer, set_by=None, wakes=wakes))
