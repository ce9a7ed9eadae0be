"""What goes into and out of a request."""

import base64

from starlette.requests import Request

from relaycore import limits
from relaycore.audio import Audio
from relaycore.errors import TooLarge
from relaycore.server.auth.gate import TOO_LARGE


async def read_body(request: Request, limit: int = limits.JSON_BYTES) -> bytes:
    """The gate checks a declared length. This stops a body that declares none."""
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > limit:
            raise TooLarge(TOO_LARGE if limit == limits.BODY_BYTES else f"the body is larger than {limit} bytes")
    return bytes(body)


def as_base64(speech: Audio | None) -> str | None:
    return base64.b64encode(speech.to_wav()).decode() if speech else None
