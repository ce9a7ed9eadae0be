"""Storing and erasing a reminder, with all that has been made of it."""

from collections.abc import Collection
from datetime import UTC, datetime

from relaycore.household import channel_outbox, erasure
from relaycore.household.home import Home
from relaycore.household.records import Words
from relaycore.household.schedule import announcing
from relaycore.language.schedules import next_occurrence
from relaycore.skills.messages import reminding
from relaycore.skills.reminders.records import (
    MISSED_LIFE,
    REMINDER_WORDS,
    REMINDERS,
    TELLINGS,
    UNTIMED_LIFE,
    Reminder,
    Telling,
)


def store(home: Home, reminder: Reminder, text: str) -> None:
    """Keep one that is still to come. Its words have their expiry from the start, in case the house is off then."""
    fades_at = _fades_at(home, reminder)
    home[REMINDER_WORDS].put(reminder.id, Words(text), fades_at)
    home[REMINDERS].put(reminder.id, reminder, fades_at + MISSED_LIFE if fades_at and reminder.at else fades_at)


def erase(home: Home, reminder: Reminder) -> None:
    withdraw_tellings(home, reminder.id)
    erasure.erase(home, REMINDERS, reminder.id)


def excuse(home: Home, reminder: Reminder, owners: Collection[str]) -> None:
    """Take these owners off it. It is erased if it has no others."""
    if (left := reminder.without(owners)).owners:
        withdraw_tellings(home, reminder.id, owners)
        home[REMINDERS].update(reminder.id, left)
    else:
        erase(home, reminder)


def next_time(home: Home, reminder: Reminder, after: datetime) -> datetime | None:
    """The first time of its repeat that is later, and is not skipped."""
    following = next_occurrence(reminder.repeat, after.astimezone(home.policy.zone)) if reminder.repeat else None
    while reminder.repeat and following and following.astimezone(UTC) in reminder.skipped:
        following = next_occurrence(reminder.repeat, following)
    return following


def tellings_of(home: Home, reminder: str) -> dict[str, Telling]:
    return {message: each for message, each in home[TELLINGS].items() if each.reminder == reminder}


def withdraw_tellings(home: Home, reminder: str, owners: Collection[str] | None = None) -> None:
    for message, telling in tellings_of(home, reminder).items():
        if owners is None or telling.owner in owners:
            reminding.withdraw(home, message)
            home[TELLINGS].delete(message)
            leave_in_peace(home, telling)


def leave_in_peace(home: Home, telling: Telling) -> None:
    """Drop a letter that has not gone yet, and a call that no room has played, unless that is for another too."""
    if telling.letter:
        channel_outbox.drop(home, telling.letter)
    waiting = (each.announcement for message, each in home[TELLINGS].items() if is_waiting(home, message))
    if telling.announcement and telling.announcement not in waiting:
        announcing.withdraw(home, telling.announcement)


def is_waiting(home: Home, message: str) -> bool:
    state = reminding.state(home, message)
    return state is not None and state.outcome == "waiting"


def _fades_at(home: Home, reminder: Reminder) -> datetime | None:
    if reminder.repeat:
        return None
    return reminder.at + home.policy.message_life if reminder.at else reminder.set_at + UNTIMED_LIFE
