"""Transcribe streaming on loopback: TLS, HTTP/2, and audio events nested in signed ones."""

import json
import select
import socket
import socketserver
import ssl
import struct
import tempfile
import threading
import zlib
from contextlib import contextmanager, suppress
from pathlib import Path

import certifi
from botocore.eventstream import EventStreamBuffer
from h2 import config, connection, events, exceptions

from relaycore.server.auth import certificates
from tests.stand_ins.service import Rejected, Service, need, words_in


def frame(kind, name, payload):
    pairs = {":message-type": kind, f":{kind}-type": name, ":content-type": "application/json"}
    headers = b"".join(
        bytes([len(k)]) + k.encode() + struct.pack(">BH", 7, len(v)) + v.encode() for k, v in pairs.items()
    )
    body = json.dumps(payload).encode()
    message = struct.pack(">II", 16 + len(headers) + len(body), len(headers))
    message += struct.pack(">I", zlib.crc32(message)) + headers + body
    return message + struct.pack(">I", zlib.crc32(message))


def result(id_, words, is_partial):
    found = {"ResultId": id_, "IsPartial": is_partial, "Alternatives": [{"Transcript": words, "Items": []}]}
    return frame("event", "TranscriptEvent", {"Transcript": {"Results": [found]}})


#: The service gives up on a stream that has had no audio for this long.
IDLE_S = 15
#: A partial result comes after each of these many chunks.
_PARTIAL_EVERY = 5


