"""Translations of what the pages and cards show. Each is found by its English, and a text with none stays English."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from html import escape, unescape
from pathlib import Path

from relaycore.errors import ConfigError
from relaycore.inputs.files import choose_from, read_toml, toml_files_in

#: A text, or one for each of the language's plural forms.
Translation = str | dict[str, str]
Catalogue = dict[str, Translation]

#: As `Intl.PluralRules` names them.
_PLURAL_FORMS = ("zero", "one", "two", "few", "many", "other")
_SLOT = re.compile(r"\{(\w+)\}")
#: What a person reads in a page's HTML: the text between two tags, and the attributes that are shown or spoken.
READ_IN_HTML = re.compile(
    r'(?P<before>>\s*|\b(?:alt|aria-label|placeholder|title)=")(?P<text>(?<=")[^"]+|[^<>\s][^<>]*?(?=\s*<))'
)


def translatable(english: str) -> str:
    """Marks a text that a page will show, for the test that looks for missing translations."""
    return english


@dataclass(frozen=True)
class PageTexts:
    #: The pages' `lang` attribute, by which a browser also writes dates and numbers.
    tag: str = "en"
    catalogue: Catalogue = field(default_factory=dict)

    def text(self, english: str) -> str:
        """For a text with no slots. What follows a `|` tells two meanings apart, and is never shown."""
        found = self.catalogue.get(english)
        return found if isinstance(found, str) else english.partition("|")[0]

    def used_by(self, script: str) -> "PageTexts":
        """Only the texts that the script may ask for. A bundler may escape other characters than plain letters."""
        used = {
            english: translation
            for english, translation in self.catalogue.items()
            if max(re.findall("[A-Za-z ]+", english), key=len, default="") in script
        }
        return PageTexts(self.tag, used)

    def as_json(self) -> str:
        """Safe inside a script element."""
        return json.dumps(self.catalogue, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")

    def as_element(self) -> str:
        """For web/translate.js to read. A browser runs none of it, so the content security policy has no say."""
        return f'<script type="application/json" id="texts">{self.as_json()}</script>'

    def page(self, html: str) -> str:
        """An English page with no inline script or style, translated, and holding the texts for its scripts."""

        def translated(match: re.Match[str]) -> str:
            english = unescape(match["text"])
            text = self.text(english)
            return match[0] if text == english else match["before"] + escape(text)

        html = READ_IN_HTML.sub(translated, html).replace('<html lang="en"', f'<html lang="{escape(self.tag)}"', 1)
        return html.replace("</head>", f"{self.as_element()}</head>", 1)


def read_core(code: str) -> Catalogue:
    return _read_folder(Path(__file__).parent / code / "pages")


def read_skill(code: str, languages: Path) -> Catalogue:
    """A skill's own catalogue, from its `languages` folder."""
    found = [path for path in toml_files_in(languages / "pages") if path.stem.lower() == code]
    return _read(found[0]) if found else {}


def read_overrides(code: str, folders: Sequence[Path]) -> Catalogue:
    """What packages and the user supply, for the core and for any skill. A later folder wins."""
    return {key: value for folder in folders for key, value in _read_folder(folder / code / "pages").items()}


def _read_folder(folder: Path) -> Catalogue:
    catalogue: Catalogue = {}
    setters: dict[str, Path] = {}
    for path in toml_files_in(folder):
        for english, translation in _read(path).items():
            if setters.setdefault(english, path) != path:
                raise ConfigError(f'{path}: "{english}": {setters[english].name} translates it too. Keep one of them')
            catalogue[english] = translation
    return catalogue


def _read(path: Path) -> Catalogue:
    catalogue = read_toml(path)
    for english, translation in catalogue.items():
        if problem := _problem_with(english, translation):
            raise ConfigError(f'{path}: "{english}": {problem}')
    return catalogue


def _problem_with(english: str, translation: object) -> str | None:
    slots = _SLOT.findall(english)
    if not isinstance(translation, Mapping):
        return _problem_with_text(translation, slots)
    if "count" not in slots:
        return "only a text with {count} has plural forms. Write the English in quotes, and under no [section]"
    if unknown := translation.keys() - set(_PLURAL_FORMS):
        return f"there is no plural form {min(unknown)}. {choose_from(_PLURAL_FORMS)}"
    if "other" not in translation:
        return "it needs the plural form `other`"
    return next(filter(None, (_problem_with_text(each, slots) for each in translation.values())), None)


def _problem_with_text(text: object, slots: list[str]) -> str | None:
    if not (isinstance(text, str) and text.strip()):
        return "it needs a text in quotes. To keep the English, leave the line out"
    if unfilled := [each for each in _SLOT.findall(text) if each not in slots]:
        given = ", ".join(f"{{{each}}}" for each in sorted(set(slots))) or "no slots"
        return f"nothing fills {{{unfilled[0]}}}. It is given {given}"
    if re.search("[{}]", _SLOT.sub("", text)):
        return "its braces do not match. Write a slot as {name}"
    return None
