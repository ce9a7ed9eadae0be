"""A whole household as one document, to move it from one store to another."""

from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any

from pydantic import AwareDatetime, BaseModel, Field, ValidationError
from pydantic_core import from_json, to_json

from relaycore.errors import BadInput, Refusal, Unavailable, list_faults
from relaycore.household import plugin_records
from relaycore.household.home import Home
from relaycore.household.kinds import Kind
from relaycore.household.records import Token
from relaycore.store import Record
from relaycore.store.upgrades import UPGRADES

#: A record may gain a field that has a default. For any other change raise this, and add to `UPGRADES`.
FORMAT = 2


class _Entry(BaseModel):
    expires: AwareDatetime | None
    value: Any

    @classmethod
    def of(cls, record: Record) -> "_Entry":
        expires = None if record.expires is None else datetime.fromtimestamp(record.expires, UTC)
        return cls(expires=expires, value=from_json(record.body))

    def as_record(self) -> Record:
        return Record(to_json(self.value), self.expires.timestamp() if self.expires else None)

    def is_live(self, now: datetime) -> bool:
        return self.expires is None or self.expires > now


class Parcel(BaseModel):
    """One household's records, as they are exported or backed up."""

    format: int
    household: str
    demo: bool
    serial: int = Field(ge=0, lt=2**53)
    #: By kind and key.
    records: dict[str, dict[str, _Entry]]

    def upgraded(self) -> "Parcel":
        """The same in today's format."""
        records = {kind: dict(entries) for kind, entries in self.records.items()}

        def read(kind: str) -> dict[str, Record]:
            return {key: entry.as_record() for key, entry in records.get(kind, {}).items()}

        for upgrade in (each for number, each in UPGRADES.items() if number > self.format):
            for (kind, key), record in upgrade(read).items():
                records[kind][key] = _Entry.of(record)
        return self.model_copy(update={"format": FORMAT, "records": records})


def pack(
    home: Home,
    household: str,
    demo: bool,
    wanted: Callable[[Kind[Any], Any, datetime | None], bool] = lambda kind, record, expires: True,
) -> Parcel:
    plugin_records.require_all_known(home)
    records = {
        kind.name: {
            key: _Entry(expires=home[kind].expiry(key), value=home[kind].format.dump_python(value, mode="json"))
            for key, value in home[kind].items()
            if wanted(kind, value, home[kind].expiry(key))
        }
        for kind in plugin_records.every_kind(home)
    }
    return Parcel(format=FORMAT, household=household, demo=demo, serial=home.serial, records=records)


def add_tokens(parcel: Parcel, tokens: dict[str, _Entry]) -> None:
    """Add the hashes of the household's tokens, so that every device stays paired."""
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
    if damage := _damage(home):
        raise Unavailable(f"{damage}. Restore a backup")


def _damage(home: Home) -> str | None:
    """Reads every record, and says what is wrong with one that is well formed."""
    for name, kind in home.skills.kinds.items():
        for record in home[kind].values():
            if fault := kind.damage(home, record):
                return f"a {name} record is damaged: {fault}"
    return None


def require_vacant(home: Home, parcel: Parcel) -> None:
    built_in = (kind for name, kind in home.skills.kinds.items() if not plugin_records.is_a_plugins(name))
    if home.people or home.samples or any(home[kind] for kind in built_in if kind.people):
        raise Refusal("household_exists", f"this store already has people, messages or voices in {parcel.household!r}")


def unpack(home: Home, parcel: Parcel) -> None:
    require_vacant(home, parcel)
    _fill(home, parcel, *parcel.records.keys() - {"token"})
    # Messages are ordered by the serial at which they were saved, so it must not start again.
    home.advance = max(parcel.serial - home.serial, 1)


def unpack_tokens(keyring: Home, parcel: Parcel) -> None:
    _fill(keyring, parcel, *parcel.records.keys() & {"token"})


def _fill(home: Home, parcel: Parcel, *kinds: str) -> None:
    parcel = parcel.upgraded()
    for kind in kinds:
        declared = plugin_records.as_json(kind) if plugin_records.is_a_plugins(kind) else home.skills.kinds.get(kind)
        if declared is None:
            raise BadInput(f"it holds an unknown kind of record, {kind[:40]!r}")
        table = home[declared]
        for key, entry in parcel.records[kind].items():
            try:
                value = table.format.validate_json(to_json(entry.value))
            except ValidationError as error:
                raise BadInput(f"a {kind} record is damaged: {list_faults(error)}") from error
            if entry.is_live(home.now):
                table.put(key, value, entry.expires)
