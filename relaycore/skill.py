"""How a plugin declares a skill: its tools, records, questions and cards. docs/skills.md is the tutorial."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from datetime import datetime, timedelta
from pathlib import Path
from types import ModuleType
from typing import Any, Generic, Literal, Protocol, TypeVar

from relaycore.values import ToolCall, ToolResult

T = TypeVar("T")

#: From the widest. "confirmed" is any member, known by voice, token or address. "family" leaves out helpers.
Who = Literal["anyone", "confirmed", "family", "grown_up"]
#: "reaches_out" acts outside the home. MCP hosts are told this as the tool's annotations.
Effect = Literal["reads", "writes", "erases", "reaches_out"]
#: In the terms of MCP Apps: a host's own model, and the cards that it shows.
Visibility = Literal["model", "app"]


class Records(Protocol[T]):
    """One household's records of one kind, by key. Those that have expired are not among them."""

    def get(self, key: str, /) -> T | None:
        """The record with this key, if there is one."""

    def values(self) -> Iterable[T]:
        """All the records."""

    def __iter__(self) -> Iterator[str]:
        """The keys."""

    def save(self, key: str, value: T) -> None:
        """Add or replace a record. It lasts from now for as long as its kind says.

        It raises if the value does not fit the kind's model, or is over 100 kB, or if the key is over 200 characters.
        """

    def delete(self, key: str) -> None:
        """Erase the record with this key, if there is one."""


class Household(Protocol):
    """What a tool is given of the home.

    Its changes are committed together when it returns, and dropped if it raises. It is run again if another process
    commits first, so it must do nothing else that cannot be repeated.
    """

    @property
    def local_now(self) -> datetime:
        """The time in the household's zone. Use it in place of the machine's clock, so that a replay can set it."""

    def __getitem__(self, kind: "RecordKind[T]") -> Records[T]:
        """`home[KIND]` is the records of one of the skill's kinds."""

    def say(self, reply: str, /, **slots: object) -> str:
        """A reply from the skill's language file, with its slots filled in."""

    def say_moment(self, moment: datetime) -> str:
        """Such as "at 6:05 PM" or "yesterday at 6:05 PM"."""

    def name_of(self, person: str | None) -> str:
        """The present name of the member with this id, or the language's word for "someone"."""

    def id_of(self, name: str) -> str | None:
        """The id of the one member who is called this, however it was spelt. None if nobody is, or several are."""

    def announce(
        self, words: str, *, room: str | None = None, rings: bool = False, if_missed: str | None = None
    ) -> str:
        """Have the house say this unprompted, once the changes are committed. Anybody may hear it. Gives its id.

        room: a `Caller.room`. The others play it only if that one does not. None is every room.
        rings: repeat it with a ring until somebody answers, for up to two minutes.
        if_missed: what to say when a room next connects, if none has played it within two minutes.
        """


class Caller(Protocol):
    """Who is asking. The core decides that, and never a tool's arguments."""

    @property
    def id(self) -> str | None:
        """Store this and not the name, which can change. None unless the caller is confirmed."""

    @property
    def room(self) -> str | None:
        """An opaque id of the device that the caller spoke to. None for a token, a page, a text or a mail."""


@dataclass(frozen=True)
class RecordKind(Generic[T]):
    """A kind of record. The core stores, fades, forgets, backs up and exports it by what is declared here."""

    #: The skill's name, a dot and one more word, such as "pets.feeding". It is stored, so it must never change.
    name: str
    #: A dataclass or pydantic model, stored as JSON. A later version may add fields that have defaults.
    model: type[T]
    _: KW_ONLY
    #: How long a record is kept after it is saved. One that fades is in no backup. None keeps it for good.
    lasts: timedelta | None = None
    #: The fields that hold members' ids, such as "by" or "owner.id". Forgetting any of those members erases the record.
    people: tuple[str, ...] = ()
    #: The field that holds when the record falls due, with its zone, or None while it does not.
    due: str | None = None
    #: Called then with the key and the record, after a restart too. It is erased, unless this saves it again with
    #: a later time or with None. A record that fades before it is due is never called for.
    on_due: Callable[[Household, str, T], None] | None = None


