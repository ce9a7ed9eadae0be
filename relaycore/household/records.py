"""What the core stores of a household. These classes are the stored format: to change one, add a migration."""

import re
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from relaycore.household.oauth.records import Grant
from relaycore.values import Announces, State
from relaycore.voices.recognition import Reason

Role = Literal["adult", "guardian", "child", "helper"]
#: A member's role, or "unknown" for anybody whose voice is not confirmed.
Controller = Literal[Role, "unknown"]
WakeMode = Literal["wake_word", "follow_up", "always"]
#: A "pairing" code is traded once for a "device" token, and a "sign_in" code for a "person" token.
#: A "service" is an OAuth client that acts for no member.
TokenKind = Literal["device", "agent", "person", "pairing", "sign_in", "service"]
TRADED_FOR: dict[TokenKind, TokenKind] = {"pairing": "device", "sign_in": "person"}


@dataclass(frozen=True)
class Preferences:
    #: None for the language's default.
    wake_word: str | None = None
    wake_mode: WakeMode = "follow_up"
    #: Whether voices may be learned. None until somebody has answered.
    consent: bool | None = None
    #: Whether talk that is not meant for the device may go to a cloud provider.
    cloud_overhearing: bool = False
    #: Who may use a provider that controls the home.
    home_controllers: tuple[Controller, ...] = ("adult", "guardian")


@dataclass(frozen=True)
class Person:
    """Somebody whom the household has a name for. Their voice may not be known yet."""

    id: str
    #: The first is the one that the device says.
    names: tuple[str, ...]
    #: Set by an adult. Somebody who was only learned from talk has none.
    role: Role | None = None
    #: The ids of those who turned out to be this person. Older records still use them.
    former_ids: tuple[str, ...] = ()
    #: False once they have opted out.
    learn_voice: bool = True
    #: None for the household's mode.
    wake_mode: WakeMode | None = None
    #: How their first name sounds, as an adult has respelt it: "shiv-awn".
    said_as: str | None = None
    #: What was heard for their name, each time that a speaker then said that they were meant. The oldest is first.
    heard_as: tuple[str, ...] = ()
    #: Whether a speaker has said that they are none of those whom their name sounds like.
    is_distinct: bool = False
    #: What they were called before each rename, the oldest first. Somebody else may have one of those names by now.
    former_names: tuple[str, ...] = ()

    def is_named_in(self, text: str) -> bool:
        return any(re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text) for name in (*self.names, *self.former_names))

    @property
    def name(self) -> str:
        return self.names[0]

    @property
    def spellings(self) -> tuple[str, ...]:
        return (*self.names, self.said_as) if self.said_as else self.names

    @property
    def ids(self) -> tuple[str, ...]:
        return (self.id, *self.former_ids)


@dataclass(frozen=True)
class Party:
    """A person or, until their voice has a name, the sample of what they said. Neither, for typed words."""

    person: str | None = None
    sample: str | None = None


@dataclass(frozen=True, repr=False)
class Words:
    """What fades: the words of a message, or of a text, mail or call, under its id."""

    text: str
    condition: str | None = None
    #: Whether their time runs from a later moment than that at which they were said.
    is_held: bool = False
    #: A sentence of the house's own, which is said after them.
    note: str | None = None


@dataclass(frozen=True)
class Observation:
    """Who one utterance was taken to be from. Its key is the SHA-256 of the id that the device was given."""

    device: str
    state: State
    reason: Reason
    people: tuple[str, ...]
    sample: str | None
    #: The device's previous observation, and whether that may have been the same voice.
    previous: str | None = None
    follows: bool = False
    #: How often each voice that has no name had been heard by then.
    unnamed: tuple[int, ...] = ()
    #: The channel, if the words were written from a member's phone number or address.
    channel: str | None = None
    is_typed: bool = False
    announces: Announces = "here"
    #: On a phone call, the member whose number it came from.
    phoned_from: str | None = None


@dataclass(frozen=True)
class Utterance:
    """The last thing that a device heard, or the last that was meant for it."""

    at: datetime
    observation: str
    conversation: str
    people: tuple[str, ...]
    sample: str | None
    typed: bool
    #: Who was called, and so may answer next.
    calls: tuple[str, ...] = ()
    #: How many utterances in a row, up to this one, were overheard with no pause.
    run: int = 0
    #: Whether the device answered it with a question.
    drew_question: bool = False


@dataclass(frozen=True)
class Browser:
    """What a browser has said of itself, so that a family can tell its devices apart."""

    #: Such as "iphone" or "android_tablet".
    device: str | None = None
    #: Such as "Safari".
    name: str | None = None


@dataclass(frozen=True)
class Token:
    """A bearer token or a one-time code. Its key is the secret's SHA-256, and the secret is never stored."""

    id: str
    kind: TokenKind
    household: str
    created_at: datetime
    member: str | None = None
    #: What an adult has called a device.
    label: str | None = None
    #: When it was last used, to within an hour. None if that has not been noted yet.
    used_at: datetime | None = None
    browser: Browser = Browser()
    #: Whether it is the first adult's, who has yet to say who they are.
    needs_name: bool = False
    #: For OAuth, whose secrets come and go. The key is then made from the id.
    grant: Grant | None = None

    @property
    def client_id(self) -> str | None:
        return self.grant.client.id if self.grant else None

    @property
    def is_connection(self) -> bool:
        """Whether a member's consent made it."""
        return self.grant is not None and self.grant.family is not None


@dataclass(frozen=True, repr=False)
class Announcement:
    """Words for whole rooms, so never private ones. `Household.announce` describes most fields."""

    words: str
    at: datetime
    #: From then on it rings no more, and `words` would mislead.
    stale_at: datetime
    room: str | None = None
    rings: bool = False
    if_missed: str | None = None
    #: A room that is spared it.
    not_in: str | None = None
    #: The rooms that have played it to its end.
    played_in: tuple[str, ...] = ()


@dataclass(frozen=True)
class Contact:
    """An address that an adult has vouched for."""

    person: str
    channel: str
    address: str
    #: Whether receipts and approval requests go here.
    is_chosen: bool = False
    #: What last went wrong with it, and when. `people/contact_faults.py` names the kinds.
    fault: str | None = None
    fault_at: datetime | None = None
    #: None if that was not recorded.
    added_at: datetime | None = None


@dataclass(frozen=True)
class Pin:
    """A member's PIN for phoning the house. Its key is the PIN's SHA-256."""

    person: str


@dataclass(frozen=True)
class QueuedLetter:
    """A receipt, a request or a reminder that waits to go to a member. Only a reminder holds somebody's words."""

    contact: str
    text: str = field(repr=False)
    due: datetime
    attempts: int = 0
    #: The ids of those whom its text names.
    people: tuple[str, ...] = ()
