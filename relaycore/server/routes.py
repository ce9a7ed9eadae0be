"""The HTTP routes for other hosts. docs/interfaces.md describes each."""

import hmac
import io
from dataclasses import dataclass, field

import anyio.to_thread
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from pydantic import BaseModel, ConfigDict
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Route

from relaycore.audio import decode
from relaycore.errors import BadInput, parse
from relaycore.household.speakers.observing import OBSERVATION_LIFE
from relaycore.inputs import limits
from relaycore.pipeline.host import Host, Said
from relaycore.server.auth.gate import device_of, refuse
from relaycore.server.auth.rate_limit import RateLimit, address_of
from relaycore.server.auth.token_attempts import too_many_attempts
from relaycore.server.bodies import as_base64, read_body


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
    #: For /metrics. A person chooses that token, and it may be weak, so past the limit even the right one is refused.
    attempts: RateLimit = field(default_factory=RateLimit)

    def all(self) -> list[BaseRoute]:
        return [
            Route("/healthz", lambda request: JSONResponse({"status": "ok"})),
            Route("/metrics", self.metrics),
            Route("/turn", self.turn, methods=["POST"]),
            Route("/speaker/observe", self.observe, methods=["POST"]),
            Route("/playback", self.playback, methods=["POST"]),
        ]

    async def metrics(self, request: Request) -> Response:
        scheme, _, given = request.headers.get("authorization", "").partition(" ")
        secret = self.host.settings.metrics_token
        if given and not self.attempts.admit(address_of(request)):
            raise too_many_attempts()
        is_right = secret and hmac.compare_digest(given.strip().encode(), secret.get_secret_value().encode())
        if not (is_right and scheme.lower() == "bearer"):
            return refuse("unauthorized: send FR_METRICS_TOKEN as a bearer token")
        self.attempts.forgive(address_of(request))
        return Response(generate_latest(self.host.metrics.registry), headers={"Content-Type": CONTENT_TYPE_LATEST})

    async def turn(self, request: Request) -> Response:
        outcome = await self.host.answer(await _said(request))
        audio = as_base64(outcome.turn.speech)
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
        household, report = device_of(request).household, parse(_Played, await read_body(request))
        return JSONResponse({"heard": await self.host.report_playback(household, report.observation, report.played)})


async def _said(request: Request) -> Said:
    device, content_type = device_of(request), request.headers.get("content-type", "").lower()
    if content_type.startswith("multipart/"):
        raise BadInput("send the audio as the whole body, not as a form")
    if content_type.startswith("application/json"):
        typed = parse(_Typed, await read_body(request))
        return Said(device.household, device.id, words=typed.text, speaking_now=typed.speaker)
    body = await read_body(request, limits.BODY_BYTES)
    return Said(device.household, device.id, await anyio.to_thread.run_sync(decode, io.BytesIO(body)))
