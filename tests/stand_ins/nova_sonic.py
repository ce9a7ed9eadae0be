"""Nova 2 Sonic on loopback. It refuses events out of the order that AWS documents, and answers from a script."""

import base64
import json
import socket
import uuid
from urllib.parse import unquote

import numpy as np

from relaycore import ToolCall
from tests.stand_ins.event_streams import EventStream, frame
from tests.stand_ins.service import Rejected, need

#: Its own voice, which no other stand-in has.
SOUND = (8_000 * np.sin(np.arange(4_000) / 3)).astype("<i2").tobytes()
_PAUSE_BYTES = {"HIGH": 48_000, "MEDIUM": 56_000, "LOW": 64_000}
_CONTENT = {"textInput": "TEXT", "audioInput": "AUDIO", "toolResult": "TOOL"}
_SETTINGS = {
    "TEXT": "textInputConfiguration",
    "AUDIO": "audioInputConfiguration",
    "TOOL": "toolResultInputConfiguration",
}


def _need(condition, why):
    need(condition, why, "validationException")


def _check_speech(settings):
    wanted = {"mediaType": "audio/lpcm", "sampleSizeBits": 16, "channelCount": 1, "encoding": "base64"}
    _need(settings.items() >= wanted.items() and settings["audioType"] == "SPEECH", "bad audio")
    _need(settings["sampleRateHertz"] in (8_000, 16_000, 24_000), "bad rate")


