"""Work that goes on while nobody speaks."""

from collections.abc import Awaitable, Callable

import anyio
import structlog

from relaycore.errors import safe_to_show

log = structlog.get_logger()

_AFTER_FAILURE_S = 10


async def repeat(name: str, chore: Callable[[], Awaitable[None]], pause_s: float = 1) -> None:
    while True:
        try:
            await chore()
        except Exception as error:
            log.error("chore_failed", chore=name, reason=str(safe_to_show(error)))
            await anyio.sleep(max(_AFTER_FAILURE_S, 5 * pause_s))
        await anyio.sleep(pause_s)
