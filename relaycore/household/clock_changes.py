"""Mends what was stored under a clock that has since been set back. Left alone, it would last until that time came."""

from dataclasses import replace
from datetime import timedelta

from relaycore.household import messages, outbox, working
from relaycore.household.home import Home
from relaycore.household.observing import OBSERVATION_LIFE

#: Servers that share a store may disagree by this much.
SKEW = timedelta(minutes=1)
#: Longer than any reply is lent for.
_LONGEST_LOAN = timedelta(minutes=10)
#: The kinds of record that `rein_in` looks for in a household.
KINDS = ("words", "observation", "playback", "task", "notice", "letter")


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
