"""Bedrock and Polly on loopback. They refuse what AWS is documented, or reported, to refuse."""

import json
import re
from contextlib import contextmanager
from types import SimpleNamespace
from urllib.parse import unquote

from botocore.auth import SigV4Auth
from botocore.awsrequest import AWSRequest
from botocore.credentials import Credentials

from relaycore import ToolCall
from tests.stand_ins.event_streams import event_stream_service
from tests.stand_ins.service import Service, http_service, need, speech_for
from tests.stand_ins.transcribe import Transcribe

KEY, SECRET = "AKIDDUMMY", "dummy"


def use_dummy_credentials(monkeypatch):
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", KEY)
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", SECRET)


def signed_region(request, body, service):
    given = re.fullmatch(
        rf"AWS4-HMAC-SHA256 Credential={KEY}/\d+/([\w-]+)/{service}/aws4_request, SignedHeaders=(\S+), Signature=(\w+)",
        request.headers["authorization"],
    )
    need(given, "the credential or its scope is wrong", "UnrecognizedClientException", 403)
    region, names, signature = given.groups()
    signed = AWSRequest(
        "POST", f"http://any{request.path}", {name: request.headers[name] for name in names.split(";")}, body
    )
    signed.context["timestamp"] = request.headers["x-amz-date"]
    signer = SigV4Auth(Credentials(KEY, SECRET), service, region)
    expected = signer.signature(signer.string_to_sign(signed, signer.canonical_request(signed)), signed)
    need(signature == expected, "the signature is wrong", "InvalidSignatureException", 403)
    return region


def check_conversation(request):
    messages = request["messages"]
    roles = [each["role"] for each in messages]
    need(roles == ["user", "assistant"] * (len(roles) // 2) + ["user"], "roles must alternate, from user to user")
    asked, every_id = [], []
    for message in messages:
        blocks = message["content"]
        results = [each["toolResult"] for each in blocks if "toolResult" in each]
        need([each["toolUseId"] for each in results] == asked, "each toolUse needs its toolResult in the next message")
        need(len(results) in (0, len(blocks)), "tool results may not share a message with text")
        texts = [
            each["text"]
            for each in [*blocks, *(part for each in results for part in each["content"])]
            if "text" in each
        ]
        need(blocks and all(text.strip() for text in texts), "content may not be blank")
        uses = [each["toolUse"] for each in blocks if "toolUse" in each]
        need(all(re.fullmatch(r"[\w-]{1,64}", each["name"], re.ASCII) for each in uses), "a toolUse has a bad name")
        asked = [each["toolUseId"] for each in uses]
        every_id += asked
    need(len(set(every_id)) == len(every_id), "a toolUseId is used twice")
    need("toolConfig" in request or not every_id, "toolConfig must be defined when using toolUse and toolResult")
    for tool in (each["toolSpec"] for each in request.get("toolConfig", {}).get("tools", [])):
        schema = tool["inputSchema"]["json"]
        need(re.fullmatch(r"[\w-]{1,64}", tool["name"], re.ASCII), "a tool has a bad name")
        need(schema.get("type") == "object" and schema.keys() <= {"type", "properties", "required"}, "bad tool schema")


def converse(service, request, body):
    region, given = signed_region(request, body, "bedrock"), json.loads(body)
    model = unquote(re.fullmatch(r"/model/([^/]+)/converse", request.path)[1])
    service.requests.append(given | {"model": model, "region": region})
    need(model.partition(".")[0] in ("global", region.partition("-")[0]), "use an inference profile of this region")
    check_conversation(given)

    def answer(step):
        content, stop = [{"text": step or "<thinking>Easy.</thinking> Paris."}], "end_turn"
        if isinstance(step, ToolCall):
            use = {"toolUseId": "tooluse_1", "name": step.name, "input": step.arguments}
            content, stop = [{"text": "<thinking>A tool.</thinking>"}, {"toolUse": use}], "tool_use"
        elif isinstance(step, dict):
            content, stop = [], step["stopReason"]
        return {"output": {"message": {"role": "assistant", "content": content}}, "stopReason": stop}

    return answer


def synthesize(service, request, body):
    region, given = signed_region(request, body, "polly"), json.loads(body)
    service.requests.append(given | {"region": region})
    engines = {"Salli": ("standard", "neural"), "Matthew": ("standard", "neural"), "Ruth": ("neural",)}
    need(request.path == "/v1/speech" and given["OutputFormat"] == "pcm", "only PCM is made here")
    need(given.get("SampleRate", "16000") in ("8000", "16000"), "bad PCM rate", "InvalidSampleRateException")
    need(len(given["Text"]) <= 3000, "too long", "TextLengthExceededException")
    need(given["VoiceId"] in engines, "no such voice")
    need(given.get("Engine", "standard") in engines[given["VoiceId"]], "bad engine", "EngineNotSupportedException")
    need(given.get("TextType") != "ssml" or given["Text"].startswith("<speak>"), "bad SSML", "InvalidSsmlException")
    return lambda step: step or speech_for(given["Text"], int(given.get("SampleRate", 16_000))).to_pcm()


def refusal(rejected):
    return {"x-amzn-ErrorType": rejected.code}, {"message": f"{rejected} (and the request's own marzipan)"}


@contextmanager
def aws_stand_ins(monkeypatch):
    bedrock, polly = Service(), Service()
    with (
        http_service(bedrock, lambda *request: converse(bedrock, *request), refusal),
        http_service(polly, lambda *request: synthesize(polly, *request), refusal),
        event_stream_service(Transcribe, KEY) as transcribe,
    ):
        use_dummy_credentials(monkeypatch)
        monkeypatch.setenv("AWS_ENDPOINT_URL_BEDROCK_RUNTIME", bedrock.url)
        monkeypatch.setenv("AWS_ENDPOINT_URL_POLLY", polly.url)
        monkeypatch.setenv("AWS_ENDPOINT_URL_TRANSCRIBE_STREAMING", transcribe.url)
        monkeypatch.setenv("SSL_CERT_FILE", str(transcribe.trust))
        yield SimpleNamespace(bedrock=bedrock, polly=polly, transcribe=transcribe)
