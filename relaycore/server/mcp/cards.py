"""MCP Apps cards. A host's sandbox loads nothing, so each is one document with its style and script inside."""

from functools import cache
from html import escape
from typing import Any, Literal

from mcp.server.apps import Apps

from relaycore.household.registry.skills import SkillRegistry
from relaycore.language.page_texts import PageTexts
from relaycore.skill import Card, SkillTool


def meta(declared: SkillTool) -> dict[str, Any]:
    """A tool's `_meta`: the card that shows its result, and whether a host's model and its cards may call it."""
    card = {"resourceUri": uri(declared.card)} if declared.card else {}
    return {"ui": {"visibility": list(declared.visibility)} | card}


def resources(skills: SkillRegistry) -> Apps:
    apps = Apps()
    for card in skills.cards.values():
        texts = skills.texts_of(card)
        title = texts.text(card.title)
        apps.add_html_resource(uri(card), document(card, texts), name=card.name, title=title, prefers_border=True)
    return apps


def document(card: Card, texts: PageTexts) -> str:
    script = source(card, "js")
    return (
        f'<!doctype html><html lang="{escape(texts.tag)}"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{escape(texts.text(card.title))}</title>"
        f"<style>{source(card, 'css')}</style>{texts.used_by(script).as_element()}</head>"
        f'<body><script type="module">{script}</script></body></html>'
    )


@cache
def source(card: Card, suffix: Literal["js", "css"]) -> str:
    return (card.folder / f"{card.name}.{suffix}").read_text("utf-8")


def uri(card: Card) -> str:
    return f"ui://family-relay/{card.name}.html"
