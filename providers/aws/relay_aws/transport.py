"""An HTTP transport that tells a stream that was reset from one that has ended, which the Transcribe SDK does not."""

from typing import Any, Self

from smithy_http.aio.crt import AWSCRTHTTPClient


class Transport(AWSCRTHTTPClient):  # type: ignore[misc, unused-ignore]
    """For one request. The SDK's default transport cannot stream at all."""

    async def send(self, request: Any, **options: Any) -> Any:
        self._response = await super().send(request, **options)
        return self._response

    async def finish(self) -> None:
        """Raises unless the response came to its proper end."""
        await self._response._stream.wait_for_completion()

    def __deepcopy__(self, memo: Any) -> Self:
        # The client copies its configuration, and would send through the copy.
        return self
