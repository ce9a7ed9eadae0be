"""The protocol that every store implements: JSON records by household, kind and key, with optimistic locking."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Protocol

from relaycore.errors import Unavailable


@dataclass(frozen=True)
class Record:
    #: JSON.
    body: bytes = field(repr=False)
    #: Seconds since the epoch. From then on the record is not read, and `purge` removes it.
    expires: float | None = None


#: By kind and key. None deletes.
Changes = Mapping[tuple[str, str], Record | None]


class Conflict(Exception):
    """The household changed after it was read."""


class StillRead(Unavailable):
    """A scrub cannot finish yet, because another program is reading the store, as a backup does."""

    def __init__(self, store: str) -> None:
        super().__init__(f"another program is using {store}, so what was removed cannot be wiped from its files yet")


class Store(Protocol):
    #: Where it is, with no password.
    name: str

    def revision(self, household: str) -> int:
        """The household's version number, which every commit raises. 0 if it has none yet."""

    def read(self, household: str, kind: str, now: float, key: str | None = None) -> dict[str, Record]:
        """The live records of a kind, or the one with this key, in order of key."""

    def commit(self, household: str, revision: int, changes: Changes, advance: int = 1) -> None:
        """Apply all the changes and add `advance` to the revision. Raises `Conflict` if it is no longer `revision`."""

    def households(self, kind: str | None = None) -> list[str]:
        """The households that have had any record, or have one of this kind."""

    def purge(self, now: float, household: str | None = None) -> set[str]:
        """Remove the expired records, and return their kinds."""

    def next_expiry(self, now: float) -> float | None:
        """When the first of the live records expires, if any does."""

    def scrub(self) -> None:
        """Leave no trace of removed records in any file that can be reached, or raise `StillRead`."""

    def close(self) -> None: ...


def too_new(name: str, version: int) -> Unavailable:
    return Unavailable(f"{name} was written by a newer Family Relay (format {version}). Upgrade this one")
