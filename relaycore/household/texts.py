"""Makes what somebody said or typed fit to store, and tells it from an id."""

import hashlib
import re

from relaycore.errors import Refusal
from relaycore.household.home import Home
from relaycore.inputs.plain_text import one_line


def cleaned(home: Home, text: str, limit: int) -> str:
    if len(text) > limit:
        raise Refusal("too_long", home.language.say("too_long", limit=limit))
    return one_line(text)


def row_id(text: str) -> str:
    """The id of a list's item or a routine's task. Its text is its identity, so nothing more need be stored."""
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def is_id(text: str) -> bool:
    return re.fullmatch("[0-9a-f]{16}", text) is not None
