"""Builds the ASGI application: its routes, and the background work that runs beside them."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import anyio
import structlog
from mcp.server.mcpserver import MCPServer
from mcp.server.transport_security import TransportSecuritySettings
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route
from starlette.types import ASGIApp, Lifespan

from relaycore.errors import RelayError, safe_to_show
from relaycore.household.registry.app_parts import App
from relaycore.household.schedule.due_work import declared_jobs, keep_up
from relaycore.household.schedule.fading import Fading
from relaycore.inputs import limits
from relaycore.pipeline.channels import Channels, OutsideServices
from relaycore.pipeline.host import Host
from relaycore.pipeline.services import WhileServing
from relaycore.rooms.connected import Rooms
from relaycore.server.assist.listener import AssistListener
from relaycore.server.auth.gate import Gate, refuse_as_asked
from relaycore.server.auth.oauth.endpoints import OAuth
from relaycore.server.auth.oauth.service_calls import ServiceCalls
from relaycore.server.auth.pairing import Pairing
from relaycore.server.calls.switchboard import Switchboard
from relaycore.server.channels.channel_webhooks import ChannelWebhooks
from relaycore.server.channels.correspondence import Correspondence
from relaycore.server.display.page import Display
from relaycore.server.mcp_tools import build_mcp, from_bearer, tools_connected
from relaycore.server.pages.devices import Devices
from relaycore.server.pages.settings import SettingsPage
from relaycore.server.pages.wake_word import WakeWordPage
from relaycore.server.pages.welcome import WelcomePage
from relaycore.server.phone.page import PhoneApp
from relaycore.server.routes import Routes
from relaycore.server.satellites.wyoming import Satellite

log = structlog.get_logger()


@dataclass(frozen=True)
class Site:
    """The server's addresses, and what else depends on where it runs."""

    #: The address that it listens on.
    bound_to: str
    #: How other devices reach it.
    url: str
    #: The household whose rooms the satellites and the Assist devices are in.
    household: str
    #: The certificate that a tablet must trust, if the server made its own.
    authority: Path | None = None


def build_app(host: Host, site: Site) -> ASGIApp:
    rooms, satellites = Rooms(host), [Satellite(str(each), site.household) for each in host.settings.satellites]
    assist = AssistListener(rooms, site.household) if host.settings.assist_listen else None
    if not any("address" in each.stage.gives for step in host.pipelines["overheard"] for each in step):
        log.warning("hands_free_is_off", reason="the overheard pipeline has no wake stage")
    homes, channels = host.homes, Channels(host.settings, host.homes)
    channels.connect(f"{site.url}/board" if host.skills.declared(App) else None)
    correspondence, jobs = Correspondence(host, channels), declared_jobs(host.settings, homes)
    services = [each.start(host, channels) for each in host.skills.declared(WhileServing)]
    mcp = build_mcp(host.homes, from_bearer)
    mcp_route = Route("/mcp", _mcp_app(mcp, host, stateless=False))

    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        async with mcp.session_manager.run(), tools_connected(host), anyio.create_task_group() as background:
            background.start_soon(Fading(homes, host.drop_ended).keep_up)
            background.start_soon(rooms.prepare)
            background.start_soon(correspondence.run)
            for job in jobs:
                background.start_soon(keep_up, homes, job)
            for service in services:
                background.start_soon(service.run)
            for satellite in satellites:
                background.start_soon(satellite.drive, rooms)
            if assist:
                background.start_soon(assist.run)
            yield
            background.cancel_scope.cancel()

    devices = Devices(rooms, satellites, site.url, site.authority is not None, assist)
    telephones = OutsideServices("telephone", host.settings, host.skills)
    routes = [
        *Pairing(host.homes, host.settings, site.authority).routes(),
        *Display(rooms).routes(),
        *devices.routes(),
        *WelcomePage(host, devices).routes(),
        *SettingsPage(rooms, (channels, telephones), devices).routes(),
        *WakeWordPage(host).routes(),
        *PhoneApp(homes, host.settings, [each for service in services for each in service.endpoints]).routes(),
        *ChannelWebhooks(correspondence).routes(),
        *Switchboard(rooms, telephones).routes(),
        *OAuth(homes, host.settings).routes(),
        mcp_route,
    ]
    return _gated(host, site.bound_to, routes, lifespan, has_oauth=True)


def build_stateless_app(host: Host, name: str) -> ASGIApp:
    """The app for AWS Lambda, with no WebSocket and no background work. `name` is the host name that reaches it."""
    mcp = build_mcp(host.homes, from_bearer)
    # A GET would open a stream that never ends.
    route = Route("/mcp", _mcp_app(mcp, host, stateless=True), methods=["POST"])

    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        async with mcp.session_manager.run(), tools_connected(host):
            yield

    return _gated(host, name, [route], lifespan)


def _mcp_app(mcp: MCPServer[Any], host: Host, stateless: bool) -> ASGIApp:
    app = mcp.streamable_http_app(
        # The gate checks Host and Origin for every route, this one included.
        transport_security=TransportSecuritySettings(enable_dns_rebinding_protection=False),
        max_request_body_size=limits.TOOL_CALL_BYTES,
        stateless_http=stateless,
        json_response=stateless,
    )
    # Its one route, and not the app, whose own handler would make a 500 of a refusal.
    return ServiceCalls(app.router, host.settings)


def _gated(
    host: Host, bound_to: str, routes: Sequence[BaseRoute], lifespan: Lifespan[Starlette], has_oauth: bool = False
) -> ASGIApp:
    def refused(request: Request, error: Exception) -> Response:
        return refuse_as_asked(request, safe_to_show(error), host.homes.policy.language)

    app = Starlette(
        routes=[*Routes(host).all(), *routes],
        lifespan=lifespan,
        exception_handlers={RelayError: refused, ClientDisconnect: lambda request, error: Response(status_code=400)},
    )
    return Gate(app, host.homes, host.settings, bound_to, has_oauth)
