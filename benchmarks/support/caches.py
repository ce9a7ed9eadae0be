"""A real process starts one home. These caches let a process that starts hundreds do the slow parts once."""

import re
import zoneinfo
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

from relaycore import settings
from relaycore.household.registry import skills
from relaycore.language import pack
from relaycore.language.loading import load_language
from relaycore.language.templates import compile_template, rules_in


def _load_from_existing(code: str, folders: Sequence[Path], sentences: Mapping[str, Path]) -> pack.Language:
    """A language is cached by its folders, and each home has its own. One that does not exist adds nothing."""
    return load_language(code, [each for each in folders if each.exists()], sentences)


@cache
def _compiled(template: str, rules: tuple[tuple[str, str], ...]) -> re.Pattern[str]:
    return compile_template(template, dict(rules))


def _compile_once(template: str, rules: Mapping[str, str]) -> re.Pattern[str]:
    """Languages that differ by a skill or two have most patterns in common."""
    used, pending = dict[str, str](), rules_in(template)
    while pending:
        if (name := pending.pop()) in rules and name not in used:
            used[name] = rules[name]
            pending += rules_in(rules[name])
    return _compiled(template, tuple(used.items()))


def cache_start_up() -> None:
    vars(skills)["load_language"] = _load_from_existing
    vars(pack)["compile_template"] = _compile_once
    vars(settings)["available_timezones"] = cache(zoneinfo.available_timezones)
