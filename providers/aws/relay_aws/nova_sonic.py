"""Speech to speech: Amazon Nova Sonic, as an LLM that hears the request and as the voice of its own answers.

The hub opens a stream for each turn, after it has decided who is speaking. Nothing that the model says is played until
its words have passed the hub's checks, and it never sees or says a saved message.
"""

from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from typing import Annotated, Any

from pydantic import AfterValidator, Field

from relay_aws import account, polly, sonic_events
from relay_aws.sonic_events import Spoken, ToolUse
from relay_aws.sonic_session import Session
from relaycore import Audio, Prompt, Setup, ToolCall

#: The model's last answer, from the LLM to the voice.
_last_answer = deque[Spoken](maxlen=1)


class Options(account.Options):
    model: str = "amazon.nova-2-sonic-v1:0"
    """Nova 2 Sonic or later."""
    voice: Annotated[str, AfterValidator(str.lower)] = "matthew"
    """One of its voices."""
    polly_voice: Annotated[str, AfterValidator(str.capitalize)] = "Matthew"
    """One of Polly's neural voices, which says the rest: confirmations, and every message."""
    speed: float = Field(4, ge=1, allow_inf_nan=False)
    """How many times faster than real time a request is sent. AWS asks for 1."""


def check(setup: Setup[Options]) -> str | None:
    return account.check_streaming(setup, "aws_sdk_bedrock_runtime")


class NovaSonic:
    def __init__(self, setup: Setup[Options]) -> None:
        self._options, self._account = setup.options, account.session(setup.options)
        #: Those that wait for a tool's result, by their turn. Another room's turn may come in between.
        self._waiting: dict[tuple[str, datetime], Session] = {}

    def respond(self, prompt: Prompt) -> str | ToolCall | None:
        turn, options = (prompt.conversation, prompt.now), self._options
        if not prompt.results:
            opening = sonic_events.opening(prompt, options.voice)
            session = Session(self._start, opening, prompt.audio, options.speed, options.timeout_s)
        elif waiting := self._waiting.pop(turn, None):
            session, last = waiting, prompt.results[-1]
            session.answer({"error": last.text} if last.refusal else {"done": True, **last.data})
        else:
            # The calls were not its own.
            return None
        step = None
        try:
            step = session.next_step()
        finally:
            if not isinstance(step, ToolUse):
                session.close()
        if isinstance(step, ToolUse):
            self._waiting = {key: each for key, each in self._waiting.items() if not each.is_closed} | {turn: session}
            return step.call
        # After a call, the speaker hears the tool's own words.
        _last_answer.extend([] if prompt.results else [step])
        return step.text or None

    async def _start(self, transport: Any) -> Any:
        from aws_sdk_bedrock_runtime import client, config, models

        resolved = await config.AsyncBedrockRuntimeConfig.resolve(**account.streaming_config(self._account, transport))
        request = models.InvokeModelWithBidirectionalStreamOperationInput(model_id=self._options.model)
        return await client.AsyncBedrockRuntimeClient(resolved).invoke_model_with_bidirectional_stream(request)


class Voice:
    """The model's own sound, if a reply begins with the very words that it said. Polly says everything else."""

    def __init__(self, setup: Setup[Options]) -> None:
        shared = setup.options.model_dump(include={"region", "timeout_s"})
        options = polly.Options(voice=setup.options.polly_voice, engine="neural", **shared)
        self._polly = polly.Polly(replace(setup, options=options))  # type: ignore[arg-type]

    def speak(self, text: str) -> Iterator[Audio]:
        with suppress(IndexError):
            answer = _last_answer.pop()
            if answer.pcm and answer.text and f"{text} ".startswith(f"{answer.text} "):
                yield answer.audio
                text = text.removeprefix(answer.text)
        yield from self._polly.speak(text.strip())
