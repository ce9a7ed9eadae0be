"""What every MCP tool does: finds who is calling, runs one rule for them, and gives its result."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import Any, Concatenate, ParamSpec, TypeVar

from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.tools import Tool
from mcp_types import CallToolResult, TextContent, ToolAnnotations
from pydantic_core import to_jsonable_python

from relaycore.household import callers
from relaycore.household.callers import Caller, Credentials
from relaycore.household.home import Home
from relaycore.household.homes import Homes

P = ParamSpec("P")
T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])
Call = Context[Any, Any]

READS = ToolAnnotations(read_only_hint=True, open_world_hint=False)
WRITES = ToolAnnotations(read_only_hint=False, destructive_hint=False, open_world_hint=False)
ERASES = ToolAnnotations(read_only_hint=False, destructive_hint=True, open_world_hint=False)
REACHES_OUT = ToolAnnotations(read_only_hint=False, destructive_hint=False, open_world_hint=True)


def as_result(result: Any) -> CallToolResult:
    return CallToolResult(content=[TextContent(text=result.text)], structured_content=to_jsonable_python(result))


class HouseholdServer(MCPServer[Any]):
    """Servers share their tools. Each has its own way to tell who is calling."""

    homes: Homes
    credentials_of: Callable[[Call], Credentials]


class Toolbox:
    """Deriving the tools' schemas takes about a second, so a process does it once, and only if it serves them."""

    def __init__(self) -> None:
        self._makers: list[Callable[[], Tool]] = []

    def tool(self, annotations: ToolAnnotations, meta: dict[str, Any]) -> Callable[[F], F]:
        def add(function: F) -> F:
            self._makers.append(partial(Tool.from_function, function, annotations=annotations, meta=meta))
            return function

        return add

    @cached_property
    def tools(self) -> list[Tool]:
        return [make() for make in self._makers]


def server_of(context: Call) -> HouseholdServer:
    assert isinstance(context.mcp_server, HouseholdServer)
    return context.mcp_server


async def run_rule(
    context: Call, rule: Callable[Concatenate[Home, Caller, P], T], *args: P.args, **kwargs: P.kwargs
) -> T:
    server = server_of(context)
    credentials = server.credentials_of(context)
    return await server.homes.run(
        credentials.household, lambda home: rule(home, callers.identify(home, credentials), *args, **kwargs)
    )


async def ask(
    context: Call, rule: Callable[Concatenate[Home, Caller, P], Any], *args: P.args, **kwargs: P.kwargs
) -> CallToolResult:
    return as_result(await run_rule(context, rule, *args, **kwargs))
