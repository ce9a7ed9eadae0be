"""One utterance on its way through a pipeline."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from relaycore.audio import Audio
from relaycore.speech import Speech
from relaycore.values import (
    Address,
    Announces,
    CallerId,
    Delivery,
    HandsFree,
    Identity,
    Reply,
    ToolCall,
    ToolResult,
    Voiceprint,
)


@dataclass(frozen=True)
class Turn:
    """One utterance, and what the stages have made of it so far.

    It is frozen, so that stages running side by side cannot disturb each other. A stage returns its changes.
    """

    #: The household's name: "home", unless the server has several.
    household: str
    #: An opaque id of the display, satellite, client or address that the utterance came from.
    device: str
    #: When the turn began. It has a time zone, which need not be the household's. A replay can set it.
    now: datetime
    #: The sound, at 16 kHz, or None for typed words. The `vad` stage trims the silence from its ends, and leaves it
    #: empty if nobody spoke.
    audio: Audio | None = None
    #: What was typed, or what the `stt` stage heard, with any wake word. "" if it heard no words. For speech it is None
    #: until `stt` has run, unless the utterance was transcribed earlier.
    words: str | None = field(default=None, repr=False)
    #: Whether it is not known to be meant for the device. All hands-free speech starts so. If the `wake` stage finds a
    #: request in it, that is answered in a new turn.
    overheard: bool = False
    #: Whether the `tts` stage should speak the reply. False in the overheard pipeline, and for words sent by a channel.
    aloud: bool = True
    #: Who is speaking. Unknown until the `identify` stage has run.
    speaker: Identity = Identity()
    #: The response to the request. "" until the `llm` stage or a plugin's stage gives one.
    answer: str = field(default="", repr=False)
    #: A stage sets it to end the turn after the present step, with no error.
    finished: bool = False
    #: What plugins' stages have given under names that are not fields, for later stages to read.
    notes: Mapping[str, Any] = field(default_factory=dict, repr=False)

    # The fields from here on belong to the built-in stages, and are not part of the plugin API.
    #: The name that the demo's "Speaking now" switch is set to.
    speaking_now: str | None = None
    #: The channel and the verified address, if the words were sent by one.
    sender: tuple[str, str] | None = field(default=None, repr=False)
    #: Whether it is from a room, whose voices may be learned only once the household has agreed.
    needs_consent: bool = False
    #: Not "here" for a device that speaks only to answer.
    announces: Announces = "here"
    #: None unless it came from an open microphone.
    hands_free: HandsFree | None = None
    #: The turn that was taken on the first part of this request, when its speaker had only paused.
    continues: "Turn | None" = field(default=None, repr=False)
    #: Gives the words of a request that was transcribed as it was spoken, or None if that failed.
    live_words: Callable[[], Awaitable[str | None]] | None = None
    #: From `wake`: what the utterance wants of the device.
    address: Address = "none"
    #: From `vad`: the speech without its pauses.
    voiced: Audio | None = None
    #: From `vad`: `audio` and `voiced` as it gave them, so that another run need not find the speech again.
    trimmed: tuple[Audio, Audio] | None = None
    #: From `speaker`. None if the speech was too short to give one.
    voiceprint: Voiceprint | None = None
    #: Whether `speaker` has timed out on this utterance already, and so is not tried again.
    voiceprint_timed_out: bool = False
    #: By `time.perf_counter`, when the utterance ended, if that was before the turn began.
    ended_at: float | None = None
    #: From `identify`: why the speaker has or lacks a name.
    reason: str | None = None
    #: From `identify`: the short-lived secret with which tools are called as this speaker.
    observation: str | None = field(default=None, repr=False)
    #: From `identify`: an id that one speaker's consecutive turns at a device share.
    conversation: str | None = None
    #: From `llm`: the kind of request that the words were taken for, such as "timers.set". None if nothing took them.
    request: str | None = None
    #: From `llm`: its answer, if that holds nothing private. Unless it is changed, anybody may hear it again.
    public_answer: str | None = field(default=None, repr=False)
    #: From `llm`, for "say that again": as much of the last reply as this speaker may hear.
    repeated: Reply | None = None
    #: From `weave`: the waiting messages and receipts, as they are said after the answer.
    woven: str = field(default="", repr=False)
    #: From `weave`: the messages among those.
    deliveries: tuple[Delivery, ...] = ()
    #: Given by a caller that plays the reply while it is being made. `speech` is then only its first piece.
    stream: Speech | None = None
    #: From `tts`: the reply's audio.
    speech: Audio | None = None
    # These are added to in place, so that they outlive a stage that fails.
    #: Every tool call of the turn.
    calls: list[ToolCall] = field(default_factory=list)
    #: The results of the calls that the LLMs asked for.
    results: list[ToolResult] = field(default_factory=list)
    #: Each MCP request, with its result.
    traffic: list[dict[str, Any]] = field(default_factory=list, repr=False)
    #: Moments to report beside the stages' timings, by `time.perf_counter`.
    clock_marks: dict[str, float] = field(default_factory=dict)
    #: What has been worked out from the words: see `language/memo.py`.
    memo: dict[Any, Any] = field(default_factory=dict, repr=False, compare=False)
    #: None unless it was said on a phone call.
    caller_id: CallerId | None = None
    #: Whether the words were written long before they arrived.
    is_late: bool = False

    @property
    def reply(self) -> str:
        """All that the device says: `answer`, then any messages and receipts that the `weave` stage has added."""
        return f"{self.answer} {self.woven}".strip()
