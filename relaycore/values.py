"""The values that pass between the core and its plugins. Fields that hold what was said stay out of every repr."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from relaycore.audio import Audio
from relaycore.calibration import Calibration

#: A NumPy array of floats, with one dimension.
Vector = NDArray[np.floating[Any]]
State = Literal["confirmed", "tentative", "unknown"]
#: What the device is ready for without its wake word: nothing, a further request, or whatever comes: as an answer, or
#: because this is a phone call.
Invitation = Literal["none", "follow_up", "answer", "call"]
#: What an utterance wants of the device. "summons" is the wake word alone, and "hush" asks it to stop talking.
Address = Literal["none", "summons", "hush", "request"]
#: Where what the house says unprompted is played, for a speaker: at their device too, only at others, or at none.
Announces = Literal["here", "elsewhere", "nowhere"]
#: Whether the classifier may guess at words that fit no sentence.
Guessing = Literal["never", "if_sure", "freely"]


@dataclass(frozen=True, eq=False)
class Voiceprint:
    """One utterance as a speaker model sees it."""

    model: str
    vector: Vector = field(repr=False)
    seconds: float
    calibration: Calibration | None = field(default=None, repr=False)
    #: Prints of equal parts of it, to notice a change of speaker. Empty for a short utterance.
    parts: tuple[Vector, ...] = field(default=(), repr=False)
    #: The share of the speech in which more than one person talks.
    overlap: float = 0.0
    #: The same utterance as a better model sees it, while the home is moving to that one.
    successor: "Voiceprint | None" = None


@dataclass(frozen=True)
class HandsFree:
    """The device's state when an utterance began at an open microphone."""

    invitation: Invitation = "none"
    #: Whether a device in the home was speaking.
    over_playback: bool = False
    #: The wake word, if the `wake` provider heard it in the utterance's opening.
    wake_word: str | None = None
    #: Whether the invitation came from the wake word alone, and not from a question.
    is_summoned: bool = False


@dataclass
class CallerId:
    """Who is on a phone call, as members' ids. The call's turns share it. It is not part of the plugin API."""

    #: Whose number is calling, which anybody can fake.
    number_of: str
    #: Whose PIN has been keyed in.
    proven: str | None = None


@dataclass(frozen=True)
class Identity:
    """Who is speaking, as the `identify` stage has judged."""

    #: "confirmed" is a member, known by their voice, address or PIN. "tentative" is a voice that has been heard before
    #: or may have a name, but not surely enough. "unknown" is a new voice, or none, as with typed words.
    state: State = "unknown"
    #: The member's present name. None unless the state is "confirmed".
    name: str | None = None


@dataclass(frozen=True)
class Delivery:
    """A message that a reply passes on. The `weave` stage makes one for each."""

    #: The id by which tools name the message.
    id: str
    #: The name of who left it. None while their voice has no name.
    sender: str | None
    #: The name of whom it is for. For a message to everyone, that is the member who is hearing it.
    recipient: str
    #: The message's words, and not the retelling that is spoken.
    text: str = field(repr=False)


@dataclass(frozen=True)
class Tool:
    """A tool that an LLM may call, as MCP describes it."""

    #: What a `ToolCall` names it by.
    name: str
    #: What it does, written for a model.
    description: str
    #: The JSON Schema of its arguments, which is of the type "object".
    input_schema: Mapping[str, Any]
    #: Whether it only looks something up, and changes nothing.
    read_only: bool = False


@dataclass(frozen=True)
class ToolCall:
    """A request to call a tool. It runs as the speaker, whom no argument can change."""

    #: The tool's name. If an LLM names one that is not in `Prompt.tools`, the refusal is "unknown_tool".
    name: str
    #: JSON values by name. If an LLM gives one that the tool's schema lacks, the refusal is "bad_input".
    arguments: Mapping[str, Any] = field(default_factory=dict, repr=False)


@dataclass(frozen=True)
class ToolResult:
    """What came of a tool call. An LLM is shown less of it than a skill is, so that it never reads a message."""

    #: The call that was made.
    call: ToolCall
    #: The words to say, or the reason for a refusal. An LLM gets the JSON of `data` with `"done": true` instead or, for
    #: a refusal, `CODE: REASON`.
    text: str = field(repr=False)
    #: The fields of the tool's result, `text` among them, as JSON values. An LLM gets only those that the tool lists in
    #: `model_sees`. Empty for a refusal.
    data: Mapping[str, Any] = field(default_factory=dict, repr=False)
    #: The stable code of the refusal, such as "not_confirmed". None if the call succeeded.
    refusal: str | None = None


@dataclass(frozen=True)
class Exchange:
    """An earlier turn of the same conversation."""

    #: What the speaker said, without the wake word. If there was no transcript, an LLM gets a placeholder.
    words: str = field(repr=False)
    #: The results of that turn's tool calls. Empty in every exchange that a plugin's LLM is shown.
    results: tuple[ToolResult, ...]
    #: What the device answered, without any messages that it passed on afterwards.
    answer: str = field(repr=False)
    #: Whether a model answered it with no tool, so that it is no part of a message. A plugin's LLM sees only these.
    is_chat: bool = False
    #: As its `Prompt` had it, so that the words are read the same way again. Not part of the plugin API.
    guessing: Guessing = "never"
    #: If a model that acts may have done something: the `Prompt.conversation` it had. Not part of the plugin API.
    acted_in: str | None = None


