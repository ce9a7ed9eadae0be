"""An HTTP transport that tells a stream that was reset from one that has ended, which AWS's streaming SDKs do not."""

import asyncio
from types import SimpleNamespace
from typing import Any, Self

from awscrt.io import ClientBootstrap
from smithy_http.aio.crt import AWSCRTHTTPClient


class Transport(AWSCRTHTTPClient):  # type: ignore[misc, unused-ignore]
    """For one request. The SDK's default transport cannot stream at all."""

    def __init__(self) -> None:
        # By default each would start a thread of its own, which lasts until the garbage collector finds it.
        super().__init__(SimpleNamespace(bootstrap=ClientBootstrap.get_or_create_static_default()))
        self._connecting = asyncio.Lock()

    async def send(self, request: Any, **options: Any) -> Any:
        self._response = await super().send(request, **options)
        return self._response

    async def finish(self) -> None:
        """Raises unless the response came to its proper end."""
        await self._response._stream.wait_for_completion()

    async def close(self) -> None:
        """It waits for a connection that is being made, which would otherwise be left open."""
        async with self._connecting:
            await super().close()

    async def _get_connection(self, url: Any) -> Any:
        async with self._connecting:
            return await super()._get_connection(url)

    def __deepcopy__(self, memo: Any) -> Self:
        # The client copies its configuration, and would send through the copy.
        return self