class Sonic(EventStream):
    """A step is a list of moves, one for each time that the speaker finishes or a tool's result comes.

    A move is words, a `ToolCall`, a tuple of those, "cut", "silent" or a `Rejected`. As the real one does, it takes a
    long pause for the end, and it is interrupted by speech that follows. A request holds the `events` that came.
    """

    signs_as, invalid = "bedrock", "validationException"

    def check(self, headers):
        path = "/model/amazon.nova-2-sonic-v1:0/invoke-with-bidirectional-stream"
        need(unquote(headers[":path"]).rstrip("?") == path, "no such model")
        self.given |= {"events": [], "texts": [], "results": [], "audio": b""}
        self.blocks, self.uses, self.quiet, self.is_speaking, self.moves = {}, set(), None, False, 0

    def hear(self, chunk):
        _need(chunk.headers[":event-type"] == "chunk", "not a chunk")
        [(name, fields)] = json.loads(base64.b64decode(json.loads(chunk.payload)["bytes"]))["event"].items()
        before = self.given["events"]
        _need(name == {0: "sessionStart", 1: "promptStart"}.get(len(before), name), "it must start in order")
        _need("sessionEnd" not in before and ("promptEnd" in before) == (name == "sessionEnd"), "it must end in order")
        if name not in ("sessionStart", "promptStart", "sessionEnd"):
            _need(fields["promptName"] == self.prompt, "another prompt")
        if name in _CONTENT:
            _need(self.blocks.get(fields["contentName"], {}).get("type") == _CONTENT[name], "no such open content")
        before.append(name)
        getattr(self, name)(fields)

    def sessionStart(self, fields):
        _need(fields["inferenceConfiguration"].keys() == {"maxTokens", "topP", "temperature"}, "bad inference")
        self.pause = _PAUSE_BYTES[fields.get("turnDetectionConfiguration", {}).get("endpointingSensitivity", "MEDIUM")]

    def promptStart(self, fields):
        self.prompt, self.given["tools"] = fields["promptName"], []
        _check_speech(fields["audioOutputConfiguration"])
        _need(fields["audioOutputConfiguration"]["voiceId"] in ("matthew", "tiffany", "amy"), "no such voice")
        for each in fields.get("toolConfiguration", {}).get("tools", ()):
            schema = each["toolSpec"]["inputSchema"]["json"]
            _need(isinstance(schema, str) and json.loads(schema)["type"] == "object", "a schema is JSON in a string")
            self.given["tools"].append(each["toolSpec"]["name"])

    def contentStart(self, fields):
        role, texts = fields["role"], self.given["texts"]
        has_audio = any(each["type"] == "AUDIO" for each in self.blocks.values())
        _need(fields["contentName"] not in self.blocks and _SETTINGS[fields["type"]] in fields, "bad content")
        _need((role == "SYSTEM") == (not texts), "the system prompt comes first, and once")
        if fields["type"] == "AUDIO":
            _check_speech(fields["audioInputConfiguration"])
        elif fields["type"] == "TEXT":
            _need(fields["interactive"] == has_audio, "history comes before the audio, and typed words within it")
            _need(len(texts) != 1 or role == "USER", "history begins with the user")
            texts.append([role, ""])
        self.blocks[fields["contentName"]] = fields

    def textInput(self, fields):
        _need(0 < len(fields["content"].encode()) <= 1_000, "a text has 1 to 1,000 bytes")
        self.given["texts"][-1][1] += fields["content"]

    def toolResult(self, fields):
        use = self.blocks[fields["contentName"]]["toolResultInputConfiguration"]["toolUseId"]
        _need(use in self.uses and isinstance(result := json.loads(fields["content"]), dict), "bad result")
        self.uses.remove(use)
        self.given["results"].append(result)

    def audioInput(self, fields):
        pcm = base64.b64decode(fields["content"])
        self.given["audio"] += pcm
        if any(pcm):
            if self.is_speaking:
                self.block("TEXT", "ASSISTANT", "FINAL", "INTERRUPTED", content='{ "interrupted" : true }')
            self.quiet, self.is_speaking = 0, False
        elif self.quiet is not None:
            self.quiet += len(pcm)
            if self.quiet >= self.pause:
                self.quiet = None
                self.block("TEXT", "USER", "FINAL", "PARTIAL_TURN", content="what the speaker said")
                self.move()

    def contentEnd(self, fields):
        _need(block := self.blocks.pop(fields["contentName"], None), "no such open content")
        is_typed = block["type"] == "TEXT" and block["interactive"]
        if is_typed or (block["type"] == "TOOL" and not self.uses):
            self.move()

    def promptEnd(self, fields):
        _need(not self.blocks, "all content must be closed first")

    def sessionEnd(self, fields):
        self.send("completionEnd", stopReason="END_TURN")

    def finish_hearing(self):
        _need(self.given["events"][-1] == "sessionEnd", "the session was not ended")
        self.end(b"")

    def move(self):
        moves = self.step if isinstance(self.step, list) else [self.step]
        move, self.moves = (moves[self.moves :] or [None])[0] or "All right.", self.moves + 1
        if self.moves == 1:
            self.send("completionStart")
        for each in move if isinstance(move, tuple) else [move]:
            if isinstance(each, Rejected):
                self.step = each
                raise each
            if each == "cut":
                self.link.shutdown(socket.SHUT_RDWR)
            elif isinstance(each, ToolCall):
                self.uses.add(use := str(uuid.uuid4()))
                call = {"toolUseId": use, "toolName": each.name, "content": json.dumps(each.arguments)}
                self.block("TOOL", "TOOL", None, "TOOL_USE", **call)
            elif each != "silent":
                self.say(each)

    def say(self, words):
        self.is_speaking = True
        self.block("TEXT", "ASSISTANT", "SPECULATIVE", "PARTIAL_TURN", content=f" {words}")
        self.send("usageEvent", totalTokens=1)
        # Words that trail off are those that it never gets to finish.
        end = "PARTIAL_TURN" if words.endswith("…") else "END_TURN"
        self.block("AUDIO", "ASSISTANT", None, end, content=base64.b64encode(SOUND).decode())
        self.block("TEXT", "ASSISTANT", "FINAL", end, content=words)

    def block(self, type_, role, stage, stop, **fields):
        id_ = {"contentId": str(uuid.uuid4())}
        extra = {"additionalModelFields": json.dumps({"generationStage": stage})} if stage else {}
        self.send("contentStart", type=type_, role=role, **id_, **extra)
        self.send({"TEXT": "textOutput", "AUDIO": "audioOutput", "TOOL": "toolUse"}[type_], **id_, **fields)
        self.send("contentEnd", type=type_, stopReason=stop, **id_)

    def send(self, name, **fields):
        event = {name: {"sessionId": "s", "promptName": self.prompt, "completionId": "c", **fields}}
        payload = {"bytes": base64.b64encode(json.dumps({"event": event}).encode()).decode()}
        self.h2.send_data(self.id, frame("event", "chunk", payload))
