"""The kinds of record that the core stores, and what the core knows of every kind."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from typing import TYPE_CHECKING, Any, TypeVar

from pydantic_core import to_json

from relaycore.household.oauth.records import Consent, Registration
from relaycore.household.records import (
    TRADED_FOR,
    Announcement,
    Contact,
    Observation,
    Person,
    Pin,
    Preferences,
    QueuedLetter,
    Token,
    Utterance,
    Words,
)
from relaycore.skill import RecordKind
from relaycore.voices.samples import Sample

if TYPE_CHECKING:
    from relaycore.household.home import Home

T = TypeVar("T")
_SEVERAL = (list, tuple, set, frozenset)


def _field(record: Any, path: str) -> Any:
    for name in path.split("."):
        record = getattr(record, name, None)
    return record


def never(record: object, expires: datetime | None) -> bool:
    return False


def always(record: object, expires: datetime | None) -> bool:
    return True


def if_it_lasts(record: object, expires: datetime | None) -> bool:
    return expires is None


@dataclass(frozen=True, kw_only=True)
class Kind(RecordKind[T]):
    """A `RecordKind` with the further choices that built-in records need. They set each record's expiry themselves."""

    #: It is given the whole `Home`.
    on_due: "Callable[[Home, str, T], None] | None" = None  # type: ignore[assignment]
    #: Whether a backup holds a record, given its expiry. Nothing that could be acted on a second time belongs there.
    in_backup: Callable[[T, datetime | None], bool] = never
    #: Whether the store's files are rewritten when one expires, to leave no trace of it.
    is_private: bool = False
    #: Whether nearly every turn reads them, so that they are worth caching. They are read whole.
    #: Never for what was said.
    is_cached: bool = False
    #: The kinds that hold more of the same thing under the same key, and are erased with it.
    parts: tuple[RecordKind[Any], ...] = ()
    #: For a record that several people share: what is left of it once one is forgotten. None erases it.
    without_person: "Callable[[Home, T, Person], T | None] | None" = None
    #: The ids of those whom a record names and who already know of it. The app tells them, and only them, that it is
    #: kept. The replies `kept_KIND` and `kept_KIND_for` say what such records are, and how long they last.
    known_to: "Callable[[Home, T], Iterable[str | None]] | None" = None
    #: Says what is wrong with a stored record that is well formed, if anything is.
    damage: "Callable[[Home, T], str | None]" = lambda home, record: None

    @classmethod
    def of(cls, declared: RecordKind[T]) -> "Kind[T]":
        """A plugin's declaration as a `Kind`: private, and backed up unless it fades."""
        if isinstance(declared, Kind):
            return declared
        kind = cls(**vars(declared), in_backup=if_it_lasts, is_private=True)
        return replace(kind, known_to=kind._sole_person_in) if kind.people else kind

    def people_in(self, record: T) -> set[str]:
        """The ids in the fields that `people` names. A field may hold one id, several or none."""
        values = (_field(record, path) for path in self.people)
        return {str(id_) for value in values if value for id_ in (value if isinstance(value, _SEVERAL) else [value])}

    def _sole_person_in(self, home: "Home", record: T) -> set[str]:
        """A plugin does not say whose a record is. One that is not yet due, or holds two ids, may be a secret."""
        if self.due and (due := _field(record, self.due)) and due > home.now:
            return set()
        stored = to_json(record, serialize_unknown=True).decode()
        named = [each for each in home.people.values() if any(id_ in stored for id_ in each.ids)]
        return self.people_in(record) if len(named) == 1 else set()


# A person whose name was only overheard has an expiry, and so is in no backup.
PEOPLE = Kind(
    "person",
    Person,
    in_backup=if_it_lasts,
    is_private=True,
    is_cached=True,
    damage=lambda home, person: None if person.names else "it has no name",
)
PREFERENCES = Kind("preferences", Preferences, in_backup=always, is_cached=True)
COUNTS = Kind("count", int, in_backup=always)
WORDS = Kind("words", Words, is_private=True)
SAMPLES = Kind("sample", Sample, in_backup=always, is_private=True, is_cached=True)
OBSERVATIONS = Kind("observation", Observation, is_cached=True)
UTTERANCES = Kind("utterance", Utterance, is_cached=True)
# One-time codes and refresh tokens are in no backup: one that has been used since would work again.
TOKENS = Kind("token", Token, in_backup=lambda token, expires: token.kind not in TRADED_FOR and not token.is_connection)
REGISTRATIONS, CONSENTS = Kind("oauth_registration", Registration), Kind("oauth_consent", Consent)
#: By their idempotency keys.
CALLS_MADE = Kind("call_made", bool)
CONTACTS = Kind("contact", Contact, in_backup=always, people=("person",))
PINS = Kind("pin", Pin, in_backup=always, people=("person",), known_to=lambda home, pin: [pin.person])
LETTERS = Kind("letter", QueuedLetter, people=("people",))
ANNOUNCEMENTS = Kind(
    "announcement",
    Announcement,
    is_private=True,
    without_person=lambda home, each, person: None if person.is_named_in(f"{each.words} {each.if_missed}") else each,
)

CORE_KINDS: tuple[Kind[Any], ...] = (
    PEOPLE, PREFERENCES, COUNTS, WORDS, SAMPLES, OBSERVATIONS, UTTERANCES, TOKENS, CONTACTS, LETTERS, ANNOUNCEMENTS,
    CALLS_MADE, REGISTRATIONS, CONSENTS, PINS,
)  # fmt: skip
