"""The first adult's first ten minutes: their name, the family, a display and the invitations."""

from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

import anyio.to_thread
from pydantic import BaseModel, ConfigDict
from starlette.routing import BaseRoute, Route, WebSocketRoute
from starlette.websockets import WebSocket

from relaycore.errors import parse
from relaycore.household import access, erasure, people, preferences, tokens
from relaycore.household.home import Home
from relaycore.household.records import Person, Role, Token
from relaycore.household.registry.app_parts import App
from relaycore.pipeline.host import Host
from relaycore.server.auth.gate import find_adult
from relaycore.server.live import Live
from relaycore.server.pages.devices import Devices
from relaycore.server.pages.web_files import WEB, page


class _Step(BaseModel):
    """Each may be sent again, if its answer was lost, and then changes nothing more."""

    model_config = ConfigDict(extra="forbid")
    action: Literal["introduce", "add", "rename", "role", "remove"]
    #: Of a member.
    id: str = ""
    name: str = ""
    role: Role = "child"


@dataclass(frozen=True)
class WelcomePage:
    host: Host
    devices: Devices

    def routes(self) -> list[BaseRoute]:
        return [
            Route("/welcome", lambda request: page(WEB / "welcome" / "welcome.html", self.host.skills)),
            WebSocketRoute("/welcome/live", self.live),
        ]

    async def live(self, socket: WebSocket) -> None:
        homes = self.host.homes
        verify = partial(find_adult, homes, self.host.settings, socket)
        await Live(socket, homes, verify=verify, look=self._look, watches=(), answer=self._take).serve()

    async def _look(self, adult: Token) -> dict[str, Any]:
        devices = await anyio.to_thread.run_sync(self.devices.state, adult)
        return devices | await self.host.homes.peek(adult.household, _of_household, adult)

    async def _take(self, adult: Token, body: str) -> None:
        homes, step = self.host.homes, parse(_Step, body)
        if step.action != "introduce":
            await homes.run(adult.household, _change_family, adult, step)
        elif not adult.member:
            person = await homes.run(adult.household, _as_grown_up, step.name)
            await homes.run(tokens.KEYRING, tokens.give_to, adult, person.id)
        if step.action == "remove":
            await anyio.to_thread.run_sync(tokens.drop_forgotten, homes, adult.household)
            await anyio.to_thread.run_sync(homes.fade)


def _as_grown_up(home: Home, name: str) -> Person:
    """A new adult, or the one who is known by that name. A child's name is refused, and a guardian stays one."""
    guardians = [each for each in people.spelt(home, name) if each.role == "guardian"]
    return people.add_new(home, name, "guardian" if guardians else "adult")


def _change_family(home: Home, adult: Token, step: _Step) -> None:
    match step.action:
        case "add":
            people.add_new(home, step.name, step.role)
        case "rename":
            people.rename(home, step.id, step.name)
        case "role":
            people.set_role(home, people.member(home, step.id), step.role)
        case "remove":
            if person := people.by_id(home, step.id):
                erasure.forget_member(home, person)
    if adult.member:
        access.require_a_grown_up_left(home)


def _of_household(home: Home, adult: Token) -> dict[str, Any]:
    me = people.by_id(home, adult.member)
    return {
        "me": me and me.id,
        "wake_phrase": preferences.wake_phrase(home),
        "has_app": bool(home.skills.declared(App)),
    }
