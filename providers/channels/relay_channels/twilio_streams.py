"""Answers calls to the home's number, through Twilio's bidirectional Media Streams."""

import base64
import hmac
import json
import time
from collections.abc import Callable, Mapping
from typing import Any
from urllib.parse import urlsplit
from xml.etree.ElementTree import Element, SubElement, tostring

import numpy as np

from relay_channels import twilio
from relay_channels.needs import require
from relay_channels.twilio_signatures import signed_form
from relaycore import Audio, BadInput, LineEvent, Setup, Unavailable

_PATH = "/calls/twilio"
_RATE, _HUB_RATE = 8_000, 16_000
_FORMAT = {"encoding": "audio/x-mulaw", "sampleRate": _RATE, "channels": 1}
#: Seconds within which a call's stream must follow its post.
_TICKET_LIFE = 60


def check(setup: Setup[twilio.Options]) -> None:
    require("twilio", setup.options, ("voice_url",))
    require("twilio", setup.options, ("voice_url", "account_sid", "auth_token", "number"))
    url = urlsplit(setup.options.voice_url or "")
    if url.scheme != "https" or not url.path.endswith(_PATH) or url.query:
        raise Unavailable(f"voice_url must begin with https:// and end in {_PATH}")


class MediaStreams:
    def __init__(self, setup: Setup[twilio.Options]) -> None:
        assert setup.options.auth_token and setup.options.voice_url
        self._token, self._url = setup.options.auth_token.get_secret_value(), setup.options.voice_url
        self._stream_url = urlsplit(self._url)._replace(scheme="wss").geturl()

    def answer(self, headers: Mapping[str, str], body: bytes) -> tuple[str, bytes]:
        form = signed_form(self._token, [self._url], headers, body)
        if not form.keys() >= {"CallSid", "From"}:
            raise BadInput("it is not about a call")
        # A stream does not say who is calling, and its own signature is the same for every call. So it brings a ticket.
        ticket = {"number": form["From"], "until": str(round(time.time() + _TICKET_LIFE))}
        response = Element("Response")
        stream = SubElement(SubElement(response, "Connect"), "Stream", url=self._stream_url)
        for name, value in (ticket | {"seal": self._seal(form["CallSid"], ticket)}).items():
            SubElement(stream, "Parameter", name=name, value=value)
        return "text/xml", tostring(response)

    def open_line(self, headers: Mapping[str, str]) -> "Stream":
        # Twilio may sign a handshake as if its URL ended in a slash.
        signed_form(self._token, [self._stream_url, f"{self._stream_url}/"], headers)
        return Stream(self._number_on)

    def _seal(self, call: str, ticket: Mapping[str, str]) -> str:
        sealed = json.dumps([call, ticket["number"], ticket["until"]])
        return hmac.digest(self._token.encode(), sealed.encode(), "sha256").hex()

    def _number_on(self, call: str, ticket: Mapping[str, str]) -> str:
        if not hmac.compare_digest(ticket["seal"], self._seal(call, ticket)) or int(ticket["until"]) < time.time():
            raise BadInput("the stream does not belong to a call that has just come in")
        return ticket["number"]


class Stream:
    """One call's messages."""

    def __init__(self, number_on: Callable[[str, Mapping[str, str]], str]) -> None:
        import av

        self._number_on, self._id = number_on, ""
        self._decoder: Any = av.CodecContext.create("pcm_mulaw", "r")
        self._encoder: Any = av.CodecContext.create("pcm_mulaw", "w")
        for codec in (self._decoder, self._encoder):
            codec.sample_rate, codec.layout, codec.format = _RATE, "mono", "s16"
        self._resampler = av.AudioResampler(format="flt", layout="mono", rate=_HUB_RATE)

    def read(self, message: str) -> Audio | LineEvent | None:
        try:
            return self._read(json.loads(message))
        except (ValueError, LookupError, TypeError) as error:
            raise BadInput("the stream sent a message that is not Twilio's") from error

    def play(self, audio: Audio) -> str:
        import av

        samples = np.frombuffer(audio.at_rate(_RATE).to_pcm(), "<i2")
        frame = av.AudioFrame.from_ndarray(samples[None], format="s16", layout="mono")
        frame.sample_rate = _RATE
        encoded = b"".join(map(bytes, self._encoder.encode(frame)))
        return self._message("media", media={"payload": base64.b64encode(encoded).decode()})

    def mark(self, name: str) -> str:
        return self._message("mark", mark={"name": name})

    def clear(self) -> str:
        return self._message("clear")

    def _message(self, event: str, **fields: object) -> str:
        return json.dumps({"event": event, "streamSid": self._id, **fields})

    def _read(self, message: dict[str, Any]) -> Audio | LineEvent | None:
        match message["event"]:
            case "start":
                start, self._id = message["start"], message["streamSid"]
                if not start["mediaFormat"].items() >= _FORMAT.items():
                    raise BadInput("the stream's audio is not µ-law at 8 kHz")
                return LineEvent("start", self._number_on(start["callSid"], start["customParameters"]))
            case "media" if message["media"]["track"] == "inbound":
                return self._decode(base64.b64decode(message["media"]["payload"]))
            case "dtmf":
                return LineEvent("key", str(message["dtmf"]["digit"]))
            case "mark":
                return LineEvent("mark", str(message["mark"]["name"]))
            case "stop":
                return LineEvent("stop")
        return None

    def _decode(self, payload: bytes) -> Audio | None:
        import av

        # An empty packet would tell the decoder that the stream is over.
        frames = self._decoder.decode(av.Packet(payload)) if payload else ()
        pieces = [each.to_ndarray()[0] for frame in frames for each in self._resampler.resample(frame)]
        return Audio(np.concatenate(pieces)) if pieces else None
