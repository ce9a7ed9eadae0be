"""Finds who wrote a mail, and what they asked for."""

import email
import email.policy
import hashlib
import logging
from email.message import EmailMessage

import authres
from bs4 import BeautifulSoup
from mailparser_reply import EmailReplyParser

from relaycore import Arrival

log = logging.getLogger(__name__)

#: The value of `verified_by` for a server that takes mail only from its own signed-in users.
_ANYONE = "nobody"
_CHARACTERS_READ = 4_000
#: A line this long was broken by the mail program. A shorter one was ended by its writer.
_WRAPPED_AT = 55


def read(raw: bytes, verified_by: str) -> Arrival | None:
    """None for mail that is forged, automatic or damaged."""
    try:
        mail = email.message_from_bytes(raw, policy=email.policy.default)
        (sender,) = (address for header in mail.get_all("From", []) for address in header.addresses)
        if _is_automatic(mail):
            return None
        if verified_by.lower() != _ANYONE and not _is_vouched_for(mail, sender.domain.lower(), verified_by):
            log.warning("a mail was ignored: %s does not vouch for its sender", verified_by)
            return None
        subject = str(mail.get("Subject", ""))
        id_ = str(mail.get("Message-ID", "")).strip() or hashlib.sha256(raw).hexdigest()
        return Arrival(id_, sender.addr_spec.lower(), _newest_words(mail, sender.display_name) or subject, subject)
    except Exception as error:
        # Anyone can send anything, the parsers raise much, and one mail must not hold up those behind it.
        log.warning("a mail was ignored: it is damaged (%s)", type(error).__name__)
        return None


def _is_automatic(mail: EmailMessage) -> bool:
    is_bulk = str(mail.get("Precedence", "")).lower() in ("bulk", "junk", "list", "auto_reply") or "List-Id" in mail
    return is_bulk or str(mail.get("Auto-Submitted", "no")).lower() != "no"


def _is_vouched_for(mail: EmailMessage, domain: str, server: str) -> bool:
    """Whether `server` passed it by DKIM or DMARC. Only the top header counts, as a sender can forge the rest."""
    if "Authentication-Results" not in mail:
        return False
    header = authres.AuthenticationResultsHeader.parse_value(str(mail["Authentication-Results"]))
    return header.authserv_id.lower() == server.lower() and any(
        (result.method, each.name) in (("dmarc", "from"), ("dkim", "d"), ("dkim", "i"))
        and each.value.rpartition("@")[2].lower() == domain
        for result in header.results
        if getattr(result, "result", None) == "pass"
        for each in result.properties
    )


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
    for index in range(len(lines) - 1, 0, -1):
        if writer and not lines[index - 1] and lines[index] in (writer, *writer.split()[:1]):
            del lines[index:]
    return "".join(line + (" " if len(line) >= _WRAPPED_AT else "\n") for line in lines if line).strip()
