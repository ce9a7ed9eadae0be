"""Is an utterance that nobody pressed a button for meant for the device?"""

from relaycore.household import people, preferences
from relaycore.household.home import Home
from relaycore.household.records import WakeMode
from relaycore.household.speakers import learning
from relaycore.values import Address, Exchange, Invitation, Voiceprint


def address(
    home: Home, words: str, voiceprint: Voiceprint | None, invitation: Invitation, history: tuple[Exchange, ...] = ()
) -> Address:
    """Whether and how the words address the device. They may follow on from its `history`.

    Run it with `Homes.peek`: it identifies the voice to find its wake mode, and that must store no sample.
    """
    waking = preferences.waking(home)
    request = waking.request_in(words)
    if request == "":
        return "summons"
    if invitation == "answer":
        return "request" if words else "none"
    if waking.hushes(request or words):
        return "hush"
    if request or (words and invitation == "call"):
        return "request"
    is_invited = invitation == "follow_up"
    if not (waking.asks(words, small_talk=is_invited) or (is_invited and waking.follows_on(words, history))):
        return "none"
    own_mode = _own_mode(home, voiceprint)
    if is_invited:
        return "none" if own_mode == "wake_word" else "request"
    return "request" if (own_mode or preferences.of(home).wake_mode) == "always" else "none"


def has_wake_word(home: Home, words: str, candidate: str | None = None) -> bool:
    return preferences.waking(home, candidate).request_in(words) is not None


def with_wake_word(home: Home, words: str, wake_word: str) -> str:
    return preferences.waking(home, wake_word).restored(words)


def _own_mode(home: Home, voiceprint: Voiceprint | None) -> WakeMode | None:
    """The speaker's own wake mode, if they are confirmed. The voice is not identified if nobody has a mode."""
    if not any(person.wake_mode for person in home.people.values()):
        return None
    confirmed = learning.learn(home, "", voiceprint, directed=False, before=None).verdict.people
    person = people.by_id(home, next(iter(confirmed), None))
    return preferences.wake_mode(home, person.name) if person else None
