"""MCP Apps cards. A host's sandbox loads nothing, so each is one document with its style and script inside."""

from collections.abc import Iterable
from functools import cache
from html import escape
from typing import Any, Literal

from mcp.server.apps import Apps

from relaycore.skill import Card, SkillTool


def meta(declared: SkillTool) -> dict[str, Any]:
    """A tool's `_meta`: the card that shows its result, and whether a host's model and its cards may call it."""
    card = {"resourceUri": uri(declared.card)} if declared.card else {}
    return {"ui": {"visibility": list(declared.visibility)} | card}


def resources(cards: Iterable[Card]) -> Apps:
    apps = Apps()
    for card in cards:
        apps.add_html_resource(uri(card), document(card), name=card.name, title=card.title, prefers_border=True)
    return apps


def document(card: Card) -> str:
    return (
        '<!doctype html><html lang="en"><head><meta charset="utf-8">'
        f'<meta name="viewport" content="width=device-width, initial-scale=1"><title>{escape(card.title)}</title>'
        f"<style>{source(card, 'css')}</style></head>"
        f'<body><script type="module">{source(card, "js")}</script></body></html>'
    )


@cache
def source(card: Card, suffix: Literal["js", "css"]) -> str:
    return (card.folder / f"{card.name}.{suffix}").read_text("utf-8")


def uri(card: Card) -> str:
    return f"ui://family-relay/{card.name}.html"
