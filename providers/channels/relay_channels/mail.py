"""Email: out by SMTP and, if it is set up, in by IMAP."""

import re
import smtplib
import ssl
from collections.abc import Iterator
from contextlib import closing, suppress
from email.headerregistry import Address
from email.message import EmailMessage
from email.utils import formatdate, make_msgid
from typing import Annotated

from pydantic import AnyUrl, BaseModel, ConfigDict, Field, SecretStr, UrlConstraints

from relay_channels.addresses import mail_address
from relay_channels.needs import require
from relaycore import Arrival, BadInput, Letter, Report, Setup, Unavailable

_PORTS = {"smtp": 587, "smtps": 465, "imap": 143, "imaps": 993}
#: A request is at the top of a mail, and what follows is quotations and attachments.
_BYTES_READ, _MAILS_A_VISIT = 2**17, 50
_MESSAGE_ID = re.compile(r"<[!-;=?-~]{1,250}>")
_NO_PASSWORDS = "takes no passwords, as Microsoft's servers no longer do. Give the hub a mailbox elsewhere"


class Options(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True, str_strip_whitespace=True)

    address: str | None = None
    """The hub's own. Give it a mailbox of its own, since it marks all mail as read or flagged."""
    smtp_url: Annotated[AnyUrl, UrlConstraints(allowed_schemes=["smtp", "smtps"], host_required=True)] | None = None
    """`smtps://HOST`, or `smtp://HOST` for STARTTLS on port 587. `email` is off without it."""
    imap_url: Annotated[AnyUrl, UrlConstraints(allowed_schemes=["imap", "imaps"], host_required=True)] | None = None
    """`imaps://HOST`, or `imap://HOST` for STARTTLS. Nobody can write in without it."""
    username: str | None = None
    """For both servers: by default, `address`."""
    password: SecretStr | None = None
    """For both servers."""
    verified_by: str | None = None
    """Who [vouches for senders](channels.md#who-wrote-it): `mx.google.com`, `icloud.com`… `imap_url` needs it."""
    timeout_s: float = Field(20, gt=0, le=45)
    """How long to wait for a server."""


def check(setup: Setup[Options]) -> None:
    require("email", setup.options, ("address", "smtp_url"))
    if setup.options.imap_url:
        keys = ("imap_url", "password", "verified_by")
        require("email", setup.options, keys, "bs4", "imapclient", "mailparser_reply")


def load(setup: Setup[Options]) -> "Sender":
    return (SenderAndMailbox if setup.options.imap_url else Sender)(setup.options)


class Sender:
    def __init__(self, options: Options) -> None:
        self._options, self._own, self._tls = options, self.address(options.address or ""), ssl.create_default_context()
        self._login = options.username or self._own, options.password.get_secret_value() if options.password else ""

    def address(self, typed: str) -> str:
        return mail_address(typed)

    def send(self, letter: Letter) -> None:
        mail = self._compose(letter)
        with closing(self._connect()) as server:
            try:
                server.send_message(mail, self._own, [letter.address])
            except smtplib.SMTPRecipientsRefused as error:
                raise _refusal(error.recipients[letter.address][0]) from error
            except smtplib.SMTPResponseException as error:
                raise _refusal(error.smtp_code) from error
            with suppress(OSError):
                server.quit()

    def _compose(self, letter: Letter) -> EmailMessage:
        mail = EmailMessage()
        mail["From"], mail["To"] = Address("Family Relay", addr_spec=self._own), Address(addr_spec=letter.address)
        # The library would decode an encoded word, and so let a line break back in.
        mail["Subject"] = " ".join(letter.subject.split()).replace("=?", "= ?")[:150]
        mail["Date"], mail["Message-ID"] = formatdate(), make_msgid(domain=self._own.rpartition("@")[2])
        mail["Auto-Submitted"] = "auto-replied" if letter.answers else "auto-generated"
        if letter.answers and _MESSAGE_ID.fullmatch(letter.answers) and "=?" not in letter.answers:
            mail["In-Reply-To"] = mail["References"] = letter.answers
        mail.set_content(letter.text, cte="quoted-printable")
        return mail

    def _connect(self) -> smtplib.SMTP:
        url, timeout = self._options.smtp_url, self._options.timeout_s
        assert url
        host, port = _place(url)
        try:
            if url.scheme == "smtps":
                server: smtplib.SMTP = smtplib.SMTP_SSL(host, port, "localhost", timeout=timeout, context=self._tls)
            else:
                server = smtplib.SMTP(host, port, "localhost", timeout)
            if _needs_starttls(url):
                server.starttls(context=self._tls)
            if self._options.password:
                server.login(*self._login)
        except (OSError, UnicodeError) as error:
            # Microsoft's code for it.
            if isinstance(error, smtplib.SMTPAuthenticationError) and b"5.7.139" in error.args[1]:
                raise Unavailable(f"{host} {_NO_PASSWORDS}") from error
            raise Unavailable(f"cannot sign in to {host}: {type(error).__name__}") from error
        return server


class SenderAndMailbox(Sender):
    """Mail that is not acted on stays unread, and is flagged. Taking the flag off has it tried again."""

    _set_aside: Arrival | None = None

    def set_aside(self, arrival: Arrival) -> None:
        self._set_aside = arrival

    def collect(self) -> Iterator[Arrival | Report]:
        from imapclient import FLAGGED, SEEN, IMAPClient
        from imapclient.exceptions import IMAPClientError

        from relay_channels.reading import read

        url = self._options.imap_url
        assert url and self._options.verified_by
        host, port = _place(url)
        try:
            with IMAPClient(
                host, port, ssl=url.scheme == "imaps", ssl_context=self._tls, timeout=self._options.timeout_s
            ) as server:
                if _needs_starttls(url):
                    server.starttls(self._tls)
                if server.has_capability("LOGINDISABLED"):
                    raise Unavailable(f"{host} {_NO_PASSWORDS}")
                server.login(*self._login)
                server.select_folder("INBOX")
                for uid in server.search(["UNSEEN", "UNFLAGGED"])[:_MAILS_A_VISIT]:
                    fetched = server.fetch(uid, [f"BODY.PEEK[]<0.{_BYTES_READ}>"]).get(uid, {})
                    if arrival := read(fetched.get(b"BODY[]<0>") or b"", self._options.verified_by):
                        yield arrival
                    is_answered = isinstance(arrival, Arrival) and arrival is not self._set_aside
                    self._set_aside = None
                    server.add_flags(uid, SEEN if is_answered else FLAGGED)
        except (OSError, UnicodeError, IMAPClientError) as error:
            raise Unavailable(f"cannot read the mailbox at {host}: {type(error).__name__}") from error


def _place(url: AnyUrl) -> tuple[str, int]:
    return (url.host or "").strip("[]"), url.port or _PORTS[url.scheme]


def _needs_starttls(url: AnyUrl) -> bool:
    """Whether to upgrade the connection to TLS. Only one to this machine may stay unencrypted."""
    return not url.scheme.endswith("s") and url.host not in ("127.0.0.1", "[::1]")


def _refusal(code: int) -> Exception:
    return (BadInput if code >= 500 else Unavailable)(f"the mail server refused it with code {code}")
