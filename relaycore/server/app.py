"""The ASGI application, with the work that goes on while nobody speaks."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from datetime import UTC, datetime

import anyio
import structlog
from mcp import Client
from mcp.server.transport_security import TransportSecuritySettings
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import ASGIApp

from relaycore import limits
from relaycore.errors import RelayError, safe_to_show
from relaycore.pipeline.host import Host
from relaycore.server.gate import Gate, refuse
from relaycore.server.mcp_tools import build_mcp, from_bearer, from_own_host
from relaycore.server.routes import Routes
from relaycore.server.webhook import Webhook

log = structlog.get_logger()

_TICK_S = 1
_TICK_AFTER_FAILURE_S = 10


@asynccontextmanager
async def tools_connected(host: Host) -> AsyncIterator[None]:
    async with Client(build_mcp(host.homes, from_own_host), validate_tool_results=False) as client:
        await host.tools.connect(client)
        yield


def build_app(host: Host, bound_to: str) -> ASGIApp:
    mcp = build_mcp(host.homes, from_bearer)
    # The gate checks Host and Origin for every route, this one included.
    unchecked = TransportSecuritySettings(enable_dns_rebinding_protection=False)
    mcp_routes = mcp.streamable_http_app(transport_security=unchecked, max_request_body_size=limits.BODY_BYTES).routes
    webhook = Webhook(host.settings, host.homes) if host.settings.notify_webhook_url else None

    async def fade() -> None:
        host.conversations.drop_ended(datetime.now(UTC))
        await anyio.to_thread.run_sync(host.homes.fade)

    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        async with mcp.session_manager.run(), tools_connected(host), anyio.create_task_group() as chores:
            chores.start_soon(_repeat, fade)
            if webhook:
                chores.start_soon(_repeat, webhook.post_due)
            yield
            chores.cancel_scope.cancel()

    app = Starlette(
        routes=[*Routes(host).all(), *mcp_routes],
        lifespan=lifespan,
        exception_handlers={RelayError: _refused, ClientDisconnect: lambda request, error: Response(status_code=400)},
    )
    return Gate(app, host.homes, host.settings, bound_to)


def _refused(request: Request, error: Exception) -> Response:
    return refuse(safe_to_show(error).coded())


async def _repeat(chore: Callable[[], Awaitable[None]]) -> None:
    while True:
        try:
            await chore()
        except Exception as error:
            log.error("chore_failed", chore=chore.__name__, reason=str(safe_to_show(error)))
            await anyio.sleep(_TICK_AFTER_FAILURE_S)
        await anyio.sleep(_TICK_S)
