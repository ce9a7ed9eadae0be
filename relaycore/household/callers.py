"""Who is asking. This, and never an argument to a tool, decides what they may hear and do."""

import hashlib
from dataclasses import dataclass, replace

from relaycore.errors import Refusal
from relaycore.household import people
from relaycore.household.home import Home
from relaycore.household.records import Observation, Party, Person
from relaycore.household.signals import TopicsWanted
from relaycore.values import Announces, Topics


@dataclass(frozen=True)
class Credentials:
    """What a request came with: the member of a token or a cookie, or the id of the observation that a device made."""

    household: str
    member: str | None = None
    observation: str | None = None
    #: Whether it came with a person's cookie. No token, voice or address can set this.
    is_signed_in: bool = False
    #: Whether it came from the board's page, which a paired display may open with nobody signed in.
    is_at_board: bool = False
    #: Whether the client can put a question to its user.
    can_confirm: bool = False
    #: The id of the token that a page came with.
    token: str | None = None
    #: The same for each try of one call.
    idempotency_key: str | None = None


@dataclass(frozen=True)
class Caller:
    #: Empty for a voice that is not confirmed, and for a display on its own.
    people: tuple[Person, ...] = ()
    #: The observation and its key. None for an agent, and at the board.
    observation: Observation | None = None
    turn: str | None = None
    is_signed_in: bool = False
    can_confirm: bool = False
    #: The id of the token that a page came with.
    token: str | None = None

    @property
    def id(self) -> str | None:
        return self.people[0].id if self.people else None

    @property
    def person(self) -> Person:
        """The confirmed caller. Use it only behind a tool whose `who` is not "anyone"."""
        return self.people[0]

    @property
    def is_signed_in_member(self) -> bool:
        """The installer is signed in too, but is no member."""
        return self.is_signed_in and bool(self.people)

    @property
    def channel(self) -> str | None:
        """The channel by which the caller wrote in, such as "sms"."""
        return self.observation.channel if self.observation else None

    @property
    def is_phoning(self) -> bool:
        return self.observation is not None and self.observation.phoned_from is not None

    @property
    def call(self) -> str | None:
        """The id of the phone call that they are on."""
        return self.observation.device if self.observation and self.is_phoning else None

    @property
    def lacks_pin(self) -> bool:
        """Whether they are on the phone, and so could be anybody in the world."""
        return self.is_phoning and not self.people

    @property
    def is_conversing(self) -> bool:
        """Whether the reply is said to them, with their messages: at a device, or on the phone."""
        return self.observation is not None and not self.channel

    @property
    def room(self) -> str | None:
        return self.observation.device if self.observation and not (self.channel or self.is_phoning) else None

    @property
    def announces(self) -> Announces:
        """Where a ring or a call would be played. Not "here" at a device that speaks only to answer."""
        return self.observation.announces if self.observation else "here"

    @property
    def is_typing(self) -> bool:
        """Whether the request came with no voice: it was typed, or tapped on a page."""
        return self.observation is None or self.observation.is_typed

    @property
    def via(self) -> str:
        if self.observation:
            return self.channel or ("phone" if self.is_phoning else "display")
        return "board" if self.is_signed_in or not self.people else "agent"

    @property
    def party(self) -> Party:
        if self.people:
            return Party(self.people[0].id)
        return Party(sample=self.observation.sample if self.observation else None)

    def is_person(self, person: str | None) -> bool:
        return any(person in each.ids for each in self.people)

    def is_party(self, party: Party | None) -> bool:
        return party is not None and self.is_person(party.person)


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def identify(home: Home, credentials: Credentials) -> Caller:
    return replace(_identify(home, credentials), can_confirm=credentials.can_confirm, token=credentials.token)


def _identify(home: Home, credentials: Credentials) -> Caller:
    if credentials.member:
        if member := people.by_id(home, credentials.member):
            return Caller((member,), is_signed_in=credentials.is_signed_in)
        raise Refusal("unknown_member", home.say("token_member_is_gone"))
    if credentials.is_at_board:
        return Caller()
    if not credentials.observation:
        raise Refusal("observation_required", 'A device names an observation in _meta["dev.familyrelay/observation"].')
    turn = digest(credentials.observation)
    if not (observation := home.observations.get(turn)):
        raise Refusal("unknown_observation", home.say("observation_is_gone"))
    known = (people.by_id(home, person) for person in observation.people)
    return Caller(tuple(person for person in known if person), observation, turn)


def say_unconfirmed(home: Home, caller: Caller, reply: str = "not_confirmed", /, **slots: object) -> str:
    """Tell a caller that they are not known well enough, in words that fit how they asked."""
    return home.language.say_unconfirmed(reply, caller.is_typing, caller.is_phoning, **slots)


def described(home: Home, caller: Caller) -> str:
    """What others are told that the caller is: their name or "someone", and whether they were on the phone."""
    if caller.lacks_pin and caller.observation:
        return home.language.fill("phone_someone", name=home.name_of(caller.observation.phoned_from))
    return home.language.fill("phone_member", name=caller.person.name) if caller.is_phoning else home.name_of(caller.id)


def require_confirmed(home: Home, caller: Caller) -> Person:
    if not caller.people:
        raise Refusal("not_confirmed", say_unconfirmed(home, caller))
    return caller.people[0]


def require_no_channel(home: Home, caller: Caller) -> None:
    """Refuse a caller who wrote in by text or mail, or who phoned. Those say nothing of a voice."""
    if caller.channel or caller.is_phoning:
        raise Refusal("not_at_home", home.language.say("not_at_home"))


def topics_for(home: Home, caller: Caller | None) -> Topics:
    """The names of the household's lists, tasks and so on. "The keys are done" is a request only if that is a task."""
    names = {sort: tuple(dict.fromkeys(each)) for sort, each in home.send(TopicsWanted(caller))}
    return Topics(names, tuple(home.names_meaning(each) for each in people.expected(home)))
