"""The plugin API. What this module exports is public; every submodule is private."""

from relaycore.audio import Audio
from relaycore.calibration import Calibration
from relaycore.errors import BadInput, RelayError, Unavailable
from relaycore.hooks import Provider, Setup, Stage, hookimpl
from relaycore.protocols import LLM, STT, TTS, VAD, Speaker
from relaycore.turn import Turn
from relaycore.values import Delivery, Exchange, Identity, Prompt, Tool, ToolCall, ToolResult

__all__ = [
    "LLM",
    "STT",
    "TTS",
    "VAD",
    "Audio",
    "BadInput",
    "Calibration",
    "Delivery",
    "Exchange",
    "Identity",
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
    "hookimpl",
]
