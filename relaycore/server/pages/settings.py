"""The settings page, for a signed-in adult. Its routes are private to the page."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import anyio.to_thread
from pydantic import BaseModel, ConfigDict, Field
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Route, WebSocketRoute
from starlette.websockets import WebSocket

from relaycore.errors import BadInput, Refusal, parse
from relaycore.household import access, contacts, erasure, kinds, people, pins, preferences, tokens
from relaycore.household.home import Home
from relaycore.household.people import contact_faults
from relaycore.household.records import Contact, Controller, Person, Role, Token, WakeMode
from relaycore.household.registry.app_parts import App
from relaycore.household.speakers import voice_counts
from relaycore.inputs import limits
from relaycore.pipeline.channels import OutsideServices
from relaycore.rooms.connected import Rooms
from relaycore.server.auth.gate import find_adult, find_token
from relaycore.server.bodies import as_base64, read_body
from relaycore.server.live import Live
from relaycore.server.mcp.idempotency import once
from relaycore.server.pages.devices import Devices
from relaycore.server.pages.web_files import WEB, page

_WATCHED = [each.name for each in (kinds.PREFERENCES, kinds.SAMPLES, kinds.CONTACTS, kinds.PINS)]


class _Form(BaseModel):
    """Each change uses a few of the fields. One that is left out stays as it is."""

    model_config = ConfigDict(extra="forbid")
    #: Of a member.
    id: str = ""
    name: str = Field("", max_length=limits.NAME_CHARACTERS)
    other: str = Field("", max_length=limits.NAME_CHARACTERS)
    role: Role = "child"
    controller: Controller = "unknown"
    wake_mode: WakeMode | None = None
    on: bool | None = None
    channel: str = ""
    address: str = ""
    #: Whether the adult has said that this is not the member who used to have the name.
    is_new: bool = False

    @property
    def who(self) -> str:
        return self.id or self.name

    def member(self, home: Home) -> Person:
        return people.member(home, self.who)


class _Request(BaseModel):
    """A change, as the page's live connection sends it."""

    change: str
    form: _Form
    #: A change that is sent again with the same key is not made again.
    key: str | None = Field(None, max_length=64)


def _forget_voice(home: Home, form: _Form) -> None:
    person = form.member(home)
    erasure.forget_voice(home, person, person.learn_voice if form.on is None else form.on)


_CHANGES: dict[str, Callable[[Home, _Form], object]] = {
    "add": lambda home, form: people.add_new(home, form.name, form.role, form.is_new),
    "role": lambda home, form: people.set_role(home, form.member(home), form.role),
    "rename": lambda home, form: people.rename(home, form.who, form.other),
    "alias": lambda home, form: people.alias(home, form.who, form.other),
    "drop-alias": lambda home, form: people.drop_alias(home, form.who, form.other),
    "pronounce": lambda home, form: people.pronounce(home, form.who, form.other),
    "drop-mishearing": lambda home, form: people.drop_mishearing(home, form.who, form.other),
    "merge": lambda home, form: people.merge(home, form.who, form.other),
    "wake-mode": lambda home, form: preferences.set_wake_mode(home, form.member(home), form.wake_mode),
    "forget-voice": _forget_voice,
    "learn-voice": lambda home, form: people.claim(home, replace(form.member(home), learn_voice=True)),
    "forget-member": lambda home, form: erasure.forget_member(home, form.member(home)),
    "forget-all-voices": lambda home, form: erasure.forget_all_voices(home),
    "contact": lambda home, form: contacts.set_address(home, form.member(home), form.channel, form.address),
    "choose-channel": lambda home, form: contacts.choose(home, form.member(home), form.channel or None),
    "drop-pin": lambda home, form: pins.remove(home, form.member(home)),
    "consent": lambda home, form: preferences.set_consent(home, bool(form.on)),
    "listening": lambda home, form: preferences.set_listening(home, form.name or None, form.wake_mode, form.on),
    "home-control": lambda home, form: preferences.allow_home_control(home, form.controller, bool(form.on)),
}


def _change(home: Home, adult: Token, request: _Request) -> None:
    if request.change not in _CHANGES:
        raise BadInput("there is no such change")
    once(home, request.key, lambda: _CHANGES[request.change](home, request.form))
    # A member may not leave the household without an adult. The installer may, as they can make another link.
    if adult.member:
        access.require_a_grown_up_left(home)


def _name_to_hear(home: Home, form: _Form) -> str:
    """In a sentence, since a voice mumbles a word that stands alone."""
    return home.say("name_sample", name=people.checked_respelling(home, form.other) or form.member(home).name)


