"""The Devices section of the settings: the household's phones, displays and agents, and the links that add one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

import segno
from pydantic import BaseModel, ConfigDict, Field
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Route

from relaycore.errors import Refusal, parse
from relaycore.household import people, tokens
from relaycore.household.home import Home
from relaycore.household.records import TRADED_FOR, Person, Token, TokenKind
from relaycore.inputs import limits
from relaycore.rooms.connected import Rooms
from relaycore.server.assist.listener import AssistListener
from relaycore.server.auth import pairing
from relaycore.server.auth.addresses import is_loopback
from relaycore.server.bodies import read_body
from relaycore.server.satellites.wyoming import Satellite


class _Form(BaseModel):
    model_config = ConfigDict(extra="forbid")
    #: Of a member or a token.
    id: str = ""
    name: str = Field("", max_length=limits.NAME_CHARACTERS)


@dataclass(frozen=True)
class Devices:
    rooms: Rooms
    satellites: Sequence[Satellite]
    #: Where other devices reach the server.
    url: str
    has_own_authority: bool
    assist: AssistListener | None = None

    def routes(self) -> list[BaseRoute]:
        return [
            Route("/settings/link", self.link, methods=["POST"]),
            Route("/settings/withdraw-links", self.withdraw_links, methods=["POST"]),
            Route("/settings/label", self.label, methods=["POST"]),
            Route("/settings/revoke", self.revoke, methods=["POST"]),
            Route("/board/disconnect", self.disconnect, methods=["POST"]),
        ]

    def state(self, adult: Token) -> dict[str, Any]:
        """This section's share of a page's state. web/devices/types.d.ts describes it."""
        homes, household = self.rooms.host.homes, adult.household
        tokens.drop_forgotten(homes, household)
        held = homes.apply(tokens.KEYRING, tokens.of_household, household)
        members = homes.apply(household, _members)
        holders = {id_: person for person in members for id_ in person.ids}
        invited = {each.member for each in held if each.kind == "sign_in"}
        return {
            "devices": [
                self._device(each, holders.get(each.member or "")) | {"is_this": each.id == adult.id}
                for each in held
                if each.kind not in TRADED_FOR and (each.member is None or each.member in holders)
            ],
            "members": [
                {"id": each.id, "name": each.name, "role": each.role, "is_invited": not invited.isdisjoint(each.ids)}
                for each in members
            ],
            "assist": self._assist(household),
            "satellites": [self._satellite(each) for each in self.satellites if each.household == household],
        }

    async def link(self, request: Request) -> Response:
        """Pairs another display or, given a member, signs them in."""
        homes, household = self.rooms.host.homes, request.state.token.household
        form = parse(_Form, await read_body(request))
        member = await homes.run(household, tokens.holder_called, who) if (who := form.id or form.name) else None
        kind: TokenKind = "sign_in" if member else "pairing"
        made_at, code = (
            homes.now(tokens.KEYRING),
            await homes.run(tokens.KEYRING, tokens.create, kind, household, member),
        )
        url, public_url = self._url_for(request, kind), self.rooms.host.settings.public_url
        link, is_trusted = pairing.link_to(url, code), not self.has_own_authority or (public_url and url == self.url)
        return JSONResponse(
            {
                "link": link,
                "qr": None if is_loopback(urlsplit(url).hostname or "") else _qr_code(link),
                "made_at": made_at.isoformat(),
                "lasts_s": (tokens.INVITATION_LIFE if member else tokens.CODE_LIFE).total_seconds(),
                "certificate": None if is_trusted else f"{url}/pair/certificate",
            }
        )

    async def withdraw_links(self, request: Request) -> Response:
        homes, household = self.rooms.host.homes, request.state.token.household
        person = await homes.run(household, people.member, parse(_Form, await read_body(request)).id)
        for id_ in person.ids:
            await homes.run(tokens.KEYRING, tokens.withdraw_links, household, id_)
        return JSONResponse({})

    async def label(self, request: Request) -> Response:
        form = parse(_Form, await read_body(request))
        return await self._change(tokens.label, form.id, request.state.token.household, form.name)

    async def revoke(self, request: Request) -> Response:
        form = parse(_Form, await read_body(request))
        return await self._change(tokens.revoke, form.id, request.state.token.household)

    async def disconnect(self, request: Request) -> Response:
        """Any signed-in member may end an agent that acts for them."""
        homes, sign_in = self.rooms.host.homes, request.state.token
        person = await homes.run(sign_in.household, people.by_id, sign_in.member)
        if sign_in.kind != "person" or not person:
            raise Refusal("human_only", homes.policy.language.say("human_only"))
        form = parse(_Form, await read_body(request))
        return await self._change(tokens.revoke_agent, form.id, sign_in.household, person)

    async def _change(self, rule: Callable[..., None], *arguments: object) -> Response:
        homes = self.rooms.host.homes
        try:
            await homes.run(tokens.KEYRING, rule, *arguments)
        except Refusal as error:
            if error.code != "unknown_token":
                raise
            # The rule's own words are for the command line.
            raise Refusal(error.code, homes.policy.language.say("device_is_gone")) from error
        return JSONResponse({})

    def _device(self, token: Token, holder: Person | None) -> dict[str, Any]:
        return {
            "id": token.id,
            "kind": token.kind,
            "label": token.label,
            "member_id": holder and holder.id,
            "member": holder and holder.name,
            "hardware": token.browser.device,
            "browser": token.browser.name,
            "created_at": token.created_at.isoformat(),
            "used_at": token.used_at and token.used_at.isoformat(),
            "connected": self.rooms.is_connected(token.household, token.id),
        }

    def _satellite(self, satellite: Satellite) -> dict[str, Any]:
        # What follows the colon is the operating system's own wording.
        summary, colon, detail = satellite.state.partition(": ")
        state = self.rooms.host.skills.page_texts.text(summary) + colon + detail
        return {"address": satellite.address, "state": state, "is_connected": satellite.is_connected}

    def _assist(self, household: str) -> dict[str, Any] | None:
        if not (self.assist and self.assist.household == household):
            return None
        return {"port": self.assist.port, "is_reached": self.assist.is_reached, "refused": self.assist.refused}

    def _url_for(self, request: Request, kind: TokenKind) -> str:
        """The address by which the adult came, since it is known to work, unless only this machine can use it.

        A phone gets the public address if there is one: an installed app belongs to the address that it came from.
        """
        if is_loopback(request.url.hostname or "") or (kind == "sign_in" and self.rooms.host.settings.public_url):
            return self.url
        return str(request.base_url).rstrip("/")


def _members(home: Home) -> list[Person]:
    """Names that were only overheard are left out."""
    return sorted((each for each in home.people.values() if not home.people.expiry(each.id)), key=lambda p: p.name)


def _qr_code(link: str) -> str:
    return segno.make(link).svg_data_uri(scale=5, light="white")
