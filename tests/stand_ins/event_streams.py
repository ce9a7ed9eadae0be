"""What AWS's bidirectional streams share, on loopback: TLS, HTTP/2, and events nested in signed ones."""

import json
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
from tests.stand_ins.service import Rejected, Service, need


def frame(kind, name, payload):
    pairs = {":message-type": kind, f":{kind}-type": name, ":content-type": "application/json"}
    headers = b"".join(
        bytes([len(k)]) + k.encode() + struct.pack(">BH", 7, len(v)) + v.encode() for k, v in pairs.items()
    )
    body = json.dumps(payload).encode()
    message = struct.pack(">II", 16 + len(headers) + len(body), len(headers))
    message += struct.pack(">I", zlib.crc32(message)) + headers + body
    return message + struct.pack(">I", zlib.crc32(message))


class EventStream(socketserver.BaseRequestHandler):
    """A subclass has `check(headers)`, `hear(event)` and `finish_hearing()`, which may raise `Rejected`.

    A request's `is_open` says whether its connection still is. A scripted `Rejected` with the status 200 comes late.
    """

    #: The service's name in a signature, and its name for a bad request.
    signs_as = invalid = None

    def handle(self):
        self.service, self.buffer, self.given = self.server.service, EventStreamBuffer(), {}
        self.h2, self.is_over = connection.H2Connection(config.H2Configuration(False, "utf-8")), False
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
                    self.unwrap(signed)
            except Rejected as rejected:
                self.service.faults += [] if rejected is self.step else [str(rejected)]
                self.end(frame("exception", rejected.code, {"Message": f"{rejected} marzipan"}))

    def begin(self, headers):
        self.given, self.step = {"is_open": True}, None
        self.service.requests.append(self.given)
        try:
            signature = headers["authorization"]
            is_signed = self.server.key in signature and f"/{self.signs_as}/" in signature
            need(is_signed, "", "UnrecognizedClientException", 403)
            self.check(headers)
            self.step = self.service.next()
            if isinstance(self.step, Rejected) and self.step.status != 200:
                raise self.step
            self.h2.send_headers(self.id, [(":status", "200"), ("content-type", "application/vnd.amazon.eventstream")])
        except Rejected as rejected:
            self.h2.send_headers(self.id, [(":status", str(rejected.status)), ("x-amzn-errortype", rejected.code)])
            self.end(b'{"Message": "marzipan"}')

    def unwrap(self, signed):
        need(":chunk-signature" in signed.headers, "a frame is not signed", self.invalid)
        if not signed.payload:
            self.finish_hearing()
            return
        inner = EventStreamBuffer()
        inner.add_data(signed.payload)
        self.hear(next(inner))

    def end(self, data):
        self.h2.send_data(self.id, data, end_stream=True)
        self.is_over = True


@contextmanager
def event_stream_service(handler, key):
    with tempfile.TemporaryDirectory() as folder, socketserver.ThreadingTCPServer(("127.0.0.1", 0), handler) as server:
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
