"""Times of day, in the notation of a routine's file. It is the same in every language, and speech is turned into it."""

import re
from datetime import time

from relaycore.skills.plans.planning.refusals import refusal

DAY = 24 * 60
#: In minutes. A time of a routine's that lacks "am" or "pm" is the reading nearer to this long after it begins.
USUAL_LENGTH = 4 * 60
_TIME = re.compile(r"(\d{1,2})(?:[:.h]?([0-5]\d)(:00)?)?\s*(?:([ap])\.?\s?m\.?)?", re.ASCII | re.IGNORECASE)


def read(text: str, near: int | None = None) -> time:
    """ "8:12", "08:12", "8.12" and "8:12 am" are one time.

    With `near`, in minutes after midnight, one that could be on a twelve-hour clock is the reading nearer to that.
    """
    found = _TIME.fullmatch(" ".join(text.split()))
    if not found or int(found[1]) > 23 or (found[4] and not _agrees(int(found[1]), found[4].lower())):
        raise refusal("bad_time", "not_a_time", text=repr(text[:40]))
    written, past, seconds, half = found.groups()
    moment = int(written) * 60 + int(past or 0)
    if half:
        moment = moment % 720 + 720 * (half.lower() == "p")
    elif near is not None and not seconds and not written.startswith("0") and moment < 720:
        moment = min(moment, moment + 720, key=lambda each: abs(each - near))
    return at(moment)


def _agrees(hour: int, half: str) -> bool:
    return hour <= 12 if half == "a" else hour > 0


def minutes(moment: time) -> int:
    return moment.hour * 60 + moment.minute


def at(minutes: int) -> time:
    return time(*divmod(minutes, 60))


def written(minutes: int) -> str:
    return f"{at(minutes):%H:%M}"
