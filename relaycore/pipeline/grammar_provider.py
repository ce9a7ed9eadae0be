"""Offers the grammar as an LLM provider, so that a profile can say where it stands among the models."""

from typing import Any

from relaycore.hooks import Provider, Setup, hookimpl
from relaycore.household.registry.skills import SkillRegistry
from relaycore.language.grammar.responder import Sentences
from relaycore.plugins import Plugins

#: The grammar's provider name, which no plugin can take. It only says what the language files and the tools say, so
#: `llm_guard` is not applied to it.
GRAMMAR = "sentences"


def load_sentences(setup: Setup[Any]) -> Sentences:
    """Load the grammar of every installed skill. A `Host` replaces this, to use only those that its profile runs."""
    return Sentences(SkillRegistry(Plugins.installed(), setup.language).grammar)


@hookimpl
def relay_providers() -> list[Provider]:
    return [Provider("llm", GRAMMAR, load_sentences)]
