"""Finds the texts in the pages' sources: those that are marked for translation, and English that is not."""

import json
import re
from html import unescape
from pathlib import Path

import relaycore
from relaycore.language.page_texts import READ_IN_HTML

PACKAGE = Path(relaycore.__file__).parent

_STRING = r'"(?:[^"\\\n]|\\.)*"'
_TEMPLATE = r"`(?:[^`\\$]|\\.|\$(?!\{)|\$\{(?:[^`{}]|\{[^{}]*\}|`[^`]*`)*\})*`"
_PATTERN = r"(?<=[(!])/(?![/*])(?:[^/\\\n]|\\.)+/"
_COMMENT = r"//[^\n]*|/\*[\s\S]*?\*/"
TOKEN = re.compile(
    rf"{_COMMENT}|{_PATTERN}"
    rf'|\b(?:t|tNodes)\(\s*(?P<text>{_STRING})|(?<!function )\bplural\([^"]*{_STRING},\s*(?P<plural>{_STRING})'
    rf"|(?P<string>{_STRING})|(?P<template>{_TEMPLATE})"
)
_SUBSTITUTION = re.compile(r"\$\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}")
_IN_PYTHON = re.compile(rf"\btranslatable\(({_STRING})\)|\bCard\({_STRING}, ({_STRING})")
#: Names, which are the same in every language.
_NAMES = {"Family Relay", "Home Assistant", "iPhone", "iPad"}


def owner_of(path):
    """The skill's name, or None for the core."""
    top, name, *_ = (*path.relative_to(PACKAGE).parts, "")
    return name if top == "skills" else None


def sources(suffix):
    return [path for path in sorted(PACKAGE.rglob(f"*{suffix}")) if "built" not in path.relative_to(PACKAGE).parts]


def _literals(script):
    """Each string, and whether it is marked. A template's own words count as one that is not."""
    for token in TOKEN.finditer(script):
        if marked := token["text"] or token["plural"]:
            yield json.loads(marked), True
        elif token["string"]:
            yield token["string"][1:-1], False
        elif template := token["template"]:
            yield _SUBSTITUTION.sub("{}", template[1:-1]), False
            for code in _SUBSTITUTION.findall(template):
                yield from _literals(code)


def marked_texts():
    """Each text, with the owners of the files that show it."""
    found = [(text, path) for path in sources(".js") for text, is_marked in _literals(_read(path)) if is_marked]
    found += [
        (unescape(each["text"]), path) for path in sources(".html") for each in READ_IN_HTML.finditer(_read(path))
    ]
    found += [(json.loads("".join(each)), path) for path in sources(".py") for each in _IN_PYTHON.findall(_read(path))]
    owners = {}
    for text, path in found:
        if re.search("[A-Za-z]", text) and text not in _NAMES and not text.startswith("$"):
            owners.setdefault(text, set()).add(owner_of(path))
    return owners


def looks_english(text):
    """A word with a capital, as a label or a sentence begins, or two words and the end of a sentence."""
    for name in _NAMES:
        text = text.replace(name, "")
    return bool(re.search(r"(?:^|[\s“])(?:[A-Z][a-z]+|A|I)(?!\w|-[A-Z])|[a-z]+ [a-z]+[.?…]$", text))


def unmarked_english(script):
    return [text for text, is_marked in _literals(script) if not is_marked and looks_english(text)]


def _read(path):
    return path.read_text("utf-8")
