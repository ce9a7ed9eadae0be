"""The MCP Apps cards. A host's sandbox loads nothing, so each is one document with its style and script inside."""

import re
from functools import cache
from pathlib import Path
from typing import Any

from mcp.server.apps import Apps, Visibility

WEB = Path(__file__).with_name("web")

MESSAGE, TIMELINE, VOICES = "message-card", "family-timeline", "voice-status"
TITLES = {MESSAGE: "Message", TIMELINE: "Family timeline", VOICES: "Voices"}
_IMPORT = re.compile(r"^import .*;\n", re.MULTILINE)


def meta(card: str | None, *visibility: Visibility) -> dict[str, Any]:
    """A tool's `_meta`: the card that shows its result, and whether the model and the cards may call it."""
    return {"ui": {"visibility": list(visibility)} | ({"resourceUri": _uri(card)} if card else {})}


def resources() -> Apps:
    apps = Apps()
    for card, title in TITLES.items():
        document = (
            '<!doctype html><html lang="en"><head><meta charset="utf-8">'
            f'<meta name="viewport" content="width=device-width, initial-scale=1"><title>{title}</title>'
            f'<style>{style()}</style></head><body><script type="module">{script(card)}</script></body></html>'
        )
        apps.add_html_resource(_uri(card), document, name=card, title=title, prefers_border=True)
    return apps


@cache
def style() -> str:
    return _joined("theme.css", "cards/card.css")


@cache
def script(card: str) -> str:
    """The card's module after the two that it imports."""
    return _IMPORT.sub("", _joined("dom.js", "cards/card.js", f"cards/{card}.js"))


def _joined(*files: str) -> str:
    return "".join((WEB / name).read_text("utf-8") for name in files)


def _uri(card: str) -> str:
    return f"ui://family-relay/{card}.html"
