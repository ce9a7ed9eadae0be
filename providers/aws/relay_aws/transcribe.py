"""Speech to text: Amazon Transcribe, streaming."""

import logging
from collections.abc import Sequence
from contextlib import closing
from typing import Any

from pydantic import Field

from relay_aws import account
from relay_aws.transcription import Transcription
from relaycore import Audio, Setup, Unavailable

log = logging.getLogger(__name__)

#: Seconds of a live utterance that are sent at once: what was said before it was known to be for the device.
_HEAD_START_S = 2.5


class Options(account.Options):
    locale: str = Field("en-US", pattern=r"^[a-z]{2,3}-[A-Z]{2}$")
    """Transcribe's language code, such as `en-GB`."""
    vocabulary: str | None = None
    """The name of a custom vocabulary that you have made in this region, for the household's names."""
    speed: float = Field(4, ge=1, allow_inf_nan=False)
    """How many times faster than real time a recording is sent. AWS asks for about 1. Live speech never waits."""


def check(setup: Setup[Options]) -> str | None:
    return account.check_streaming(setup, "aws_sdk_transcribe_streaming")


def streaming_regions() -> set[str]:
    """Fewer regions stream than transcribe files. botocore lists them, though it has no client for the service."""
    from botocore.loaders import create_loader

    services = (each["services"] for each in create_loader().load_data("endpoints")["partitions"])
    return {region for each in services for region in each.get("transcribestreaming", {}).get("endpoints", ())}


class Transcribe:
    def __init__(self, setup: Setup[Options]) -> None:
        self._options, self._session = setup.options, account.session(setup.options)
        if (region := self._session.region_name) not in streaming_regions():
            raise Unavailable(
                f"{region} has no Transcribe streaming that this boto3 knows of. "
                "Set FR_OPTIONS__TRANSCRIBE__REGION to a region that has"
            )
        log.warning("AWS may keep the audio that Transcribe is sent, unless the account has opted out. See docs/aws.md")

    def listen(self, names: Sequence[str]) -> Transcription:
        return Transcription(self._start, self._options.speed, self._options.timeout_s, _HEAD_START_S)

    def transcribe(self, audio: Audio, names: Sequence[str]) -> str:
        """With no head start: this is also what is tried if the service has refused one."""
        with closing(Transcription(self._start, self._options.speed, self._options.timeout_s, 0)) as transcription:
            transcription.feed(audio)
            return transcription.finish()

    async def _start(self, transport: Any, rate: int) -> Any:
        from aws_sdk_transcribe_streaming import client, config, models

        settings = account.streaming_config(self._session, transport)
        resolved = await config.AsyncTranscribeStreamingConfig.resolve(**settings)
        request = models.StartStreamTranscriptionInput(
            language_code=self._options.locale,
            media_encoding="pcm",
            media_sample_rate_hertz=rate,
            vocabulary_name=self._options.vocabulary,
        )
        return await client.AsyncTranscribeStreamingClient(resolved).start_stream_transcription(request)
