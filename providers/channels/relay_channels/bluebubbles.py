"""iMessage, through a BlueBubbles server on a Mac.

BlueBubbles neither signs its posts nor repeats one that failed. So a post only names a message, which is then fetched
with the password, and the server is also polled.
"""

import time
import uuid
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from typing import Annotated, Any
from urllib.parse import quote

import httpx
from pydantic import BaseModel, ConfigDict, Field, HttpUrl, SecretStr, StringConstraints, ValidationError
from pydantic.alias_generators import to_camel

from relay_channels.addresses import mail_address, phone_number
from relay_channels.needs import require
from relaycore import Arrival, BadInput, Letter, RelayError, Report, Setup, Unavailable

_IMESSAGE = "iMessage"
#: A chat's id begins with one of these. From macOS 26 on it is the second.
_CHAT_PREFIXES = (_IMESSAGE, "any")
#: The `style` of a chat with one other person.
_ONE_TO_ONE = 45
#: Stands in a message's text for each attachment.
_ATTACHMENT = "\ufffc"
#: Seconds. An older message is not acted on.
_FRESH_S = 24 * 60 * 60
#: The most that BlueBubbles gives at once.
_PAGE = 1000
_LOOK_UP_S = 5


class Options(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True, str_strip_whitespace=True, coerce_numbers_to_str=True)

    url: HttpUrl | None = None
    """The BlueBubbles server, as in `http://mac.local:1234`. `imessage` is off without it."""
    password: SecretStr | None = None
    """The server's."""
    country: Annotated[str, StringConstraints(to_upper=True, pattern=r"^[A-Za-z]{2}$")] | None = None
    """Such as `US` or `GB`: where numbers without a `+` are. Without it they are refused."""
    timeout_s: float = Field(35, gt=0, le=35)
    """How long to wait for the Mac to send a message."""


class _Fields(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel)


class _Handle(_Fields):
    address: str
    service: str | None = None


class _Chat(_Fields):
    style: int


class _Message(_Fields):
    guid: str
    row: int = Field(alias="originalROWID")
    is_from_me: bool
    #: In milliseconds.
    date_created: int | None = None
    text: str | None = None
    #: The other person, whoever wrote it.
    handle: _Handle | None = None
    chats: list[_Chat] = []
    error: int | None = None
    #: Anything but 0 is an event, such as a shared location.
    item_type: int | None = None
    #: The message that this one is a reaction to, or a sticker on.
    associated_message_guid: str | None = None
    is_auto_reply: bool | None = None

    @property
    def correspondent(self) -> str | None:
        """None in a group, and for a text that an iPhone has passed on, since a text's sender can be forged."""
        is_private = bool(self.chats) and all(each.style == _ONE_TO_ONE for each in self.chats)
        is_fresh = (self.date_created or 0) / 1000 > time.time() - _FRESH_S
        is_imessage = self.handle is not None and self.handle.service == _IMESSAGE
        return self.handle.address if self.handle and is_imessage and is_private and is_fresh else None

    def as_arrival(self) -> Arrival | None:
        words = (self.text or "").replace(_ATTACHMENT, "").strip()
        is_typed = not (self.is_from_me or self.item_type or self.associated_message_guid or self.is_auto_reply)
        if not (words and is_typed and (sender := self.correspondent)):
            return None
        written = min((self.date_created or 0) / 1000, time.time())
        return Arrival(self.guid, sender, words, written_at=datetime.fromtimestamp(written, UTC))

    def as_report(self) -> Report | None:
        return Report(to, "refused") if self.is_from_me and self.error and (to := self.correspondent) else None


class _Post(BaseModel):
    type: str
    data: Any = None


class _Named(BaseModel):
    guid: Annotated[str, StringConstraints(pattern=r"^[\w-]{1,100}$")]


def check(setup: Setup[Options]) -> None:
    require("imessage", setup.options, ("url", "password"), "phonenumbers")
    import phonenumbers

    if (country := setup.options.country) and country not in phonenumbers.SUPPORTED_REGIONS:
        raise Unavailable(f"there is no country {country!r}. Give its ISO code, such as US or GB")


