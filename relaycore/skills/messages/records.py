"""What is stored of messages. These classes are the stored format: to change one, add a migration."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Literal

from relaycore.household.kinds import WORDS, Kind, always
from relaycore.household.records import Party

StepName = Literal["called", "cut_off", "no_room", "sent", "send_failed", "no_channel", "channel_is_off"]
DECLINED = "declined "


@dataclass(frozen=True)
class Hearing:
    person: str
    at: datetime
    #: Shared by the messages that were played together.
    serial: int
    #: Collected by the person's agent, which is not the same as heard.
    by_agent: bool = False
    #: The observation at which it was played.
    turn: str | None = None
    #: Read in the app, which is not the same as heard either.
    is_read: bool = False
    #: Handed to a device that does not report playback, so nobody knows whether it was heard.
    is_unseen: bool = False
    #: Whether it is to be told once more, for that reason.
    is_owed_again: bool = False

    @property
    def outcome(self) -> Literal["heard", "read", "collected"]:
        return "read" if self.is_read else "collected" if self.by_agent or self.is_unseen else "heard"


@dataclass(frozen=True)
class Step:
    """Something that has happened in trying to reach the recipient of an urgent message."""

    name: StepName
    at: datetime


@dataclass(frozen=True)
class Message:
    """A message's people and times. It outlives its `Words`, so that the sender can still learn what became of it."""

    id: str
    serial: int
    sender: Party
    #: None for everyone.
    recipient: Party | None
    saved_at: datetime
    fades_at: datetime
    not_before: datetime | None = None
    #: The message that this one answers.
    answers: str | None = None
    #: The observation at which it was left.
    turn: str | None = None
    hearings: tuple[Hearing, ...] = ()
    #: The receipts that the sender has had.
    told: tuple[str, ...] = ()
    #: Whether its dates were moved with a clock that jumped ahead, so that it may be older than they say.
    may_be_old: bool = False
    #: Shared by the copies of a message to a group, which has one for each member.
    batch: str | None = None
    is_reminder: bool = False
    #: False for a reminder whose sender is told nothing more of it.
    has_receipts: bool = True
    is_urgent: bool = False
    steps: tuple[Step, ...] = ()
    #: Written to its recipient in the app, and not said about them, so its words are passed on as they stand.
    is_verbatim: bool = False
    #: Worded by the house, as an alarm is, or asked for by its recipient. No blocklist stops it.
    always_passes: bool = False
    #: The phone call in which it was left.
    call: str | None = None

    @property
    def due_at(self) -> datetime:
        return self.not_before or self.saved_at

    @property
    def known_to(self) -> tuple[str | None, ...]:
        return (self.sender.person, *(each.person for each in self.hearings))

    def is_for_one_of(self, ids: Collection[str]) -> bool:
        return self.recipient is not None and self.recipient.person in ids

    def was_left_with(self, other: "Message") -> bool:
        """Whether the two were left in one breath."""
        return (self.turn or self.batch or self.id) == (other.turn or other.batch or other.id)


@dataclass(frozen=True)
class Escalation:
    """The trying to reach those whom an urgent message is for. It ends when all have heard it."""

    #: When the next step is to be taken. None after the last.
    due: datetime | None
    #: Where its sender left it, and is told of each step.
    room: str | None = None
    #: The id of the announcement that calls them.
    call: str | None = None
    #: Pairs of a queued letter's key and the id of the copy that it is about.
    letters: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True)
class Relation:
    """Whom one speaker means by "my husband" or "the twins"."""

    speaker: str
    #: The words without "my" or "the", in lower case.
    key: str
    people: tuple[str, ...]
    #: The observation at which it was told.
    turn: str | None = None


@dataclass(frozen=True)
class Blocklist:
    """Those from whom one member takes no messages."""

    member: str
    senders: tuple[str, ...] = ()
    #: Voices that are not confirmed, and words that are typed at a display.
    blocks_unknown: bool = False

    def without(self, ids: Collection[str]) -> "Blocklist":
        return replace(self, senders=tuple(each for each in self.senders if each not in ids))


@dataclass(frozen=True)
class Playback:
    """The messages and receipts that one turn has reserved. No other turn is given them until `until`."""

    #: Empty for the app, and for an agent.
    device: str
    person: str
    until: datetime
    messages: tuple[str, ...] = ()
    #: Pairs of a message's id and a receipt's key.
    receipts: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True)
class Miss:
    """The latest turn at which a waiting message's recipient spoke, or may have."""

    turn: str
    #: If so, and the message still waits, it was not played to the end.
    was_confirmed: bool


@dataclass(frozen=True)
class Notice:
    """A receipt in the webhook's outbox."""

    message: str
    #: Who heard it, or None if it faded unheard.
    hearing: Hearing | None
    due: datetime
    attempts: int = 0


def declined_key(person: str) -> str:
    """The key, for `Message.told`, of the receipt which says that this member does not take the message."""
    return f"{DECLINED}{person}"


#: By the message's id. Each fades with the words.
MISSES = Kind("miss", Miss, is_cached=True)
#: The words of each are in `home.words`, under its id.
MESSAGES = Kind(
    "message",
    Message,
    people=("sender.person", "recipient.person"),
    parts=(WORDS, MISSES),
    is_cached=True,
    known_to=lambda home, message: () if message.is_reminder else message.known_to,
)
#: By the key of the turn's observation or, for a message that is opened in the app, by its reader's id and its own.
PLAYBACKS = Kind("playback", Playback, is_cached=True)
NOTICES = Kind("notice", Notice)
#: By the member's id.
BLOCKLISTS = Kind(
    "message_blocklist",
    Blocklist,
    people=("member",),
    without_person=lambda home, blocklist, person: blocklist.without(person.ids),
    in_backup=always,
    is_private=True,
    is_cached=True,
    known_to=lambda home, blocklist: [blocklist.member],
)
#: By the speaker's id and the relation's key.
RELATIONS = Kind(
    "relation",
    Relation,
    people=("speaker", "people"),
    in_backup=always,
    is_private=True,
    is_cached=True,
    known_to=lambda home, relation: [relation.speaker],
)
