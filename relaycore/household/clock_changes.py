"""Mends what was stored under a clock that has since been set back. Left alone, it would last until that time came."""

from dataclasses import replace
from datetime import timedelta

from relaycore.household import outbox, working
from relaycore.household.home import Home
from relaycore.household.observing import OBSERVATION_LIFE

#: Servers that share a store may disagree by this much.
SKEW = timedelta(minutes=1)
#: Longer than any reply is lent for.
_LONGEST_LOAN = timedelta(minutes=10)
#: The kinds of record that `rein_in` looks for in a household.
KINDS = ("words", "observation", "playback", "task", "notice", "letter")


def rein_in(home: Home) -> None:
    soon = home.now + SKEW
    for message in [each for each in home.messages.values() if each.saved_at > soon]:
        ahead = message.saved_at - home.now
        not_before = message.not_before and message.not_before - ahead
        mended = replace(message, saved_at=home.now, fades_at=message.fades_at - ahead, not_before=not_before)
        home.messages.update(message.id, mended)
        if not mended.hearings:
            outbox.expect_fading(home, mended)
        if words := home.words.get(message.id):
            home.words.put(message.id, words, mended.fades_at)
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
    for id_, words in home.words.items():
        if id_ not in home.messages and (home.words.expiry(id_) or soon) > soon + home.policy.message_life:
            home.words.put(id_, words, home.now + home.policy.message_life)
    for key, notice in home.notices.items():
        if notice.hearing and notice.hearing.at > soon and notice.due > soon:
            home.notices.update(key, replace(notice, due=home.now))
    for key, letter in home.letters.items():
        if letter.due > soon and not letter.attempts:
            home.letters.update(key, replace(letter, due=home.now))
