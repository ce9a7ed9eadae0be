"""A WebSocket that keeps a page's state current, and answers its requests in order. web/live.js is its other end."""

import json
import math
from collections.abc import Awaitable, Callable, Collection, Mapping
from contextlib import suppress
from typing import Any

import anyio
from pydantic import BaseModel
from pydantic_core import to_json
from starlette.websockets import WebSocket, WebSocketDisconnect

from relaycore.errors import RelayError, TooLarge, parse, safe_to_show
from relaycore.household import kinds, tokens
from relaycore.household.homes import Homes
from relaycore.household.records import Token
from relaycore.household.schedule.alarm import Alarm, log_failure
from relaycore.inputs import limits
from relaycore.server.pages.plain_words import for_the_family

#: A connection can die without either end being told, so the page expects to hear something this often.
HEARTBEAT_S = 2
#: The close code for a page whose token no longer opens it.
SIGNED_OUT = 4401


class _Request(BaseModel):
    id: int
    body: Any


class _SignedOut(Exception):
    pass


class Live:
    def __init__(
        self,
        socket: WebSocket,
        homes: Homes,
        *,
        verify: Callable[[], Awaitable[Token | None]],
        look: Callable[[Token], Awaitable[Mapping[str, object]]],
        watches: Collection[str],
        answer: Callable[[Token, str], Awaitable[object]],
        on_sweep: Callable[[], None] = lambda: None,
    ) -> None:
        """
        verify: checks the socket's token again, before each look and each answer.
        look: gives the whole state. Only the keys whose values have changed are sent. It alters no value later.
        watches: the kinds of record whose change calls for another look. Members and tokens always do.
        answer: does what a request's JSON asks, and gives the result.
        on_sweep: is called before each look that is due to the passing of time, and not to a commit.
        """
        self._socket, self._homes, self._verify, self._look, self._answer = socket, homes, verify, look, answer
        self._on_sweep = on_sweep
        self._household: str = socket.state.token.household
        self._watched = {*watches, kinds.PEOPLE.name, kinds.TOKENS.name}
        self._sent: Mapping[str, object] = {}
        # A request's effect is sent with its answer and never ahead of it, or a page that predicts it would show both.
        self._turn = anyio.Lock()

    async def serve(self) -> None:
        await self._socket.accept()
        try:
            async with anyio.create_task_group() as tasks:
                tasks.start_soon(self._beat)
                tasks.start_soon(self._keep_current)
                await self._answer_requests()
                tasks.cancel_scope.cancel()
        except* _SignedOut:
            with suppress(WebSocketDisconnect, RuntimeError):
                await self._socket.close(SIGNED_OUT)

    async def _beat(self) -> None:
        while True:
            await anyio.sleep(HEARTBEAT_S)
            await self._send()

    async def _keep_current(self) -> None:
        with Alarm.watching(self._homes, lambda changes: any(kind in self._watched for kind, _ in changes)) as alarm:
            while True:
                changed = await alarm.wait(math.inf)
                if changed is None or changed & {self._household, tokens.KEYRING}:
                    async with self._turn:
                        if changed is None:
                            self._on_sweep()
                        if news := await self._news():
                            await self._send(changed=news)

    async def _answer_requests(self) -> None:
        while (message := await self._socket.receive())["type"] == "websocket.receive":
            try:
                request = parse(_Request, message.get("text") or "")
            except RelayError:
                await self._socket.close(1003)
                return
            async with self._turn:
                outcome = await self._outcome(request, len(message["text"]))
                await self._send(id=request.id, changed=await self._news(), **outcome)

    async def _outcome(self, request: _Request, size: int) -> dict[str, object]:
        try:
            if size > limits.TOOL_CALL_BYTES:
                raise TooLarge(f"the request is larger than {limits.TOOL_CALL_BYTES} bytes")
            return {"result": await self._answer(await self._token(), json.dumps(request.body))}
        except RelayError as error:
            return {"error": for_the_family(safe_to_show(error).coded(), self._homes.policy.language)}

    async def _news(self) -> dict[str, object]:
        """What differs from the state that the page has. After a failure, the next look catches up."""
        try:
            state = await self._look(await self._token())
        except RelayError as error:
            log_failure("live", error)
            return {}
        news = {key: value for key, value in state.items() if (key, value) not in self._sent.items()}
        self._sent = state
        return news

    async def _token(self) -> Token:
        if token := await self._verify():
            return token
        raise _SignedOut

    async def _send(self, **fields: object) -> None:
        now = self._homes.now(self._household).isoformat()
        # If the page has gone, `_answer_requests` is about to learn so.
        with suppress(WebSocketDisconnect, RuntimeError):
            await self._socket.send_text(to_json({"now": now, **fields}).decode())
