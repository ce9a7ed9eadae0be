"""Nova Sonic, through AWS's own SDK, against a stand-in that speaks its stream."""

import base64
import json
import sys
import threading
from dataclasses import replace
from datetime import UTC, datetime

import anyio
import numpy as np
import pytest

from benchmarks.speech import spoken
from relay_aws import sonic_session
from relay_aws.sonic_session import THREAD_NAME
from relaycore import Audio, Exchange, Prompt, Tool, ToolCall, ToolResult, Unavailable
from relaycore.call_queue import CallQueue
from relaycore.testing import LLMContract
from tests.stand_ins.aws import KEY
from tests.stand_ins.event_streams import event_stream_service
from tests.stand_ins.nova_sonic import SOUND, Sonic
from tests.stand_ins.service import Rejected
from tests.support.processes import eventually, relay
from tests.support.providers import load
from tests.support.rooms import hum, silence

needs_312 = pytest.mark.skipif(sys.version_info < (3, 12), reason="its SDK needs Python 3.12")
CALL = ToolCall("add_to_list", {"items": ["milk"]})
TOOLS = (Tool("add_to_list", "Add to a list.", {"type": "object", "title": "Arguments", "properties": {}}),)
TYPED = Prompt("Why is the sky blue?", datetime(2027, 3, 2, 9, tzinfo=UTC), tools=TOOLS, instructions="Be brief.")
SPOKEN = replace(TYPED, words="", audio=hum("Dad", "", 0.5))


@pytest.fixture
def sonic(aws, monkeypatch):
    with event_stream_service(Sonic, KEY) as service:
        monkeypatch.setenv("AWS_ENDPOINT_URL_BEDROCK_RUNTIME", service.url)
        monkeypatch.setenv("SSL_CERT_FILE", str(service.trust))
        monkeypatch.setenv("FR_OPTIONS__NOVA_SONIC__SPEED", "20")
        monkeypatch.setenv("FR_OPTIONS__NOVA_SONIC__TIMEOUT_S", "30")
        monkeypatch.setattr(sonic_session, "_FILLER_S", 0.1)
        yield service
        eventually(lambda: not any(each.name == THREAD_NAME for each in threading.enumerate()))
        assert not service.faults


@needs_312
@pytest.mark.usefixtures("sonic")
class TestConformance(LLMContract):
    name = "nova_sonic"


