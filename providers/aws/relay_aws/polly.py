"""Text to speech: Amazon Polly."""

import textwrap
from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator

from relay_aws import account
from relaycore import Audio, Setup

#: Polly's highest rate for PCM, and its longest text.
_RATE, _MOST_CHARACTERS = 16_000, 3_000


class Options(account.Options):
    voice: Annotated[str, AfterValidator(str.capitalize)] = "Salli"
    """One of Polly's voices."""
    engine: Annotated[
        Literal["standard", "neural", "long-form", "generative"], BeforeValidator(lambda name: str(name).lower())
    ] = "standard"
    """`standard`, `neural`, `long-form` or `generative`, if the voice has it."""


class Polly:
    def __init__(self, setup: Setup[Options]) -> None:
        self._options, self._client = setup.options, account.client("polly", setup.options)

    def speak(self, text: str) -> Iterator[Audio]:
        for part in textwrap.wrap(text, _MOST_CHARACTERS):
            with account.failures_of("Polly"):
                # As plain text, so that markup in a message is never taken for SSML.
                response = self._client.synthesize_speech(
                    Text=part,
                    TextType="text",
                    VoiceId=self._options.voice,
                    Engine=self._options.engine,
                    OutputFormat="pcm",
                    SampleRate=str(_RATE),
                )
                speech = Audio.from_pcm(response["AudioStream"].read(), _RATE)
            yield speech
