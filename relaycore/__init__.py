"""The plugin API. What this module exports is public; so is `testing`, and every other submodule is private."""

from relaycore.audio import Audio
from relaycore.calibration import Calibration
from relaycore.call_queue import give_way
from relaycore.errors import BadInput, DownloadRefused, NotSetUp, Refusal, RelayError, Unavailable
from relaycore.hints import speakable_parts, with_names
from relaycore.hooks import Provider, Setup, Stage, hookimpl, require_modules
from relaycore.protocols import (
    LLM,
    STT,
    TTS,
    VAD,
    Channel,
    Doorbell,
    EndOfTurn,
    Mailbox,
    Overlap,
    Speaker,
    StreamingSTT,
    Transcription,
    Wake,
)
from relaycore.skill import Caller, Card, Household, Question, RecordKind, Records, Skill, tool
from relaycore.turn import Turn
from relaycore.values import Arrival, Delivery, Exchange, Identity, Letter, Prompt, Report, Tool, ToolCall, ToolResult

__all__ = [
    "LLM",
    "STT",
    "TTS",
    "VAD",
    "Arrival",
    "Audio",
    "BadInput",
    "Calibration",
    "Caller",
    "Card",
    "Channel",
    "Delivery",
    "Doorbell",
    "DownloadRefused",
    "EndOfTurn",
    "Exchange",
    "Household",
    "Identity",
    "Letter",
    "Mailbox",
    "NotSetUp",
    "Overlap",
    "Prompt",
    "Provider",
    "Question",
    "RecordKind",
    "Records",
    "Refusal",
    "RelayError",
    "Report",
    "Setup",
    "Skill",
    "Speaker",
    "Stage",
    "StreamingSTT",
    "Tool",
    "ToolCall",
    "ToolResult",
    "Transcription",
    "Turn",
    "Unavailable",
    "Wake",
    "give_way",
    "hookimpl",
    "require_modules",
    "speakable_parts",
    "tool",
    "with_names",
]
