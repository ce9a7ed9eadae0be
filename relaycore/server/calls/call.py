"""A call from a member's number: the greeting, the PIN, and when to hang up. Its room answers what is said."""

from collections.abc import AsyncIterator

import anyio
import structlog

from relaycore.audio import Audio
from relaycore.errors import Refusal, RelayError, safe_to_show
from relaycore.household import pins
from relaycore.household.records import Contact
from relaycore.household.registry.declarations import Weaving
from relaycore.pipeline.host import Host
from relaycore.rooms.call_room import CallRoom
from relaycore.server.calls.connection import Connection
from relaycore.server.calls.keypad import Keypad
from relaycore.values import CallerId, LineEvent

log = structlog.get_logger()

_TRIES = 3
#: Seconds of quiet after which the caller is told what they can do, and as many again before the house hangs up.
QUIET_S = 8.0
LONGEST_S = 20 * 60.0
_LOOK_EVERY_S = 0.1


class Call:
    def __init__(self, host: Host, household: str, number: Contact, caller: CallerId, room: CallRoom) -> None:
        self._host, self._household, self._number, self._caller, self._room = host, household, number, caller, room
        self._language, self._keypad, self._tries_left = host.homes.policy.language, Keypad(), _TRIES

    async def run(self, connection: Connection, events: AsyncIterator[Audio | LineEvent]) -> None:
        """Until either side hangs up."""
        async with anyio.create_task_group() as tasks:

            async def speak() -> None:
                try:
                    await self._converse()
                except Exception as error:
                    await connection.complain(safe_to_show(error))
                tasks.cancel_scope.cancel()

            tasks.start_soon(speak)
            async for event in events:
                try:
                    await self._hear(event)
                except RelayError as error:
                    await connection.complain(error)
                    break
            tasks.cancel_scope.cancel()
        connection.end()
        await self._room.finish()

    async def _hear(self, event: Audio | LineEvent) -> None:
        if isinstance(event, Audio):
            await self._room.feed(self._keypad.without_tones(event))
        elif event.kind == "key" and self._may_key_in:
            self._keypad.press(event.value)
            # Many end a PIN with a hash, which must not cut off the reply to it.
            if self._room.is_listening and event.value.isdecimal():
                await self._room.hush()

    @property
    def _may_key_in(self) -> bool:
        return self._tries_left > 0 and not self._caller.proven

    async def _converse(self) -> None:
        # Nothing is listened to until this has been played, so nothing can cut it short.
        if not await self._say("phone_disclosure"):
            return
        await self._room.stream(True)
        if not (self._keypad.is_in_use or self._keypad.pins):
            await self._explain()
        with anyio.move_on_after(LONGEST_S):
            await self._attend()
        await self._say("phone_goodbye")

    async def _attend(self) -> None:
        """Until the caller has been quiet for too long."""
        quiet_since, was_prompted = anyio.current_time(), False
        while True:
            await anyio.sleep(_LOOK_EVERY_S)
            if self._keypad.pins and self._may_key_in:
                await self._try(self._keypad.pins.popleft())
                was_prompted = False
            elif self._keypad.is_in_use or not self._room.is_idle:
                was_prompted = False
            elif anyio.current_time() - quiet_since < QUIET_S:
                continue
            elif was_prompted:
                return
            else:
                await self._explain()
                was_prompted = True
            quiet_since = anyio.current_time()

    async def _explain(self) -> None:
        await self._say(
            "phone_go_on" if self._caller.proven else "phone_welcome" if self._tries_left else "phone_leave_one"
        )

    async def _try(self, pin: str) -> None:
        self._tries_left -= 1
        try:
            member = await self._host.homes.run(self._household, pins.holder, self._number, pin)
        except Refusal:
            self._tries_left = 0
            await self._say("phone_locked", "phone_leave_one")
            return
        log.info("pin_tried", is_right=member is not None)
        if not member:
            await self._say(*(["phone_wrong_pin"] if self._tries_left else ["phone_no_more_tries", "phone_leave_one"]))
            return
        self._caller.proven = member.id
        await self._say("phone_hello", name=member.said_as or member.name)
        # Asked for them, unless they have begun a request, whose answer brings their messages anyway.
        if self._host.skills.declared(Weaving) and self._room.is_idle:
            await self._room.ask(words=self._language.say("phone_any_messages"))

    async def _say(self, *replies: str, **slots: str) -> bool:
        text = " ".join(self._language.say(each, **slots) for each in replies)
        return await self._room.prompt(text, await self._host.speaking.speak(text, {}))
