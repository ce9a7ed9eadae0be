"""Finds who wrote a mail, and what they asked for."""

import email
import email.policy
import hashlib
import logging
import re
from datetime import UTC, datetime
from email.message import EmailMessage

from bs4 import BeautifulSoup
from mailparser_reply import EmailReplyParser

from relay_channels import vouching
from relaycore import Arrival, Report

log = logging.getLogger(__name__)

_REFUSED = "a mail was not acted on, and is flagged in the mailbox: %s"
#: The value of `verified_by` for a server that takes mail only from its own signed-in users.
_ANYONE = "nobody"
_CHARACTERS_READ = 4_000
#: A line this long was broken by the mail program. A shorter one was ended by its writer.
_WRAPPED_AT = 55
#: What a mail app adds by itself. It names the app, so a line such as "Sent from school, it is in his bag" stays.
_FOOTER = re.compile(
    r"Sent (from|with|via|using) (my |the )?(all new )?\[?"
    r"(iPhone|iPad|Android|Samsung|Galaxy|Outlook|Yahoo|AOL|Gmail|Proton ?Mail|Mail for|Windows Mail)\b"
    r"|Get (Outlook|BlueMail) for |Yahoo Mail[:.] |[_-]{10,}$"
)


def read(raw: bytes, verified_by: str) -> Arrival | Report | None:
    """A `Report` or None for mail that is not to be acted on. The log says why, in words that are not the mail's."""
    address = None
    try:
        mail = email.message_from_bytes(raw, policy=email.policy.default)
        if recipient := _bounced_from(mail):
            log.warning("a mail that the hub sent has come back undelivered. It is flagged in the mailbox")
            return Report(recipient, "refused")
        (sender,) = (address for header in mail.get_all("From", []) for address in header.addresses)
        if _is_automatic(mail):
            log.warning(_REFUSED, "it is automatic")
            return None
        address = sender.addr_spec.lower()
        if verified_by.lower() != _ANYONE and (why := vouching.why_not(mail, sender.domain.lower(), verified_by)):
            log.warning(_REFUSED, why)
            return Report(address, "unverified")
        subject = str(mail.get("Subject", ""))
        id_ = str(mail.get("Message-ID", "")).strip() or hashlib.sha256(raw).hexdigest()
        return Arrival(id_, address, _newest_words(mail, sender.display_name) or subject, subject, _written_at(mail))
    except Exception as error:
        # Anyone can send anything, the parsers raise much, and one mail must not hold up those behind it.
        log.warning(_REFUSED, f"it is damaged ({type(error).__name__})")
        return Report(address, "unreadable") if address else None


def _bounced_from(mail: EmailMessage) -> str | None:
    """The address that a delivery report (RFC 3464) has given up on. One that is only delayed is still being tried."""
    if mail.get_content_type() != "multipart/report":
        return None
    failed = (each for each in mail.walk() if str(each.get("Action", "")).strip().lower() == "failed")
    return next((str(each.get("Final-Recipient", "")).rpartition(";")[2].strip(" <>") for each in failed), None)


def _written_at(mail: EmailMessage) -> datetime | None:
    try:
        moment: datetime | None = getattr(mail["Date"], "datetime", None)
    except (ValueError, OverflowError):
        return None
    # A date that ends in -0000 is in UTC, but is parsed with no zone.
    return moment and moment.replace(tzinfo=moment.tzinfo or UTC)


def _is_automatic(mail: EmailMessage) -> bool:
    is_bulk = str(mail.get("Precedence", "")).lower() in ("bulk", "junk", "list", "auto_reply") or "List-Id" in mail
    return is_bulk or str(mail.get("Auto-Submitted", "no")).lower() != "no"


def _newest_words(mail: EmailMessage, writer: str) -> str:
    """The text that the sender wrote, without the quoted mail and the signature."""
    if (body := mail.get_body(("plain", "html"))) is None:
        return ""
    text = body.get_content()
    if body.get_content_subtype() == "html":
        page = BeautifulSoup(text, "html.parser")
        for tag in page(["blockquote", "head"]):
            tag.decompose()
        for tag in page(["br", "div", "p"]):
            tag.insert_before("\n")
        text = page.get_text()
    replies = EmailReplyParser().read(text[:_CHARACTERS_READ]).replies
    lines = replies[0].body.splitlines() if replies and not replies[0].headers else []
    lines = [" ".join(line.split()) for line in lines if not line.startswith(">")]
    while lines and (not lines[-1] or _FOOTER.match(lines[-1])):
        lines.pop()
    for index in range(len(lines) - 1, 0, -1):
        if writer and not lines[index - 1] and lines[index] in (writer, *writer.split()[:1]):
            del lines[index:]
    return "".join(line + (" " if len(line) >= _WRAPPED_AT else "\n") for line in lines if line).strip()
