"""A real process starts one home. This cache lets a process that starts hundreds compile the grammar once."""

import re
from collections.abc import Mapping
from functools import cache

from relaycore.language import pack
from relaycore.language.templates import compile_template, rules_in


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
    vars(pack)["compile_template"] = _compile_once
