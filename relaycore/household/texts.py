"""Makes what somebody said or typed fit to store, and tells it from an id."""

import hashlib
import re

from relaycore.errors import Refusal
from relaycore.household.home import Home

#: Control characters would reach a terminal as commands, a change of direction would garble the words around it, and
#: half a surrogate pair cannot be stored.
_UNFIT = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]+")


def cleaned(home: Home, text: str, limit: int) -> str:
    if len(text) > limit:
        raise Refusal("too_long", home.language.say("too_long", limit=limit))
    return _UNFIT.sub(" ", text).strip()


def row_id(text: str) -> str:
    """The id of a list's item or a routine's task. Its text is its identity, so nothing more need be stored."""
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def is_id(text: str) -> bool:
    return re.fullmatch("[0-9a-f]{16}", text) is not None
