"""The last few exchanges at each device. They hold what was said, so they live only in memory, and briefly."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from difflib import SequenceMatcher

from relaycore.household.speakers.observing import CONVERSATION_PAUSE
from relaycore.turn import Turn
from relaycore.values import Exchange, Reply

_EXCHANGES = 4
#: The share of its words that an echo has from the reply, allowing for a few that are misheard.
_ECHOED = 0.75
#: Two devices that report words this alike within this time have heard one utterance.
_SAME_WORDS, _SAME_TIME = 0.6, timedelta(seconds=4)
#: A misheard word keeps most of its letters, so it is enough if those are this alike.
_SAME_LETTERS = 0.8
#: It is one utterance too if one's words begin with this share of the other's. Fewer words could begin any request.
_SAME_START, _FEWEST_OF_A_START = 0.85, 4


@dataclass(frozen=True)
class _Conversation:
    id: str | None
    at: datetime
    exchanges: tuple[Exchange, ...]
    #: The observation of the turn that added its last exchange.
    observation: str | None


class Conversations:
    def __init__(self) -> None:
        self._by_device: dict[tuple[str, str], _Conversation] = {}
        #: Each confirmed speaker's last conversation, by their name too, for when another voice has cut in.
        self._by_speaker: dict[tuple[str, str, str | None], _Conversation] = {}
        self._replies: dict[tuple[str, str], tuple[datetime, list[str]]] = {}
        self._last: dict[tuple[str, str], tuple[datetime, Reply]] = {}
        self._heard: dict[tuple[str, str], tuple[datetime, list[str], bool]] = {}

    def history(self, turn: Turn) -> tuple[Exchange, ...]:
        current = self._by_device.get((turn.household, turn.device))
        return current.exchanges if current and current.id == turn.conversation else ()

    def latest(self, turn: Turn) -> tuple[Exchange, ...]:
        """The exchanges at the turn's device, whoever spoke. Nothing from them may be told to this speaker."""
        current = self._by_device.get((turn.household, turn.device))
        return current.exchanges if current else ()

    def is_under_way(self, household: str, device: str) -> bool:
        return (household, device) in self._by_device

    def carry_on(self, turn: Turn) -> None:
        """The turn adds nothing to the conversation, and does not end it."""
        if current := self._by_device.get(place := (turn.household, turn.device)):
            self._by_device[place] = replace(current, at=turn.now, observation=turn.observation)

    def add(self, turn: Turn, exchange: Exchange) -> None:
        exchanges = (*self.history(turn), exchange)[-_EXCHANGES:]
        current = _Conversation(turn.conversation, turn.now, exchanges, turn.observation)
        self._by_device[turn.household, turn.device] = current
        if turn.speaker.state == "confirmed":
            self._by_speaker[turn.household, turn.device, turn.speaker.name] = current

    def resume(self, turn: Turn) -> tuple[Exchange, ...]:
        """Make the speaker's own last exchanges at this device a part of their present conversation."""
        own = self._by_speaker.get((turn.household, turn.device, turn.speaker.name))
        if own and abs(turn.now - own.at) < CONVERSATION_PAUSE:
            self._by_device[turn.household, turn.device] = replace(own, id=turn.conversation)
        return self.history(turn)

    def checkpoint(self, turn: Turn) -> Callable[[], None]:
        """Gives what puts the conversations at the turn's device back as they are now."""
        place = turn.household, turn.device
        current = self._by_device.get(place)
        own = {key: each for key, each in self._by_speaker.items() if key[:2] == place}

        def restore() -> None:
            self._by_device.pop(place, None)
            self._by_device |= {place: current} if current else {}
            self._by_speaker = {key: each for key, each in self._by_speaker.items() if key[:2] != place} | own

        return restore

    def has_noted(self, turn: Turn) -> bool:
        current = self._by_device.get((turn.household, turn.device))
        return current is not None and current.observation == turn.observation

    def end(self, turn: Turn) -> None:
        self._by_device.pop((turn.household, turn.device), None)
        self._by_speaker.pop((turn.household, turn.device, turn.speaker.name), None)

    def note_reply(self, household: str, device: str, now: datetime, reply: str, is_filler: bool = False) -> None:
        """Note what a device says to a whole room. Anybody may have it repeated, unless it only fills a silence."""
        if reply:
            self._replies[household, device] = now, _words(reply)
        if reply and not is_filler:
            self._last[household, device] = now, Reply(reply)

    def note_turn(self, turn: Turn) -> None:
        """Note the reply to a turn. One that only repeats leaves the first in place, since it may be a part of that."""
        place, repeated = (turn.household, turn.device), turn.repeated
        if not turn.reply:
            return
        self._replies[place] = turn.now, _words(turn.reply)
        if repeated and turn.woven == repeated.woven:
            if last := self.last_reply(turn):
                self._last[place] = turn.now, last
            return
        reply = Reply(
            turn.answer,
            turn.answer == turn.public_answer,
            repeated.results if repeated else tuple(turn.results),
            turn.woven,
            (*(repeated.messages if repeated else ()), *(each.id for each in turn.deliveries)),
            turn.observation,
            turn.conversation,
            turn.speaker.state == "confirmed",
        )
        self._last[place] = turn.now, reply

    def last_reply(self, turn: Turn) -> Reply | None:
        at, reply = self._last.get((turn.household, turn.device), (turn.now, None))
        return reply if abs(turn.now - at) < CONVERSATION_PAUSE else None

    def is_first_to_hear(self, turn: Turn, is_addressed: bool) -> bool:
        """False if another device has just heard the same words. Only one may answer them, or learn from them."""
        if turn.caller_id:
            return True
        heard, length = _words(turn.words or ""), timedelta(seconds=turn.audio.seconds if turn.audio else 0)
        for (household, device), (at, words, was_addressed) in self._heard.items():
            if household != turn.household or device == turn.device or was_addressed < is_addressed:
                continue
            if abs(turn.now - at) < _SAME_TIME and _are_alike(heard, words):
                return False
            # The other may have ended the request at a pause. It then hears the rest as well, or has begun its reply.
            if was_addressed and -_SAME_TIME < turn.now - at < length + _SAME_TIME and _begins_with(heard, words):
                return False
        self._heard[turn.household, turn.device] = turn.now, heard, is_addressed
        return True

    def is_echo(self, turn: Turn, fewest_words: float) -> bool:
        """Whether this is the device hearing a whole reply, or at least `fewest_words` of one.

        It compares words and not voices, since a member may sound like the device.
        """
        heard = _words(turn.words or "") if turn.audio else []
        for (household, device), (at, reply) in self._replies.items():
            is_in_earshot = household == turn.household and (device == turn.device or not turn.caller_id)
            if heard and is_in_earshot and abs(turn.now - at) < CONVERSATION_PAUSE:
                shared = _shared(heard, reply)
                # People do repeat a part of a reply to the device, as in "Hannah" or "tell Hannah to eat".
                is_whole = len(reply) > 2 and shared >= _ECHOED * len(reply) and heard[0] == reply[0]
                if shared >= _ECHOED * len(heard) and (is_whole or shared >= fewest_words):
                    return True
        return False

    def drop_ended(self, now_in: Callable[[str], datetime]) -> None:
        def is_recent(household: str, moment: datetime) -> bool:
            # A clock that was set back leaves moments in the future.
            return abs(now_in(household) - moment) < CONVERSATION_PAUSE

        self._replies = {key: each for key, each in self._replies.items() if is_recent(key[0], each[0])}
        self._last = {key: each for key, each in self._last.items() if is_recent(key[0], each[0])}
        self._heard = {key: each for key, each in self._heard.items() if is_recent(key[0], each[0])}
        self._by_speaker = {key: each for key, each in self._by_speaker.items() if is_recent(key[0], each.at)}
        self._by_device = {key: each for key, each in self._by_device.items() if is_recent(key[0], each.at)}


def _are_alike(heard: list[str], other: list[str]) -> bool:
    if _shared(heard, other) > _SAME_WORDS * len(heard):
        return True
    return bool(heard) and SequenceMatcher(None, " ".join(heard), " ".join(other), False).ratio() > _SAME_LETTERS


def _begins_with(heard: list[str], start: list[str]) -> bool:
    return len(start) >= _FEWEST_OF_A_START and _shared(heard[: len(start) + 1], start) >= _SAME_START * len(start)


def _shared(first: list[str], second: list[str]) -> int:
    return sum(block.size for block in SequenceMatcher(None, first, second, False).get_matching_blocks())


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold().replace("'", "").replace("’", ""))
