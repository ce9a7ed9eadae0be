"""The last few exchanges at each device. They hold what was said, so they live only in memory, and briefly."""

import re
from dataclasses import dataclass
from datetime import datetime
from difflib import SequenceMatcher

from relaycore.household.observing import CONVERSATION_PAUSE
from relaycore.turn import Turn
from relaycore.values import Exchange

_EXCHANGES = 4
#: The share of its words that an echo has from the reply, allowing for a few that are misheard.
_ECHOED = 0.75


@dataclass(frozen=True)
class _Conversation:
    id: str | None
    at: datetime
    exchanges: tuple[Exchange, ...]


class Conversations:
    def __init__(self) -> None:
        self._by_device: dict[tuple[str, str], _Conversation] = {}
        self._replies: dict[tuple[str, str], tuple[datetime, list[str]]] = {}

    def history(self, turn: Turn) -> tuple[Exchange, ...]:
        current = self._by_device.get((turn.household, turn.device))
        return current.exchanges if current and current.id == turn.conversation else ()

    def add(self, turn: Turn, exchange: Exchange) -> None:
        exchanges = (*self.history(turn), exchange)[-_EXCHANGES:]
        self._by_device[turn.household, turn.device] = _Conversation(turn.conversation, turn.now, exchanges)

    def note_reply(self, turn: Turn) -> None:
        if turn.reply:
            self._replies[turn.household, turn.device] = turn.now, _words(turn.reply)

    def awaits_answer(self, turn: Turn) -> bool:
        """Whether the device has just asked a question."""
        current = self._by_device.get((turn.household, turn.device))
        return bool(
            current and turn.now - current.at < CONVERSATION_PAUSE and current.exchanges[-1].answer.endswith("?")
        )

    def is_echo(self, turn: Turn) -> bool:
        """Whether this is the device hearing a reply. Told by the words, since a member may sound like its voice."""
        heard = _words(turn.words or "") if turn.audio else []
        for (household, _), (at, reply) in self._replies.items():
            if heard and household == turn.household and abs(turn.now - at) < CONVERSATION_PAUSE:
                shared = sum(block.size for block in SequenceMatcher(None, heard, reply, False).get_matching_blocks())
                # People do repeat a part of a reply to the device, as in "Hannah" or "tell Hannah to eat".
                is_whole = len(reply) > 2 and shared >= _ECHOED * len(reply) and heard[0] == reply[0]
                if shared >= _ECHOED * len(heard) and (is_whole or (turn.overheard and shared > 1)):
                    return True
        return False

    def drop_ended(self, now: datetime) -> None:
        self._replies = {key: each for key, each in self._replies.items() if now - each[0] < CONVERSATION_PAUSE}
        self._by_device = {key: each for key, each in self._by_device.items() if now - each.at < CONVERSATION_PAUSE}


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold().replace("'", "").replace("’", ""))