class IMessages:
    acknowledgement = ("application/json", b"{}")

    def __init__(self, setup: Setup[Options]) -> None:
        options = self._options = setup.options
        assert options.url and options.password
        self._client = httpx.Client(
            base_url=f"{str(options.url).rstrip('/')}/api/v1/",
            params={"password": options.password.get_secret_value()},
            timeout=_LOOK_UP_S,
        )
        #: The last row of the Mac's database that polling has dealt with.
        self._row = 0

    def address(self, typed: str) -> str:
        if "@" not in typed:
            return phone_number(typed, self._options.country)
        # It goes into a chat's id, which BlueBubbles puts into an AppleScript as it is.
        if set(address := mail_address(typed)) & set('";\\'):
            raise BadInput("it is not an Apple Account's address")
        return address

    def send(self, letter: Letter) -> None:
        body = {"chatGuid": self._chat_with(letter.address), "tempGuid": str(uuid.uuid4()), "message": letter.text}
        try:
            response = self._client.post("message/text", json=body, timeout=self._options.timeout_s)
        except (httpx.ConnectError, httpx.ConnectTimeout) as error:
            raise Unavailable("BlueBubbles cannot be reached") from error
        except httpx.HTTPError as error:
            raise RelayError("BlueBubbles did not say whether it was sent") from error
        if response.is_client_error:
            raise _unavailable(response)
        sent = _data_of(response)
        if isinstance(sent, dict) and isinstance(code := sent.get("error"), int) and code:
            raise BadInput(f"Messages could not send it, with error {code}. Check that the address has iMessage")
        if not (response.is_success and sent):
            raise RelayError(f"BlueBubbles answered HTTP {response.status_code}. Its log says whether it was sent")

    def receive(self, headers: Mapping[str, str], body: bytes) -> Arrival | Report | None:
        try:
            if (post := _Post.model_validate_json(body)).type not in ("new-message", "message-send-error"):
                return None
            guid = _Named.model_validate(post.data).guid
        except ValidationError as error:
            raise BadInput("it is not a post from BlueBubbles") from error
        if (found := self._look_up("GET", f"message/{guid}", params={"with": "chats"})) is None:
            raise BadInput("BlueBubbles has no such message")
        message = _read(found)
        return (message.as_arrival() or message.as_report()) if message else None

    def collect(self) -> Iterator[Arrival]:
        """After a restart that is all of the last day's, of which the core answers only those that it missed."""
        query = {
            "with": ["chats"],
            "where": [{"statement": "message.ROWID > :row", "args": {"row": self._row}}],
            "after": round(1000 * (time.time() - _FRESH_S)),
            "sort": "ASC",
            "limit": _PAGE,
        }
        if not isinstance(found := self._look_up("POST", "message/query", json=query), list):
            raise Unavailable("its url is not that of a BlueBubbles server")
        for message in sorted(filter(None, map(_read, found)), key=lambda each: each.row):
            if arrival := message.as_arrival():
                yield arrival
            self._row = message.row

    def _chat_with(self, address: str) -> str:
        """The id of the chat with this address. If there is none, BlueBubbles starts one for the first."""
        ids = [f"{prefix};-;{address}" for prefix in _CHAT_PREFIXES]
        return next((each for each in ids if self._look_up("GET", f"chat/{quote(each, safe='')}")), ids[0])

    def _look_up(self, method: str, path: str, **content: Any) -> Any:
        """None if there is no such thing. The password is in the URL, so httpx's own errors must not be shown."""
        try:
            response = self._client.request(method, path, **content)
        except httpx.HTTPError as error:
            raise Unavailable("BlueBubbles cannot be reached") from error
        if response.status_code == httpx.codes.NOT_FOUND:
            return None
        if not response.is_success:
            raise _unavailable(response)
        return _data_of(response)


def _unavailable(response: httpx.Response) -> Unavailable:
    advice = "Check its password" if response.status_code in (401, 429) else "Check its url, and its log"
    return Unavailable(f"BlueBubbles answered HTTP {response.status_code}. {advice}")


def _data_of(response: httpx.Response) -> Any:
    try:
        return response.json()["data"]
    except (ValueError, KeyError, TypeError):
        return None


def _read(fields: object) -> _Message | None:
    """None for a row that is not understood, which must not hold up those after it."""
    try:
        return _Message.model_validate(fields)
    except ValidationError:
        return None
