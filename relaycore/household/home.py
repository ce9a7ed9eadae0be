"""One household at one moment: its records as typed tables, and the changes made to them."""

import math
import secrets
from collections.abc import Callable, ItemsView, Iterator, Mapping, ValuesView
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, tzinfo
from functools import cache, cached_property
from typing import Any, TypeVar, cast

from pydantic import TypeAdapter, ValidationError

from relaycore.errors import Unavailable
from relaycore.household.errand_records import Contact, QueuedLetter, Task, Thread, ThreadState
from relaycore.household.plan_records import Plan, Review
from relaycore.household.reach import Reach
from relaycore.household.records import (
    Message,
    Notice,
    Observation,
    Person,
    Playback,
    Preferences,
    Token,
    Utterance,
    Words,
)
from relaycore.language.pack import Language
from relaycore.planning.routine import Routine
from relaycore.store import Changes, Record
from relaycore.voices.samples import Sample

T = TypeVar("T")

#: Reads a kind's records, or the one with a key.
Reader = Callable[[str, str | None], Mapping[str, Record]]
#: Records as values, by key, each with its expiry.
Rows = dict[str, tuple[T, float | None]]


@dataclass(frozen=True)
class Policy:
    """The settings that the rules depend on."""

    language: Language
    zone: tzinfo = UTC
    message_life: timedelta = timedelta(hours=24)
    #: Whether receipts also go to the webhook's outbox.
    notifies: bool = False
    reach: Reach = Reach()


@cache
def _adapter(model: type) -> TypeAdapter[Any]:
    return TypeAdapter(model)


class Table(Mapping[str, T]):
    """Read from the store only when asked for, and by key unless it is iterated."""

    def __init__(self, kind: str, model: type[T], read: Reader) -> None:
        self.kind = kind
        self.changes: dict[str, Record | None] = {}
        self.format: TypeAdapter[T] = _adapter(cast(type, model))
        self._read = read
        self._rows: Rows[T] = {}
        self._whole = False

    def __getitem__(self, key: str) -> T:
        if not self._whole and key not in self._rows and key not in self.changes:
            self._load(key)
        return self._rows[key][0]

    def __iter__(self) -> Iterator[str]:
        return iter(list(self._all()))

    def __len__(self) -> int:
        return len(self._all())

    def values(self) -> ValuesView[T]:
        return self._snapshot().values()

    def items(self) -> ItemsView[str, T]:
        return self._snapshot().items()

    @property
    def rows(self) -> Rows[T] | None:
        """All of them, if all have been read."""
        return self._rows if self._whole else None

    def assume(self, rows: Rows[T], now: float) -> None:
        """These are all that the store holds, so it need not be read."""
        self._rows, self._whole = {key: rows[key] for key in sorted(rows) if (rows[key][1] or math.inf) > now}, True

    def expiry(self, key: str) -> datetime | None:
        expires = self._rows[key][1] if key in self else None
        return None if expires is None else datetime.fromtimestamp(expires, UTC)

    def put(self, key: str, value: T, expires: datetime | None) -> None:
        record = Record(self.format.dump_json(value), expires.timestamp() if expires else None)
        self._rows[key], self.changes[key] = (value, record.expires), record

    def update(self, key: str, value: T) -> None:
        """Change a record and keep its expiry."""
        self.put(key, value, self.expiry(key))

    def delete(self, key: str) -> None:
        self._rows.pop(key, None)
        self.changes[key] = None

    def _snapshot(self) -> dict[str, T]:
        return {key: row[0] for key, row in self._all().items()}

    def _all(self) -> Rows[T]:
        if not self._whole:
            self._load(None)
            self._whole = True
        return self._rows

    def _load(self, key: str | None) -> None:
        parse = self.format.validate_json
        for name, record in self._read(self.kind, key).items():
            if name not in self.changes:
                try:
                    self._rows[name] = parse(record.body), record.expires
                except ValidationError as error:
                    raise Unavailable(f"a stored {self.kind} record is damaged. Restore a backup") from error


class Home:
    def __init__(self, policy: Policy, now: datetime, serial: int = 0, read: Reader = lambda kind, key: {}) -> None:
        self.policy, self.language = policy, policy.language
        self.now = now.astimezone(UTC)
        #: Orders what happens in this household, whatever the clock does.
        self.serial = serial
        #: What a commit adds to the serial.
        self.advance = 1
        #: Set by a rule that has promised to erase something.
        self.needs_scrub = False
        self.people = Table("person", Person, read)
        self.preferences = Table("preferences", Preferences, read)
        self.counts = Table("count", int, read)
        self.messages = Table("message", Message, read)
        self.words = Table("words", Words, read)
        self.samples = Table("sample", Sample, read)
        self.observations = Table("observation", Observation, read)
        self.utterances = Table("utterance", Utterance, read)
        self.playbacks = Table("playback", Playback, read)
        self.notices = Table("notice", Notice, read)
        self.tokens = Table("token", Token, read)
        self.threads = Table("thread", Thread, read)
        self.thread_states = Table("thread_state", ThreadState, read)
        self.tasks = Table("task", Task, read)
        self.past_tasks = Table("past_task", Task, read)
        #: JPEGs in base64, by task.
        self.screenshots = Table("screenshot", str, read)
        self.contacts = Table("contact", Contact, read)
        self.letters = Table("letter", QueuedLetter, read)
        self.routines = Table("routine", Routine, read)
        self.plans = Table("plan", Plan, read)
        self.reviews = Table("review", Review, read)

    @property
    def local_now(self) -> datetime:
        return self.now.astimezone(self.policy.zone)

    @cached_property
    def tables(self) -> dict[str, Table[Any]]:
        return {value.kind: value for value in vars(self).values() if isinstance(value, Table)}

    def changes(self) -> Changes:
        return {(kind, key): record for kind, table in self.tables.items() for key, record in table.changes.items()}


def new_id() -> str:
    return secrets.token_hex(8)
