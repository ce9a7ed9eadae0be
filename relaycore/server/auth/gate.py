"""The middleware that checks every request's Host, Origin, token and size."""

import re
from functools import partial
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from relaycore.errors import Refusal, RelayError, TooLarge
from relaycore.household import people, tokens
from relaycore.household.homes import Homes
from relaycore.household.records import Token, TokenKind
from relaycore.household.registry.app_parts import App
from relaycore.inputs import limits
from relaycore.language.pack import Language
from relaycore.server.auth.addresses import is_loopback, own_names
from relaycore.server.auth.cookies import secret_in, with_cookie
from relaycore.server.auth.oauth import discovery
from relaycore.server.auth.proxies import is_outside, with_public_scheme
from relaycore.server.auth.rate_limit import WINDOW_S, address_of
from relaycore.server.auth.token_attempts import TokenAttempts
from relaycore.server.auth.user_agents import browser_of, wants_a_page
from relaycore.server.pages import entrance, security
from relaycore.server.pages.plain_words import for_the_family
from relaycore.settings import Settings

TOO_LARGE = f"the body is larger than {limits.BODY_BYTES // 2**20} MB"

_STATUS = {"unauthorized": 401, "forbidden": 403, "bad_origin": 403, "too_large": 413, "bad_host": 421}
_STATUS |= {"human_only": 403, "not_an_adult": 403, "not_allowed": 403, "no_such_task": 404}
_STATUS |= {"too_many_attempts": 429, "failed": 500, "unavailable": 503, "timed_out": 504}
_ADVICE = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": str(WINDOW_S)}}
#: The paths that need no token. Each checks a one-time code, a signature or a secret of its own, or is public.
_OPEN = re.compile(
    r"/metrics|/pair|/pair/certificate|/sign-out|/(channels|calls)/[^/]+"
    r"|/manifest\.webmanifest|/web/server/web/icons/[\w-]+\.png"
    # A link's preview asks for these. There are none, and the cookie that it sends must not use the link up.
    r"|/favicon\.\w+|/apple-touch-icon[\w-]*\.png|/robots\.txt"
)
#: The reply that tells somebody without a token how to get in, by the first part of the path.
_HOW_TO_GET_IN = {"settings": "sign_in_for_settings", "welcome": "sign_in_for_settings", "board": "sign_in_for_board"}
#: Loading one of these renews the person's cookie. An installed app keeps its page, but still asks for its worker.
_PERSONS_PAGES = ("/board", "/board/service-worker.js", "/settings")
_HEADERS = {
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def refuse(coded: str) -> Response:
    """The response for an error that begins with its code."""
    status = _STATUS.get(coded.partition(":")[0], 400)
    return JSONResponse({"error": coded}, status, _ADVICE.get(status))


def explain(reason: str, status: int, language: Language, leads_back: bool = False) -> Response:
    """A refusal as a page, for somebody in a browser."""
    back = entrance.way_back(language, is_display=True) if leads_back else ""
    return HTMLResponse(entrance.notice(language, reason, back), status)


def refuse_as_asked(request: HTTPConnection, error: RelayError, language: Language) -> Response:
    """A page if the request accepts HTML, and otherwise JSON."""
    if error.code == "too_large" or not wants_a_page(request):
        return refuse(error.coded())
    reason = for_the_family(error.coded(), language).partition(": ")[2]
    return explain(reason, _STATUS.get(error.code, 400), language)


def home_page(homes: Homes, token: Token) -> str:
    """Where the holder of a token belongs."""
    if token.kind != "person":
        return "/"
    if token.needs_name:
        return "/welcome"
    return "/board" if token.member and homes.policy.skills.declared(App) else "/settings"


def require_own_page(request: HTTPConnection) -> None:
    """Against cross-site request forgery: browsers send Origin with every POST, and the gate has checked its value."""
    if "cookie" in request.headers and "origin" not in request.headers:
        raise Refusal("bad_origin", "only this server's own pages may act for a signed-in person")


async def find_token(homes: Homes, settings: Settings, connection: HTTPConnection) -> Token | None:
    """The valid token, other than a person's, that the request carries, as a bearer token or a cookie, if any."""
    scheme, _, bearer = connection.headers.get("authorization", "").partition(" ")
    secret = bearer.strip() if scheme.lower() == "bearer" else secret_in(connection, settings, "device")
    return await _use(homes, connection, secret, "device", "agent", "service")


async def find_person(homes: Homes, settings: Settings, connection: HTTPConnection) -> Token | None:
    """The token of whoever is signed in, for as long as they are a member."""
    token = await _use(homes, connection, secret_in(connection, settings, "person"), "person")
    if token and token.member and not await homes.run(token.household, people.by_id, token.member):
        return None
    return token


async def _use(homes: Homes, connection: HTTPConnection, secret: str, *kinds: TokenKind) -> Token | None:
    return await homes.run(tokens.KEYRING, tokens.use, secret, browser_of(connection), *kinds) if secret else None


async def find_adult(homes: Homes, settings: Settings, connection: HTTPConnection) -> Token | None:
    token = await find_person(homes, settings, connection)
    may_manage = token is not None and await homes.run(token.household, tokens.may_manage, token.member)
    return token if may_manage else None


def device_of(connection: HTTPConnection) -> Token:
    token: Token = connection.state.token
    if token.kind != "device":
        raise Refusal("forbidden", "this route needs a device token. An agent uses /mcp")
    return token


def _area(request: HTTPConnection) -> str:
    path: str = request.scope["path"]
    return path.removeprefix("/").partition("/")[0]


class Gate:
    """Denies by default, so that a new route needs a token without anyone remembering to ask for one."""

    def __init__(self, app: ASGIApp, homes: Homes, settings: Settings, bound_to: str, has_oauth: bool = False) -> None:
        self._app, self._homes, self._settings, self._has_oauth = app, homes, settings, has_oauth
        self._policy = security.policy(homes.policy.skills.cards.values())
        self._attempts = TokenAttempts()
        self._on_the_network = not is_loopback(bound_to)
        self._names = {*settings.allowed_hosts, *own_names(bound_to), settings.public_url and settings.public_url.host}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return

        scope = with_public_scheme(scope, self._settings)
        app, request = self._app, HTTPConnection(scope)

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                headers.setdefault("Content-Security-Policy", self._policy)
                message["headers"] += self._renewed_cookie(request)
            await send(message)

        try:
            if scope["path"] != "/healthz":
                self._check_address(request)
                if not (_OPEN.fullmatch(scope["path"]) or (self._has_oauth and scope["path"] in discovery.PATHS)):
                    request.state.token = await self._token(request)
            if int(request.headers.get("content-length", 0)) > limits.BODY_BYTES:
                raise TooLarge(TOO_LARGE)
        except RelayError as error:
            app = WebSocketClose() if scope["type"] == "websocket" else await self._refusal(request, error)
        await app(scope, receive, send_guarded)

    async def _refusal(self, request: HTTPConnection, error: RelayError) -> Response:
        homes, settings, language = self._homes, self._settings, self._homes.policy.language
        if error.code == "unauthorized" and self._has_oauth and _area(request) == "mcp":
            return self._challenge(request, error)
        if error.code != "unauthorized" or not wants_a_page(request):
            return refuse_as_asked(request, error, language)
        person, device = await find_person(homes, settings, request), await find_token(homes, settings, request)
        if person and request.scope["path"] == "/":
            return RedirectResponse(home_page(homes, person), 303)
        back = entrance.way_back(language, is_display=device is not None) if person or device else ""
        reason = _HOW_TO_GET_IN.get(_area(request), "pair_first")
        return HTMLResponse(entrance.signed_out(language, reason, back=back, forgets=person is None), 401)

    def _challenge(self, request: HTTPConnection, error: RelayError) -> Response:
        """The 401 that leads an MCP client to OAuth. Without its header, a client looks in the well-known place."""
        challenge = discovery.challenge(request, "invalid_token" if "authorization" in request.headers else None)
        headers = {"WWW-Authenticate": challenge} if self._settings.oauth_challenge else None
        return JSONResponse({"error": error.coded()}, 401, headers)

    def _renewed_cookie(self, request: HTTPConnection) -> list[tuple[bytes, bytes]]:
        token: Token | None = getattr(request.state, "token", None)
        if not (token and token.kind == "person" and request.scope["path"] in _PERSONS_PAGES):
            return []
        secret = secret_in(request, self._settings, "person")
        carrier = with_cookie(Response(), request, self._settings, "person", secret)
        return [header for header in carrier.raw_headers if header[0] == b"set-cookie"]

    def _check_address(self, request: HTTPConnection) -> None:
        host, origin = request.headers.get("host", "").lower(), request.headers.get("origin")
        if not self._is_own(host):
            raise Refusal("bad_host", "this server does not answer to that name. Add it to FR_ALLOWED_HOSTS")
        # A proxy need not say that it spoke HTTPS, so a plain request may come from a secure page, but not the reverse.
        schemes = ("https",) if request.url.is_secure else ("http", "https")
        if origin is not None and origin.lower() not in (f"{scheme}://{host}" for scheme in schemes):
            raise Refusal("bad_origin", "a page from another site may not call this server")
        if self._settings.demo and is_outside(request) and not _OPEN.fullmatch(request.scope["path"]):
            raise Refusal("forbidden", self._homes.policy.language.replies["demo_is_local"])

    def _is_own(self, host: str) -> bool:
        try:
            address = urlsplit(f"//{host}")
            # OAuth's issuer is made from it, so it must be a name and a port, and no more.
            if address.port == 0 or address.netloc != host or "@" in host:
                return False
            name = address.hostname or ""
            # DNS rebinding needs a name, so a bare address is safe.
            return is_loopback(name) or name in self._names or (self._on_the_network and bool(ip_address(name)))
        except ValueError:
            return False

    async def _token(self, request: HTTPConnection) -> Token:
        area = _area(request)
        sent = " ".join(filter(None, [request.headers.get("authorization"), *self._cookies(request)]))
        # A valid token on a route that it does not open is no guess, so the rate limit counts only invalid ones.
        held = (
            await self._attempts.verify(address_of(request), sent, partial(self._any_token, request)) if sent else None
        )
        token = held and await self._token_for(area, request, held)
        if not token:
            raise Refusal("unauthorized", self._homes.policy.language.replies[_HOW_TO_GET_IN.get(area, "token_needed")])
        if token.kind == "person" and (request.scope["type"] == "websocket" or request.scope["method"] == "POST"):
            require_own_page(request)
        return token

    def _cookies(self, request: HTTPConnection) -> list[str]:
        return [secret_in(request, self._settings, kind) for kind in ("device", "person")]

    async def _any_token(self, request: HTTPConnection) -> Token | None:
        homes, settings = self._homes, self._settings
        # A script cannot tap. The link that it fetched is used up now that it has come back with the cookie.
        for secret in filter(tokens.code_in, self._cookies(request)):
            await homes.run(tokens.KEYRING, tokens.redeem, secret, browser_of(request))
        return await find_token(homes, settings, request) or await find_person(homes, settings, request)

    async def _token_for(self, area: str, request: HTTPConnection, held: Token) -> Token | None:
        """The token that opens this area. A person's opens only the board and, for an adult, the settings."""
        if area in ("settings", "welcome"):
            return await find_adult(self._homes, self._settings, request)
        if area in ("board", "web") and "authorization" not in request.headers:
            person = held if held.kind == "person" else await find_person(self._homes, self._settings, request)
            if person:
                return person
        # What OAuth issues is for one resource.
        return None if held.kind == "person" or (held.grant and area != "mcp") else held
