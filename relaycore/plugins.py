"""Finds the installed plugins. One that is broken is reported, and stops nothing else."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from importlib.metadata import entry_points
from pathlib import Path

import pluggy

from relaycore.hooks import Hooks, Provider, Stage
from relaycore.protocols import KINDS, PROTOCOLS, ProviderKind
from relaycore.skill import Skill
from relaycore.turn import Turn

GROUP = "relay.providers"
BUILT_IN_STAGES = (*PROTOCOLS, "identify", "weave")

#: The fields of a turn that a plugin may give. Who is speaking and what was heard are the core's to decide.
_PLUGIN_FIELDS = {"audio", "words", "answer", "finished"}


@dataclass
class Plugins:
    providers: dict[tuple[ProviderKind, str], Provider] = field(default_factory=dict)
    stages: dict[str, Stage] = field(default_factory=dict)
    skills: dict[str, Skill] = field(default_factory=dict)
    language_folders: list[Path] = field(default_factory=list)
    #: The names of the skills that came with Family Relay.
    built_in_skills: set[str] = field(default_factory=set)
    #: False if a part of `relaycore` itself did not load, as after an update that was not installed.
    is_core_whole: bool = True
    #: Why each broken plugin was left out, by its name.
    broken: dict[str, str] = field(default_factory=dict)

    @classmethod
    def installed(cls, built_in_only: bool = False) -> "Plugins":
        plugins = cls()
        entries = entry_points(group=GROUP)
        # Reading a distribution's name is slow, and most entries share one.
        own = {dist for dist in {entry.dist for entry in entries} if dist and dist.name == "family-relay"}
        # The built-in ones come first, so that no other can take their names.
        for entry in sorted(entries, key=lambda entry: (entry.dist not in own, entry.name)):
            if built_in_only and entry.dist not in own:
                break
            try:
                plugins.add(entry.load(), entry.dist in own)
            except (Exception, SystemExit) as error:
                plugins.broken[entry.name] = f"{type(error).__name__}: {error}"
                plugins.is_core_whole &= not entry.module.startswith("relaycore.")
        return plugins

    def add(self, plugin: object, is_built_in: bool = False) -> None:
        """Take all that the plugin offers, or raise and take nothing."""
        # A manager for each plugin, so that a failing hook is blamed on the right one.
        manager = pluggy.PluginManager("relay")
        manager.add_hookspecs(Hooks)
        manager.register(plugin)
        manager.check_pending()
        providers: list[Provider] = [each for offered in manager.hook.relay_providers() for each in offered]
        stages: list[Stage] = [each for offered in manager.hook.relay_stages() for each in offered]
        skills: list[Skill] = [each for offered in manager.hook.relay_skills() for each in offered]
        folders = [Path(each) for offered in manager.hook.relay_languages() for each in offered]
        for skill in skills:
            _require_well_formed(skill)
        for provider in providers:
            if provider.kind not in KINDS:
                raise ValueError(f"{provider.name} has the kind {provider.kind!r}; choose from {', '.join(KINDS)}")
        for stage in stages:
            if guarded := [name for name in stage.gives if name in Turn.__annotations__ and name not in _PLUGIN_FIELDS]:
                raise ValueError(f"the stage {stage.name} may not give {', '.join(guarded)}")
        _refuse_repeats(f"{p.kind} provider {p.name}" for p in [*self.providers.values(), *providers])
        _refuse_repeats(f"stage {name}" for name in [*BUILT_IN_STAGES, *self.stages, *(s.name for s in stages)])
        _refuse_repeats(f"skill {each.name}" for each in [*self.skills.values(), *skills])
        self.skills |= {skill.name: skill for skill in skills}
        self.built_in_skills |= {skill.name for skill in skills if is_built_in}
        self.language_folders += folders
        self.providers |= {(provider.kind, provider.name): provider for provider in providers}
        self.stages |= {stage.name: stage for stage in stages}

    def names(self, kind: ProviderKind) -> list[str]:
        return [name for each, name in self.providers if each == kind]


def _require_well_formed(skill: object) -> None:
    """Only what is needed to list it and put it in order. The registry checks the rest."""
    if not (isinstance(skill, Skill) and isinstance(skill.name, str)):
        raise TypeError(f"relay_skills() must give only named Skills, and gave a {type(skill).__name__}")
    if not isinstance(skill.languages, Path | str):
        raise TypeError(f"{skill.name}: `languages` must be a folder's path")
    if not (isinstance(skill.needs, tuple | list) and all(isinstance(each, str) for each in skill.needs)):
        raise TypeError(f'{skill.name}: `needs` must be a tuple of names, such as ("lists",)')


def _refuse_repeats(labels: Iterable[str]) -> None:
    for label, count in Counter(labels).items():
        if count > 1:
            raise ValueError(f"there is already a {label}")
