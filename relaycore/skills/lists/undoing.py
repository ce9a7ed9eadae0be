"""Works out the call that undoes a change to a list, from how the list stood before it and after it."""

from collections.abc import Container, Mapping
from typing import Any

from relaycore.values import ToolCall, ToolResult

_View = Mapping[str, Any]


def restore_items(done: ToolResult, only: Container[str] | None = None) -> ToolCall | None:
    """It names just the items that changed, or `only` those, so what somebody else has done meanwhile stays."""
    before, after = _sides(done)
    if not after:
        return None
    were, are = before.get("items", []), after["items"]
    put_back = [
        {"text": item["text"], "position": position, "is_done": item["is_done"]}
        for position, item in enumerate(were)
        if item not in are and (only is None or item["text"] in only)
    ]
    known = {item["text"] for item in were}
    take_off = [item["text"] for item in are if item["text"] not in known and (only is None or item["text"] in only)]
    if not put_back and not take_off:
        return None
    return ToolCall("restore_list", {"thread": after["id"], "put_back": put_back, "take_off": take_off})


def unstart(done: ToolResult) -> ToolCall | None:
    before, after = _sides(done)
    return restore_items(done) if before else ToolCall("close_thread", {"thread": after["id"]})


def restore_note(done: ToolResult) -> ToolCall | None:
    before, after = _sides(done)
    return ToolCall("save_note", {"thread": after["id"], "note": before["note"]})


def restore_audience(done: ToolResult) -> ToolCall | None:
    before, after = _sides(done)
    if not after:
        return None
    add = [each for each in before["participants"] if each not in after["participants"]]
    remove = [each for each in after["participants"] if each not in before["participants"]]
    return ToolCall("share_thread", {"thread": after["id"], "access": before["access"], "add": add, "remove": remove})


def reverse_closing(done: ToolResult) -> ToolCall | None:
    _, after = _sides(done)
    return ToolCall("close_thread", {"thread": after["id"], "reopen": after["is_closed"]})


def _sides(done: ToolResult) -> tuple[_View, _View]:
    """The first is empty for a list that is new, and the second for one that the caller may no longer see."""
    return done.data["before"] or {}, next(iter(done.data["threads"]), {})
