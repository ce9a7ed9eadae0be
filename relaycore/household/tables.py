"""One household's records of one kind, as typed values, with the changes made to them."""

import math
from collections.abc import Callable, ItemsView, Iterator, Mapping, ValuesView
from datetime import UTC, datetime
from functools import cache
from operator import attrgetter
from typing import Any, TypeVar, cast

from pydantic import TypeAdapter, ValidationError

from relaycore.errors import RelayError, Unavailable, list_faults
from relaycore.inputs import limits
from relaycore.skill import RecordKind
from relaycore.store import Record

T = TypeVar("T")
#: Reads a kind's records, or the one with a key.
Reader = Callable[[str, str | None], Mapping[str, Record]]
#: Records as values, by key, each with its expiry.
Rows = dict[str, tuple[T, float | None]]


@cache
def _adapter(model: type) -> TypeAdapter[Any]:
    return TypeAdapter(model)


class Table(Mapping[str, T]):
    """Records by key. Each is read from the store when first asked for, and all are if it is iterated."""

    def __init__(self, kind: RecordKind[T], now: datetime, read: Reader) -> None:
        self.kind = kind.name
        self._due_field = kind.due
        self._fades_at = now + kind.lasts if kind.lasts else None
        self.changes: dict[str, Record | None] = {}
        self.format: TypeAdapter[T] = _adapter(cast(type, kind.model))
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
        """Every row, or None unless all have been read."""
        return self._rows if self._whole else None

    def assume(self, rows: Rows[T], now: float) -> None:
        """Take cached rows for all that the store holds, so that it need not be read."""
        self._rows, self._whole = {key: rows[key] for key in sorted(rows) if (rows[key][1] or math.inf) > now}, True

    def expiry(self, key: str) -> datetime | None:
        expires = self._rows[key][1] if key in self else None
        return None if expires is None else datetime.fromtimestamp(expires, UTC)

    def put(self, key: str, value: T, expires: datetime | None) -> None:
        record = Record(self.format.dump_json(value), expires.timestamp() if expires else None)
        self._rows[key], self.changes[key] = (value, record.expires), record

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
                    self._rows[name] = parse(record.body, by_name=True), record.expires
                except ValidationError as error:
                    raise Unavailable(f"a stored {self.kind} record is damaged. Restore a backup") from error
