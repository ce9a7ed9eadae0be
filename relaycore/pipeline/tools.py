"""The household's tools, reached through the official MCP client as any other host reaches them."""

from typing import Any, cast

from mcp import Client
from mcp_types import TextContent
from pydantic import BaseModel

from relaycore.turn import Turn
from relaycore.values import Tool, ToolCall, ToolResult

OBSERVATION_KEY = "dev.familyrelay/observation"
#: Stands for a device token, on the server that only this process can reach.
HOUSEHOLD_KEY = "dev.familyrelay/household"


class Tools:
    def __init__(self) -> None:
        self.offered: tuple[Tool, ...] = ()
        #: The `_meta.ui` of each tool that has one: its card, and who may call it.
        self.ui: dict[str, dict[str, Any]] = {}
        self._client: Client | None = None

    async def connect(self, client: Client) -> None:
        listed = await client.list_tools()
        self.offered = tuple(
            Tool(
                tool.name,
                tool.description or "",
                tool.input_schema,
                bool(tool.annotations and tool.annotations.read_only_hint),
            )
            for tool in listed.tools
        )
        self.ui = {tool.name: tool.meta["ui"] for tool in listed.tools if tool.meta and "ui" in tool.meta}
        self._client = client

    async def read(self, uri: str) -> dict[str, Any]:
        assert self._client
        return _as_json(await self._client.read_resource(uri))

    async def call(self, call: ToolCall, turn: Turn) -> ToolResult:
        assert self._client
        meta = {HOUSEHOLD_KEY: turn.household, OBSERVATION_KEY: turn.observation}
        result = await self._client.call_tool(call.name, dict(call.arguments), meta=cast(Any, meta))
        # The observation is left out: it is a credential.
        params = {"name": call.name, "arguments": dict(call.arguments)}
        turn.traffic.append({"method": "tools/call", "params": params, "result": _as_json(result)})
        text = " ".join(part.text for part in result.content if isinstance(part, TextContent))
        if result.is_error:
            code, _, reason = text.partition(": ")
            return ToolResult(call, reason, refusal=code)
        return ToolResult(call, text, result.structured_content or {})


def _as_json(result: BaseModel) -> dict[str, Any]:
    return result.model_dump(mode="json", by_alias=True, exclude_none=True)