@dataclass(frozen=True)
class Card:
    """An MCP App, which draws a tool's result on the display and in other hosts."""

    #: In lower case, with hyphens. Hosts know it as ui://family-relay/NAME.html.
    name: str
    #: What a host shows above it.
    title: str
    #: Holds NAME.js, one module that imports nothing, and NAME.css.
    folder: Path
    _: KW_ONLY
    #: A list in the result. If it is there and empty, the display does not show the card.
    unless_empty: str | None = None


@dataclass(frozen=True)
class Question:
    """A follow-up question. The speaker's next words fill the argument `fills`, and the tool is then called."""

    #: The name of an argument of the skill's tools.
    fills: str
    _: KW_ONLY
    #: The reply that asks it, when a sentence leaves that argument out.
    reply: str | None = None
    #: With `reply`: the name of the rule that the whole answer must fit. Its slot of the name `fills` is the argument.
    answer: str | None = None
    #: Or the code of the `Refusal` with which a tool asks it. The answer must be among the words of that refusal.
    refusal: str | None = None


@dataclass(frozen=True)
class SkillTool:
    """A function with its policy. `tool` makes one, and describes the fields."""

    function: Callable[..., Any]
    who: Who
    signed_in: bool
    refusal: str | None
    for_models: bool
    model_sees: tuple[str, ...]
    visibility: tuple[Visibility, ...]
    effect: Effect
    undo: Callable[[ToolResult], ToolCall | None] | None
    card: Card | None
    request: str | None

    @property
    def name(self) -> str:
        return self.function.__name__


def tool(
    *,
    who: Who = "confirmed",
    signed_in: bool = False,
    refusal: str | None = None,
    for_models: bool = False,
    model_sees: tuple[str, ...] = (),
    visibility: tuple[Visibility, ...] | None = None,
    effect: Effect = "writes",
    undo: Callable[[ToolResult], ToolCall | None] | None = None,
    card: Card | None = None,
    request: str | None = None,
) -> Callable[[Callable[..., Any]], SkillTool]:
    """Declare a function `(home, caller, ...)` as a tool. Its name, docstring and annotations describe it over MCP.

    It returns the words to say, or a dataclass that has them as `text`. It declines by raising `Refusal`.

    who: who may call it. The core refuses the rest before it runs.
    signed_in: only a person who is signed in to a page may. No voice, token or model can.
    refusal: the reply for a member whose role is too low, in place of the core's.
    for_models: whether the house's language models are offered it. Its own sentences reach it either way.
    model_sees: the fields of its result that such a model is shown. By default it learns only that it was done.
    visibility: what other MCP hosts are told. By default their models see it only if it is `for_models`.
    effect: what it does to the household.
    undo: from its result, the call that "cancel that" makes. Without one, the house says that it cannot undo it.
    card: the card that draws its result.
    request: the kind of request that it serves, such as "lists.read". By default it is "SKILL.TOOL".
    """
    shown_to = visibility or (("model", "app") if for_models else ("app",))
    return lambda function: SkillTool(
        function, who, signed_in, refusal, for_models, model_sees, shown_to, effect, undo, card, request
    )


def tools_of(module: ModuleType) -> list[SkillTool]:
    return [each for each in vars(module).values() if isinstance(each, SkillTool)]


@dataclass(frozen=True)
class Skill:
    """One thing that the house can do."""

    #: As a profile's `skills_off` names it: lower case, with single underscores.
    name: str
    #: The folder of its sentences and replies, with a file for each language, such as en.toml.
    languages: Path
    _: KW_ONLY
    #: Functions that `tool` has declared. Their names must differ from those of every other skill.
    tools: Sequence[SkillTool] = ()
    #: The kinds of record that it stores.
    records: Sequence[RecordKind[Any]] = ()
    #: The follow-up questions that its sentences and tools may lead to.
    questions: Sequence[Question] = ()
    #: The names of the skills that it cannot run without.
    needs: tuple[str, ...] = ()
    #: Raises `Unavailable`, with the reason, if the skill cannot run here. It must be quick, and use no network.
    check: Callable[[], None] = lambda: None
    #: Declarations that touch the core's own promises, such as passing messages on. Not part of the plugin API.
    internal: Sequence[object] = ()


def declared(skills: Iterable[Skill], kind: type[T]) -> list[T]:
    """The skills' internal declarations of one class."""
    return [each for skill in skills for each in skill.internal if isinstance(each, kind)]
