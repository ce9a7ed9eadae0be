"""Loads a language from the core's files, each skill's, and those that packages and the user lay over them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from types import MappingProxyType
from typing import Any, TypeVar

from pydantic import ValidationError

from relaycore.errors import ConfigError, list_faults
from relaycore.inputs.files import choose_from, read_toml, toml_files_in
from relaycore.language import checks
from relaycore.language.checks import KINDS, Fault, File, Grammar, Kind, definers
from relaycore.language.pack import CallForm, Form, Language

AnyForm = TypeVar("AnyForm", Form, CallForm)

_BUILT_IN = Path(__file__).parent
#: The language that shows which replies, slots and rules the code uses.
_ENGLISH = "en"
#: The fields of a language that the loader works out.
_DERIVED = ("classifier", "endings", "kinds_with_examples", "skill_faults")
#: The sections that only the core's files may hold.
_TABLES = tuple(name for name in Language.model_fields if name not in (*Grammar.model_fields, *_DERIVED))
_NOUNS = {"rules": "rule", "replies": "reply"}
#: A template that matches nothing.
_NEVER = "!<word> <word>"
#: What a translation must define of a built-in skill that is newer than required.toml.
_NOTHING: Mapping[Kind, str] = MappingProxyType({"rules": "", "replies": ""})


def load_language(
    code: str, folders: Sequence[Path] = (), skills: Mapping[str, Path] = MappingProxyType({})
) -> Language:
    """The language, checked, with the sentences of each skill that can be used in it.

    Each of `folders` holds a folder for each language, and is laid over the built-in one and those before it. `skills`
    gives each skill's `languages` folder. A skill whose own file is faulty, or that lacks sentences in this language,
    is left out and named in `skill_faults`. Any other fault raises `ConfigError`.
    """
    return _load(code, tuple(folders), tuple(skills.items()))


@cache
def _load(code: str, folders: tuple[Path, ...], skills: tuple[tuple[str, Path], ...]) -> Language:
    try:
        return _Loader(code, [*dict.fromkeys([_BUILT_IN, *folders])], dict(skills)).load()
    except Fault as fault:
        raise ConfigError(str(fault)) from fault


class _Loader:
    def __init__(self, code: str, folders: list[Path], skills: dict[str, Path]) -> None:
        self._code, self._folders, self._skills = code, folders, skills
        #: The files of the core (None) and of each skill, in the order in which they are laid over each other.
        self._files: dict[str | None, list[File]] = {}
        #: The files that show what the code of each needs.
        self._english: dict[str | None, list[File]] = {}
        self._faults: dict[str, str] = {}
        #: Whether a whole translation takes the place of the one that is built in.
        self._is_replaced = False

    def load(self) -> Language:
        self._read_core()
        for skill in self._skills:
            self._read_skill(skill)
        self._check_wording()
        self._check_complete()
        self._check_redefinitions()
        # Leaving one skill out may leave another without a rule that it uses.
        before = None
        while before != len(self._faults):
            before = len(self._faults)
            self._check_references()
        return self._merged()

    def _kept(self) -> list[File]:
        return [file for skill, files in self._files.items() if skill not in self._faults for file in files]

    def _is_a_skills_own(self, file: File) -> bool:
        return file.skill is not None and file.path.parent == self._skills[file.skill]

    @contextmanager
    def _containing_skill_faults(self) -> Iterator[None]:
        """A fault in a skill's own file leaves only that skill out. Any other is raised."""
        try:
            yield
        except Fault as fault:
            if fault.file.skill is None or not self._is_a_skills_own(fault.file):
                raise
            self._faults.setdefault(fault.file.skill, f"its sentences have a fault: {fault}")

    def _read_core(self) -> None:
        layers = [[_read(path, None) for path in toml_files_in(folder / self._code)] for folder in self._folders]
        if not any(layers):
            codes = {each.name for folder in self._folders for each in folder.glob("*") if toml_files_in(each)}
            raise ConfigError(f"language: there is no {self._code!r}. {choose_from(codes)}")
        for layer in layers:
            _check_set_once(layer)
        laid_over = [file for layer in layers[1:] for file in layer]
        if self._code != _ENGLISH and set(_required()["core"]["rules"].split()) <= {*definers(laid_over, "rules")}:
            # Somebody's whole translation has rules of its own, with which ours would not fit.
            layers[0], self._is_replaced = [], True
        self._files[None] = [file for layer in layers for file in layer]
        is_english = self._code == _ENGLISH
        self._english[None] = (
            layers[0] if is_english else [_read(each, None) for each in toml_files_in(_BUILT_IN / _ENGLISH)]
        )

    def _read_skill(self, skill: str) -> None:
        paths, files = self._paths_of(skill, self._code), {}
        if not paths and self._has_only_newer_replies(skill):
            paths = self._paths_of(skill, _ENGLISH)[:1]
        if not paths:
            wanted = f"{self._code}/skills/{skill}.toml"
            self._faults[skill] = f"it has no sentences in the language {self._code!r}, which would go in {wanted}"
            return
        english = (self._paths_of(skill, _ENGLISH) or paths)[0]
        for path in dict.fromkeys([english, *paths]):
            try:
                files[path] = _read(path, skill)
            except (ConfigError, Fault) as fault:
                if path.parent != self._skills[skill]:
                    raise
                self._faults[skill] = f"its sentences have a fault: {fault}"
                return
        self._files[skill], self._english[skill] = [files[path] for path in paths], [files[english]]

    def _has_only_newer_replies(self, skill: str) -> bool:
        """Whether it has nothing to understand and nothing that a translation must define, and so can do without."""
        if self._required_of(skill) != _NOTHING:
            return False
        english = _read(self._paths_of(skill, _ENGLISH)[0], skill).grammar
        return not (english.rules or english.requests or english.forms or english.examples)

    def _required_of(self, skill: str | None) -> Mapping[Kind, str] | None:
        """The names that a translation must define. None for a third party's skill, which needs all of its own."""
        if skill is not None and not self._is_built_in(skill):
            return None
        names: Mapping[Kind, str] = _required()["core"] if skill is None else _required()["skills"].get(skill, _NOTHING)
        return names

    def _is_built_in(self, skill: str) -> bool:
        return _BUILT_IN.parent in self._skills[skill].parents

    def _paths_of(self, skill: str, code: str) -> list[Path]:
        places = [(self._skills[skill], code), *((folder / code / "skills", skill) for folder in self._folders)]
        if self._is_replaced and code == self._code and self._is_built_in(skill):
            del places[0]
        return [path for folder, name in places for path in toml_files_in(folder) if path.stem.lower() == name.lower()]

    def _place_of(self, skill: str | None) -> str:
        if skill is None:
            return f"to the core, whose files are {self._code}/*.toml"
        return f"to the skill {skill}, whose file is {self._code}/skills/{skill}.toml"

    def _check_wording(self) -> None:
        english = [file for files in self._english.values() for file in files]
        # Reversed, so that the first to define a reply is its owner.
        owners = {name: self._place_of(file.skill) for name, file in definers(english[::-1], "replies").items()}
        for skill, files in self._files.items():
            with self._containing_skill_faults():
                for file in files:
                    if not any(file is each for each in self._english[skill]):
                        checks.check_replies_are_used(file, files, self._english[skill], owners)
                        checks.check_slots(file, self._english[skill])

    def _check_complete(self) -> None:
        for skill, files in self._files.items():
            if not (lacking := checks.missing(files, self._english[skill], self._stand_ins(skill))):
                continue
            if skill is None:
                raise ConfigError(f"{files[0].path.parent}: the language lacks {lacking}")
            self._faults.setdefault(skill, f"{files[-1].path} lacks {lacking}")

    def _stand_ins(self, skill: str | None) -> dict[Kind, dict[str, str]]:
        """What takes the place of each rule and reply that is newer than a released translation may be."""
        required = self._required_of(skill)
        return {
            kind: {
                name: _NEVER if kind == "rules" else file.grammar.replies[name]
                for file in self._english[skill]
                for name in file.used_by_code(kind)
                if required and name not in required[kind].split()
            }
            for kind in KINDS
        }

    def _check_redefinitions(self) -> None:
        core = self._files[None]
        for kind in KINDS:
            owners = definers(core[::-1], kind)
            for file in self._kept()[len(core) :]:
                with self._containing_skill_faults():
                    for name in file.named(kind):
                        if (first := owners.get(name, file)).skill != file.skill:
                            raise self._redefinition(kind, name, first, file)
                    if file.skill not in self._faults:
                        owners = definers([file], kind) | owners

    def _redefinition(self, kind: Kind, name: str, first: File, second: File) -> Fault:
        """The fault for a name that two owners define. It blames the second file, unless the first is an overlay."""
        is_laid_over = first is not self._files[first.skill][0] and (
            first.skill is not None or first.path.parent != self._files[None][0].path.parent
        )
        blamed, owner = (first, second) if is_laid_over and self._is_a_skills_own(second) else (second, first)
        problem = f"that {_NOUNS[kind]} belongs {self._place_of(owner.skill)}. Change it there, or choose another name"
        return Fault(blamed, f"{kind}.{name}", problem)

    def _check_references(self) -> None:
        """Check that each name that is used exists. The core may use only its own, since any skill may be off."""
        core, kept, before = self._files[None], self._kept(), len(self._faults)
        for files, known in ((core, core), (kept[len(core) :], kept)):
            for file, key, kind, name in checks.unknown_names(files, known):
                owner = definers((each for files in self._files.values() for each in files), kind).get(name)
                what = f"{_NOUNS[kind]} {name}"
                if file.skill and owner:
                    self._faults.setdefault(file.skill, f"it uses the {what} of {owner.skill}, which is unavailable")
                    continue
                with self._containing_skill_faults():
                    if owner:
                        raise Fault(file, key, f"the {what} belongs {self._place_of(owner.skill)}. Move this there")
                    advice = checks.suggestion(name, definers(known, kind)) or f" Define it under [{kind}]"
                    raise Fault(file, key, f"there is no {what}.{advice}")
        if len(self._faults) == before:
            with self._containing_skill_faults():
                self._check_no_circle(kept)
                checks.check_fixed_replies(kept)

    def _check_no_circle(self, files: list[File]) -> None:
        if not (names := checks.circle(files)):
            return
        rules = definers(files, "rules")
        # The files that ship have no circle, so the one that was loaded last closed it.
        at = max(range(len(names)), key=lambda index: self._lateness(rules[names[index]], files))
        path = " uses ".join(f"<{name}>" for name in [*names[at:], *names[: at + 1]])
        raise Fault(rules[names[at]], f"rules.{names[at]}", f"{path}. A rule cannot use itself: repeat a part with *")

    def _lateness(self, file: File, files: list[File]) -> tuple[bool, int]:
        return not self._is_a_skills_own(file) and _BUILT_IN not in file.path.parents, files.index(file)

    def _merged(self) -> Language:
        files = self._kept()
        stand_ins = [self._stand_ins(skill) for skill in self._files if skill not in self._faults]
        layers = [*stand_ins, *({kind: file.named(kind) for kind in KINDS} for file in files)]
        # So that a plugin's examples and offers cannot displace a built-in skill's.
        kept = [own for skill, own in self._files.items() if skill not in self._faults]
        earlier_last = [file for own in reversed(kept) for file in own]
        sections: dict[str, Any] = {
            **{name: _overlaid(file.tables.get(name, {}) for file in files) for name in _TABLES},
            **{kind: _overlaid(layer[kind] for layer in layers) for kind in KINDS},
            "requests": _in_order((file, form) for file in files for form in file.grammar.requests),
            "forms": _in_order((file, form) for file in files for form in file.grammar.forms),
            "examples": _overlaid(file.grammar.examples for file in earlier_last),
            "offers": _overlaid(file.grammar.offers for file in earlier_last),
            "kinds_with_examples": {
                skill: [kind for file in own for kind in file.grammar.examples]
                for skill, own in self._files.items()
                if skill
            },
            "classifier": self._fitted("classifier"),
            "endings": self._fitted("endings"),
            "skill_faults": {skill: self._faults[skill] for skill in self._skills if skill in self._faults},
        }
        try:
            return Language.model_validate(sections)
        except ValidationError as error:
            fault = error.errors()[0]
            table, key = map(str, fault["loc"][:2])
            setters = [file.path for file in files if key in file.tables.get(table, {})] or [files[0].path.parent]
            problem = fault["msg"].removeprefix("Value error, ")
            raise ConfigError(f"{setters[-1]}: {'.'.join(map(str, fault['loc']))}: {problem}") from error

    def _fitted(self, model: str) -> Path | None:
        """Its name holds the language's code, so that a translation which began as a copy does not use English's."""
        paths = (folder / self._code / f"{model}-{self._code}.npz" for folder in reversed(self._folders))
        return next(filter(Path.is_file, paths), None)


