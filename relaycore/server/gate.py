"""What every request must pass: Host, Origin, a token, and the size limit."""

import html
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from relaycore import limits
from relaycore.errors import Refusal, RelayError, TooLarge
from relaycore.household import tokens
from relaycore.household.homes import Homes
from relaycore.household.records import Token, TokenKind
from relaycore.server import pages
from relaycore.server.addresses import is_loopback, own_names
from relaycore.settings import Settings

TOO_LARGE = f"the body is larger than {limits.BODY_BYTES // 2**20} MB"

_STATUS = {"unauthorized": 401, "forbidden": 403, "bad_origin": 403, "too_large": 413, "bad_host": 421}
_STATUS |= {"failed": 500, "unavailable": 503, "timed_out": 504}
_OPEN = ("/pair", "/pair/certificate")
_HEADERS = {
    "Content-Security-Policy": pages.policy(),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def refuse(coded: str) -> Response:
    """The response for an error that begins with its code."""
    status = _STATUS.get(coded.partition(":")[0], 400)
    return JSONResponse({"error": coded}, status, {"WWW-Authenticate": "Bearer"} if status == 401 else None)


def explain(reason: str, status: int, leads_back: bool = False) -> Response:
    """A refusal for somebody who has opened a page."""
    return HTMLResponse(pages.notice(html.escape(reason[:1].upper() + reason[1:]), leads_back), status)


def cookie_name(settings: Settings, kind: TokenKind) -> str:
    # Browsers share cookies between ports, and trying the demo must not unpair a real display.
    return f"relay_demo_{kind}" if settings.demo else f"relay_{kind}"


async def find_token(homes: Homes, settings: Settings, connection: HTTPConnection) -> Token | None:
    """A device's or an agent's."""
    scheme, _, bearer = connection.headers.get("authorization", "").partition(" ")
    secret = bearer.strip() if scheme.lower() == "bearer" else connection.cookies.get(cookie_name(settings, "device"))
    return await homes.run(tokens.KEYRING, tokens.verify, secret, "device", "agent") if secret else None


async def find_adult(homes: Homes, settings: Settings, connection: HTTPConnection) -> Token | None:
    """The token of whoever is signed in, for as long as they may be."""
    secret = connection.cookies.get(cookie_name(settings, "person"))
    token = await homes.run(tokens.KEYRING, tokens.verify, secret, "person") if secret else None
    if token is None:
        return None
    return token if await homes.run(token.household, tokens.may_manage, token.member) else None


def device_of(connection: HTTPConnection) -> Token:
    token: Token = connection.state.token
    if token.kind != "device":
        raise Refusal("forbidden", "this route needs a device token. An agent uses /mcp")
    return token


class Gate:
    """Shut by default, so that a new route needs a token without anyone remembering to ask for one."""

    def __init__(self, app: ASGIApp, homes: Homes, settings: Settings, bound_to: str) -> None:
        self._app, self._homes, self._settings = app, homes, settings
        self._on_the_network = not is_loopback(bound_to)
        self._names = {*settings.allowed_hosts, *own_names(bound_to)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        app, request = self._app, HTTPConnection(scope)
        try:
            if scope["path"] != "/healthz":
                self._check_address(request)
                if scope["path"] not in _OPEN:
                    request.state.token = await self._token(request)
            if int(request.headers.get("content-length", 0)) > limits.BODY_BYTES:
                raise TooLarge(TOO_LARGE)
        except RelayError as error:
            if scope["type"] == "websocket":
                app = WebSocketClose()
            elif error.code != "too_large" and "text/html" in request.headers.get("accept", ""):
                app = explain(f"{error}.", _STATUS.get(error.code, 400), leads_back=scope["path"] == "/settings")
            else:
                app = refuse(error.coded())
        await app(scope, receive, send_guarded)

    def _check_address(self, request: HTTPConnection) -> None:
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

    async def _token(self, request: HTTPConnection) -> Token:
        """A signed-in adult's opens the settings and nothing else, and no other opens those."""
        area = request.scope["path"].removeprefix("/").partition("/")[0]
        token = None if area == "settings" else await find_token(self._homes, self._settings, request)
        if not token and area in ("settings", "web"):
            token = await find_adult(self._homes, self._settings, request)
        if not token and area == "settings":
            raise Refusal(
                "unauthorized",
                "settings are for a signed-in adult. On the server, “relay tokens link --sign-in” prints a link",
            )
        if not token:
            raise Refusal("unauthorized", "open the pairing link that `relay serve` printed, or send a bearer token")
        # A browser names its page in every POST, so no other site's form gets as far as the cookie.
        if area == "settings" and request.scope.get("method") == "POST" and "origin" not in request.headers:
            raise Refusal("bad_origin", "only the settings page may change the settings")
        return token
