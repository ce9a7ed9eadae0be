"""Texts and phone calls through Twilio's REST API."""

import textwrap
import time
from collections.abc import Mapping
from typing import Annotated, Any, Literal
from urllib.parse import quote
from xml.sax.saxutils import escape

import httpx
from pydantic import BaseModel, ConfigDict, Field, HttpUrl, SecretStr, StringConstraints

from relay_channels.addresses import phone_number
from relay_channels.needs import require
from relay_channels.twilio_signatures import signed_form
from relaycore import Arrival, BadInput, Letter, RelayError, Report, Setup, Unavailable

#: Twilio takes 1,600 characters, and counts an emoji as two.
_LONGEST_TEXT = 800
#: A call's TwiML may have 4,000 characters in all.
_LONGEST_SAY = 3_700
#: Twilio accepts a text that the carriers will block, and says so a moment later. Seconds before each look at it.
_LOOKS_S = (0.1, 0.5, 1, 2)
_FAILED = ("failed", "undelivered")
#: A text that is one of these alone unsubscribes its sender. Twilio answers it, and passes it on all the same.
OPT_OUT_WORDS = {"stop", "stopall", "unsubscribe", "cancel", "end", "quit", "revoke", "optout"}
_OPT_IN_WORDS = {"start", "unstop"}
#: Twilio also takes these for its own, but they are an answer and a cry that the household must hear.
_ALWAYS_PASSED_ON = {"yes", "help"}

_Fault = Literal["refused", "unregistered", "unsubscribed"]
#: By Twilio's error code.
_FAULTS: dict[str, tuple[_Fault, str]] = {
    "21610": ("unsubscribed", "That number has unsubscribed, and must text START to get texts again"),
    "21608": ("refused", "A trial account can write only to the numbers that it has verified"),
    "30032": ("unregistered", "A toll-free number must be verified in Twilio's console before it can text"),
    "30034": ("unregistered", "A US number needs A2P 10DLC registration in Twilio's console before it can text"),
}


class _Refused(BadInput):
    def __init__(self, twilio_code: object) -> None:
        number = str(twilio_code) if str(twilio_code).isdecimal() else "unknown"
        self.fault, advice = _FAULTS.get(number, ("refused", "Its console says why"))
        self.code = self.fault
        super().__init__(f"Twilio refused it with error {number}. {advice}")


def _fields_of(response: httpx.Response) -> dict[str, Any]:
    try:
        fields = response.json()
    except ValueError:
        return {}
    return fields if isinstance(fields, dict) else {}


class Options(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True, str_strip_whitespace=True, coerce_numbers_to_str=True)

    account_sid: str | None = None
    """`sms` and `call` are off without it."""
    auth_token: SecretStr | None = None
    """The account's own, since Twilio signs its posts with that."""
    number: Annotated[str, StringConstraints(pattern=r"^\+")] | None = None
    """Your Twilio number, as in `+12025550100`. Numbers without a `+` are taken to be in its country."""
    webhook_url: str | None = None
    """Exactly as Twilio has it for incoming texts: your server's `/channels/sms`. Nobody can text in without it."""
    voice_url: str | None = None
    """Exactly as Twilio has it for incoming calls: your server's `/calls/twilio`. Nobody can phone in without it."""
    disclosure: str = Field("This is an AI calling, not a person.", min_length=10, max_length=100)
    """What a call opens with. Another language has its own default."""
    say_language: str | None = Field(None, pattern=r"^[a-z]{2,3}-[A-Z]{2}$")
    """The language of Twilio's voice in a call, as in `de-DE`. In English it is your account's."""
    api_url: HttpUrl = HttpUrl("https://api.twilio.com")
    """For another of Twilio's regions."""
    timeout_s: float = Field(20, gt=0, le=45)
    """How long to wait for Twilio."""


def check(setup: Setup[Options]) -> None:
    require("twilio", setup.options, ("account_sid", "auth_token", "number"), "phonenumbers")


