"""The parts of preparing text for a voice that are the same in every language."""

import re
import unicodedata
from collections.abc import Mapping

#: Pictures, with the skin tones, joiners, keycaps and style marks that go with them.
_PICTURE = (
    "\u2190-\u21ff\u2300-\u23ff\u2500-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff\u200d\u20e3\ufe0f\U000e0020-\U000e007f"
)
_PICTURES = re.compile(f"[{_PICTURE}]+")
_QUOTED_PICTURES = re.compile(rf"""(?<=["„])[{_PICTURE} ]+(?=[.!?]?["“])""")
#: Counted from the end: four digits, and threes before them.
_GROUP = re.compile(r"^\d{5,6}$|\d{1,4}$|\d{1,3}?(?=(?:\d{3})*\d{4}$)")
_MOST_NAMED = 3


def without_pictures(text: str, before_a_noun: re.Pattern[str]) -> str:
    """Emoji are not read out, unless they stand for a word or are all that a message says."""

    def spoken(found: re.Match[str]) -> str:
        return f" {_named(found)} " if before_a_noun.search(found.string[: found.start()][-20:]) else " "

    return _PICTURES.sub(spoken, _QUOTED_PICTURES.sub(_named, text))


def respelt(text: str, respellings: Mapping[str, str]) -> str:
    """With each name as it sounds. Only its own capitals make a word a name, so "will" is left alone."""
    if not respellings:
        return text
    names = "|".join(map(re.escape, sorted(respellings, key=len, reverse=True)))
    return re.sub(rf"(?<![\w@./])(?:{names})(?![\w@])", lambda name: respellings[name[0]].capitalize(), text)


def digit_by_digit(number: re.Match[str]) -> str:
    """The digits spaced out, with a pause after each group. The groups are as written, or else of three or four."""
    groups = [part for group in re.findall(r"\d+", number[0]) for part in _GROUP.findall(group)]
    return ", ".join(" ".join(group) for group in groups)


def _named(pictures: re.Match[str]) -> str:
    names = (unicodedata.name(each, "").lower() for each in pictures[0] if unicodedata.category(each) == "So")
    return ", ".join(list(dict.fromkeys(names))[:_MOST_NAMED]) or pictures[0]
