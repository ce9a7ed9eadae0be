"""One file of a language, and the checks of its rules, forms and replies."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from string import Formatter
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from relaycore.language.pack import CallForm, Choices, Form, Phrases
from relaycore.language.templates import BUILT_IN_RULES, rules_in, template_fault

Kind = Literal["rules", "replies"]
KINDS: tuple[Kind, ...] = ("rules", "replies")

#: A placeholder rule for a list's title, allowed only in a form's `says`. It is replaced before that is matched.
_TITLE = "title"
#: The slots that are read back out of a reply, to understand the answer to it.
_READ_BACK = {"replies.ask_thread": "names"}
_MISSING_SHOWN = 8


class Grammar(BaseModel):
    """What any file may hold, and all that a skill's may."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    #: The rules that the code names. Only English's list counts.
    required_rules: list[str] = []
    #: By reply, the slots that the code supplies beside those that it uses. Only English's count.
    extra_slots: dict[str, list[str]] = {}
    rules: dict[str, Choices] = {}
    requests: list[Form] = []
    forms: list[CallForm] = []
    replies: dict[str, str] = {}
    examples: dict[str, Phrases] = {}
    offers: dict[str, Phrases] = {}


@dataclass(frozen=True)
class File:
    path: Path
    #: None for the core's.
    skill: str | None
    grammar: Grammar
    #: The core's other sections, such as `vocabulary`. They are validated once all files are merged.
    tables: dict[str, dict[str, Any]]

    def named(self, kind: Kind) -> dict[str, str]:
        return self.grammar.rules if kind == "rules" else self.grammar.replies

    def used_by_code(self, kind: Kind) -> list[str]:
        return self.grammar.required_rules if kind == "rules" else [*self.grammar.replies]


class Fault(Exception):
    """A fault at one key of a file. The loader decides whether it stops the language or only a skill."""

    def __init__(self, file: File, key: str, problem: str) -> None:
        super().__init__(f"{file.path}: {key}: {problem}")
        self.file = file


def definers(files: Iterable[File], kind: Kind) -> dict[str, File]:
    """For each rule or reply, the last file that defines it, which is the one that counts."""
    return {name: file for file in files for name in file.named(kind)}


def suggestion(name: str, names: Iterable[str]) -> str:
    return "".join(f" Did you mean {each}?" for each in get_close_matches(name, list(names), 1))


def check_notation(file: File) -> None:
    """Check all that needs no other file: the notation of its templates, forms and slots."""
    for name in file.grammar.rules.keys() & {*BUILT_IN_RULES, _TITLE}:
        raise Fault(file, f"rules.{name}", "that rule is built in. Choose another name")
    for key, template in _templates(file):
        if problem := template_fault(template):
            raise Fault(file, key, problem)
        if not template.strip() and not key.startswith("rules."):
            raise Fault(file, key, "it is empty. Write the words to listen for")
    for key, form in _forms(file):
        if "skill" in form.model_fields_set:
            raise Fault(file, f"{key}.skill", "a file may not set this, since its place says whose it is. Remove it")
        if isinstance(form, CallForm) and bool(form.tool) == bool(form.reply):
            raise Fault(file, key, "give it either a tool or a reply, and not both")
    offers = {f"offers.{name}.{at}": each for name, all_ in file.grammar.offers.items() for at, each in enumerate(all_)}
    for key, text in (_texts(file) | offers).items():
        try:
            is_plain = all(slot.isidentifier() and not how and "{" not in spec for slot, spec, how in _slots(text))
        except ValueError:
            is_plain = False
        if not is_plain:
            raise Fault(file, key, "write each slot as {name}, and a brace itself as {{ or }}")


def check_slots(file: File, english: Sequence[File]) -> None:
    """Check that the file's replies use only the slots that the code supplies, which are known from the English."""
    originals = {key: text for each in english for key, text in _texts(each).items()}
    extras = {name: slots for each in english for name, slots in each.grammar.extra_slots.items()}
    for key, text in _texts(file).items():
        original, used = _slots(originals.get(key, "")), _slots(text)
        supplied = {slot for slot, *_ in original}.union(extras.get(key.removeprefix("replies."), ()))
        for slot, spec, how in used:
            if slot not in supplied:
                choices = ", ".join(f"{{{each}}}" for each in sorted(supplied)) or "no slots"
                raise Fault(file, key, f"nothing fills {{{slot}}}. It is given {choices}")
            if (slot, spec, how) not in original and not _suits_any_value(spec):
                raise Fault(file, key, f"{{{slot}}} cannot be formatted as {spec!r}. Write {{{slot}}} alone")
        if key in _READ_BACK and _READ_BACK[key] not in (slot for slot, *_ in used):
            raise Fault(file, key, f"keep {{{_READ_BACK[key]}}} in it, since the answer is matched against that")