class _Account:
    def __init__(self, setup: Setup[Options]) -> None:
        import phonenumbers

        options = self._options = setup.options
        assert options.account_sid and options.auth_token and options.number
        self._region: str | None = None
        self._token, self._number = options.auth_token.get_secret_value(), self.address(options.number)
        self._region = phonenumbers.region_code_for_country_code(phonenumbers.parse(self._number).country_code or 0)
        self._client = httpx.Client(
            base_url=f"{str(options.api_url).rstrip('/')}/2010-04-01/Accounts/{quote(options.account_sid)}/",
            auth=(options.account_sid, self._token),
            timeout=options.timeout_s,
        )

    def address(self, typed: str) -> str:
        return phone_number(typed, self._region)

    def _create(self, resource: str, to: str, **fields: str) -> dict[str, Any]:
        """Create a call or a text. Twilio's own error can quote the request, so only its numbers are kept."""
        try:
            response = self._client.post(f"{resource}.json", data={"From": self._number, "To": to, **fields})
        except (httpx.ConnectError, httpx.ConnectTimeout) as error:
            raise Unavailable("Twilio cannot be reached") from error
        if response.status_code in (401, 403, 404, 429):
            raise Unavailable(f"Twilio answered HTTP {response.status_code}. Check the account and its token")
        if response.is_client_error:
            raise _Refused(_fields_of(response).get("code"))
        if response.status_code != httpx.codes.CREATED:
            raise RelayError(f"Twilio answered HTTP {response.status_code}")
        return _fields_of(response)


class Calls(_Account):
    def send(self, letter: Letter) -> None:
        text = letter.spoken if 0 < len(escape(letter.spoken)) <= _LONGEST_SAY else letter.text
        # XML has no way to write a control character.
        words = "".join(each if each.isprintable() else " " for each in text)
        say = f'<Say language="{language}">' if (language := self._options.say_language) else "<Say>"
        twiml = f"<Response>{say}{escape(self._options.disclosure)}</Say>{say}{escape(words)}</Say></Response>"
        self._create("Calls", letter.address, Twiml=twiml)


class Texts(_Account):
    acknowledgement = ("text/xml", b"<Response/>")

    def send(self, letter: Letter) -> None:
        parts = textwrap.wrap(letter.text, _LONGEST_TEXT, replace_whitespace=False, break_on_hyphens=False)
        callback = {"StatusCallback": url} if (url := self._options.webhook_url) else {}
        for index, part in enumerate(parts):
            text = self._create("Messages", letter.address, Body=part, **callback)
            if index == 0:
                self._require_not_blocked(text)

    def _require_not_blocked(self, text: dict[str, Any]) -> None:
        """Follow a text for a few seconds. A later failure is posted to the webhook."""
        path = f"Messages/{quote(str(text.get('sid')))}.json"
        for wait in _LOOKS_S:
            if text.get("status") in (None, "delivered", *_FAILED):
                break
            time.sleep(wait)
            try:
                text = _fields_of(self._client.get(path, timeout=2).raise_for_status())
            except httpx.HTTPError:
                # It has been accepted, and an error would have it sent again.
                return
        if text.get("status") in _FAILED:
            raise _Refused(text.get("error_code"))

    def receive(self, headers: Mapping[str, str], body: bytes) -> Arrival | Report | None:
        urls = [self._options.webhook_url] if self._options.webhook_url else []
        return _understood(signed_form(self._token, urls, headers, body))


def _understood(form: dict[str, str]) -> Arrival | Report | None:
    if form.get("MessageStatus") in _FAILED and "To" in form:
        return Report(form["To"], _Refused(form.get("ErrorCode")).fault)
    if not form.keys() >= {"MessageSid", "From", "Body"}:
        return None
    # `OptOutType` comes only from a Messaging Service with Advanced Opt-Out, which may have words of its own.
    word, keyword = form["Body"].strip().lower(), form.get("OptOutType")
    if keyword == "STOP" or word in OPT_OUT_WORDS:
        return Report(form["From"], "unsubscribed")
    if word not in _ALWAYS_PASSED_ON and (keyword or word in _OPT_IN_WORDS):
        return None if keyword == "HELP" else Report(form["From"], "resubscribed")
    return Arrival(form["MessageSid"], form["From"], form["Body"])
