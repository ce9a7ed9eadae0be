"""The whole server in this process, so that a test can set its clock and look into its store."""

import socket
import threading
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import timedelta
from unittest import mock

import httpx
import uvicorn

from relaycore.cli import assembly
from relaycore.cli.commands.serve import KEEP_ALIVE_S
from relaycore.household import people, tokens
from relaycore.pipeline.host import Host
from relaycore.server.app import Site, build_app
from relaycore.server.auth import pairing
from relaycore.skills.errands import service
from relaycore.skills.errands.shops.demo_shop import DemoShop
from tests.support.family import installed_with
from tests.support.processes import eventually, signed_in

FAMILY = {"Jordan": "adult", "Alex": "guardian", "Sam": "child", "Robin": "helper"}


class Refused(Exception):
    """Its text is the tool error's, which begins with the code."""


@dataclass
class Hub:
    host: Host
    url: str
    shop: DemoShop
    app: object
    stack: ExitStack

    def apply(self, rule, *arguments, household="home"):
        return self.host.homes.apply(household, rule, *arguments)

    def add_family(self, household="home", family=FAMILY):
        for name, role in family.items():
            self.apply(people.add, name, role, household=household)
        return self

    def wait(self, **duration):
        self.host.homes.set_clock("home", self.host.homes.now("home") + timedelta(**duration))

    def member(self, name, household="home"):
        return name and self.apply(people.member, name, household=household).id

    def token(self, kind="device", name=None, household="home"):
        return self.apply(tokens.create, kind, household, self.member(name, household), household=tokens.KEYRING)

    def link(self, name=None, household="home"):
        kind = "sign_in" if name else "pairing"
        return pairing.link(self.host.homes, kind, household, self.url, self.member(name, household))

    def client(self, token):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        return self.stack.enter_context(httpx.Client(base_url=self.url, headers=headers, timeout=90, verify=False))

    def sign_in(self, name, household="home"):
        return Board(self.stack.enter_context(signed_in(self.link(name, household))))

    def agent(self, name):
        return Board(self.client(self.token("agent", name)))

    def say(self, who, text):
        return self.client(self.token()).post("/turn", json={"speaker": who, "text": text}).json()["reply"]

    def hear(self, who, text="Any messages?"):
        """As `say`, and the reply is played to its end."""
        device = self.client(self.token())
        turn = device.post("/turn", json={"speaker": who, "text": text}).json()
        device.post("/playback", json={"observation": turn["observation"], "played": True})
        return turn["reply"]


@dataclass
class Board:
    """Calls tools as the board's page does."""

    http: httpx.Client

    def __call__(self, tool, **arguments):
        result = self.http.post("/board/call", json={"name": tool, "arguments": arguments}).raise_for_status().json()
        if result.get("isError"):
            raise Refused(result["content"][0]["text"])
        return result["structuredContent"]

    def task(self, *states):
        """The newest, once it is in one of these states."""
        return eventually(
            lambda: next((each for each in self("get_board")["tasks"][-1:] if each["state"] in states), None), 90
        )

    def approve(self):
        return self("approve_action", approval_id=self.task("waiting")["approval_id"])


@contextmanager
def open_hub(*extra_plugins, profile="demo", **flags):
    plugins, shop = installed_with(extra_plugins), DemoShop()
    settings = assembly.configure(profile=profile, **flags)
    with (
        assembly.open_homes(settings, plugins=plugins) as homes,
        mock.patch.object(service, "DemoShop", lambda: shop),
        socket.create_server(("127.0.0.1", 0)) as listener,
    ):
        # asyncio does not set it for such a socket, and each answer would then wait 40 ms for an acknowledgement.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        host, url = assembly.build_host(settings, homes), f"http://127.0.0.1:{listener.getsockname()[1]}"
        app = build_app(host, Site("127.0.0.1", str(settings.public_url or url).rstrip("/"), "home"))
        assembly.load_models(host)
        timeouts = {"timeout_keep_alive": KEEP_ALIVE_S, "timeout_graceful_shutdown": 1}
        server = uvicorn.Server(uvicorn.Config(app, log_config=None, lifespan="on", **timeouts))
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        eventually(lambda: server.started)
        try:
            with ExitStack() as stack:
                yield Hub(host, url, shop, app, stack)
        finally:
            server.should_exit = True
            thread.join(30)
