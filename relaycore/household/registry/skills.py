"""Checks the installed skills, and gathers the declarations of those that can run. A broken one stops nothing else."""

from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import Any, TypeVar

from relaycore.errors import ConfigError, reason
from relaycore.household.kinds import CORE_KINDS, Kind
from relaycore.household.registry.checks import check_names, check_sentences, check_third_party
from relaycore.household.signals import Listener, Signal
from relaycore.inputs.files import choose_from
from relaycore.language import page_texts
from relaycore.language.grammar.parser import Grammar
from relaycore.language.loading import load_language
from relaycore.language.page_texts import Catalogue, PageTexts
from relaycore.plugins import Plugins
from relaycore.skill import Card, Skill, declared

T = TypeVar("T")
TURNED_OFF = "it is turned off in skills_off"


class SkillRegistry:
    def __init__(
        self, plugins: Plugins, language: str = "en", off: Collection[str] = (), own_languages: Path | None = None
    ) -> None:
        self.plugins = plugins
        #: Why each skill that does not run does not, by its name.
        self.unavailable: dict[str, str] = {}
        #: Every kind of record, by name. What a skill has stored fades and can be forgotten though the skill is off.
        self.kinds: dict[str, Kind[Any]] = {kind.name: kind for kind in CORE_KINDS}
        #: Those whose records are looked after. Each comes after those that it needs.
        self._sound: list[Skill] = []
        for skill in _in_order_of_need(plugins.skills):
            self._admit(skill)
        folders = [each for each in (*plugins.language_folders, own_languages) if each and each.is_dir()]
        #: Those that packages and the user lay over the built-in languages, in order.
        self.language_folders = folders
        sentences = {name: Path(skill.languages) for name, skill in plugins.skills.items() if skill in self._sound}
        self.language = load_language(language, folders, sentences)
        installed = {each.name for skill in self._sound for each in skill.tools}
        if unknown := {form.tool for form in self.language.forms if form.tool and not form.skill} - installed:
            raise ConfigError(f"language: a form calls {min(unknown)}, which is no tool. {choose_from(installed)}")
        self._code = language
        self._core_texts, self._overrides = page_texts.read_core(language), page_texts.read_overrides(language, folders)
        self._skill_texts: dict[str, Catalogue] = {}
        #: Each comes after those that it needs.
        self.running: dict[str, Skill] = {}
        for skill in self._sound:
            fault = self._read_page_texts(skill)
            if why := TURNED_OFF if skill.name in off else fault or self._why_it_cannot_run(skill):
                self.unavailable[skill.name] = why
            else:
                self.running[skill.name] = skill
        self.tools = {each.name: each for skill in self.running.values() for each in skill.tools}
        theirs = (skill for name, skill in self.running.items() if name not in plugins.built_in_skills)
        #: The names of the tools that did not come with Family Relay.
        self.plugin_tools = {each.name for skill in theirs for each in skill.tools}
        self.cards = {each.card.name: each.card for each in self.tools.values() if each.card}
        self.grammar = Grammar(self.language, self.running)
        self.page_texts = self._page_texts()
        self._listeners: dict[type, list[Callable[..., Any]]] = {}

    def declared(self, kind: type[T]) -> list[T]:
        """The running skills' internal declarations of one class."""
        return declared(self.running.values(), kind)

    def listeners_of(self, signal: Signal[Any]) -> list[Callable[..., Any]]:
        if type(signal) not in self._listeners:
            listeners = declared(self._sound if signal.is_upkeep else self.running.values(), Listener)
            self._listeners[type(signal)] = [each.run for each in listeners if isinstance(signal, each.signal)]
        return self._listeners[type(signal)]

    def texts_of(self, card: Card) -> PageTexts:
        """The translations for a card. Those of a third party's skill reach only its own cards."""
        owner = next(name for name, skill in self.running.items() if card in (each.card for each in skill.tools))
        return self._page_texts(owner)

    def _page_texts(self, *owners: str) -> PageTexts:
        # Also of those that do not run, since one skill's card may draw another's parts.
        built_in = [name for name in self._skill_texts if name in self.plugins.built_in_skills]
        layers = [self._core_texts, *(self._skill_texts[name] for name in (*built_in, *owners)), self._overrides]
        catalogue = {english: translation for layer in layers for english, translation in layer.items()}
        return PageTexts(self.language.replies["page_language"], catalogue)

    def _read_page_texts(self, skill: Skill) -> str | None:
        """Gives why the skill cannot run, if its own catalogue is faulty."""
        try:
            self._skill_texts[skill.name] = page_texts.read_skill(self._code, Path(skill.languages))
        except ConfigError as fault:
            return f"the texts of its pages have a fault: {fault}"
        return None

    def _admit(self, skill: Skill) -> None:
        try:
            check_names(skill, self._sound, self.kinds)
            if skill.name not in self.plugins.built_in_skills:
                check_third_party(skill)
        except Exception as error:
            self.unavailable[skill.name] = reason(error)
        else:
            self._sound.append(skill)
            self.kinds |= {kind.name: Kind.of(kind) for kind in skill.records}

    def _why_it_cannot_run(self, skill: Skill) -> str | None:
        if fault := self.language.skill_faults.get(skill.name):
            return fault
        if lacking := [name for name in skill.needs if name not in self.running]:
            state = "unavailable" if lacking[0] in self.plugins.skills else "not installed"
            return f"it needs the skill {lacking[0]}, which is {state}"
        try:
            check_sentences(skill, self.language)
            skill.check()
        except (Exception, SystemExit) as error:
            return reason(error)
        return None


def _in_order_of_need(skills: Mapping[str, Skill]) -> list[Skill]:
    """Of skills that need each other, the first finds that the other does not run, and so neither does."""
    ordered: dict[str, Skill] = {}

    def place(name: str, waiting: tuple[str, ...]) -> None:
        if name in skills and name not in ordered and name not in waiting:
            for need in skills[name].needs:
                place(need, (*waiting, name))
            ordered[name] = skills[name]

    for name in skills:
        place(name, ())
    return list(ordered.values())
