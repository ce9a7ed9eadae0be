"""The handler that deploy/template.yaml names. Lambda freezes the process between events, so nothing runs meanwhile."""

import asyncio
from contextlib import ExitStack
from functools import cache
from typing import Any

from mangum import Mangum

from relaycore.cli import assembly
from relaycore.household.schedule.due_work import declared_jobs, run_once
from relaycore.pipeline.host import Host
from relaycore.protocols import PROTOCOLS
from relaycore.server.app import build_stateless_app

_open = ExitStack()


def handler(event: dict[str, Any], context: Any) -> dict[str, Any]:
    """Answer a request to the function's URL. Any other event is the schedule's, and does the work that is due."""
    host = _host()
    host.drop_ended()
    if "requestContext" not in event:
        host.homes.fade()
        for job in declared_jobs(host.settings, host.homes):
            asyncio.get_event_loop().run_until_complete(run_once(host.homes, job))
        return {}
    # An agent's calls need no model, so they need not wait for one.
    if event["rawPath"] in ("/turn", "/speaker/observe"):
        # There is no open microphone here.
        assembly.load_models(host, [kind for kind in PROTOCOLS if kind not in ("wake", "end_of_turn")])
    # Mangum starts and stops the app for each request, and MCP's session manager can be started only once.
    app: Any = build_stateless_app(host, event["requestContext"]["domainName"])
    return Mangum(app, lifespan="on")(event, context)


@cache
def _host() -> Host:
    settings = assembly.configure()
    if settings.demo:
        raise settings.error("profile", "in the demo anyone can pretend to be anyone, so it serves on loopback only")
    if not settings.database_url:
        raise settings.error("database_url", "Lambda keeps no files, so it needs a store elsewhere")
    asyncio.set_event_loop(asyncio.new_event_loop())
    return assembly.build_host(settings, _open.enter_context(assembly.open_homes(settings)))
