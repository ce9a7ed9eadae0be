"""What every MCP tool does: finds who is calling, runs one rule for them, and gives its result."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Concatenate, ParamSpec, TypeVar

from mcp.server.mcpserver import Context
from mcp_types import CallToolResult, TextContent, ToolAnnotations
from pydantic_core import to_jsonable_python

from relaycore.household import callers
from relaycore.household.callers import Caller, Credentials
from relaycore.household.home import Home
from relaycore.household.homes import Homes

P = ParamSpec("P")
T = TypeVar("T")
Call = Context[Any, Any]

READS = ToolAnnotations(read_only_hint=True, open_world_hint=False)
WRITES = ToolAnnotations(read_only_hint=False, destructive_hint=False, open_world_hint=False)
ERASES = ToolAnnotations(read_only_hint=False, destructive_hint=True, open_world_hint=False)
REACHES_OUT = ToolAnnotations(read_only_hint=False, destructive_hint=False, open_world_hint=True)


def as_result(result: Any) -> CallToolResult:
    return CallToolResult(content=[TextContent(text=result.text)], structured_content=to_jsonable_python(result))


@dataclass(frozen=True)
class Asker:
    homes: Homes
    credentials_of: Callable[[Call], Credentials]

    async def __call__(
        self, context: Call, rule: Callable[Concatenate[Home, Caller, P], Any], *args: P.args, **kwargs: P.kwargs
    ) -> CallToolResult:
        return as_result(await self.run(context, rule, *args, **kwargs))

    async def run(
        self, context: Call, rule: Callable[Concatenate[Home, Caller, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        credentials = self.credentials_of(context)
        return await self.homes.run(
            credentials.household, lambda home: rule(home, callers.identify(home, credentials), *args, **kwargs)
        )