@needs_312
@pytest.mark.models
@pytest.mark.slow
def test_through_relay_serve_the_pipeline_keeps_its_decisions(sonic, aws, serve):
    leave = ToolCall("leave_message", {"recipient": "Hannah", "message": "there is marzipan in the tin"})
    sonic.script += [["Hello there."], [leave, "I have told her."], ["I have told Hannah."], ["Air scatters light."]]
    variables = {"FR_LLM": "sentences,nova_sonic", "FR_TTS": "nova_sonic", "FR_LLM_AUDIO_INPUT": "true"}
    device = serve("aws", FR_STT="whisper", **variables).client()

    def say(voice, words):
        turn = device.post("/turn", content=spoken(voice, words).to_wav()).json()
        assert not turn["error"]
        samples = Audio.from_bytes(base64.b64decode(turn["audio"])).samples[: len(SOUND) // 2]
        return turn, np.allclose(samples, Audio.from_pcm(SOUND, 16_000).samples, atol=0.001)

    # With no transcript, a name comes only from talk.
    for words in ("Hi, my name is Hannah, and I have just come home.", "Hello, this is Hannah again, in the kitchen."):
        device.post("/speaker/observe", content=spoken("kristin", words).to_wav()).raise_for_status()
    assert say("john", "Good evening to you.")[0]["reply"] == "Hello there."
    left, is_its_voice = say("john", "Let my daughter know about the sweets.")
    assert "marzipan" in left["reply"] and "told her" not in left["reply"] and not is_its_voice
    claimed, is_its_voice = say("john", "Did you pass that on?")
    assert "haven't done anything" in claimed["reply"] and not is_its_voice
    heard, is_its_voice = say("kristin", "I was wondering why the sky is blue today.")
    assert heard["reply"].startswith("Air scatters light.") and heard["delivered"] and is_its_voice
    assert "marzipan" in json.dumps(aws.polly.requests[-1]) and "scatters" not in json.dumps(aws.polly.requests)
    assert "marzipan" not in str([(each["texts"], each["results"]) for each in sonic.requests])


@needs_312
def test_it_sends_the_conversation_in_order_and_ends_it_properly(sonic):
    sonic.script.append("Air scatters light.")
    history = (Exchange("Hello", (), "Hi.", is_chat=True),)
    assert load("llm", "nova_sonic").respond(replace(SPOKEN, history=history, instructions="😀 " * 400))
    [request] = sonic.requests
    eventually(lambda: not request["is_open"])
    assert request["texts"] == [["SYSTEM", "😀 " * 400], ["USER", "Hello"], ["ASSISTANT", "Hi."]]
    assert request["audio"].rstrip(b"\0") == SPOKEN.audio.to_pcm().rstrip(b"\0")
    assert request["events"][-3:] == ["contentEnd", "promptEnd", "sessionEnd"] and request["tools"] == [CALL.name]


@needs_312
def test_each_result_goes_back_on_its_own_turns_stream(sonic):
    other_call, model = ToolCall(CALL.name, {"items": ["tea"]}), load("llm", "nova_sonic")
    sonic.script += [[(CALL, "One moment.", other_call), "Both done."], "Hello."]
    assert model.respond(TYPED) == CALL
    assert model.respond(replace(TYPED, conversation="in another room")) == "Hello."
    done, refused = ToolResult(CALL, "", {"count": 1}), ToolResult(other_call, "full: No room.", refusal="full")
    assert model.respond(replace(TYPED, results=(done,))) == other_call
    assert model.respond(replace(TYPED, results=(done, refused))) == "Both done."
    assert sonic.requests[0]["results"] == [{"done": True, "count": 1}, {"error": "full: No room."}]


@needs_312
def test_a_filler_before_a_call_does_not_end_the_turn(sonic, monkeypatch):
    other_call, model = ToolCall(CALL.name, {"items": ["tea"]}), load("llm", "nova_sonic")
    sonic.script.append([("One moment.", CALL), ("And now the tea.", other_call), "Both done."])
    done = ToolResult(CALL, ""), ToolResult(other_call, "")
    with monkeypatch.context() as patch:
        patch.setattr(sonic_session, "_FILLER_S", 30)
        assert model.respond(TYPED) == CALL
        assert model.respond(replace(TYPED, results=done[:1])) == other_call
    assert model.respond(replace(TYPED, results=done)) == "Both done."


@needs_312
@pytest.mark.parametrize("too_soon", [["You could…"], ["Yes."], [CALL, "Go on."]], ids=["words", "answer", "call"])
def test_what_it_makes_of_half_a_request_is_neither_done_nor_said(sonic, too_soon):
    sonic.script.append([*too_soon, "No, you cannot."])
    halting = Audio.join([hum("Dad", "", 0.2), silence(4), hum("Dad", "", 1)])
    assert load("llm", "nova_sonic", speed=4).respond(replace(SPOKEN, audio=halting)) == "No, you cannot."


@needs_312
def test_a_turn_that_is_given_up_ends_its_stream(sonic):
    sonic.script.append("silent")
    model = load("llm", "nova_sonic")

    async def give_up():
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(CallQueue().run, lambda: model.respond(TYPED))
            await anyio.to_thread.run_sync(eventually, lambda: sonic.requests and sonic.requests[0].get("audio"))
            tasks.cancel_scope.cancel()

    anyio.run(give_up)
    eventually(lambda: "sessionEnd" in sonic.requests[0]["events"])


@needs_312
@pytest.mark.parametrize(
    ("step", "options", "reason"),
    [
        (Rejected(403, "AccessDeniedException"), {}, "may not use it"),
        ([Rejected(200, "throttlingException")], {}, "limiting requests"),
        (None, {"model": "amazon.nova-lite-v1:0"}, "Check its options"),
        ("cut", {}, "Nova Sonic"),
        ("silent", {"timeout_s": 0.5}, "did not answer in time"),
        (ToolCall(CALL.name, []), {}, "malformed"),
    ],
)
def test_a_failure_is_named_and_quotes_nothing(sonic, step, options, reason):
    sonic.script.append(step)
    with pytest.raises(Unavailable, match=reason) as caught:
        load("llm", "nova_sonic", **options).respond(TYPED)
    assert "marzipan" not in str(caught.value)


def test_relay_providers_gives_its_state(aws):
    state = "yes" if sys.version_info >= (3, 12) else "no AWS's SDK for it needs Python 3.12"
    rows = " ".join(relay("providers").stdout.split())
    assert f"llm nova_sonic {state}" in rows and f"tts nova_sonic {state}" in rows
