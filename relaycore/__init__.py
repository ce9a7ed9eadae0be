"""The plugin API. What this module exports is public; so is `testing`, and every other submodule is private."""

from relaycore.audio import Audio
from relaycore.calibration import Calibration
from relaycore.errors import BadInput, DownloadRefused, NotSetUp, RelayError, Unavailable
from relaycore.hints import speakable_parts, with_names
from relaycore.hooks import Provider, Setup, Stage, hookimpl, require_modules
from relaycore.precedence import give_way
from relaycore.protocols import LLM, STT, TTS, VAD, Channel, Doorbell, Mailbox, Speaker
from relaycore.turn import Turn
from relaycore.values import Arrival, Delivery, Exchange, Identity, Letter, Prompt, Tool, ToolCall, ToolResult

__all__ = [
    "LLM",
    "STT",
    "TTS",
    "VAD",
    "Arrival",
    "Audio",
    "BadInput",
    "Calibration",
    "Channel",
    "Delivery",
    "Doorbell",
    "DownloadRefused",
    "Exchange",
    "Identity",
    "Letter",
    "Mailbox",
    "NotSetUp",
    "Prompt",
    "Provider",
    "RelayError",
    "Setup",
    "Speaker",
    "Stage",
    "Tool",
    "ToolCall",
    "ToolResult",
    "Turn",
    "Unavailable",
    "give_way",
    "hookimpl",
    "require_modules",
    "speakable_parts",
    "with_names",
]
