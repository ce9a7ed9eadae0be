"""The JSON events of Nova Sonic's bidirectional stream: making those that it is sent, and reading its own."""

import base64
import json
import textwrap
import uuid
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from relay_aws.bedrock import schema_of
from relaycore import Audio, Prompt, ToolCall, Unavailable

Event = dict[str, dict[str, Any]]

RATE = 16_000
_PCM = {"mediaType": "audio/lpcm", "sampleRateHertz": RATE, "sampleSizeBits": 16, "channelCount": 1}
_SPEECH, _TEXT = _PCM | {"audioType": "SPEECH", "encoding": "base64"}, {"mediaType": "text/plain"}
#: A session has one prompt, and that has one block of audio.
_PROMPT, _MICROPHONE = {"promptName": "turn"}, {"promptName": "turn", "contentName": "microphone"}
#: An event may hold 1,000 bytes of text, and a character takes up to four.
_CHARACTERS = 250


def opening(prompt: Prompt, voice: str) -> Iterator[Event]:
    """All that comes before the first audio."""
    inference = {"maxTokens": 1024, "topP": 0.9, "temperature": 0}
    # The hub has already decided where the request ends, so the model should take no pause within it for the end.
    patience = {"endpointingSensitivity": "LOW"}
    yield {"sessionStart": {"inferenceConfiguration": inference, "turnDetectionConfiguration": patience}}
    start: dict[str, Any] = {"textOutputConfiguration": _TEXT, "audioOutputConfiguration": _SPEECH | {"voiceId": voice}}
    if prompt.tools:
        specifications = [
            {"name": each.name, "description": each.description, "inputSchema": {"json": json.dumps(schema_of(each))}}
            for each in prompt.tools
        ]
        start["toolUseOutputConfiguration"] = {"mediaType": "application/json"}
        start["toolConfiguration"] = {"tools": [{"toolSpec": each} for each in specifications]}
    yield {"promptStart": _PROMPT | start}
    yield from _text("SYSTEM", prompt.instructions)
    for exchange in prompt.history:
        yield from _text("USER", exchange.words)
        yield from _text("ASSISTANT", exchange.answer)
    block = {"type": "AUDIO", "role": "USER", "interactive": True, "audioInputConfiguration": _SPEECH}
    yield {"contentStart": _MICROPHONE | block}
    if not prompt.audio:
        yield from _text("USER", prompt.words, is_interactive=True)


def audio(pcm: bytes) -> Event:
    return {"audioInput": _MICROPHONE | {"content": base64.b64encode(pcm).decode()}}


def tool_result(use: str, outcome: Mapping[str, Any]) -> Iterator[Event]:
    name, answers = _new_content(), {"toolUseId": use, "type": "TEXT", "textInputConfiguration": _TEXT}
    block = {"type": "TOOL", "role": "TOOL", "interactive": False, "toolResultInputConfiguration": answers}
    yield {"contentStart": name | block}
    yield {"toolResult": name | {"content": json.dumps(outcome)}}
    yield {"contentEnd": name}


def closing() -> list[Event]:
    return [{"contentEnd": _MICROPHONE}, {"promptEnd": _PROMPT}, {"sessionEnd": {}}]


def _text(role: str, text: str, is_interactive: bool = False) -> Iterator[Event]:
    name = _new_content()
    block = {"type": "TEXT", "role": role, "interactive": is_interactive, "textInputConfiguration": _TEXT}
    yield {"contentStart": name | block}
    for part in textwrap.wrap(text, _CHARACTERS, drop_whitespace=False, replace_whitespace=False) or ["-"]:
        yield {"textInput": name | {"content": part}}
    yield {"contentEnd": name}


def _new_content() -> dict[str, str]:
    return _PROMPT | {"contentName": str(uuid.uuid4())}


@dataclass(frozen=True, repr=False)
class ToolUse:
    id: str
    call: ToolCall


@dataclass(repr=False)
class Spoken:
    """What the model means to say, and its own sound of that."""

    sentences: list[str] = field(default_factory=list)
    pcm: bytes = b""

    @property
    def text(self) -> str:
        return " ".join(" ".join(self.sentences).split())

    @property
    def audio(self) -> Audio:
        return Audio.from_pcm(self.pcm, RATE)


class Reader:
    """Gathers the model's events into its steps. What it had begun to say is dropped if the speaker goes on."""

    def __init__(self) -> None:
        #: How often the model has taken the speaker to have finished.
        self.turns = 0
        self._blocks: dict[str, dict[str, Any]] = {}
        self._spoken = Spoken()

    def read(self, event: Event) -> ToolUse | Spoken | None:
        [(name, fields)] = event.items()
        if name == "contentStart":
            self._blocks[fields["contentId"]] = fields
        block = self._blocks.get(fields.get("contentId", ""), {})
        is_planned = "SPECULATIVE" in block.get("additionalModelFields", "")
        match name, fields.get("stopReason"):
            case "contentEnd", "INTERRUPTED":
                self._spoken = Spoken()
            case "textOutput", _ if block.get("role") == "USER":
                self.turns, self._spoken = self.turns + 1, Spoken()
            case "textOutput", _ if is_planned:
                # The final transcript says the same, but comes only at the pace of the speech.
                self._spoken.sentences.append(fields["content"])
            case "audioOutput", _:
                self._spoken.pcm += base64.b64decode(fields["content"])
            case "toolUse", _:
                return ToolUse(fields["toolUseId"], ToolCall(fields["toolName"], _arguments(fields["content"])))
            case "contentEnd", "END_TURN" if self._spoken.sentences and not is_planned:
                return self._take()
            case "completionEnd", _:
                return self._take()
        return None

    def _take(self) -> Spoken:
        spoken, self._spoken = self._spoken, Spoken()
        return spoken


def _arguments(content: str) -> dict[str, Any]:
    try:
        arguments = json.loads(content or "{}")
    except ValueError:
        arguments = None
    if not isinstance(arguments, dict):
        raise Unavailable("Nova Sonic: the model's tool call is malformed")
    return arguments