@dataclass(frozen=True, repr=False)
class Reply:
    """What a device has said, kept so that it can be repeated. It is not part of the plugin API."""

    answer: str
    #: Whether anybody may hear `answer`.
    is_public: bool = True
    results: tuple[ToolResult, ...] = ()
    #: The messages and receipts that followed, and the ids of those messages.
    woven: str = ""
    messages: tuple[str, ...] = ()
    #: Those of the turn that it answered. None if it was said unprompted.
    observation: str | None = None
    conversation: str | None = None
    was_confirmed: bool = False


@dataclass(frozen=True, repr=False)
class Topics:
    """The names of the household's things that a sentence may refer to. It is not part of the plugin API."""

    #: The names of such things as lists and routines, by what their skill calls that sort of thing.
    names: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    #: Each likely recipient's names, as opposed to names that were only overheard.
    members: tuple[tuple[str, ...], ...] = ()

    def __getitem__(self, sort: str) -> tuple[str, ...]:
        return self.names.get(sort, ())


@dataclass(frozen=True)
class Prompt:
    """All that an LLM is told for one step of one turn. The `llm` stage makes it."""

    #: The request, without the wake word. Empty only if there is `audio` and no transcript.
    words: str = field(repr=False)
    #: The time, in the household's zone.
    now: datetime
    #: Who is speaking.
    speaker: Identity = Identity()
    #: Every name and alias that the household knows, with its members' first.
    names: tuple[str, ...] = ()
    #: The tools that it may call: those that skills declare with `for_models=True`.
    tools: tuple[Tool, ...] = ()
    #: Up to four earlier turns of this speaker's conversation, the oldest first. A plugin's LLM gets only those since
    #: the last one that was not `is_chat`.
    history: tuple[Exchange, ...] = ()
    #: The results of the calls made so far in this turn, in order. Empty at the first step.
    results: tuple[ToolResult, ...] = ()
    #: The messages that the speaker has just heard, and may be replying to, as (id, sender's name). The name is None
    #: while the sender's voice has none.
    heard: tuple[tuple[str, str | None], ...] = ()
    #: A system prompt for a chat model, in the household's language. It gives the time, the speaker and the names.
    instructions: str = ""
    #: The spoken request, at 16 kHz. None unless `llm_audio_input` is set and the provider has `takes_audio`.
    audio: Audio | None = None
    #: Only the built-in grammar is given these. Not part of the plugin API.
    topics: Topics = Topics()
    #: It is "never" unless the words were surely meant for the device. Not part of the plugin API.
    guessing: Guessing = "never"
    #: Whether the words came with no voice. Not part of the plugin API.
    is_typed: bool = False
    #: An opaque id that the turns of one conversation share, for a service that keeps the history itself.
    conversation: str = ""
    #: Whether the words came on a phone call. Not part of the plugin API.
    is_phoned: bool = False


@dataclass(frozen=True, repr=False)
class Letter:
    """What a `Channel` is given to send. Its texts are plain, and may hold any character, so escape them."""

    #: The recipient, in the form that `Channel.address` returned.
    address: str
    #: A title, which a channel that has no place for one ignores.
    subject: str
    #: The body.
    text: str
    #: The id of the `Arrival` that it answers, for threading. None if it is not a reply.
    answers: str | None = None
    #: `text` rewritten for a voice, for a channel that says it aloud. The core fills it in. If it is empty, use `text`.
    spoken: str = ""


@dataclass(frozen=True, repr=False)
class Arrival:
    """What somebody sent to the household over a channel. It is answered as a typed request."""

    #: The service's id for it, which must be the same if it is delivered again. The core answers each id once.
    id: str
    #: The sender. The core takes it as proof of who is asking, so give only an address that you have verified. One that
    #: is no member's gets no answer.
    address: str
    #: The request, without quoted mail or a signature. More than 2,000 characters are refused.
    text: str
    #: Its title, which the reply's subject repeats. Empty on a channel that has none.
    subject: str = ""
    #: When it was written, with a time zone. After five minutes, a request that names a time or acts at once is
    #: refused. None stands for just now.
    written_at: datetime | None = None


@dataclass(frozen=True, repr=False)
class Report:
    """What a `Channel` has learned about an address. If that is a member's, they and the adults are shown it.

    Nothing is sent to the address or done in its name, so it need not be verified.
    """

    #: Whom it is about.
    address: str
    #: "unverified" or "unreadable" if something came in that name and was not acted on. "refused" if what was sent
    #: there did not arrive, and "unregistered" if that is because the hub's own number is not registered.
    #: "unsubscribed" and "resubscribed" if its owner told the service so. A `BadInput` from `send` counts as "refused",
    #: unless its `code` is another of these.
    state: Literal["unverified", "unreadable", "refused", "unregistered", "unsubscribed", "resubscribed"]


@dataclass(frozen=True, repr=False)
class LineEvent:
    """Something other than sound that a `Line` has received."""

    #: "start" comes first, and "stop" when the caller has hung up. "key" is a press on their keypad. "mark" says that
    #: all the audio before a mark has been played.
    kind: Literal["start", "key", "mark", "stop"]
    #: The caller's number, as in "+12025550101"; the key; or the mark's name.
    value: str = ""
