"""Mends what was stored under a clock that has since been set, so that it lasts as long as it was meant to."""

from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

from relaycore.household import messages, outbox, people, working
from relaycore.household.home import Home, Table
from relaycore.household.machine_clock import SKEW
from relaycore.household.observing import OBSERVATION_LIFE
from relaycore.household.records import Message

#: Longer than any reply is lent for.
_LONGEST_LOAN = timedelta(minutes=10)
#: A jump ahead may be the length of a power cut. After one longer than this, a recipient is warned.
_NOTICEABLE = timedelta(hours=1)
#: The kinds of record that `rein_in` looks for in a household.
KINDS = ("words", "observation", "playback", "task", "notice", "letter")


def follow_jump(home: Home, jump: timedelta) -> None:
    """Move the dates of all that was stored under the clock which is about to jump. `home.now` is still by that clock.

    Nobody can tell which clock is right. This way each record keeps the time that it had left, whichever it is.
    """

    def is_by_this_clock(stored_at: datetime) -> bool:
        # What lies in its future was stored under a better one. After a jump back, what lies in the past is no trouble.
        return stored_at <= home.now + SKEW and (jump > timedelta() or stored_at > home.now + jump)

    def move(table: Table[Any], key: str, **changes: Any) -> None:
        if key in table:
            expiry = table.expiry(key)
            table.put(key, replace(table[key], **changes), expiry and expiry + jump)

    for message in home.messages.values():
        if is_by_this_clock(message.saved_at):
            move(home.messages, message.id, **_moved_dates(home, message, jump))
            move(home.words, message.id)
            for key, notice in home.notices.items():
                if notice.message == message.id:
                    move(home.notices, key, due=notice.due + jump)
    for key, sample in home.samples.items():
        if is_by_this_clock(sample.at):
            move(home.samples, key, at=sample.at + jump)
    for key, token in home.tokens.items():
        if home.tokens.expiry(key) and is_by_this_clock(token.created_at):
            move(home.tokens, key, created_at=token.created_at + jump)
    # A message may wait for a name that nobody has claimed yet.
    for key in home.people:
        if (expiry := home.people.expiry(key)) and expiry <= home.now + SKEW + people.UNCLAIMED_LIFE:
            move(home.people, key)


def _moved_dates(home: Home, message: Message, jump: timedelta) -> dict[str, Any]:
    hold, fades_at = message.not_before, message.fades_at + jump
    # "After six" still means six if the clock was only some hours out. Otherwise it keeps the wait that it had left.
    if hold and not (home.now < hold < fades_at and abs(jump) < home.policy.message_life):
        hold += jump
    return {
        "saved_at": message.saved_at + jump,
        "fades_at": fades_at,
        "not_before": hold,
        "hearings": tuple(replace(each, at=each.at + jump) for each in message.hearings),
        "may_be_old": message.may_be_old or jump > _NOTICEABLE,
    }


def rein_in(home: Home) -> list[str]:
    """Returns the ids of the words that would outlast their time, for `fade_now` once that has really passed.

    They are not changed, since the wrong clock may be this one: a board with no battery starts up in the past.
    """
    soon = home.now + SKEW
    for key in [key for key in home.observations if (home.observations.expiry(key) or soon) > soon + OBSERVATION_LIFE]:
        home.observations.delete(key)
    for key in [key for key, each in home.utterances.items() if each.at > soon]:
        home.utterances.delete(key)
    for key, loan in home.playbacks.items():
        if loan.until > soon + _LONGEST_LOAN:
            home.playbacks.update(key, replace(loan, until=home.now))
    for task in home.tasks.values():
        if task.leased_until and task.leased_until > soon + working.LEASE:
            home.tasks.update(task.id, replace(task, leased_until=home.now + working.LEASE))
    for key, notice in home.notices.items():
        if notice.hearing and notice.hearing.at > soon and notice.due > soon:
            home.notices.update(key, replace(notice, due=home.now))
    for key, letter in home.letters.items():
        if letter.due > soon and not letter.attempts:
            home.letters.update(key, replace(letter, due=home.now))
    return [id_ for id_ in home.words if (home.words.expiry(id_) or soon) > soon + home.policy.message_life]


def fade_now(home: Home, ids: list[str]) -> None:
    for id_ in filter(home.words.__contains__, ids):
        home.words.delete(id_)
        home.needs_scrub = True
        if message := home.messages.get(id_):
            saved_at = min(message.saved_at, home.now - home.policy.message_life)
            faded = replace(message, saved_at=saved_at, fades_at=home.now, not_before=None)
            home.messages.put(id_, faded, home.now + messages.REMEMBERED)
            if not faded.hearings:
                outbox.expect_fading(home, faded)
