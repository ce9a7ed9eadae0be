"""Keeps stored messages right when a voice gets its name, a speaker was mistaken, or the clock is set."""

from dataclasses import replace
from datetime import timedelta

from relaycore.household.home import Home
from relaycore.household.records import Party
from relaycore.household.schedule.clock_changes import postpone
from relaycore.household.signals import ClockJumping, ClockMayBeBehind, Disowned, VoicesNamed, WordsFaded
from relaycore.inputs.limits import LONGEST_HOLD
from relaycore.skills.messages import messages, receipts, urgent, webhook_outbox
from relaycore.skills.messages.records import MESSAGES, MISSES, NOTICES, PLAYBACKS, Message

#: No turn keeps its messages reserved for longer than this.
_LONGEST_PLAYBACK = timedelta(minutes=10)
#: A jump ahead may be the length of a power cut. After one longer than this, a recipient is warned.
_NOTICEABLE = timedelta(hours=1)


def name_voices(home: Home, signal: VoicesNamed) -> None:
    def named(party: Party) -> Party:
        return Party(signal.person_of[party.sample]) if party.sample and party.sample in signal.person_of else party

    for message in home[MESSAGES].values():
        renamed = replace(
            message, sender=named(message.sender), recipient=message.recipient and named(message.recipient)
        )
        if renamed != message:
            home[MESSAGES].update(message.id, renamed)


def disown(home: Home, signal: Disowned) -> None:
    """After "that wasn't me", what was heard at those turns is unheard again, and what was left has no sender."""
    for turn in signal.turns:
        home[PLAYBACKS].delete(turn)
    for key, miss in home[MISSES].items():
        if miss.turn in signal.turns:
            home[MISSES].delete(key)
    for message in home[MESSAGES].values():
        rightly_heard = tuple(each for each in message.hearings if each.turn not in signal.turns)
        sender = Party() if message.turn in signal.turns else message.sender
        if (corrected := replace(message, hearings=rightly_heard, sender=sender)) != message:
            # It may be stuck anew, which is news again.
            told = tuple(key for key in message.told if key != receipts.STUCK)
            home[MESSAGES].update(message.id, replace(corrected, told=told))
            webhook_outbox.retract_hearings(home, message, corrected)


def follow_jump(home: Home, signal: ClockJumping) -> None:
    for message in home[MESSAGES].values():
        if signal.moves(message.saved_at):
            _move(home, message, signal.jump)
    urgent.follow_jump(home)


def stop_waiting(home: Home, signal: ClockMayBeBehind) -> None:
    """End the reservations and retry waits that lie too far ahead because the clock was set back."""
    for key, playback in home[PLAYBACKS].items():
        if playback.until > signal.latest + _LONGEST_PLAYBACK:
            home[PLAYBACKS].update(key, replace(playback, until=home.now))
    for key, notice in home[NOTICES].items():
        if notice.hearing and notice.hearing.at > signal.latest and notice.due > signal.latest:
            home[NOTICES].update(key, replace(notice, due=home.now))


def mark_faded(home: Home, signal: WordsFaded) -> None:
    if message := home[MESSAGES].get(signal.id):
        saved_at = min(message.saved_at, home.now - home.policy.message_life)
        faded = replace(message, saved_at=saved_at, fades_at=home.now, not_before=None)
        home[MESSAGES].put(message.id, faded, home.now + messages.REMEMBERED)
        if not faded.hearings:
            webhook_outbox.expect_fading(home, faded)


def _move(home: Home, message: Message, jump: timedelta) -> None:
    shift = timedelta() if _keeps_its_hold(home, message, jump) else jump
    moved = {
        "saved_at": message.saved_at + jump,
        "fades_at": message.fades_at + shift,
        "not_before": message.not_before and message.not_before + shift,
        "hearings": tuple(replace(each, at=each.at + jump) for each in message.hearings),
        "may_be_old": message.may_be_old or jump > _NOTICEABLE,
    }
    postpone(home[MESSAGES], message.id, shift, **moved)
    postpone(home.words, message.id, shift)
    postpone(home[MISSES], message.id, shift)
    for key, notice in home[NOTICES].items():
        if notice.message == message.id:
            postpone(home[NOTICES], key, shift, due=notice.due + shift)


def _keeps_its_hold(home: Home, message: Message, jump: timedelta) -> bool:
    """Whether it is still held until the same moment. Otherwise it keeps the wait that it had left.

    "After six" still means six if the clock was only some hours out, and "on March 20th" that day if it lies ahead.
    """
    hold, life, then = message.not_before, home.policy.message_life, home.now + jump
    if hold is None or hold <= home.now:
        return False
    return abs(jump) < life or (hold - message.saved_at > life and then < hold <= then + LONGEST_HOLD)
