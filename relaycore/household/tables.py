"""One household's records of one kind, as typed values, with the changes made to them."""

import math
from collections.abc import Callable, ItemsView, Iterator, Mapping, ValuesView
from datetime import UTC, datetime
from functools import cache, cached_property
from operator import attrgetter
from typing import Any, TypeVar, cast

from pydantic import TypeAdapter, ValidationError

from relaycore.errors import RelayError, Unavailable, list_faults
from relaycore.inputs import limits
from relaycore.skill import RecordKind
from relaycore.store import Record

T = TypeVar("T")
R = TypeVar("R")
#: Reads a kind's records, or the one with a key.
Reader = Callable[[str, str | None], Mapping[str, Record]]
#: Records as values, by key, each with its expiry.
Rows = dict[str, tuple[T, float | None]]


@cache
def _adapter(model: type) -> TypeAdapter[Any]:
    return TypeAdapter(model)


def unexpired(rows: Rows[T], now: float) -> Rows[T]:
    """In the order of their keys, as a store gives them."""
    return {key: rows[key] for key in sorted(rows) if (rows[key][1] or math.inf) > now}


class Table(Mapping[str, T]):
    """Records by key. Each is read from the store when first asked for, and all are if it is iterated."""

    def __init__(self, kind: RecordKind[T], now: datetime, read: Reader, is_read_whole: bool = False) -> None:
        """If it `is_read_whole`, asking for one record reads them all."""
        self.kind = kind.name
        self._due_field = kind.due
        self._fades_at = now + kind.lasts if kind.lasts else None
        self.changes: dict[str, Record | None] = {}
        self.format: TypeAdapter[T] = _adapter(cast(type, kind.model))
        self._read, self._is_read_whole = read, is_read_whole
        self._now, self._whole = now.timestamp(), False
        self._assumed: Rows[T] = {}
        self._derived: dict[object, Any] = {}
        #: Set by every read.
        self.was_read = False

    def __getitem__(self, key: str) -> T:
        self.was_read = True
        if not self._whole and key not in self._rows and key not in self.changes:
            self._load(None if self._is_read_whole else key)
        return self._rows[key][0]

    def __iter__(self) -> Iterator[str]:
        return iter(list(self._all()))

    def __len__(self) -> int:
        return len(self._all())

    def values(self) -> ValuesView[T]:
        return self._snapshot().values()

    def items(self) -> ItemsView[str, T]:
        return self._snapshot().items()

    def derived(self, work: Callable[["Table[T]"], R]) -> R:
        """What `work` makes of the table, such as an index. It is made again only after a change."""
        self.was_read = True
        if work not in self._derived:
            self._derived[work] = work(self)
        made: R = self._derived[work]
        return made

    def read_whole(self) -> None:
        """For a rule that is about to ask for many, which would each be a query."""
        self._all()

    @property
    def rows(self) -> Rows[T] | None:
        """Every row, or None unless all have been read."""
        return vars(self).get("_rows", self._assumed) if self._whole else None

    def assume(self, rows: Rows[T]) -> None:
        """Take cached rows for all that the store holds, so that it need not be read."""
        self._assumed, self._whole = rows, True

    def expiry(self, key: str) -> datetime | None:
        expires = self._rows[key][1] if key in self else None
        return None if expires is None else datetime.fromtimestamp(expires, UTC)

    def put(self, key: str, value: T, expires: datetime | None) -> None:
        record = Record(self.format.dump_json(value), expires.timestamp() if expires else None)
        self._rows[key], self.changes[key] = (value, record.expires), record
        self._derived.clear()

    def save(self, key: str, value: T) -> None:
        """Put a plugin's record, for as long as its kind lasts. One that could not be used later is refused now."""
        if not (isinstance(key, str) and key.isprintable() and len(key) <= limits.KEY_CHARACTERS):
            raise RelayError(f"{self.kind}: a key must be one line, of at most {limits.KEY_CHARACTERS} characters")
        if len(stored := self.format.dump_json(value, warnings=False)) > limits.RECORD_BYTES:
            raise RelayError(f"{self.kind}: a record may have at most {limits.RECORD_BYTES:,} bytes")
        try:
            value = self.format.validate_json(stored, by_name=True)
        except ValidationError as error:
            raise RelayError(f"{self.kind}: {list_faults(error)}") from error
        due = attrgetter(self._due_field)(value) if self._due_field else None
        if due is not None and not (isinstance(due, datetime) and due.tzinfo):
            raise RelayError(f"{self.kind}: {self._due_field} must be a datetime with a zone, like home.local_now")
        self.put(key, value, self._fades_at)

    def update(self, key: str, value: T) -> None:
        """Change a record and keep its expiry."""
        self.put(key, value, self.expiry(key))

    def delete(self, key: str) -> None:
        self._rows.pop(key, None)
        self.changes[key] = None
        self._derived.clear()

    @cached_property
    def _rows(self) -> Rows[T]:
        """Made on first use, since a rule uses few of its tables."""
        return unexpired(self._assumed, self._now)

    def _snapshot(self) -> dict[str, T]:
        """A copy, so that a rule may write while it iterates."""
        return self.derived(Table._copy)

    def _copy(self) -> dict[str, T]:
        return {key: row[0] for key, row in self._all().items()}

    def _all(self) -> Rows[T]:
        self.was_read = True
        if not self._whole:
            self._load(None)
        return self._rows

    def _load(self, key: str | None) -> None:
        parse = self.format.validate_json
        for name, record in self._read(self.kind, key).items():
            if name not in self.changes:
                try:
                    self._rows[name] = parse(record.body, by_name=True), record.expires
                except ValidationError as error:
                    raise Unavailable(f"a stored {self.kind} record is damaged. Restore a backup") from error
        self._whole = key is None
