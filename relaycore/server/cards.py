"""The MCP Apps cards. A host's sandbox loads nothing, so each is one document with its style and script inside."""

import re
from functools import cache
from pathlib import Path
from typing import Any

from mcp.server.apps import Apps, Visibility

WEB = Path(__file__).with_name("web")

MESSAGE, TIMELINE, VOICES, BOARD = "message-card", "family-timeline", "voice-status", "family-board"
PLAN = "handoff-plan"
TITLES = {MESSAGE: "Message", TIMELINE: "Family timeline", VOICES: "Voices", BOARD: "Family Board", PLAN: "Plan"}
_STYLES = ("theme.css", "review.css", "cards/card.css", "cards/board.css", "cards/plan.css")
_IMPORT = re.compile(r'^import .* from "(.*)";\n', re.MULTILINE)


def meta(card: str | None, *visibility: Visibility) -> dict[str, Any]:
    """A tool's `_meta`: the card that shows its result, and whether the model and the cards may call it."""
    return {"ui": {"visibility": list(visibility)} | ({"resourceUri": _uri(card)} if card else {})}


def resources() -> Apps:
    apps = Apps()
    for card, title in TITLES.items():
        apps.add_html_resource(_uri(card), document(card), name=card, title=title, prefers_border=True)
    return apps


def document(card: str) -> str:
    return (
        '<!doctype html><html lang="en"><head><meta charset="utf-8">'
        f'<meta name="viewport" content="width=device-width, initial-scale=1"><title>{TITLES[card]}</title>'
        f'<style>{style()}</style></head><body><script type="module">{script(card)}</script></body></html>'
    )


@cache
def style() -> str:
    return "".join((WEB / name).read_text("utf-8") for name in _STYLES)


@cache
def script(card: str) -> str:
    """The card's module, after those that it imports."""
    return "".join(_IMPORT.sub("", path.read_text("utf-8")) for path in _modules(WEB / "cards" / f"{card}.js"))


def _modules(path: Path) -> list[Path]:
    imported = [(path.parent / name).resolve() for name in _IMPORT.findall(path.read_text("utf-8"))]
    return list(dict.fromkeys([*(module for each in imported for module in _modules(each)), path]))


def _uri(card: str) -> str:
    return f"ui://family-relay/{card}.html"
