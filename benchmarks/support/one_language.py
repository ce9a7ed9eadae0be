"""Lets many homes in one process share a compiled grammar, although each has a config folder of its own."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from relaycore.household.registry import skills
from relaycore.language.loading import load_language
from relaycore.language.pack import Language


def _load_from_existing(code: str, folders: Sequence[Path], sentences: Mapping[str, Path]) -> Language:
    """A language is cached by its folders, and one that does not exist adds nothing to it."""
    return load_language(code, [each for each in folders if each.exists()], sentences)


def share_the_grammar() -> None:
    vars(skills)["load_language"] = _load_from_existing
