"""What every request must pass: Host, Origin, a token, and the size limit."""

import socket
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from relaycore import limits
from relaycore.errors import Refusal, RelayError, TooLarge
from relaycore.household import tokens
from relaycore.household.homes import Homes
from relaycore.household.records import Token
from relaycore.settings import Settings

TOO_LARGE = f"the body is larger than {limits.BODY_BYTES // 2**20} MB"

_STATUS = {"unauthorized": 401, "forbidden": 403, "bad_origin": 403, "too_large": 413, "bad_host": 421}
_STATUS |= {"failed": 500, "unavailable": 503, "timed_out": 504}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def refuse(coded: str) -> Response:
    """The response for an error that begins with its code."""
    status = _STATUS.get(coded.partition(":")[0], 400)
    return JSONResponse({"error": coded}, status, {"WWW-Authenticate": "Bearer"} if status == 401 else None)


def cookie_name(settings: Settings) -> str:
    # Browsers share cookies between ports, and trying the demo must not unpair a real display.
    return "relay_demo_device" if settings.demo else "relay_device"


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


class Gate:
    """Shut by default, so that a new route needs a token without anyone remembering to ask for one."""

    def __init__(self, app: ASGIApp, homes: Homes, settings: Settings, bound_to: str) -> None:
        self._app, self._homes, self._cookie = app, homes, cookie_name(settings)
        self._on_the_network = not is_loopback(bound_to)
        self._names = set(settings.allowed_hosts)
        if self._on_the_network:
            machine = socket.gethostname().lower()
            self._names |= {bound_to.lower(), machine, f"{machine.partition('.')[0]}.local"}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        if scope["type"] != "http":
            await send({"type": "websocket.close"})
            return

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        app, request = self._app, Request(scope)
        try:
            if scope["path"] != "/healthz":
                self._check_address(request)
                if scope["path"] != "/pair":
                    request.state.token = await self._token(request)
            if int(request.headers.get("content-length", 0)) > limits.BODY_BYTES:
                raise TooLarge(TOO_LARGE)
        except RelayError as error:
            app = refuse(error.coded())
        await app(scope, receive, send_guarded)

    def _check_address(self, request: Request) -> None:
        host, origin = request.headers.get("host", "").lower(), request.headers.get("origin")
        if not self._is_own(host):
            raise Refusal("bad_host", "this server does not answer to that name. Add it to FR_ALLOWED_HOSTS")
        if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
            raise Refusal("bad_origin", "a page from another site may not call this server")

    def _is_own(self, host: str) -> bool:
        try:
            name = urlsplit(f"//{host}").hostname or ""
            # DNS rebinding needs a name, so a bare address is safe.
            return is_loopback(name) or name in self._names or (self._on_the_network and bool(ip_address(name)))
        except ValueError:
            return False

    async def _token(self, request: Request) -> Token:
        scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
        secret = bearer.strip() if scheme.lower() == "bearer" else request.cookies.get(self._cookie, "")
        if token := await self._homes.run(tokens.KEYRING, tokens.verify, secret):
            return token
        raise Refusal("unauthorized", "open the pairing link that `relay serve` printed, or send a bearer token")
