"""The last few exchanges at each device. They hold what was said, so they live only in memory, and briefly."""

from dataclasses import dataclass
from datetime import datetime

from relaycore.household.observing import CONVERSATION_PAUSE
from relaycore.turn import Turn
from relaycore.values import Exchange

_EXCHANGES = 4


@dataclass(frozen=True)
class _Conversation:
    id: str | None
    at: datetime
    exchanges: tuple[Exchange, ...]


class Conversations:
    def __init__(self) -> None:
        self._by_device: dict[tuple[str, str], _Conversation] = {}

    def history(self, turn: Turn) -> tuple[Exchange, ...]:
        current = self._by_device.get((turn.household, turn.device))
        return current.exchanges if current and current.id == turn.conversation else ()

    def add(self, turn: Turn, exchange: Exchange) -> None:
        exchanges = (*self.history(turn), exchange)[-_EXCHANGES:]
        self._by_device[turn.household, turn.device] = _Conversation(turn.conversation, turn.now, exchanges)

    def drop_ended(self, now: datetime) -> None:
        self._by_device = {key: each for key, each in self._by_device.items() if now - each.at < CONVERSATION_PAUSE}
