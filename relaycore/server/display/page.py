"""The kitchen display: its page, and the WebSocket that joins it to a room."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

import anyio
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route, WebSocketRoute
from starlette.websockets import WebSocket

from relaycore.errors import RelayError
from relaycore.household import people, preferences
from relaycore.household.home import Home
from relaycore.rooms.connected import Rooms
from relaycore.server.auth.cookies import cookie_name, with_cookie
from relaycore.server.auth.gate import device_of, find_adult, find_token
from relaycore.server.display import scenario, tiles
from relaycore.server.display.card_calls import CardCalls
from relaycore.server.display.commands import Commands
from relaycore.server.display.socket import TRY_AGAIN, DisplaySocket, Visit
from relaycore.server.pages import web_files
from relaycore.server.pages.web_files import WEB

#: Seconds until a display learns of a changed setting, or is cut off once its token is revoked.
_WATCH_S = 2
#: WebSocket close codes. A page whose display was opened in another tab does not reconnect.
_REVOKED, _OPENED_ELSEWHERE = 1008, 4001


@dataclass(frozen=True)
class Display:
    rooms: Rooms
    #: Each device's last connection, whether it is open or not.
    _latest: dict[str, DisplaySocket] = field(default_factory=dict)

    @cached_property
    def _build(self) -> str:
        return web_files.build_id(self.rooms.host.skills)

    def routes(self) -> list[BaseRoute]:
        return [
            Route("/", self.page),
            web_files.mount(self.rooms.host.skills),
            WebSocketRoute("/display", self.live),
            WebSocketRoute("/display/scenario", self.scenario),
        ]

    async def page(self, request: Request) -> Response:
        settings, response = self.rooms.host.settings, web_files.page(WEB / "index.html", self.rooms.host.skills)
        secret = request.cookies.get(cookie_name(settings, "device"))
        return with_cookie(response, request, settings, "device", secret) if secret else response

    async def live(self, socket: WebSocket) -> None:
        if not await _accept(socket):
            return
        host, device = self.rooms.host, device_of(socket)
        display = await self._take_over(socket)
        async with (
            self._connected(socket, display),
            self.rooms.enter(device.household, device.id, display) as room,
            anyio.create_task_group() as tasks,
        ):
            tasks.start_soon(tiles.keep_drawn, host.homes, device.household, device.id, display)
            await Commands(host, device.id, display, room, partial(self._send_setup, socket, display)).serve(tasks)
            tasks.cancel_scope.cancel()
        if display.has_left:
            await display.visit.cards.drop_question()

    async def scenario(self, socket: WebSocket) -> None:
        if not await _accept(socket):
            return
        async with scenario.own_host(self.rooms.host) as host:
            display = DisplaySocket(socket, host, scenario.visit(host, socket.query_params.get("page")))
            async with self._connected(socket, display):
                await scenario.play(host, display)

    async def _take_over(self, socket: WebSocket) -> DisplaySocket:
        """End the device's last connection. If that was the same page's, this one goes on with its visit."""
        host, device, page = self.rooms.host, device_of(socket), socket.query_params.get("page")
        last = self._latest.get(device.id)
        visit = last.visit if last and page and last.visit.page == page else None
        if last:
            last.hang_up(TRY_AGAIN if visit else _OPENED_ELSEWHERE)
        visit = visit or Visit(device.household, page, CardCalls(host, device.household, device.id))
        display = self._latest[device.id] = DisplaySocket(socket, host, visit)
        if last and last.visit is not visit:
            await last.visit.cards.drop_question()
        return display

    @asynccontextmanager
    async def _connected(self, socket: WebSocket, display: DisplaySocket) -> AsyncIterator[None]:
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(display.keep_alive)
            tasks.start_soon(self._watch, socket, display)
            yield
            tasks.cancel_scope.cancel()
        await display.close()

    async def _watch(self, socket: WebSocket, display: DisplaySocket) -> None:
        """Send the page its settings whenever they change, and hang up once its token is revoked."""
        host, sent = self.rooms.host, None
        while True:
            try:
                if not await find_token(host.homes, host.settings, socket):
                    break
                sent = await self._send_setup(socket, display, unless=sent)
            except RelayError as error:
                await display.complain(error)
            await anyio.sleep(_WATCH_S)
        display.hang_up(_REVOKED)

    async def _send_setup(self, socket: WebSocket, display: DisplaySocket, unless: object = None) -> object:
        setup = await self._setup(socket)
        display.is_inspected = setup["may_inspect"]
        if setup != unless:
            await display.send("setup", **setup)
        return setup

    async def _setup(self, socket: WebSocket) -> dict[str, Any]:
        host, household = self.rooms.host, device_of(socket).household
        settings, adult = host.settings, await find_adult(host.homes, host.settings, socket)
        adult = adult if adult and adult.household == household else None

        def of_household(home: Home) -> dict[str, Any]:
            chosen = preferences.of(home)
            return {
                "wake_phrase": preferences.wake_phrase(home),
                "wake_mode": chosen.wake_mode,
                "consent": chosen.consent,
                "cloud_overhearing": chosen.cloud_overhearing,
                "viewer": people.name_of(home, adult.member) if adult else None,
                "names": people.present_names(home) if settings.demo else (),
            }

        return await host.homes.run(household, of_household) | {
            "build": self._build,
            "demo": settings.demo,
            "lack": next(filter(None, map(host.providers.lack, host.providers.loaded)), None),
            "may_inspect": settings.demo or adult is not None,
            "zone": str(settings.default_timezone),
            "fades_after_hours": settings.message_ttl_hours,
            "cloud": sorted({each.name for loaded in host.providers.loaded.values() for each in loaded if each.cloud}),
        }


async def _accept(socket: WebSocket) -> bool:
    is_device: bool = socket.state.token.kind == "device"
    await (socket.accept() if is_device else socket.close())
    return is_device
