"""Makes what somebody said or typed fit to store."""

import re

from relaycore.errors import Refusal
from relaycore.household.home import Home


def cleaned(home: Home, text: str, limit: int) -> str:
    if len(text) > limit:
        raise Refusal("too_long", home.language.say("too_long", limit=limit))
    # Control characters would reach a terminal as commands, and half a surrogate pair cannot be stored.
    return re.sub(r"[\s\x00-\x1f\x7f-\x9f\ud800-\udfff]+", " ", text).strip()
