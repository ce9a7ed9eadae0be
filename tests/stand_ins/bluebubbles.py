"""A BlueBubbles server, as strict as its validators. Like the real one, it posts once and signs nothing."""

import json
import re
import time
import uuid
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler
from urllib.parse import parse_qsl, unquote, urlsplit

import httpx

from tests.stand_ins.service import Rejected, need
from tests.support.processes import stand_in

PASSWORD = "p&ss w=rd"
GROUP = {"guid": "iMessage;+;chat123", "style": 43}


@dataclass
class BlueBubbles:
    options: dict = field(default_factory=dict)
    #: The Mac's database.
    messages: list = field(default_factory=list)
    #: How this Mac begins a chat's id.
    prefix: str = "iMessage"
    without_imessage: set = field(default_factory=set)
    #: An HTTP status with which to answer a send instead.
    fails_with: int | None = None

    def to(self, address):
        sent = (each for each in self.messages if each["isFromMe"] and not each["error"])
        return [each["text"] for each in sent if each["handle"]["address"] == address]

    def store(self, address, text, service="iMessage", **fields):
        message = {
            "originalROWID": len(self.messages) + 1,
            "guid": str(uuid.uuid4()).upper(),
            "text": text,
            "handle": {"originalROWID": 1, "address": address, "service": service},
            "chats": [{"guid": f"{self.prefix};-;{address}", "style": 45}],
            "dateCreated": round(1000 * time.time()),
            "isFromMe": False,
            "error": 0,
            "itemType": 0,
            "associatedMessageGuid": None,
            "associatedMessageType": None,
            "attachments": [],
        }
        self.messages.append(message | fields)
        return self.messages[-1]

    def post(self, hub, message, event="new-message"):
        return httpx.post(f"{hub.url}/channels/imessage", json={"type": event, "data": message}, verify=False)

    def answer(self, method, url, body):
        path, query = urlsplit(url).path.removeprefix("/api/v1/"), dict(parse_qsl(urlsplit(url).query))
        need(query.get("password") == PASSWORD, "You are not authorized to access this resource", status=401)
        if (method, path) == ("POST", "message/text"):
            return self._send(body)
        if (method, path) == ("POST", "message/query"):
            return self._query(body)
        need(method == "GET" and (named := re.fullmatch(r"(message|chat)/([^/]+)", path)), "Not Found", status=404)
        if named[1] == "chat":
            records = [chat for each in self.messages for chat in each["chats"]]
        else:
            records = [_with(each, query.get("with", "").split(",")) for each in self.messages]
        need(found := [each for each in records if each["guid"] == unquote(named[2])], "It does not exist!", status=404)
        return 200, found[0]

    def _query(self, body):
        need(1 <= body["limit"] <= 1000 and body["sort"] in ("ASC", "DESC"), "The query is invalid")
        (clause,) = body["where"]
        need(name := re.fullmatch(r"message\.ROWID > :(\w+)", clause["statement"]), "SQLITE_ERROR", status=500)
        found = [each for each in self.messages if each["originalROWID"] > clause["args"][name[1]]]
        fresh = sorted((each for each in found if each["dateCreated"] >= body["after"]), key=lambda m: m["dateCreated"])
        return 200, [_with(each, body["with"]) for each in fresh[: body["limit"]]]

    def _send(self, body):
        need(body.get("tempGuid") and body.get("message"), "A 'tempGuid' and a 'message' are required")
        prefix, address = body["chatGuid"].split(";-;")
        if self.fails_with:
            return self.fails_with, None
        chats = {chat["guid"] for each in self.messages for chat in each["chats"]}
        if body["chatGuid"] not in chats and (prefix != "iMessage" or f"any;-;{address}" in chats):
            return 500, None
        sent = self.store(address, body["message"], isFromMe=True, error=22 * (address in self.without_imessage))
        return 500 if sent["error"] else 200, sent


def _with(message, parts):
    return message if "chats" in parts else message | {"chats": []}


@contextmanager
def bluebubbles_stand_in():
    service = BlueBubbles()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            body = self.rfile.read(int(self.headers["Content-Length"] or 0))
            try:
                status, data = service.answer(self.command, self.path, json.loads(body or "{}"))
            except Rejected as rejected:
                status, data = rejected.status, None
            with suppress(ConnectionError):
                self.send_response(status)
                self.end_headers()
                self.wfile.write(json.dumps({"status": status} | ({} if data is None else {"data": data})).encode())

        do_POST = do_GET

        def log_message(self, *arguments):
            pass

    with stand_in(Handler) as url:
        service.options = {"url": url, "password": PASSWORD, "country": "us"}
        yield service
