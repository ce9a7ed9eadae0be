"""The official MCP client, over HTTP."""

from contextlib import asynccontextmanager

import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from tests.support.processes import relay


@asynccontextmanager
async def connect(server, token, mode="auto", **options):
    async with (
        httpx2.AsyncClient(headers={"Authorization": f"Bearer {token}"}) as http,
        Client(streamable_http_client(f"{server.url}/mcp", http_client=http), mode=mode, **options) as client,
    ):
        yield client


def agent_token(server, name):
    relay("members", "add", name, "--role=adult", "--profile=demo")
    return server.token("--kind=agent", "--member", name)