@dataclass(frozen=True)
class SettingsPage:
    rooms: Rooms
    services: Sequence[OutsideServices]
    devices: Devices

    def routes(self) -> list[BaseRoute]:
        return [
            Route("/settings", lambda request: page(WEB / "settings.html", self.rooms.host.skills)),
            Route("/settings/state", self.state),
            WebSocketRoute("/settings/live", self.live),
            Route("/settings/hear", self.hear, methods=["POST"]),
            Route("/settings/pin", self.make_pin, methods=["POST"]),
            Route("/settings/{change}", self.change, methods=["POST"]),
        ]

    async def state(self, request: Request) -> Response:
        return JSONResponse(await anyio.to_thread.run_sync(self._state, request.state.token))

    async def live(self, socket: WebSocket) -> None:
        homes, settings = self.rooms.host.homes, self.rooms.host.settings
        is_display = await find_token(homes, settings, socket) is not None

        async def look(adult: Token) -> dict[str, object]:
            return {"is_display": is_display, **await anyio.to_thread.run_sync(self._state, adult)}

        verify = partial(find_adult, homes, settings, socket)
        await Live(socket, homes, verify=verify, look=look, watches=_WATCHED, answer=self._answer).serve()

    async def change(self, request: Request) -> Response:
        form = parse(_Form, await read_body(request))
        await self._make(request.state.token, _Request(change=request.path_params["change"], form=form, key=None))
        return await self.state(request)

    async def hear(self, request: Request) -> Response:
        """A name in the house's voice, with a respelling that need not be saved. With no audio, the browser says it."""
        host, form = self.rooms.host, parse(_Form, await read_body(request))
        text = await host.homes.run(request.state.token.household, _name_to_hear, form)
        speech = await host.speaking.speak(text, {}) if host.providers.loaded.get("tts") else None
        return JSONResponse({"text": text, "audio": as_base64(speech)})

    async def make_pin(self, request: Request) -> Response:
        homes, form = self.rooms.host.homes, parse(_Form, await read_body(request))
        pin = await homes.run(request.state.token.household, lambda home: pins.make(home, form.member(home)))
        return JSONResponse({"pin": pin})

    async def _answer(self, adult: Token, body: str) -> None:
        try:
            await self._make(adult, parse(_Request, body))
        except Refusal as refusal:
            if refusal.code != "already_done":
                raise

    async def _make(self, adult: Token, request: _Request) -> None:
        homes = self.rooms.host.homes
        await homes.run(adult.household, _change, adult, request)
        await anyio.to_thread.run_sync(tokens.drop_forgotten, homes, adult.household)
        # Wipe the store's files now, since the page may be about to say that something has been erased.
        await anyio.to_thread.run_sync(homes.fade)

    def _state(self, adult: Token) -> dict[str, Any]:
        host, household = self.rooms.host, adult.household
        providers = [
            {"kind": kind, "name": name, "cloud": cloud, "reason": reason}
            for kind, loaded in host.providers.loaded.items()
            for name, cloud, reason in [
                *((each.name, each.cloud, None) for each in loaded),
                *((name, False, why) for name, why in host.providers.passed_over[kind].items()),
            ]
        ]
        providers += [
            {"kind": each.kind, "name": name, "cloud": True, "reason": each.unavailable.get(name)}
            for each in self.services
            for name in each.names
        ]
        return host.homes.apply(household, _of_household, adult) | {
            **self.devices.state(adult),
            "providers": providers,
            "profile": host.settings.profile,
            "controls_home": host.providers.controlled_household == household,
            "has_app": bool(host.skills.declared(App)),
        }


def _of_household(home: Home, adult: Token) -> dict[str, Any]:
    prints, viewer = voice_counts.prints_kept(home), people.by_id(home, adult.member)
    return {
        **vars(preferences.of(home)),
        "wake_word": home.wake_word,
        "sign_in": tokens.occasion_of(adult),
        "viewer_id": viewer.id if viewer else None,
        "viewer": viewer.name if viewer else None,
        "people": [
            {
                "id": person.id,
                "names": person.names,
                "still_called": home.names_meaning(person)[len(person.names) :],
                "said_as": person.said_as,
                "heard_as": person.heard_as,
                "role": person.role,
                "wake_mode": person.wake_mode,
                "voiceprints": prints.get(person, 0),
                "opted_out": not person.learn_voice,
                "contacts": [_contact(home, each) for each in contacts.of(home, person)],
                "has_pin": pins.has_one(home, person),
                "is_claimed": home.people.expiry(person.id) is None,
            }
            for person in sorted(home.people.values(), key=lambda person: person.name.casefold())
        ],
    }


def _contact(home: Home, contact: Contact) -> dict[str, Any]:
    shown = {name: getattr(contact, name) for name in ("person", "channel", "address", "is_chosen")}
    return shown | {"fault": contact_faults.describe(home, contact)}
