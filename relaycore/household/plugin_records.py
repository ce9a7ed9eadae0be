"""Looks after the records of a plugin's skill even while that plugin is broken or uninstalled.

A store cannot list its kinds, so each household notes those of plugins as it first uses them.
"""

import re
from typing import Any, cast

from pydantic import JsonValue
from pydantic_core import to_json

from relaycore.errors import Unavailable
from relaycore.household.home import Home
from relaycore.household.kinds import Kind, if_it_lasts
from relaycore.household.records import Person

#: Begins the key of the count that notes a kind.
_NOTED = "kind "


def note_kinds(home: Home) -> None:
    """Call it before a commit."""
    for name in [name for name, table in home.tables.items() if table.changes and is_a_plugins(name)]:
        if _NOTED + name not in home.counts:
            home.counts.put(_NOTED + name, 1, None)


def every_kind(home: Home) -> list[Kind[Any]]:
    """All that this household may hold. A plugin's is plain JSON unless its skill is there and can read it."""
    noted = (key.removeprefix(_NOTED) for key in home.counts if key.startswith(_NOTED))
    readable = {name: kind for name, kind in home.skills.kinds.items() if _can_be_read(home, kind)}
    return [readable.get(name) or as_json(name) for name in dict.fromkeys([*home.skills.kinds, *noted])]


def require_all_known(home: Home) -> None:
    """Built-in kinds are not noted. Without their skill, an erasure or a backup would pass them over in silence."""
    if not home.skills.plugins.is_core_whole:
        raise Unavailable("a part of Family Relay did not load, as `relay skills` shows. Install it again first")


def as_json(name: str) -> Kind[Any]:
    return Kind(name, cast(Any, JsonValue), in_backup=if_it_lasts, is_private=True, without_person=_unless_it_names)


def _can_be_read(home: Home, kind: Kind[Any]) -> bool:
    """A plugin's new version may be unable to read what its old one stored. That must hold up no erasure or backup."""
    try:
        if is_a_plugins(kind.name):
            home[kind].values()
    except Unavailable:
        del home.tables[kind.name]
        return False
    return True


def is_a_plugins(name: str) -> bool:
    return re.fullmatch(r"\w+\.\w+", name) is not None


def _unless_it_names(home: Home, record: Any, person: Person) -> Any:
    """Its fields are not known. Ids are long and random, so one that is found anywhere in it is no accident."""
    stored = to_json(record).decode()
    return None if any(id_ in stored for id_ in person.ids) else record
