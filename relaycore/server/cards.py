"""The MCP Apps cards. A host's sandbox loads nothing, so each is one document with its style and script inside."""

from functools import cache
from pathlib import Path
from typing import Any

from mcp.server.apps import Apps, Visibility

WEB = Path(__file__).with_name("web")
SKILLS = Path(__file__).parents[1] / "skills"
#: Their union is served at /web.
WEB_FOLDERS = [WEB, *sorted(SKILLS.glob("*/web"))]

MESSAGE, TIMELINE, VOICES, BOARD = "message-card", "family-timeline", "voice-status", "family-board"
PLAN = "handoff-plan"
TITLES = {MESSAGE: "Message", TIMELINE: "Family timeline", VOICES: "Voices", BOARD: "Family Board", PLAN: "Plan"}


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
        f'<style>{style(card)}</style></head><body><script type="module">{script(card)}</script></body></html>'
    )


def style(card: str) -> str:
    return _built(f"{card}.css")


def script(card: str) -> str:
    return _built(f"{card}.js")


@cache
def _built(name: str) -> str:
    """A bundle that `scripts/build-cards` has made."""
    (path,) = SKILLS.glob(f"*/cards/built/{name}")
    return path.read_text("utf-8")


def _uri(card: str) -> str:
    return f"ui://family-relay/{card}.html"