@cache
def _required() -> dict[str, Any]:
    return read_toml(_BUILT_IN / "required.toml")


def _read(path: Path, skill: str | None) -> File:
    sections = read_toml(path)
    allowed = [*Grammar.model_fields, *(_TABLES if skill is None else ())]
    for name, section in sections.items():
        if name not in allowed:
            raise ConfigError(f"{path}: {name}: this file can have no such section. {choose_from(allowed)}")
        if name in _TABLES and not isinstance(section, dict):
            raise ConfigError(f"{path}: {name}: write it as a section, under [{name}]")
        if name in ("requests", "forms") and isinstance(section, dict):
            raise ConfigError(f"{path}: {name}: begin each one with [[{name}]], in double brackets")
    tables = {name: sections.pop(name) for name in _TABLES if name in sections}
    try:
        file = File(path, skill, Grammar.model_validate(sections), tables)
    except ValidationError as error:
        raise ConfigError(f"{path}: {list_faults(error)}") from error
    checks.check_notation(file)
    return file


def _check_set_once(files: list[File]) -> None:
    """Refuse a key that two files of one folder set. They are read as one, so neither would win."""
    seen: dict[tuple[str, str], File] = {}
    for file in files:
        for name, section in {**file.tables, "rules": file.grammar.rules, "replies": file.grammar.replies}.items():
            for key in section:
                if (first := seen.setdefault((name, key), file)) is not file:
                    raise Fault(file, f"{name}.{key}", f"{first.path.name} sets it too. Keep one of them")


def _overlaid(sections: Iterable[Mapping[str, Any]]) -> dict[str, Any]:
    return {key: value for section in sections for key, value in section.items()}


def _in_order(forms: Iterable[tuple[File, AnyForm]]) -> list[AnyForm]:
    owned = [form.model_copy(update={"skill": file.skill}) for file, form in forms]
    return sorted(owned, key=lambda form: -form.priority)