def check_replies_are_used(file: File, own: Sequence[File], english: Sequence[File], owners: Mapping[str, str]) -> None:
    """Refuse a reply that neither the code nor a form says: it is misspelt, or is in the wrong file."""
    known = definers(english, "replies")
    said = {form.reply if isinstance(form, CallForm) else form.intent for each in own for _, form in _forms(each)}
    for name in file.grammar.replies:
        if name not in known and name in owners:
            raise Fault(file, f"replies.{name}", f"that reply belongs {owners[name]}. Move it there")
        if name not in known and name not in said:
            advice = suggestion(name, [*known, *owners]) or " A skill's replies go in skills/NAME.toml"
            raise Fault(file, f"replies.{name}", f"there is no such reply, and no form says it.{advice}")


def missing(own: Sequence[File], english: Sequence[File], optional: Mapping[Kind, Collection[str]]) -> str | None:
    """The rules and replies that the code needs and these files lack, each with the English file that has it."""
    have = {kind: {*definers(own, kind), *optional[kind]} for kind in KINDS}
    for each in english:
        if keys := [f"{kind}.{name}" for kind in KINDS for name in each.used_by_code(kind) if name not in have[kind]]:
            more = f" and {len(keys) - _MISSING_SHOWN} more" if keys[_MISSING_SHOWN:] else ""
            return f"{', '.join(keys[:_MISSING_SHOWN])}{more}. The English is in {each.path}"
    return None


def unknown_names(files: Sequence[File], known: Sequence[File]) -> Iterator[tuple[File, str, Kind, str]]:
    """Each rule or reply that `files` refer to and `known` lack, with the file and the key that refer to it."""
    rules, replies = {*definers(known, "rules"), *BUILT_IN_RULES}, definers(known, "replies")
    for file in files:
        for key, template in _templates(file):
            for name in rules_in(template):
                if name not in rules and not (name == _TITLE and key.startswith("forms.")):
                    yield file, key, "rules", name
        for key, form in _forms(file):
            if isinstance(form, CallForm) and form.reply and form.reply not in replies:
                yield file, f"{key}.reply", "replies", form.reply


def check_fixed_replies(files: Sequence[File]) -> None:
    """Refuse a form whose reply has slots, since such a reply is said as it stands."""
    replies = definers(files, "replies")
    for file in files:
        for index, form in enumerate(file.grammar.forms):
            if form.reply and _slots(replies[form.reply].grammar.replies[form.reply]):
                raise Fault(file, f"forms.{index}.reply", f"{form.reply} has slots, which a form cannot fill")


def circle(files: Sequence[File]) -> list[str]:
    """Rules of which each refers to the next, and the last to the first. Empty if there are none."""
    graph = {name: rules_in(file.grammar.rules[name]) for name, file in definers(files, "rules").items()}
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        return list(reversed(error.args[1][1:]))
    return []


def _forms(file: File) -> Iterator[tuple[str, Form | CallForm]]:
    yield from ((f"requests.{index}", form) for index, form in enumerate(file.grammar.requests))
    yield from ((f"forms.{index}", form) for index, form in enumerate(file.grammar.forms))


def _templates(file: File) -> Iterator[tuple[str, str]]:
    yield from ((f"rules.{name}", template) for name, template in file.grammar.rules.items())
    for key, form in _forms(file):
        yield (f"{key}.opens", form.opens) if isinstance(form, Form) else (f"{key}.says", form.says)
        if isinstance(form, Form) and form.unless:
            yield f"{key}.unless", form.unless
    if isinstance(pairs := file.tables.get("titles", {}).get("pairs"), list):
        yield from ((f"titles.pairs.{index}", pair) for index, pair in enumerate(pairs) if isinstance(pair, str))


def _texts(file: File) -> dict[str, str]:
    """All that has its slots filled, by key."""
    chat = file.tables.get("chat", {})
    texts = {f"chat.{key}": chat[key] for key in ("instructions", "speaker_known") if isinstance(chat.get(key), str)}
    return texts | {f"replies.{name}": text for name, text in file.grammar.replies.items()}


def _slots(text: str) -> Collection[tuple[str, str, str | None]]:
    """Each slot's name, format and conversion."""
    return [(slot, spec or "", how) for _, slot, spec, how in Formatter().parse(text) if slot is not None]


def _suits_any_value(spec: str) -> bool:
    try:
        format("", spec), format(0, spec)
    except ValueError:
        return False
    return True
