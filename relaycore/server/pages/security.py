"""What every page shares: its content security policy, and a plain page for a refusal."""

import base64
import hashlib
import html
from collections.abc import Collection

from relaycore.language.pack import Language
from relaycore.server.mcp import cards
from relaycore.skill import Card

_NOTICE_STYLE = (
    ":root{color-scheme:light dark}body{font:1.25rem/1.5 system-ui;max-width:32em;margin:15vh auto;padding:1em}"
)


def policy(shown: Collection[Card]) -> str:
    """The Content-Security-Policy. A card's frame inherits it, so cards' inline code is allowed by its hashes."""
    scripts = " ".join(_hash(cards.source(card, "js")) for card in shown)
    styles = " ".join(_hash(each) for each in (_NOTICE_STYLE, *(cards.source(card, "css") for card in shown)))
    return (
        f"default-src 'self'; script-src 'self' {scripts}; style-src 'self' {styles}; img-src 'self' data:; "
        "object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    )


def notice(text: str, language: Language, leads_back: bool) -> str:
    """A page with one message. Its style is inline, since a browser that is refused cannot load a style sheet."""
    # It returns to the display by itself: a tablet may have no Back button, and does not listen meanwhile.
    refresh = '<meta http-equiv="refresh" content="60; url=/">' * leads_back
    link = f'<p><a href="/">{html.escape(language.say("page_back"))}</a></p>' * leads_back
    return (
        f'<!doctype html><html lang="{html.escape(language.replies["page_language"])}">'
        '<meta charset="utf-8"><meta name="viewport" content="width=device-width">'
        f"{refresh}<title>Family Relay</title><style>{_NOTICE_STYLE}</style>"
        f"<main><h1>Family Relay</h1><p>{html.escape(text)}</p>{link}</main>"
    )


def _hash(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
