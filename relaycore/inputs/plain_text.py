"""Makes text that somebody typed safe to store and to show."""

import re

#: Control characters would reach a terminal as commands, a change of direction would garble the words around it, and
#: half a surrogate pair cannot be stored.
_UNFIT = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]+")


def one_line(text: str) -> str:
    return _UNFIT.sub(" ", text).strip()
