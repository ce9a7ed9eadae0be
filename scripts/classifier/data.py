"""The sentences that the classifier is fitted to, each with its kind."""

import json
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

from relaycore.language.classifier.model import FOREIGN
from relaycore.language.loading import load_language
from relaycore.language.pack import Language
from relaycore.plugins import Plugins

REQUESTS = Path(__file__).resolve().parents[3] / "shared" / "requests" / "requests.tsv"
FOLDS = 5
#: The members in the skills' examples. A household's own names become the same placeholder.
NAMES = ("Alex", "Ben", "Hannah", "Leo", "Lily", "Maria", "Mia", "Robin", "Sam")
#: How many times an example counts. There are few of them, and they are in the wording of a home.
REPEATS = 3
_HELD_OUT_ONE_IN = 6
#: Labels that `labels.json` leaves unscored and that are ours after all, if the sentence has this word. The rest of
#: the unscored are fitted as foreign.
_NEAR_OURS = {
    "calendar_set": ("reminders.set", "remind"),
    "calendar_query": ("reminders.read", "remind"),
    "calendar_remove": ("reminders.cancel", "remind"),
    "datetime_convert": ("clock", ""),
    "general_praise": ("talk.pleasantry", ""),
    "general_explain": ("talk.repeat", ""),
    "order": ("errands.request", "list"),
}


@dataclass(frozen=True, order=True)
class Case:
    words: str
    kind: str
    #: The model's output: the kind, or for a foreign sentence its own label.
    label: str
    #: Whether it counts towards the figures.
    is_scored: bool = False

    @property
    def is_held_out(self) -> bool:
        return zlib.crc32(self.words.encode()) % _HELD_OUT_ONE_IN == 0

    @property
    def is_for_tuning(self) -> bool:
        """The model of endings is not fitted to these, so that its weight among other signs can be chosen on them."""
        return not self.is_held_out and self.fold == 0

    @property
    def fold(self) -> int:
        return zlib.crc32(self.words.encode()) // _HELD_OUT_ONE_IN % FOLDS


def english() -> Language:
    """With the built-in skills' files."""
    plugins = Plugins.installed()
    language = load_language(
        "en", (), {name: plugins.skills[name].languages for name in sorted(plugins.built_in_skills)}
    )
    if language.skill_faults:
        raise click.ClickException(f"a skill's examples cannot be read: {language.skill_faults}")
    return language


def labels(folder: Path = REQUESTS.parent) -> dict[str, Any]:
    return dict(json.loads((folder / "labels.json").read_text("utf-8")))


def written_by_people(path: Path, labels_in: Path) -> Iterator[Case]:
    """The lines of a file of `source<TAB>label<TAB>sentence`."""
    meanings = labels(labels_in)
    ours = {label: kind for kind, own in meanings["ours"].items() for label in own}
    for line in path.read_text("utf-8").splitlines():
        _, label, words = line.split("\t")
        near, word = _NEAR_OURS.get(label, (None, ""))
        kind = ours.get(label) or (near if word in words else None)
        yield Case(words, kind or FOREIGN, kind or label, label not in meanings["unscored"])


def written_for_the_house(language: Language) -> Iterator[Case]:
    """The skills' examples, and more of what a family says. The data sets have no names, and lack some kinds."""
    yield from (Case(each, kind, kind) for kind, examples in language.examples.items() for each in examples)
    yield from (Case(words, kind, kind) for kind, words in _under_headings("family_requests.txt"))
    yield from (Case(words, FOREIGN, label) for label, words in _under_headings("family_talk.txt"))


def _under_headings(name: str) -> Iterator[tuple[str, str]]:
    heading = ""
    for line in filter(None, Path(__file__).with_name(name).read_text("utf-8").splitlines()):
        if line.startswith("#"):
            heading = line.removeprefix("# ")
        else:
            yield heading, line
