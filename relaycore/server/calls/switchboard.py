"""Where a telephone service reports a call, and then streams it. There is no token: its provider checks signatures."""

from collections.abc import AsyncIterator
from contextlib import suppress

import anyio
import anyio.to_thread
import structlog
from starlette.requests import HTTPConnection, Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route, WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect

from relaycore.audio import Audio
from relaycore.errors import BadInput, Refusal, RelayError, safe_to_show
from relaycore.household import contacts
from relaycore.household.home import new_id
from relaycore.household.people import contact_faults
from relaycore.household.records import Contact
from relaycore.pipeline.channels import OutsideServices, in_time
from relaycore.protocols import Kind, Telephone
from relaycore.rooms.connected import Rooms
from relaycore.rooms.loudspeaker import play_in_time
from relaycore.server.bodies import read_body
from relaycore.server.calls.call import Call
from relaycore.server.calls.connection import Connection
from relaycore.speech import Speech
from relaycore.values import CallerId, LineEvent

log = structlog.get_logger()

MOST_CALLS = 2
_MOST_BYTES, _START_S = 2**16, 10
_NEEDED: tuple[Kind, ...] = ("vad", "stt", "tts")


class Switchboard:
    def __init__(self, rooms: Rooms, telephones: OutsideServices) -> None:
        self._rooms, self._host, self._telephones = rooms, rooms.host, telephones
        self._calls = 0

    def routes(self) -> list[BaseRoute]:
        return [Route("/calls/{name}", self.answer, methods=["POST"]), WebSocketRoute("/calls/{name}", self.stream)]

    async def answer(self, request: Request) -> Response:
        telephone, body = self._telephone(request), await read_body(request, _MOST_BYTES)
        try:
            media_type, response = await in_time(lambda: telephone.answer(dict(request.headers), body))
            self._require_models()
        except RelayError as error:
            log.warning("call_refused", reason=str(error))
            raise (Refusal("forbidden", str(error)) if isinstance(error, BadInput) else error) from None
        return Response(response, media_type=media_type)

    async def stream(self, socket: WebSocket) -> None:
        try:
            line = await in_time(lambda: self._telephone(socket).open_line(dict(socket.headers)))
            await socket.accept()
            connection = Connection(socket, line)
            with anyio.fail_after(_START_S):
                start = await anext(events := connection.events(), None)
            if isinstance(start, LineEvent) and start.kind == "start":
                await self._put_through(start.value, connection, events)
        except* Exception as errors:
            log.warning("call_failed", reason=str(safe_to_show(errors.exceptions[0])))
        with suppress(WebSocketDisconnect, RuntimeError):
            await socket.close()

    def _telephone(self, request: HTTPConnection) -> Telephone:
        if not isinstance(telephone := self._telephones.working.get(request.path_params["name"]), Telephone):
            raise Refusal("forbidden", "no such telephone service is set up")
        return telephone

    def _require_models(self) -> None:
        if self._host.settings.demo:
            raise Refusal("unavailable", "the demo profile has no models with which to answer a call")
        for kind in _NEEDED:
            self._host.providers.one(kind)

    async def _put_through(self, number: str, connection: Connection, events: AsyncIterator[Audio | LineEvent]) -> None:
        if not (found := await anyio.to_thread.run_sync(self._whose, number)):
            await self._turn_away("phone_stranger", connection, events)
            return
        (household, contact), homes = found, self._host.homes
        if await homes.run(household, contacts.admit, contact.channel, number, new_id()) != "new":
            await homes.run(household, contact_faults.record, contact.channel, number, "too_many")
            await self._turn_away("phone_busy", connection, events)
        elif self._calls >= MOST_CALLS:
            await self._turn_away("phone_busy", connection, events)
        else:
            self._calls, caller = self._calls + 1, CallerId(contact.person)
            try:
                async with self._rooms.enter_call(household, caller, connection) as room:
                    await Call(self._host, household, contact, caller, room).run(connection, events)
            finally:
                self._calls -= 1

    def _whose(self, number: str) -> tuple[str, Contact] | None:
        """None if several households know the number, since it could be calling any of them."""
        homes = self._host.homes
        known = ((name, homes.apply(name, contacts.with_address, number)) for name in homes.store.households("contact"))
        found = [(name, contact) for name, contact in known if contact]
        return found[0] if len(found) == 1 else None

    async def _turn_away(self, reply: str, connection: Connection, events: AsyncIterator[Audio | LineEvent]) -> None:
        async def ignore_the_caller() -> None:
            async for _ in events:
                pass

        log.info("call_turned_away", reason=reply.removeprefix("phone_"))
        texts = [self._host.homes.policy.language.say(each) for each in ("phone_disclosure", reply)]
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(ignore_the_caller)
            for text in texts:
                await play_in_time(connection.play, text, Speech.of(await self._host.speaking.speak(text, {})))
            tasks.cancel_scope.cancel()
