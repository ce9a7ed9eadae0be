"""What every page shares: its content security policy, and a plain page for a refusal."""

import base64
import hashlib
from collections.abc import Collection

from relaycore.server.mcp import cards
from relaycore.skill import Card

_NOTICE_STYLE = (
    ":root{color-scheme:light dark}body{font:1.25rem/1.5 system-ui;max-width:32em;margin:15vh auto;padding:1em}"
)


def policy(shown: Collection[Card]) -> str:
    """A card's frame inherits the page's policy, so its inline style and script are allowed by their hashes."""
    scripts = " ".join(_hash(cards.source(card, "js")) for card in shown)
    styles = " ".join(_hash(each) for each in (_NOTICE_STYLE, *(cards.source(card, "css") for card in shown)))
    return (
        f"default-src 'self'; script-src 'self' {scripts}; style-src 'self' {styles}; img-src 'self' data:; "
        "object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    )


def notice(markup: str, leads_back: bool) -> str:
    """It stands alone, since a browser that is refused cannot load a style sheet either."""
    # A tablet on a counter may have no Back button, and is not listening while it shows this.
    refresh = '<meta http-equiv="refresh" content="60; url=/">' * leads_back
    link = '<p><a href="/">Back to the display</a></p>' * leads_back
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">'
        f"{refresh}<title>Family Relay</title><style>{_NOTICE_STYLE}</style>"
        f"<main><h1>Family Relay</h1><p>{markup}</p>{link}</main>"
    )


def _hash(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
