"""Records on disk, behind a narrow protocol."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Protocol


@dataclass(frozen=True)
class Record:
    #: JSON.
    body: bytes = field(repr=False)
    #: Seconds since the epoch. From then on the record is not read, and `purge` removes it.
    expires: float | None = None


class Conflict(Exception):
    """The household changed after it was read."""


class Store(Protocol):
    def revision(self, household: str) -> int:
        """A number that every commit raises."""

    def read(self, household: str, kind: str, now: float, key: str | None = None) -> dict[str, Record]:
        """The live records of a kind, or the one with this key, in order of key."""

    def commit(self, household: str, revision: int, changes: Mapping[tuple[str, str], Record | None]) -> None:
        """Apply all the changes, by kind and key, or raise `Conflict`. None deletes."""

    def households(self, kind: str | None = None) -> list[str]:
        """The households that have any record, or one of this kind."""

    def purge(self, now: float, household: str | None = None) -> set[str]:
        """Remove the expired records, and return their kinds."""

    def scrub(self) -> None:
        """Leave no trace of removed records in any file."""

    def close(self) -> None: ...
