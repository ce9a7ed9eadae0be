"""One utterance on its way through a pipeline."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from relaycore.audio import Audio
from relaycore.speech import Speech
from relaycore.values import Address, Delivery, HandsFree, Identity, ToolCall, ToolResult, Voiceprint


@dataclass(frozen=True)
class Turn:
    """Frozen, so that stages running side by side cannot disturb each other. A stage returns its changes."""

    household: str
    device: str
    now: datetime
    audio: Audio | None = None
    words: str | None = field(default=None, repr=False)
    #: Talk between people, not meant for the device.
    overheard: bool = False
    #: Whether the reply should be spoken as well as shown.
    aloud: bool = True
    speaker: Identity = Identity()
    answer: str = field(default="", repr=False)
    #: Set by a stage to end the turn quietly after this step.
    finished: bool = False
    #: What plugin stages give, other than the fields above.
    notes: Mapping[str, Any] = field(default_factory=dict, repr=False)

    # The rest belongs to the built-in stages, and is not part of the plugin API.
    speaking_now: str | None = None
    sender: tuple[str, str] | None = field(default=None, repr=False)
    needs_consent: bool = False
    hands_free: HandsFree | None = None
    address: Address = "none"
    voiced: Audio | None = None
    voiceprint: Voiceprint | None = None
    voiceprint_timed_out: bool = False
    ended_at: float | None = None
    #: Why the speaker has or lacks a name.
    reason: str | None = None
    observation: str | None = field(default=None, repr=False)
    conversation: str | None = None
    woven: str = field(default="", repr=False)
    deliveries: tuple[Delivery, ...] = ()
    #: Given by a door that plays a reply while it is being made. `speech` is then only its first piece.
    stream: Speech | None = None
    speech: Audio | None = None
    # These are added to in place, so that they outlive a stage that fails.
    calls: list[ToolCall] = field(default_factory=list)
    #: What the LLMs' calls gave.
    results: list[ToolResult] = field(default_factory=list)
    #: Each MCP request, with its result.
    traffic: list[dict[str, Any]] = field(default_factory=list, repr=False)
    clock_marks: dict[str, float] = field(default_factory=dict)

    @property
    def reply(self) -> str:
        """The answer, followed by the messages and receipts that were woven in."""
        return f"{self.answer} {self.woven}".strip()
