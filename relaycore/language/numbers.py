"""Numbers, in words or in digits."""

import re
from typing import TYPE_CHECKING

from text_to_num import alpha2digit, text2num

from relaycore.language.memo import per_turn
from relaycore.language.pack import Language

if TYPE_CHECKING:
    from relaycore.language.sentence import Sentence

_WRITTEN = re.compile(r"(?<!\d)(-?\d{1,6}(?:[.,]\d\d?(?!\d))?)(?:/([1-9])(?!\d))?")
#: By the decimal mark: the comma of "1,000", or the stop of "1.000". In "1,5" or "1.5" either is a decimal point.
_THOUSANDS = {mark: re.compile(rf"(?<=\d)[{other}](?=\d{{3}}(?!\d))") for mark, other in (".,", ",.")}


@per_turn
def is_numeral(word: str, language: Language) -> bool:
    """Whether it is a number, such as "22", "twenty" or "twenty-two"."""
    try:
        return word[:1].isdecimal() or (len(word) > 1 and text2num(word, language.vocabulary.numbers_in) >= 0)
    except ValueError:
        return False


def amount_in(sentence: "Sentence", start: int, end: int) -> float | None:
    """The value of "twenty two", "2.5", "one and a half", "three quarters" or "an". Of "2-3", the upper end."""
    vocabulary = sentence.language.vocabulary
    if joint := sentence.search("<conjunction> &([<word>] <fraction>)", start, end):
        whole, part = amount_in(sentence, start, joint.start), amount_in(sentence, joint.end, end)
        return None if whole is None or part is None else whole + part
    digits = alpha2digit(sentence.said(start, end), vocabulary.numbers_in, threshold=0)
    written = _WRITTEN.findall(_THOUSANDS[vocabulary.decimal_mark].sub("", digits))
    numbers = [float(top.replace(",", ".")) / int(bottom or 1) for top, bottom in written]
    # A pause in "twenty five" leaves "twenty, five", which is no range.
    is_split = len(numbers) == 2 and numbers[0] in range(20, 100, 10) and numbers[1] in range(1, 10)
    if is_split or (written and written[-1][1]):
        return sum(numbers)
    named = [vocabulary.amounts[word.folded] for word in sentence.words[start:end] if word.folded in vocabulary.amounts]
    if not numbers and not named:
        return None
    # In "half an hour" and "a couple", the article counts for nothing.
    return (numbers[-1] if numbers else 1) * next((each for each in named if each != 1), 1)


def numbers_in(sentence: "Sentence", start: int, end: int) -> list[int]:
    """Each whole number, whatever stands between them."""
    written = alpha2digit(sentence.said(start, end), sentence.language.vocabulary.numbers_in, threshold=0)
    return [int(each) for each in re.findall(r"\d{1,9}", written)]


def year_in(sentence: "Sentence", start: int, end: int) -> int | None:
    """The value of "2027", "twenty twenty seven" or "two thousand and five"."""
    written = alpha2digit(sentence.said(start, end), sentence.language.vocabulary.numbers_in, threshold=0)
    digits = "".join(re.findall(r"\d", written))
    return int(digits) if len(digits) == 4 else None
