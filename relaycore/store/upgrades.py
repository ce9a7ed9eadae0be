"""Brings one household's records from each format to the next, the same in every store and in a file.

An upgrade works on plain JSON, so that it outlives the classes that wrote it. It changes nothing if it is run again.
"""

import json
from collections.abc import Callable, Iterator, Mapping
from datetime import datetime, timedelta
from typing import Any

from relaycore.store import Record

#: Gives all of a household's records of one kind, by key, with those that have expired and are still there.
Reader = Callable[[str], Mapping[str, Record]]
Upgrade = Callable[[Reader], dict[tuple[str, str], Record]]


def _count_from_the_hold(read: Reader) -> dict[tuple[str, str], Record]:
    """Format 2: the time that a held message is kept runs from when it falls due, and not from when it was left."""
    changes = {}
    words, misses, notices = read("words"), read("miss"), read("notice")
    for id_, message, wait in _held(read("message")):
        if id_ not in words or (said := _fields(words[id_])).get("is_held") or not said:
            continue
        changes["message", id_] = _later(message, wait, "fades_at")
        changes["words", id_] = _later(words[id_], wait, is_held=True)
        if id_ in misses:
            changes["miss", id_] = _later(misses[id_], wait)
        if (fading := f"{id_}-faded") in notices:
            changes["notice", fading] = _later(notices[fading], wait, "due")
    return changes


def _held(messages: Mapping[str, Record]) -> Iterator[tuple[str, Record, timedelta]]:
    for id_, record in messages.items():
        saved_at, not_before = (_moment(_fields(record).get(name)) for name in ("saved_at", "not_before"))
        if saved_at and not_before:
            yield id_, record, not_before - saved_at


def _later(record: Record, wait: timedelta, dated: str | None = None, **more: object) -> Record:
    """The record with its expiry put off, and its field `dated` too."""
    fields = _fields(record) | more
    if dated and (moment := _moment(fields.get(dated))):
        fields[dated] = (moment + wait).isoformat()
    return Record(json.dumps(fields).encode(), record.expires and record.expires + wait.total_seconds())


def _fields(record: Record) -> dict[str, Any]:
    """Nothing for a damaged record, which is reported when it is read, with what to do about it."""
    try:
        fields = json.loads(record.body)
    except ValueError:
        return {}
    return fields if isinstance(fields, dict) else {}


def _moment(text: Any) -> datetime | None:
    try:
        moment = datetime.fromisoformat(text)
    except (TypeError, ValueError):
        return None
    return moment if moment.tzinfo else None


#: By the format that each leads to. Never edit one that was released.
UPGRADES: Mapping[int, Upgrade] = {2: _count_from_the_hold}
