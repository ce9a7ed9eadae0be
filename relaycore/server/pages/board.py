"""The Family Board as a page of its own. It serves the MCP App's document, and calls the same tools over HTTP."""

from collections.abc import Sequence
from contextvars import ContextVar
from functools import partial
from typing import Any

from mcp.server.mcpserver import Context
from mcp_types import InputResponseRequestParams
from pydantic import Field
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import BaseRoute, Route

from relaycore.errors import parse
from relaycore.household.callers import Credentials
from relaycore.household.homes import Homes
from relaycore.household.records import Token
from relaycore.household.registry.declarations import OnPage, Page
from relaycore.inputs import limits
from relaycore.pipeline.services import Endpoint, PageRequest
from relaycore.server.auth.gate import explain
from relaycore.server.bodies import read_body
from relaycore.server.mcp import cards
from relaycore.server.mcp_tools import build_mcp
from relaycore.skill import declared

_CALLER: ContextVar[Credentials] = ContextVar("board_caller")


class _ToolCall(InputResponseRequestParams):
    name: str
    arguments: dict[str, Any] = Field(default_factory=dict)


def credentials_at_board(request: Request) -> Credentials:
    """Who is calling. A paired display names no member, and nor does the installer, who is signed in but is none."""
    token: Token = request.state.token
    return Credentials(token.household, token.member, is_signed_in=token.kind == "person", is_at_board=True)


class BoardPage:
    def __init__(self, homes: Homes, endpoints: Sequence[Endpoint]) -> None:
        skills = homes.policy.skills
        self._page, self._endpoints = next(iter(skills.declared(Page)), None), endpoints
        self._language = skills.language
        callable_here = [each for each in skills.running.values() if declared([each], OnPage)]
        self._tools = build_mcp(homes, lambda context: _CALLER.get(), callable_here)

    def routes(self) -> list[BaseRoute]:
        return [
            Route("/board", self.show),
            Route("/board/call", self.call, methods=["POST"]),
            *(Route(each.path, partial(_respond, each), methods=[each.method]) for each in self._endpoints),
        ]

    async def show(self, request: Request) -> Response:
        if self._page is None:
            return explain(self._language.say("board_is_off"), 404, self._language, leads_back=True)
        return HTMLResponse(cards.document(self._page.card))

    async def call(self, request: Request) -> Response:
        call = parse(_ToolCall, await read_body(request, limits.TOOL_CALL_BYTES))
        _CALLER.set(credentials_at_board(request))
        result = await self._tools.call_tool(
            call.name, call.arguments, Context(mcp_server=self._tools, input_params=call)
        )
        return JSONResponse(result.model_dump(mode="json", by_alias=True, exclude_none=True))


async def _respond(endpoint: Endpoint, request: Request) -> Response:
    return await endpoint.respond(
        PageRequest(credentials_at_board(request), request.path_params, await read_body(request))
    )
