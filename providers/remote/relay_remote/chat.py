"""An LLM: any model behind `/v1/chat/completions`."""

import base64
import json
from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, Field

from relay_remote import server
from relaycore import Audio, Prompt, Setup, Tool, ToolCall, Unavailable

Message = dict[str, Any]


class Options(server.Options):
    model: str | None = None
    """Its name on the server, such as `qwen3:4b`."""
    tools: bool = True
    """False for a model that cannot call tools. It then only answers questions."""
    max_tokens: int = Field(1_000, gt=0)
    """The most that it may write for one step, thinking included."""


def _parsed(arguments: Any) -> Any:
    """Most servers give JSON in a string, and some the object itself."""
    parsed = json.loads(arguments or "{}") if isinstance(arguments, str) else arguments
    return {} if parsed is None else parsed


class _Function(BaseModel):
    name: str
    arguments: Annotated[dict[str, Any], BeforeValidator(_parsed)]


class _Call(BaseModel):
    function: _Function


class _Message(BaseModel):
    content: str | None = None
    tool_calls: list[_Call] | None = None


class _Choice(BaseModel):
    message: _Message


class _Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)


class Chat:
    def __init__(self, setup: Setup[Options]) -> None:
        self._options, self._server = setup.options, server.Server(setup)

    def respond(self, prompt: Prompt) -> str | ToolCall:
        options = self._options
        request: dict[str, Any] = {
            "model": options.model,
            "messages": list(_messages(prompt)),
            "temperature": 0,
            "max_tokens": options.max_tokens,
        }
        if prompt.tools and options.tools:
            request["tools"] = [_specification(tool) for tool in prompt.tools]
        message = self._server.ask(_Completion, "chat/completions", json=request).choices[0].message
        if message.tool_calls:
            # Only the first call is made. The model asks for any others again, once it has this one's result.
            return ToolCall(message.tool_calls[0].function.name, message.tool_calls[0].function.arguments)
        if not message.content:
            # Raise, since returning None would pass the turn to the next LLM, which may be in the cloud.
            raise Unavailable(f"{self._server.name} gave an empty answer. If the model thinks, raise max_tokens")
        return message.content


def _specification(tool: Tool) -> Message:
    function = {"name": tool.name, "description": tool.description, "parameters": tool.input_schema}
    return {"type": "function", "function": function}


def _messages(prompt: Prompt) -> Iterator[Message]:
    if prompt.instructions:
        yield {"role": "system", "content": prompt.instructions}
    for exchange in prompt.history:
        yield {"role": "user", "content": exchange.words}
        yield {"role": "assistant", "content": exchange.answer}
    yield {"role": "user", "content": _spoken(prompt.audio, prompt.words) if prompt.audio else prompt.words}
    for step, result in enumerate(prompt.results):
        # Mistral's chat template insists on nine letters or digits.
        id_ = f"call{step:05}"
        function = {"name": result.call.name, "arguments": json.dumps(dict(result.call.arguments))}
        yield {
            "role": "assistant",
            "content": "",
            "tool_calls": [{"id": id_, "type": "function", "function": function}],
        }
        yield {"role": "tool", "tool_call_id": id_, "content": result.text}


def _spoken(audio: Audio, words: str) -> list[Message]:
    sound = {"type": "input_audio", "input_audio": {"data": base64.b64encode(audio.to_wav()).decode(), "format": "wav"}}
    return [sound, {"type": "text", "text": words}] if words else [sound]
