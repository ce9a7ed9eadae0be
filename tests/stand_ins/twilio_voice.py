"""Twilio's side of an incoming call, as strict as its reference for Media Streams. Twilio's library signs for it."""

import base64
import json
import secrets
from contextlib import contextmanager
from itertools import count
from xml.etree import ElementTree

import httpx
import numpy as np
from twilio.request_validator import RequestValidator
from websockets.sync.client import connect

from relaycore import Audio
from tests.stand_ins.twilio import ACCOUNT, NUMBER, TOKEN

VOICE_URL = "https://relay.test/calls/twilio"
_FRAME = 160


def _mu_law_levels():
    """What each byte stands for, by G.711."""
    code = ~np.arange(256) & 0xFF
    size = ((((code & 0x0F) << 3) + 0x84) << ((code >> 4) & 7)) - 0x84
    return (np.where(code & 0x80, -size, size) / 32768).astype(np.float32)


_LEVELS = _mu_law_levels()
_IN_ORDER = np.argsort(_LEVELS).astype(np.uint8)
_BOUNDS = (_LEVELS[_IN_ORDER][1:] + _LEVELS[_IN_ORDER][:-1]) / 2


def ring(hub, number, sid="CA" + "1" * 32, token=TOKEN):
    form = {"CallSid": sid, "AccountSid": ACCOUNT, "From": number, "To": NUMBER, "Direction": "inbound"}
    signature = RequestValidator(token).compute_signature(VOICE_URL, form)
    return httpx.post(f"{hub.url}/calls/twilio", data=form, headers={"X-Twilio-Signature": signature})


@contextmanager
def dial(hub, number, /, token=TOKEN, suffix="", **forged):
    """As through a proxy: it signs for the public URL, and connects to loopback."""
    sid = f"CA{secrets.token_hex(16)}"
    response = ring(hub, number, sid).raise_for_status()
    assert response.headers["Content-Type"].startswith("text/xml")
    [stream] = ElementTree.fromstring(response.content).findall("Connect/Stream")
    assert stream.get("url").startswith("wss://") and "?" not in stream.get("url")
    parameters = {each.get("name"): each.get("value") for each in stream.findall("Parameter")}
    assert all(len(name + value) < 500 for name, value in parameters.items())
    signature = RequestValidator(token).compute_signature(stream.get("url") + suffix, {})
    url = hub.url.replace("http", "ws", 1) + httpx.URL(stream.get("url")).path
    with connect(url, additional_headers={"x-twilio-signature": signature}, max_size=None) as socket:
        yield Caller(socket, sid, parameters | forged)


class Caller:
    def __init__(self, socket, call, parameters):
        self.socket, self._call, self._stream, self._numbers = socket, call, f"MZ{secrets.token_hex(16)}", count(1)
        #: The marks that have been received, and whose audio has not been played.
        self._marks = []
        socket.send(json.dumps({"event": "connected", "protocol": "Call", "version": "1.0.0"}))
        start = {"accountSid": ACCOUNT, "callSid": call, "streamSid": self._stream, "tracks": ["inbound"]}
        media_format = {"encoding": "audio/x-mulaw", "sampleRate": 8000, "channels": 1}
        self._send("start", start | {"mediaFormat": media_format, "customParameters": parameters})

    def say(self, *sounds):
        """Faster than it is spoken."""
        encoded = _IN_ORDER[np.searchsorted(_BOUNDS, Audio.join(sounds).at_rate(8000).samples)].tobytes()
        for start in range(0, len(encoded), _FRAME):
            payload = base64.b64encode(encoded[start : start + _FRAME]).decode()
            self._send("media", {"track": "inbound", "chunk": str(start), "timestamp": "0", "payload": payload})

    def press(self, keys):
        for key in keys:
            self._send("dtmf", {"track": "inbound_track", "digit": key})

    def receive(self):
        """The next reply's audio, which is queued and not yet played."""
        encoded = b""
        while (message := self._next())["event"] != "mark":
            encoded = (
                encoded + base64.b64decode(message["media"]["payload"], validate=True) if "media" in message else b""
            )
        assert not encoded.startswith(b"RIFF")
        return Audio(_LEVELS[np.frombuffer(encoded, np.uint8)], 8000)

    def listen(self):
        """The same, played to its end."""
        audio = self.receive()
        self.play_out()
        return audio

    def await_clear(self):
        while self._next()["event"] != "clear":
            pass

    def hang_up(self):
        self._send("stop", {"accountSid": ACCOUNT, "callSid": self._call})
        for _ in self.socket:
            pass

    def _next(self):
        text = self.socket.recv(90)
        assert isinstance(text, str)
        message = json.loads(text)
        fields = {"media": {"media"}, "mark": {"mark"}, "clear": set()}[message["event"]]
        assert message.keys() == {"event", "streamSid", *fields} and message["streamSid"] == self._stream
        if message["event"] == "mark":
            self._marks.append(message["mark"]["name"])
        elif message["event"] == "clear":
            # Though their audio was never played.
            self.play_out()
        return message

    def play_out(self):
        while self._marks:
            self._send("mark", {"name": self._marks.pop(0)})

    def _send(self, event, fields):
        header = {"event": event, "sequenceNumber": str(next(self._numbers)), "streamSid": self._stream}
        self.socket.send(json.dumps(header | {event: fields}))
