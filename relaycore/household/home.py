"""One household at one moment: its records, and the changes that a rule makes to them."""

import secrets
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime, time, timedelta, tzinfo
from typing import Any, TypeVar

from relaycore.errors import RelayError
from relaycore.household import kinds
from relaycore.household.records import Announcement, Person, Preferences
from relaycore.household.registry.skills import SkillRegistry
from relaycore.household.signals import Signal
from relaycore.household.tables import Reader, Rows, Table
from relaycore.inputs import limits
from relaycore.language.moments import say_moment
from relaycore.language.names import same_names, sound_alike
from relaycore.language.pack import Language
from relaycore.skill import RecordKind
from relaycore.store import Changes

T = TypeVar("T")

#: How long an announcement rings, or waits for a room to play it.
ANNOUNCEMENT_LIFE = timedelta(minutes=2)
PREFERENCES_KEY = "household"


@dataclass(frozen=True)
class Policy:
    """The settings that the rules depend on."""

    skills: SkillRegistry
    zone: tzinfo = UTC
    #: How long what somebody said is kept.
    message_life: timedelta = timedelta(hours=24)
    #: Whether a webhook is set, so that receipts are queued for it.
    notifies: bool = False
    #: From when to when the house calls nobody, unless it is urgent or was asked to ring.
    quiet_hours: tuple[time, time] | None = None
    #: The wake word of a household that has not chosen one. None leaves it to the language.
    wake_word: str | None = None
    #: For each channel that works: gives an address in its one spelling, or raises `BadInput`.
    channels: Mapping[str, Callable[[str], str]] = field(default_factory=dict)
    #: For each channel that does not work: the reason.
    channel_faults: Mapping[str, str] = field(default_factory=dict)
    #: Where a person signs in.
    board_url: str | None = None
    #: What each skill's `Configuration` has read from the settings.
    configurations: tuple[object, ...] = ()

    @property
    def language(self) -> Language:
        return self.skills.language

    def configuration(self, kind: type[T]) -> T:
        """A skill's configuration, or its defaults if the settings have not been read."""
        return next((each for each in self.configurations if isinstance(each, kind)), None) or kind()


class Home:
    """The core's tables are attributes, and a skill's are `home[KIND]`. Plugins know this class as `Household`."""

    def __init__(
        self,
        policy: Policy,
        now: datetime,
        serial: int = 0,
        read: Reader = lambda kind, key: {},
        cached: Mapping[str, Rows[Any]] = {},
    ) -> None:
        self.policy, self.skills, self.language = policy, policy.skills, policy.language
        self.now = now.astimezone(UTC)
        #: The store's revision of this household. It orders what happens, whatever the clock does.
        self.serial = serial
        #: What a commit adds to the serial.
        self.advance = 1
        #: Set by a rule that erases something private, so that the store's files are rewritten without it.
        self.needs_scrub = False
        #: Those that have been opened, by the name of their kind.
        self.tables: dict[str, Table[Any]] = {}
        #: All the rows of some kinds, by their names, which then need not be read.
        self.cached = cached
        self._read = read
        self.people, self.preferences, self.counts = self[kinds.PEOPLE], self[kinds.PREFERENCES], self[kinds.COUNTS]
        self.words, self.samples, self.tokens = self[kinds.WORDS], self[kinds.SAMPLES], self[kinds.TOKENS]
        self.observations, self.utterances = self[kinds.OBSERVATIONS], self[kinds.UTTERANCES]
        self.contacts, self.letters = self[kinds.CONTACTS], self[kinds.LETTERS]
        self.announcements = self[kinds.ANNOUNCEMENTS]

    def __getitem__(self, kind: RecordKind[T]) -> Table[T]:
        if kind.name not in self.tables:
            if kind.name not in self.skills.kinds and not isinstance(kind, kinds.Kind):
                raise RelayError(f"the kind {kind.name} is not among its skill's `records`")
            is_cached = isinstance(kind, kinds.Kind) and kind.is_cached
            self.tables[kind.name] = Table(kind, self.now, self._read, is_read_whole=is_cached)
            if kind.name in self.cached:
                self.tables[kind.name].assume(self.cached[kind.name])
        return self.tables[kind.name]

    @property
    def local_now(self) -> datetime:
        return self.now.astimezone(self.policy.zone)

    @property
    def chosen(self) -> Preferences:
        return self.preferences.get(PREFERENCES_KEY) or Preferences()

    @property
    def wake_word(self) -> str:
        return self.chosen.wake_word or self.policy.wake_word or self.language.vocabulary.wake_word

    def say(self, reply: str, /, **slots: object) -> str:
        return self.language.say(reply, **slots)

    def say_moment(self, moment: datetime) -> str:
        return say_moment(moment, self.local_now, self.language)

    def person(self, id_: str | None) -> Person | None:
        """By their id, or a former one."""
        return self.people.derived(_by_every_id).get(id_)

    def name_of(self, person: str | None) -> str:
        return found.name if (found := self.person(person)) else self.language.replies["someone"]

    def id_of(self, name: str) -> str | None:
        members = [each for each in self.people.values() if not self.people.expiry(each.id)]
        meant = same_names(name, [each for member in members for each in self.names_meaning(member)], self.language)
        found = [member.id for member in members if not set(meant).isdisjoint(self.names_meaning(member))]
        return found[0] if len(found) == 1 else None

    def names_meaning(self, person: Person) -> tuple[str, ...]:
        """Their names, and then those of their former ones that are nobody else's now, nor the wake word."""
        if not person.former_names:
            return person.names
        taken = [*self.wake_word.split(), *(name for each in self.people.values() for name in each.spellings)]
        return (*person.names, *(each for each in person.former_names if not sound_alike(each, taken, self.language)))

    def announce(
        self, words: str, *, room: str | None = None, rings: bool = False, if_missed: str | None = None
    ) -> str:
        if not words.strip() or max(len(words), len(if_missed or "")) > limits.MESSAGE_CHARACTERS:
            raise RelayError(f"an announcement must have from 1 to {limits.MESSAGE_CHARACTERS:,} characters")
        # The keys sort in the order in which they were made.
        id_, stale_at = f"{self.serial:012}-{len(self.announcements.changes):03}", self.now + ANNOUNCEMENT_LIFE
        expires = max(stale_at, self.now + self.policy.message_life) if if_missed else stale_at
        self.announcements.put(id_, Announcement(words, self.now, stale_at, room, rings, if_missed), expires)
        return id_

    def send(self, signal: Signal[T]) -> list[T]:
        """Run each skill's listeners for the signal, within this rule's commit. Gives all that they return."""
        return [each for listener in self.skills.listeners_of(signal) for each in listener(self, signal) or ()]

    @contextmanager
    def noting_reads(self) -> Iterator[set[str]]:
        """Gives a set that, once the block has ended, names the kinds that were read in it."""
        for table in self.tables.values():
            table.was_read = False
        kinds: set[str] = set()
        yield kinds
        kinds.update(name for name, table in self.tables.items() if table.was_read)

    def changes(self) -> Changes:
        return {(kind, key): record for kind, table in self.tables.items() for key, record in table.changes.items()}


def _by_every_id(people: Table[Person]) -> dict[str | None, Person]:
    return {id_: each for each in reversed([*people.values()]) for id_ in each.ids}


def new_id() -> str:
    return secrets.token_hex(8)