class Stream(socketserver.BaseRequestHandler):
    """Steps of its own: "cut early", "reset", "unfinished", and a `Rejected` with the status 200, which comes late.

    Scripted words come as partial results, one more each time. Otherwise Whisper gives one when the audio pauses.
    A request's `chunks` are those that have come, and its `is_open` says whether its connection still is.
    """

    def handle(self):
        self.service, self.chunks, self.buffer = self.server.service, [], EventStreamBuffer()
        self.h2, self.is_over = connection.H2Connection(config.H2Configuration(False, "utf-8")), False
        self.given, self.guessed_at = {}, 0
        # h2 takes it for an error if audio still follows a client's goodbye.
        ends = suppress(OSError, exceptions.ProtocolError)
        with ends, self.server.tls.wrap_socket(self.request, server_side=True) as self.link:
            self.h2.initiate_connection()
            while data := self.receive():
                for event in self.h2.receive_data(data):
                    self.take(event)
                self.link.sendall(self.h2.data_to_send())
        self.given["is_open"] = False

    def receive(self):
        if self.given and not self.link.pending() and not select.select([self.link], [], [], IDLE_S)[0]:
            self.service.faults.append("no new audio was received for 15 seconds")
            self.end(frame("exception", "BadRequestException", {"Message": self.service.faults[-1]}))
            self.link.sendall(self.h2.data_to_send())
        return self.link.recv(65_536)

    def take(self, event):
        if isinstance(event, events.RequestReceived):
            self.id = event.stream_id
            self.begin(dict(event.headers))
        elif isinstance(event, events.DataReceived):
            self.h2.acknowledge_received_data(event.flow_controlled_length, self.id)
            self.buffer.add_data(event.data)
            try:
                for signed in [] if self.is_over else self.buffer:
                    self.hear(signed)
            except Rejected as rejected:
                self.service.faults += [] if rejected is self.step else [str(rejected)]
                self.end(frame("exception", rejected.code, {"Message": f"{rejected} marzipan"}))

    def begin(self, headers):
        given = {name.removeprefix("x-amzn-transcribe-"): value for name, value in headers.items()}
        given |= {"chunks": self.chunks, "is_open": True}
        self.service.requests.append(given)
        self.given, self.step = given, self.service.next()
        try:
            signature = given["authorization"]
            need(self.server.key in signature and "/transcribe/" in signature, "", "UnrecognizedClientException", 403)
            need(
                given[":path"].rstrip("?") == "/stream-transcription", "no such path", "UnknownOperationException", 404
            )
            is_known = given["language-code"] in ("en-US", "en-GB") and given["media-encoding"] == "pcm"
            need(is_known and given["sample-rate"] == "16000", "bad media", "BadRequestException")
            need(given.get("vocabulary-name") in (None, "family"), "no such vocabulary", "BadRequestException")
            if isinstance(self.step, Rejected) and self.step.status != 200:
                raise self.step
            self.h2.send_headers(self.id, [(":status", "200"), ("content-type", "application/vnd.amazon.eventstream")])
        except Rejected as rejected:
            self.h2.send_headers(self.id, [(":status", str(rejected.status)), ("x-amzn-errortype", rejected.code)])
            self.end(b'{"Message": "marzipan"}')

    def hear(self, signed):
        need(":chunk-signature" in signed.headers, "a frame is not signed", "BadRequestException")
        if not signed.payload:
            self.finish_hearing()
            return
        inner = EventStreamBuffer()
        inner.add_data(signed.payload)
        chunk = next(inner)
        self.chunks.append(chunk.payload)
        need(chunk.headers[":event-type"] == "AudioEvent", "not audio", "BadRequestException")
        need(
            1_600 <= len(chunk.payload) == len(self.chunks[0]) <= 6_400,
            "chunks must be even, of 50 to 200 ms",
            "BadRequestException",
        )
        need(not self.chunks[0].startswith(b"RIFF"), "PCM has no header", "BadRequestException")
        if self.step == "cut early" and len(self.chunks) == 3:
            self.end(result("a", "Tell Hannah to go out.", False))
            list(self.buffer)
        elif len(self.chunks) % _PARTIAL_EVERY == 0:
            self.guess()

    def guess(self):
        """Each partial result holds the whole of its segment so far, and may be wrong. Some events hold no result."""
        self.h2.send_data(self.id, frame("event", "TranscriptEvent", {"Transcript": {"Results": []}}))
        if isinstance(self.step, str):
            self.h2.send_data(
                self.id, result("a", " ".join(self.step.split()[: len(self.chunks) // _PARTIAL_EVERY]), True)
            )
        elif not self.step and not any(self.chunks[-1]) and any(b"".join(self.chunks[self.guessed_at :])):
            self.guessed_at = len(self.chunks)
            self.h2.send_data(self.id, result("a", words_in(b"".join(self.chunks)), True))

    def finish_hearing(self):
        if self.step in ("cut", "reset", "unfinished") or isinstance(self.step, Rejected):
            self.h2.send_data(self.id, result("a", "Tell Hannah to go out.", False))
            self.link.sendall(self.h2.data_to_send())
        if isinstance(self.step, Rejected):
            raise self.step
        if self.step == "cut":
            self.link.shutdown(socket.SHUT_RDWR)
        elif self.step == "reset":
            self.h2.reset_stream(self.id, 2)
        elif self.step == "unfinished":
            self.end(result("b", "But not", True))
        else:
            self.given["words"] = words = self.step or words_in(b"".join(self.chunks))
            first, _, rest = words.partition(" ")
            self.end(result("a", "Hm", True) + result("a", first, False) + result("b", rest, False))

    def end(self, data):
        self.h2.send_data(self.id, data, end_stream=True)
        self.is_over = True


@contextmanager
def transcribe_stand_in(key):
    with tempfile.TemporaryDirectory() as folder, socketserver.ThreadingTCPServer(("127.0.0.1", 0), Stream) as server:
        certificate, service = certificates.local(Path(folder), ["127.0.0.1"]), Service()
        server.service, server.key, server.daemon_threads = service, key, True
        server.tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        server.tls.load_cert_chain(certificate.chain)
        server.tls.set_alpn_protocols(["h2"])
        service.url, service.trust = f"https://127.0.0.1:{server.server_address[1]}", Path(folder, "trust.pem")
        # The usual authorities stay, since a test may still have a model to download.
        usual = ssl.get_default_verify_paths().cafile or certifi.where()
        service.trust.write_text(certificate.authority.read_text() + Path(usual).read_text())
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield service
        finally:
            service.closed.set()
            server.shutdown()
