"""Keeps stored reminders right when a voice gets its name, a speaker was mistaken, or the clock is set."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta

from relaycore.household.home import Home
from relaycore.household.records import Party
from relaycore.household.schedule.clock_changes import postpone
from relaycore.household.signals import ClockJumping, Disowned, PartiesWanted, RecipientsWanted, VoicesNamed
from relaycore.skills.reminders import keeping
from relaycore.skills.reminders.records import REMINDER_WORDS, REMINDERS, TELLINGS, Reminder


def parties(home: Home, signal: PartiesWanted) -> Iterator[Party]:
    for reminder in home[REMINDERS].values():
        yield from map(Party, reminder.owners)
        # A stranger's voice sample is not kept for the year that a reminder may be.
        if reminder.setter.person or home.now - reminder.set_at < home.policy.message_life:
            yield reminder.setter


def recipients(home: Home, signal: RecipientsWanted) -> Iterator[Party]:
    return (Party(owner) for each in home[REMINDERS].values() if not each.is_spent for owner in each.owners)


def name_voices(home: Home, signal: VoicesNamed) -> None:
    for key, reminder in home[REMINDERS].items():
        if person := signal.person_of.get(reminder.setter.sample or ""):
            home[REMINDERS].update(key, replace(reminder, setter=Party(person)))


def disown(home: Home, signal: Disowned) -> None:
    """After "that wasn't me", what was set at those turns has no setter, and its "me" was somebody else."""
    for key, reminder in home[REMINDERS].items():
        if reminder.turn in signal.turns and (mistaken := reminder.setter.person):
            home[REMINDERS].update(key, unsigned := replace(reminder, setter=Party()))
            keeping.excuse(home, unsigned, reminder.owners if reminder.is_snoozed else [mistaken])


def follow_jump(home: Home, signal: ClockJumping) -> None:
    jump = signal.jump
    for key, telling in home[TELLINGS].items():
        if signal.moves(min(telling.at, home.now)):
            call_at, called_at = (each and each + jump for each in (telling.call_at, telling.called_at))
            dates = {"at": telling.at + jump, "fades_at": telling.fades_at + jump}
            postpone(home[TELLINGS], key, jump, call_at=call_at, called_at=called_at, **dates)
    for key, reminder in home[REMINDERS].items():
        if reminder.repeat:
            _find_next(home, reminder, home.now + jump)
        elif signal.moves(reminder.set_at) and _keeps_its_wait(reminder, jump):
            at, due = (each and each + jump for each in (reminder.at, reminder.due))
            postpone(home[REMINDERS], key, jump, set_at=reminder.set_at + jump, at=at, due=due)
            postpone(home[REMINDER_WORDS], key, jump)
        elif reminder.at and reminder.at < home.now + jump:
            # The jump passes over its time. It comes late, and must not fade before it has.
            for kind in (REMINDERS, REMINDER_WORDS):
                postpone(home[kind], key, home.now + jump - reminder.at)


def _keeps_its_wait(reminder: Reminder, jump: timedelta) -> bool:
    """ "On Friday at five" still means that, unless it was said under a clock that was days ahead."""
    return reminder.at is None or reminder.is_relative or jump < -timedelta(days=1)


def _find_next(home: Home, reminder: Reminder, now: datetime) -> None:
    """A clock that was ahead has used up times that are still to come."""
    following = keeping.next_time(home, reminder, now)
    if following and reminder.at and following < reminder.at and home.now - now > timedelta(hours=1):
        home[REMINDERS].update(reminder.id, replace(reminder, at=following, due=following))
