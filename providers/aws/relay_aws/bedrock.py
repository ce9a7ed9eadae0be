"""An LLM: Amazon Bedrock's Converse API."""

from collections.abc import Iterator
from typing import Any

from relay_aws import account
from relaycore import Prompt, Setup, Tool, ToolCall, Unavailable

Message = dict[str, Any]

_NOVA = "amazon.nova-2-lite-v1:0"
#: With too few, Nova fails in the middle of a tool call.
_MOST_TOKENS = 2_000


class Options(account.Options):
    model: str | None = None
    """A model or inference profile that can use tools. By default Nova 2 Lite, through `us.`, `eu.` or `global.`."""


class Bedrock:
    def __init__(self, setup: Setup[Options]) -> None:
        self._client = account.client("bedrock-runtime", setup.options)
        area = self._client.meta.region_name.partition("-")[0]
        self._model = setup.options.model or f"{area if area in ('us', 'eu') else 'global'}.{_NOVA}"

    def respond(self, prompt: Prompt) -> str | ToolCall | None:
        request: dict[str, Any] = {
            "modelId": self._model,
            "messages": list(_messages(prompt)),
            "inferenceConfig": {"temperature": 0, "maxTokens": _MOST_TOKENS},
        }
        if prompt.instructions:
            request["system"] = [{"text": prompt.instructions}]
        if prompt.tools:
            request["toolConfig"] = {"tools": [_specification(tool) for tool in prompt.tools]}
        with account.failures_of("Bedrock"):
            response = self._client.converse(**request)
            content, stop = response["output"]["message"]["content"], response["stopReason"]
        if stop == "tool_use":
            # Only the first call is made. The model asks for any others again, once it has this one's result.
            use = next(block["toolUse"] for block in content if "toolUse" in block)
            if not isinstance(use["input"], dict):
                raise Unavailable("Bedrock: the model's tool call is malformed")
            return ToolCall(use["name"], use["input"])
        if stop in ("guardrail_intervened", "content_filtered"):
            return None
        if stop not in ("end_turn", "stop_sequence", "max_tokens"):
            raise Unavailable(f"Bedrock: the model stopped with {stop}")
        return " ".join(block["text"] for block in content if "text" in block) or None


def schema_of(tool: Tool) -> Message:
    """Nova allows only these three keys at the top of a schema."""
    return {key: value for key, value in tool.input_schema.items() if key in ("type", "properties", "required")}


def _specification(tool: Tool) -> Message:
    return {"toolSpec": {"name": tool.name, "description": tool.description, "inputSchema": {"json": schema_of(tool)}}}


def _messages(prompt: Prompt) -> Iterator[Message]:
    """The conversation in Bedrock's form, in which the roles must alternate and no text may be empty."""
    for exchange in prompt.history:
        yield {"role": "user", "content": [{"text": exchange.words}]}
        yield {"role": "assistant", "content": [{"text": exchange.answer}]}
    yield {"role": "user", "content": [{"text": prompt.words.strip() or "-"}]}
    for step, result in enumerate(prompt.results):
        id_, status = {"toolUseId": f"call_{step}"}, "error" if result.refusal else "success"
        use = id_ | {"name": result.call.name, "input": dict(result.call.arguments)}
        outcome = id_ | {"content": [{"text": result.text or "-"}], "status": status}
        yield {"role": "assistant", "content": [{"toolUse": use}]}
        yield {"role": "user", "content": [{"toolResult": outcome}]}
