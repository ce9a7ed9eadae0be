"""A whole household as one document, to move it from one store to another."""

from collections.abc import Container
from datetime import datetime
from typing import Any

from pydantic import AwareDatetime, BaseModel, Field, ValidationError
from pydantic_core import to_json

from relaycore.errors import BadInput, Refusal, Unavailable, list_faults
from relaycore.household.home import Home
from relaycore.household.records import Token

#: A record may gain a field that has a default. For any other change raise this, and go on reading the older ones.
FORMAT = 1


class _Entry(BaseModel):
    expires: AwareDatetime | None
    value: Any

    def is_live(self, now: datetime) -> bool:
        return self.expires is None or self.expires > now


class Parcel(BaseModel):
    format: int
    household: str
    demo: bool
    serial: int = Field(ge=0, lt=2**53)
    #: By kind and key.
    records: dict[str, dict[str, _Entry]]


def pack(home: Home, household: str, demo: bool, kinds: Container[str] | None = None) -> Parcel:
    records = {
        kind: {
            key: _Entry(expires=table.expiry(key), value=table.format.dump_python(value, mode="json"))
            for key, value in table.items()
        }
        for kind, table in home.tables.items()
        if kinds is None or kind in kinds
    }
    return Parcel(format=FORMAT, household=household, demo=demo, serial=home.serial, records=records)


def add_tokens(parcel: Parcel, tokens: dict[str, _Entry]) -> None:
    """Their hashes go too, so that every device stays paired."""
    parcel.records["token"] = {key: each for key, each in tokens.items() if each.value["household"] == parcel.household}


def check(blank: Home, parcel: Parcel) -> None:
    """Refuse a parcel that could be unpacked only in part."""
    _fill(blank, parcel, *parcel.records)
    if damage := _damage(blank):
        raise BadInput(damage)
    tokens: list[Token] = list(blank.tokens.values())
    if not parcel.household.strip() or any(token.household != parcel.household for token in tokens):
        raise BadInput("it names no household, or holds another household's token")


def require_readable(home: Home) -> None:
    """Read every record, so that damage is found before a turn trips over it."""
    for table in home.tables.values():
        table.values()
    if damage := _damage(home):
        raise Unavailable(f"{damage}. Restore a backup")


def _damage(home: Home) -> str | None:
    """What is wrong with records that are each well formed."""
    if not all(person.names for person in home.people.values()):
        return "a person record is damaged: it has no name"
    if not all((state := home.thread_states.get(key)) and state.history for key in home.threads):
        return "a thread record is damaged: its list or its history is missing"
    if not all(task.history for task in (*home.tasks.values(), *home.past_tasks.values())):
        return "a task record is damaged: it has no history"
    return None


def require_vacant(home: Home, parcel: Parcel) -> None:
    if home.people or home.messages or home.samples:
        raise Refusal("household_exists", f"this store already has people, messages or voices in {parcel.household!r}")


def unpack(home: Home, parcel: Parcel) -> None:
    require_vacant(home, parcel)
    _fill(home, parcel, *parcel.records.keys() - {"token"})
    # Messages are ordered by the serial at which they were saved, so it must not start again.
    home.advance = max(parcel.serial - home.serial, 1)


def unpack_tokens(keyring: Home, parcel: Parcel) -> None:
    _fill(keyring, parcel, *parcel.records.keys() & {"token"})


def _fill(home: Home, parcel: Parcel, *kinds: str) -> None:
    for kind in kinds:
        if (table := home.tables.get(kind)) is None:
            raise BadInput(f"it holds an unknown kind of record, {kind[:40]!r}")
        for key, entry in parcel.records[kind].items():
            try:
                value = table.format.validate_json(to_json(entry.value))
            except ValidationError as error:
                raise BadInput(f"a {kind} record is damaged: {list_faults(error)}") from error
            if entry.is_live(home.now):
                table.put(key, value, entry.expires)
