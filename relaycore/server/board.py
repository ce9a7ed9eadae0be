"""The Family Board in a browser of its own. It is the MCP App's document, and calls the same tools."""

from contextvars import ContextVar
from typing import Any

from mcp.server.mcpserver import Context
from mcp_types import InputResponseRequestParams
from pydantic import Field
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import BaseRoute, Route

from relaycore import limits
from relaycore.household.callers import Credentials
from relaycore.household.homes import Homes
from relaycore.household.records import Token
from relaycore.server import cards
from relaycore.server.bodies import parse, read_body
from relaycore.server.mcp_tools import build_mcp

_CALLER: ContextVar[Credentials] = ContextVar("board_caller")


class _ToolCall(InputResponseRequestParams):
    name: str
    arguments: dict[str, Any] = Field(default_factory=dict)


def credentials_at_board(request: Request) -> Credentials:
    """A display is nobody, and so is the installer, who has a cookie but is no member."""
    token: Token = request.state.token
    return Credentials(token.household, token.member, is_signed_in=token.kind == "person", is_at_board=True)


class BoardPage:
    def __init__(self, homes: Homes) -> None:
        self._tools = build_mcp(homes, lambda context: _CALLER.get(), with_messages=False)

    def routes(self) -> list[BaseRoute]:
        return [
            Route("/board", lambda request: HTMLResponse(cards.document(cards.BOARD))),
            Route("/board/call", self.call, methods=["POST"]),
        ]

    async def call(self, request: Request) -> Response:
        call = parse(_ToolCall, await read_body(request, limits.TOOL_CALL_BYTES))
        _CALLER.set(credentials_at_board(request))
        result = await self._tools.call_tool(
            call.name, call.arguments, Context(mcp_server=self._tools, input_params=call)
        )
        return JSONResponse(result.model_dump(mode="json", by_alias=True, exclude_none=True))
