"""The values that pass between stages. Fields that hold what was said stay out of every repr."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from relaycore.audio import Audio
from relaycore.calibration import Calibration

Vector = NDArray[np.floating[Any]]
State = Literal["confirmed", "tentative", "unknown"]
#: What the device is ready for without its wake word: nothing, a further request, or whatever comes.
Invitation = Literal["none", "follow_up", "answer"]
#: What an utterance wants of the device. A summons is the wake word alone.
Address = Literal["none", "summons", "hush", "request"]


@dataclass(frozen=True, eq=False)
class Voiceprint:
    """One utterance as a speaker model sees it."""

    model: str
    vector: Vector = field(repr=False)
    seconds: float
    calibration: Calibration | None = field(default=None, repr=False)
    #: Prints of equal parts of it, to notice a change of speaker. Empty for a short utterance.
    parts: tuple[Vector, ...] = field(default=(), repr=False)


@dataclass(frozen=True)
class HandsFree:
    """How things stood when an utterance began that nobody pressed a button for."""

    invitation: Invitation = "none"
    #: Whether a device in the home was speaking.
    over_playback: bool = False


@dataclass(frozen=True)
class Identity:
    """Who is speaking. There is a name only when the state is `confirmed`."""

    state: State = "unknown"
    name: str | None = None


@dataclass(frozen=True)
class Delivery:
    """A message being passed on. `sender` is None while the sender's voice has no name."""

    id: str
    sender: str | None
    recipient: str
    text: str = field(repr=False)


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    input_schema: Mapping[str, Any]
    read_only: bool = False


@dataclass(frozen=True)
class ToolCall:
    name: str
    arguments: Mapping[str, Any] = field(default_factory=dict, repr=False)


@dataclass(frozen=True)
class ToolResult:
    """What a call gave. If it was refused, `refusal` is the stable code and `text` the reason."""

    call: ToolCall
    text: str = field(repr=False)
    data: Mapping[str, Any] = field(default_factory=dict, repr=False)
    refusal: str | None = None


@dataclass(frozen=True)
class Exchange:
    """An earlier turn of this conversation."""

    words: str = field(repr=False)
    results: tuple[ToolResult, ...]
    answer: str = field(repr=False)
    #: A model answered it with no tool, so it is no part of a message. Only these are shown to a model.
    is_chat: bool = False


@dataclass(frozen=True, repr=False)
class Topics:
    """What the household has that the speaker may mean. It is not part of the plugin API."""

    #: The names of such things as lists and routines, by what their skill calls that sort of thing.
    names: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    #: The names of those whom words are likely to be for, as opposed to names that were only overheard.
    members: tuple[tuple[str, ...], ...] = ()

    def __getitem__(self, sort: str) -> tuple[str, ...]:
        return self.names.get(sort, ())


@dataclass(frozen=True)
class Prompt:
    """All that an LLM is told for one step of one turn."""

    words: str = field(repr=False)
    #: The household's local time.
    now: datetime
    speaker: Identity = Identity()
    #: Every name that the household uses.
    names: tuple[str, ...] = ()
    tools: tuple[Tool, ...] = ()
    history: tuple[Exchange, ...] = ()
    #: The calls made so far in this turn.
    results: tuple[ToolResult, ...] = ()
    #: The messages that the speaker heard last, as (id, sender's name): what "tell him" can refer to.
    heard: tuple[tuple[str, str | None], ...] = ()
    #: The system prompt, for a chat model.
    instructions: str = ""
    #: The utterance, under `llm_audio_input` and for a provider that takes it. `words` may then be empty.
    audio: Audio | None = None
    #: Only the grammar is told these.
    topics: Topics = Topics()


@dataclass(frozen=True, repr=False)
class Letter:
    """What a channel sends. Both of its texts are plain, and may hold any character."""

    address: str
    subject: str
    text: str
    #: The id of the `Arrival` that it answers.
    answers: str | None = None
    #: The text as a voice should be given it, for a channel that says it aloud.
    spoken: str = ""


@dataclass(frozen=True, repr=False)
class Arrival:
    """What somebody wrote in. The channel has verified that it came from `address`."""

    #: The same each time that it is delivered.
    id: str
    address: str
    text: str
    subject: str = ""
