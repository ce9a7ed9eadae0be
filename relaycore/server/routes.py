"""The HTTP routes. docs/interfaces.md describes each."""

import base64
import io
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from typing import TypeVar

import anyio.to_thread
from pydantic import BaseModel, ConfigDict, ValidationError
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, PlainTextResponse, RedirectResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from relaycore import limits
from relaycore.audio import decode
from relaycore.errors import BadInput, Refusal, TooLarge, list_faults
from relaycore.household import people, tokens
from relaycore.household.observing import OBSERVATION_LIFE
from relaycore.household.records import Token
from relaycore.pipeline.host import Host, Said
from relaycore.server.gate import TOO_LARGE, cookie_name, refuse

Model = TypeVar("Model", bound=BaseModel)

_WEB = Path(__file__).with_name("web")
#: The longest that browsers allow. It is renewed whenever the page loads.
_COOKIE_LIFE = timedelta(days=400)


class _Typed(BaseModel):
    model_config = ConfigDict(extra="forbid")
    text: str = ""
    speaker: str | None = None


class _Played(BaseModel):
    model_config = ConfigDict(extra="forbid")
    observation: str
    played: bool


@dataclass(frozen=True)
class Routes:
    host: Host

    def all(self) -> list[BaseRoute]:
        return [
            Route("/healthz", lambda request: JSONResponse({"status": "ok"})),
            Route("/pair", self.pair),
            Route("/", self.page),
            Mount("/web", StaticFiles(directory=_WEB)),
            Route("/display", self.display),
            Route("/turn", self.turn, methods=["POST"]),
            Route("/speaker/observe", self.observe, methods=["POST"]),
            Route("/playback", self.playback, methods=["POST"]),
        ]

    async def pair(self, request: Request) -> Response:
        # A link checker's HEAD must not use the code up.
        code = request.query_params.get("code", "") if request.method == "GET" else ""
        if not (secret := await self.host.homes.run(tokens.KEYRING, tokens.pair, code)):
            return PlainTextResponse("This link has been used or has expired. `relay tokens link` makes another.", 403)
        return self._with_cookie(RedirectResponse("/", 303), request, secret)

    async def page(self, request: Request) -> Response:
        response, secret = FileResponse(_WEB / "index.html"), request.cookies.get(cookie_name(self.host.settings))
        return self._with_cookie(response, request, secret) if secret else response

    async def display(self, request: Request) -> Response:
        """What the page needs to know. Private to the page."""
        demo = self.host.settings.demo
        names = await self.host.homes.run(_device(request).household, people.all_names) if demo else ()
        return JSONResponse({"demo": demo, "names": names, "audio_seconds": limits.AUDIO_SECONDS})

    async def turn(self, request: Request) -> Response:
        outcome = await self.host.answer(await _said(request))
        speech = outcome.turn.speech
        audio = base64.b64encode(speech.to_wav()).decode() if speech else None
        return JSONResponse(outcome.as_json() | {"observation": outcome.turn.observation, "audio": audio})

    async def observe(self, request: Request) -> Response:
        outcome = await self.host.listen(await _said(request), overheard=False)
        if outcome.error:
            return refuse(outcome.error)
        turn = outcome.turn
        return JSONResponse(
            {
                "id": turn.observation,
                "state": turn.speaker.state,
                "name": turn.speaker.name,
                "transcript": turn.words,
                "expires_in": OBSERVATION_LIFE.seconds,
            }
        )

    async def playback(self, request: Request) -> Response:
        household, report = _device(request).household, _parse(_Played, await _body(request))
        return JSONResponse({"heard": await self.host.report_playback(household, report.observation, report.played)})

    def _with_cookie(self, response: Response, request: Request, secret: str) -> Response:
        name, life = cookie_name(self.host.settings), int(_COOKIE_LIFE.total_seconds())
        response.set_cookie(name, secret, life, secure=request.url.scheme == "https", httponly=True, samesite="lax")
        return response


def _device(request: Request) -> Token:
    token: Token = request.state.token
    if token.kind != "device":
        raise Refusal("forbidden", "this route needs a device token. An agent uses /mcp")
    return token


async def _said(request: Request) -> Said:
    device, body = _device(request), await _body(request)
    content_type = request.headers.get("content-type", "").lower()
    if content_type.startswith("multipart/"):
        raise BadInput("send the audio as the whole body, not as a form")
    if content_type.startswith("application/json"):
        typed = _parse(_Typed, body)
        return Said(device.household, device.id, words=typed.text, speaking_now=typed.speaker)
    return Said(device.household, device.id, await anyio.to_thread.run_sync(decode, io.BytesIO(body)))


async def _body(request: Request) -> bytes:
    """The gate checks a declared length. This stops a body that declares none."""
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > limits.BODY_BYTES:
            raise TooLarge(TOO_LARGE)
    return bytes(body)


def _parse(model: type[Model], body: bytes) -> Model:
    try:
        return model.model_validate_json(body)
    except ValidationError as error:
        raise BadInput(list_faults(error)) from error
