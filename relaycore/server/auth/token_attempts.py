"""Limits how fast tokens can be guessed, without letting a guesser lock a paired device out."""

from collections import deque
from collections.abc import Awaitable, Callable

import anyio

from relaycore.errors import Refusal
from relaycore.household.callers import digest
from relaycore.household.records import Token
from relaycore.server.auth.rate_limit import RateLimit

#: Once an address is over the limit, one of its tokens is looked up after each such pause. The rest are refused.
_PAUSE_S = 0.2


class TokenAttempts:
    def __init__(self) -> None:
        self._guesses = RateLimit()
        # A device whose token was revoked sends the same one again and again, and should be told so.
        self._repeats, self._lately_wrong = RateLimit(allowance=10), deque[str](maxlen=100)
        self._unknown = anyio.Lock()
        self._pausing: set[str] = set()
        #: Hashes of the tokens that were right when they were last sent. They are looked up at once, from anywhere.
        self._known: set[str] = set()

    async def verify(self, address: str, secret: str, look_up: Callable[[], Awaitable[Token | None]]) -> Token | None:
        key = digest(secret)
        if key in self._known:
            if not (token := await look_up()):
                self._known.discard(key)
            return token
        # One at a time, so that parallel guesses all count, and parallel valid tokens do not use the limit up.
        async with self._unknown:
            attempts = self._repeats if key in self._lately_wrong else self._guesses
            if attempts.admit(address):
                if token := await look_up():
                    attempts.forgive(address)
                    self._known.add(key)
                elif attempts is self._guesses:
                    self._lately_wrong.append(key)
                return token
        await self._pause(address)
        if not (token := await look_up()):
            raise too_many_attempts()
        self._known.add(key)
        return token

    async def _pause(self, address: str) -> None:
        if address in self._pausing:
            raise too_many_attempts()
        self._pausing.add(address)
        try:
            await anyio.sleep(_PAUSE_S)
        finally:
            self._pausing.discard(address)


def too_many_attempts() -> Refusal:
    return Refusal("too_many_attempts", "too many wrong tokens have been sent. Wait a minute")
