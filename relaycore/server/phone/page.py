"""The app's connection to the household: it is sent each skill's view, and calls the skills' tools."""

from collections.abc import Sequence
from contextvars import ContextVar
from dataclasses import replace
from functools import partial
from typing import Any

from mcp.server.mcpserver import Context
from mcp_types import InputResponseRequestParams
from pydantic import Field
from pydantic_core import to_json
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route, WebSocketRoute
from starlette.websockets import WebSocket

from relaycore.errors import Refusal, parse
from relaycore.household import access, callers, people, tokens
from relaycore.household.callers import Credentials
from relaycore.household.home import Home
from relaycore.household.homes import Homes
from relaycore.household.records import Person, Token
from relaycore.household.registry.app_parts import AppPart
from relaycore.inputs import limits
from relaycore.pipeline.services import Endpoint, PageRequest
from relaycore.server.auth.gate import find_person, find_token
from relaycore.server.bodies import read_body
from relaycore.server.live import Live
from relaycore.server.mcp import idempotency
from relaycore.server.mcp_tools import build_mcp
from relaycore.server.phone.parts import PartViews
from relaycore.server.phone.shell import Shell
from relaycore.settings import Settings
from relaycore.skill import declared

_CALLER: ContextVar[Credentials] = ContextVar("board_caller")


class _ToolCall(InputResponseRequestParams):
    name: str
    arguments: dict[str, Any] = Field(default_factory=dict)
    #: A call that is sent again with the same key is not made again.
    key: str | None = Field(None, max_length=64)
    #: The id of the member whom the page was showing. Another may have signed in on that phone since.
    viewer: str | None = None
    #: It has waited too long to be made. The page only wants to know whether an earlier try got through.
    is_late: bool = False


def credentials_at_board(token: Token) -> Credentials:
    """Who is calling. A paired display names no member, and nor does the installer, who is signed in but is none."""
    is_signed_in = token.kind == "person"
    return Credentials(token.household, token.member, is_signed_in=is_signed_in, is_at_board=True, token=token.id)


class PhoneApp:
    def __init__(self, homes: Homes, settings: Settings, endpoints: Sequence[Endpoint]) -> None:
        skills = homes.policy.skills
        self._homes, self._settings, self._endpoints = homes, settings, endpoints
        self._shell = Shell(skills)
        watched = (skills.kinds.values() if each.watches is None else each.watches for each in skills.declared(AppPart))
        self._watched = {kind.name for kinds in watched for kind in kinds}
        callable_here = [each for each in skills.running.values() if declared([each], AppPart)]
        self._tools = build_mcp(homes, lambda context: _CALLER.get(), callable_here)

    def routes(self) -> list[BaseRoute]:
        return [
            *self._shell.routes(),
            WebSocketRoute("/board/live", self.live),
            Route("/board/call", self.call, methods=["POST"]),
            *(Route(each.path, partial(_respond, each), methods=[each.method]) for each in self._endpoints),
        ]

    async def live(self, socket: WebSocket) -> None:
        find = find_person if socket.state.token.kind == "person" else find_token
        verify = partial(find, self._homes, self._settings, socket)
        with PartViews.watching(self._homes, socket.state.token.household) as views:
            look = partial(self._look, views)
            await Live(
                socket,
                self._homes,
                verify=verify,
                look=look,
                watches=self._watched,
                answer=self._call,
                on_sweep=views.outdate,
            ).serve()

    async def call(self, request: Request) -> Response:
        """For a page that is closing, and so can no longer use its socket."""
        result = await self._call(request.state.token, await read_body(request, limits.TOOL_CALL_BYTES))
        return Response(to_json(result), media_type="application/json")

    async def _look(self, views: PartViews, token: Token) -> dict[str, object]:
        person = await self._homes.peek(token.household, people.by_id, token.member)
        sign_ins = await self._homes.peek(tokens.KEYRING, _sign_ins, token, person) if person else []
        return {
            "build": self._shell.build,
            "sign_ins": sign_ins,
            **await self._homes.peek(token.household, _state, token, views),
        }

    async def _call(self, token: Token, body: bytes | str) -> dict[str, Any]:
        call = parse(_ToolCall, body)
        if call.viewer not in (None, token.member):
            raise Refusal("not_allowed", self._homes.policy.language.say("viewer_changed"))
        if call.is_late and not await self._homes.peek(token.household, idempotency.was_made, call.key):
            raise Refusal("too_late", self._homes.policy.language.say("call_is_late"))
        _CALLER.set(replace(credentials_at_board(token), idempotency_key=call.key))
        result = await self._tools.call_tool(
            call.name, call.arguments, Context(mcp_server=self._tools, input_params=call)
        )
        return result.model_dump(mode="json", by_alias=True, exclude_none=True)


def _state(home: Home, token: Token, views: PartViews) -> dict[str, object]:
    caller = callers.identify(home, credentials_at_board(token))
    viewer = {
        "id": token.member,
        "name": caller.person.name if caller.people else None,
        "role": access.role_of(caller),
        "sign_in": tokens.occasion_of(token) if token.kind == "person" else None,
    }
    parts = {f"part:{name}": view for name, view in views.current(home, caller).items()}
    return {"viewer": viewer, "zone": str(home.policy.zone), **parts}


def _sign_ins(keyring: Home, token: Token, person: Person) -> list[dict[str, object]]:
    """The viewer's own browsers and agents. No part's view can give them, since they are in no household's records."""
    return [
        {
            "id": each.id,
            "kind": each.kind,
            "label": each.label,
            "browser": each.browser,
            "used_at": each.used_at,
            "is_this": each.id == token.id,
        }
        for each in tokens.held_by(keyring, token.household, person)
    ]


async def _respond(endpoint: Endpoint, request: Request) -> Response:
    credentials = credentials_at_board(request.state.token)
    body = await read_body(request, endpoint.body_limit)
    return await endpoint.respond(PageRequest(credentials, request.path_params, body))
