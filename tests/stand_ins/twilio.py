"""Twilio's Messages and Calls, as strict as its reference. Its posts are signed by Twilio's own library."""

import base64
import json
import re
import secrets
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler
from urllib.parse import parse_qsl
from xml.etree import ElementTree

import httpx
from twilio.request_validator import RequestValidator

from tests.support.processes import stand_in

ACCOUNT, TOKEN, NUMBER = "AC" + "0" * 32, "a-token", "+12025550100"
WEBHOOK = "https://relay.test/channels/sms"


@dataclass
class Twilio:
    options: dict = field(default_factory=dict)
    #: The recipient and the body of each text, and the recipient and the sentences of each call.
    texts: list = field(default_factory=list)
    calls: list = field(default_factory=list)
    #: An HTTP status with which to answer instead.
    fails_with: int | None = None
    requests: int = 0

    def to(self, number):
        return [body for recipient, body in self.texts if recipient == number]

    def text_in(self, hub, sender, body, sid=None, token=TOKEN, signed_url=WEBHOOK):
        form = {"MessageSid": sid or f"SM{secrets.token_hex(16)}", "AccountSid": ACCOUNT, "From": sender, "To": NUMBER}
        form |= {"Body": body, "NumMedia": "0", "FromCity": ""}
        signature = RequestValidator(token).compute_signature(signed_url, form)
        return httpx.post(f"{hub.url}/channels/sms", data=form, headers={"X-Twilio-Signature": signature})

    def create(self, path, headers, body):
        self.requests += 1
        if headers["Authorization"] != "Basic " + base64.b64encode(f"{ACCOUNT}:{TOKEN}".encode()).decode():
            return 401
        if not (resource := re.fullmatch(rf"/2010-04-01/Accounts/{ACCOUNT}/(Messages|Calls)\.json", path)):
            return 404
        form, content = (
            dict(parse_qsl(body.decode(), strict_parsing=True)),
            "Body" if resource[1] == "Messages" else "Twiml",
        )
        if (
            headers["Content-Type"] != "application/x-www-form-urlencoded"
            or form.keys() != {"From", "To", content}
            or form["From"] != NUMBER
            or not re.fullmatch(r"\+[1-9]\d{7,14}", form["To"])
            or len(form[content].encode("utf-16-le")) > 2 * (1600 if content == "Body" else 4000)
        ):
            return 400
        if self.fails_with:
            return self.fails_with
        if content == "Body":
            self.texts.append((form["To"], form["Body"]))
            return 201
        response = ElementTree.fromstring(form["Twiml"])
        if response.tag != "Response" or any(verb.tag != "Say" or len(verb) for verb in response):
            return 400
        self.calls.append((form["To"], [verb.text for verb in response]))
        return 201


@contextmanager
def twilio_stand_in():
    service = Twilio()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            status = service.create(self.path, self.headers, self.rfile.read(int(self.headers["Content-Length"])))
            self.send_response(status)
            self.end_headers()
            self.wfile.write(json.dumps({"status": "queued" if status == 201 else status}).encode())

        def log_message(self, *arguments):
            pass

    with stand_in(Handler) as url:
        service.options = {"account_sid": ACCOUNT, "auth_token": TOKEN, "number": NUMBER}
        service.options |= {"webhook_url": WEBHOOK, "api_url": url}
        yield service
