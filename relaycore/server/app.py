"""The ASGI application, with the work that goes on while nobody speaks."""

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

from relaycore import limits
from relaycore.errors import RelayError, safe_to_show
from relaycore.pipeline.host import Host
from relaycore.pipeline.rooms import Rooms
from relaycore.server.chores import repeat
from relaycore.server.display import Display
from relaycore.server.errands import Errands
from relaycore.server.fading import Fading
from relaycore.server.gate import Gate, refuse_as_asked
from relaycore.server.managing import Managing
from relaycore.server.mcp_tools import build_mcp, from_bearer, tools_connected
from relaycore.server.pairing import Pairing
from relaycore.server.routes import Routes
from relaycore.server.satellites import Satellite
from relaycore.server.webhook import Webhook

log = structlog.get_logger()


@dataclass(frozen=True)
class Site:
    """Where the server stands."""

    bound_to: str
    #: How other devices reach it.
    url: str
    #: The household whose rooms the satellites are in.
    household: str
    #: The certificate that a tablet must trust, if the server made its own.
    authority: Path | None = None
    demo_shop_port: int = 0


def build_app(host: Host, site: Site) -> ASGIApp:
    rooms, satellites = Rooms(host), [Satellite(str(each), site.household) for each in host.settings.satellites]
    if not any("address" in task.stage.gives for step in host.pipelines["overheard"] for task in step):
        log.warning("hands_free_is_off", reason="the overheard pipeline has no wake stage")
    errands = Errands(host, site.url, site.demo_shop_port)
    mcp = build_mcp(host.homes, from_bearer)
    mcp_routes = _mcp_app(mcp, stateless=False).routes
    webhook = Webhook(host.settings, host.homes) if host.settings.notify_webhook_url else None

    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        async with (
            mcp.session_manager.run(),
            tools_connected(host),
            errands.running(),
            anyio.create_task_group() as chores,
        ):
            chores.start_soon(repeat, "fade", Fading(host).fade)
            chores.start_soon(rooms.prepare)
            for satellite in satellites:
                chores.start_soon(satellite.drive, rooms)
            if webhook:
                chores.start_soon(repeat, "webhook", webhook.post_due)
            yield
            chores.cancel_scope.cancel()

    routes = [
        *Pairing(host.homes, host.settings, site.authority).routes(),
        *Display(rooms).routes(),
        *Managing(rooms, satellites, errands.channels, site.url, site.authority is not None).routes(),
        *errands.routes(),
        *mcp_routes,
    ]
    return _gated(host, site.bound_to, routes, lifespan)


def build_stateless_app(host: Host, name: str) -> ASGIApp:
    """Only what needs no lasting connection and no chores. `name` is the one that it is reached by."""
    mcp = build_mcp(host.homes, from_bearer)
    # A GET would open a stream that never ends.
    route = Route("/mcp", _mcp_app(mcp, stateless=True), methods=["POST"])

    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        async with mcp.session_manager.run(), tools_connected(host):
            yield

    return _gated(host, name, [route], lifespan)


def _mcp_app(mcp: MCPServer[Any], stateless: bool) -> Starlette:
    return mcp.streamable_http_app(
        # The gate checks Host and Origin for every route, this one included.
        transport_security=TransportSecuritySettings(enable_dns_rebinding_protection=False),
        max_request_body_size=limits.TOOL_CALL_BYTES,
        stateless_http=stateless,
        json_response=stateless,
    )


def _gated(host: Host, bound_to: str, routes: Sequence[BaseRoute], lifespan: Lifespan[Starlette]) -> ASGIApp:
    app = Starlette(
        routes=[*Routes(host).all(), *routes],
        lifespan=lifespan,
        exception_handlers={RelayError: _refused, ClientDisconnect: lambda request, error: Response(status_code=400)},
    )
    return Gate(app, host.homes, host.settings, bound_to)


def _refused(request: Request, error: Exception) -> Response:
    return refuse_as_asked(request, safe_to_show(error))
