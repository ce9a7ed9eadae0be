"""Offers the grammar as an LLM provider, so that a profile can say where it stands among the models."""

from typing import Any

from relaycore.hooks import Provider, Setup, hookimpl
from relaycore.household.registry.skills import SkillRegistry
from relaycore.language.grammar.responder import Sentences
from relaycore.plugins import Plugins

#: No plugin can take this name. It says only what the language files and the tools say, so it needs no guard.
GRAMMAR = "sentences"


def load_sentences(setup: Setup[Any]) -> Sentences:
    """With every installed skill. A `Host` uses the skills of its own profile instead."""
    return Sentences(SkillRegistry(Plugins.installed(), setup.language).grammar)


@hookimpl
def relay_providers() -> list[Provider]:
    return [Provider("llm", GRAMMAR, load_sentences)]
