"""Why a message still waits, and what would help. It claims only what is stored."""

from dataclasses import dataclass
from typing import Literal

from relaycore.household import access, people, preferences
from relaycore.household.callers import Caller
from relaycore.household.home import Home
from relaycore.household.signals import SpokenTo, Vouched
from relaycore.skills.messages.records import MESSAGES, MISSES, PLAYBACKS, Message, Miss
from relaycore.skills.messages.wording import party_name

Cause = Literal[
    "playing", "not_agreed", "opted_out", "unnamed", "voice_lost", "no_voice", "unsure", "cut_short", "not_spoken"
]  # fmt: skip
#: These do not pass by themselves, so the sender may want to act.
_STUCK: tuple[Cause, ...] = ("not_agreed", "opted_out", "unnamed", "voice_lost", "no_voice", "unsure")
#: These say whether somebody has been home, or what they have chosen.
_FOR_THE_FAMILY: tuple[Cause, ...] = ("playing", "opted_out", "unsure", "cut_short", "not_spoken")
#: An adult can mend these by saying who spoke.
_MENDED_BY_VOUCHING: tuple[Cause, ...] = ("unnamed", "no_voice", "unsure")


@dataclass(frozen=True)
class Delay:
    cause: Cause
    #: The cause, and what would help.
    text: str

    @property
    def is_stuck(self) -> bool:
        return self.cause in _STUCK

    @property
    def is_mended_by_vouching(self) -> bool:
        return self.cause in _MENDED_BY_VOUCHING


def of(home: Home, caller: Caller, message: Message) -> Delay | None:
    """For a message that is due and unheard. None unless the caller left it for one person, and may know the cause."""
    if not (message.recipient and caller.is_party(message.sender)):
        return None
    # The demo's switch stands in for voices, so they are no reason.
    by_switch = caller.observation is not None and caller.observation.reason == "switch"
    cause = _playback_cause(home, message) if by_switch else _cause(home, message)
    if cause is None or (cause in _FOR_THE_FAMILY and not access.is_family(caller)):
        return None
    return Delay(cause, home.say(f"why_{cause}", to=party_name(home, message.recipient)))


def note_misses(home: Home, signal: SpokenTo) -> None:
    """Note the turn on each due message for whoever may be speaking. The note is moot once that has been heard."""
    seen = signal.observation
    speakers = (people.by_id(home, each) for each in (*seen.people, *signal.resembles))
    ids = {id_ for person in speakers if person for id_ in person.ids}
    # Nothing is played to somebody who writes in.
    for message in home[MESSAGES].values() if ids and not seen.channel else ():
        is_due = message.due_at <= home.now < message.fades_at and not message.hearings
        if is_due and message.recipient and message.recipient.person in ids:
            home[MISSES].put(message.id, Miss(signal.turn, bool(seen.people)), message.fades_at)


def end_doubt(home: Home, signal: Vouched) -> None:
    for key, miss in home[MISSES].items():
        if miss.turn == signal.turn and not miss.was_confirmed:
            home[MISSES].delete(key)


def _cause(home: Home, message: Message) -> Cause | None:
    assert message.recipient
    if (at_playback := _playback_cause(home, message)) == "playing":
        return at_playback
    if not preferences.may_learn(home, needs_consent=not home.samples):
        return at_playback or "not_agreed"
    if (person := people.by_id(home, message.recipient.person)) is None:
        return "unnamed" if (message.recipient.sample or "") in home.samples else "voice_lost"
    if not person.learn_voice:
        return "opted_out"
    if not any(person.id in each.owners or ("vouched", person.id) in each.cues for each in home.samples.values()):
        return "no_voice"
    return at_playback or ("unsure" if message.id in home[MISSES] else "not_spoken")


def _playback_cause(home: Home, message: Message) -> Cause | None:
    if any(message.id in each.messages and each.until > home.now for each in home[PLAYBACKS].values()):
        return "playing"
    miss = home[MISSES].get(message.id)
    return "cut_short" if miss and miss.was_confirmed else None
