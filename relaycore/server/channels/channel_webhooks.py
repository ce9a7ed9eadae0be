"""The webhook where a channel's service posts what members write. It has no token: the channel checks a signature."""

from dataclasses import dataclass

from starlette.background import BackgroundTask
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route

from relaycore.errors import BadInput, Refusal
from relaycore.pipeline.channels import in_time
from relaycore.protocols import Doorbell
from relaycore.server.bodies import read_body
from relaycore.server.channels.correspondence import Correspondence

_MOST_BYTES = 2**16


@dataclass(frozen=True)
class ChannelWebhooks:
    correspondence: Correspondence

    def routes(self) -> list[BaseRoute]:
        return [Route("/channels/{name}", self.receive, methods=["POST"])]

    async def receive(self, request: Request) -> Response:
        name, body = request.path_params["name"], await read_body(request, _MOST_BYTES)
        if not isinstance(channel := self.correspondence.channels.working.get(name), Doorbell):
            raise Refusal("forbidden", "no such channel takes posts")
        try:
            arrival = await in_time(lambda: channel.receive(dict(request.headers), body))
        except BadInput as error:
            raise Refusal("forbidden", str(error)) from error
        # Answered after the response, so that neither its content nor its timing shows whether the sender is a member.
        answering = BackgroundTask(self.correspondence.take_posted, name, arrival) if arrival else None
        media_type, acknowledgement = channel.acknowledgement
        return Response(acknowledgement, media_type=media_type, background=answering)
