"""What built-in skills put in `Skill.internal`, and what their tools may return.

The other declarations live with what reads them: `Listener`, `Understanding`, `DueWork`, `AppPart` and more.
"""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, Generic, Literal, TypeVar

from relaycore.errors import Refusal
from relaycore.household.callers import Caller
from relaycore.household.home import Home
from relaycore.language.pack import Language
from relaycore.plugins import Plugins
from relaycore.settings import Settings

T = TypeVar("T")
#: How long a confirmation waits for its answer.
TIME_TO_ANSWER = timedelta(seconds=60)
Verdict = Literal["yes", "no", "cancelled"]


@dataclass(frozen=True)
class Configuration:
    """Reads and checks a skill's settings at the start. Rules find the result with `Policy.configuration`."""

    load: Callable[[Settings, Plugins], object]


@dataclass(frozen=True)
class Weaving:
    """Adds what waits for a confirmed speaker to every reply. No model sees it, so none can drop, reword or obey it."""

    #: Gives `text`, `messages` and `receipts`.
    tool: str
    #: After one of these tools the news follows on, without "By the way".
    follows_on: tuple[str, ...] = ()


@dataclass(frozen=True)
class WithoutPin:
    """The tools that somebody who phones may use before they key in a PIN. No other is open to them."""

    tools: tuple[str, ...]


@dataclass(frozen=True)
class WhenLate:
    """The tools that a request may use though it was written long before it arrived. Any other may only read."""

    tools: tuple[str, ...]
    #: The arguments that tie a call to the time of writing.
    unless: tuple[str, ...] = ()
    #: Those that act on the latest of something, and so may only follow another request of the same conversation.
    follow_ups: tuple[str, ...] = ()


@dataclass(frozen=True)
class Slow(Generic[T]):
    """A tool's result when it has long work to do, which must not hold up the household."""

    #: Runs in a worker thread, between two commits.
    work: Callable[[], Any]
    #: Takes what that gave, and gives the tool's result.
    then: Callable[[Home, Caller, Any], T]


@dataclass(frozen=True, repr=False)
class AskedToConfirm:
    """A tool's result when it needs a yes first. `state` comes back with the answer."""

    state: str
    text: str
    until: datetime


@dataclass(frozen=True)
class Confirmation:
    """How a tool that returns `AskedToConfirm` goes on."""

    tool: str
    #: The reply that labels the form's one checkbox.
    label: str
    conclude: Callable[[Home, Caller, str, Verdict], Any]
    #: Nobody will answer the question with this state.
    abandon: Callable[[Home, str], None]


def too_late(language: Language) -> Refusal:
    return Refusal("review_over", language.say("review_over"))
