"""Splits a sum or a conversion into numbers, units and the words that join them."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

from text_to_num import text2num

from relaycore.language.numbers import amount_in
from relaycore.language.pack import Language
from relaycore.language.sentence import Sentence
from relaycore.language.templates import unmarked
from relaycore.skills.measures.names import Names, named_at, names_in, say_name

#: Symbols, and the replies that hold their words.
_SYMBOLS = [
    (re.compile(r"\*\*|\^"), "measures_power"),
    (re.compile(r"\+"), "measures_plus"),
    (re.compile(r"\N{MINUS SIGN}|[-–](?=\s*[\d.(])(?<![^\W\d]-)|\s[-–]\s"), "measures_minus"),
    (re.compile(r"[*\N{MULTIPLICATION SIGN}]"), "measures_times"),
    (re.compile(r"÷|(?<![^\W_])/|/(?![^\W_])|(?<=\d)/(?=\d*\.\d)"), "measures_divided"),
    (re.compile(r"%"), "measures_percent"),
    (re.compile(r"√"), "measures_root"),
    (re.compile(r"²"), "measures_squared"),
    (re.compile(r"³"), "measures_cubed"),
    (re.compile(r"="), "measures_equals"),
    (re.compile(r"°"), "measures_degrees"),
    (re.compile(r"\("), "measures_open"),
    (re.compile(r"\)"), "measures_close"),
]
_MONEY = re.compile(r"([$£€])\s*(\d[\d,]*(?:\.\d+)?)(?<!,)")
_CURRENCIES = {"$": "dollar", "£": "sterling", "€": "euro"}
_VULGAR = re.compile("[¼-¾⅐-⅞]")
#: "1 1/2", "1/2", "1,500.25" and "7". A second slash divides: "24/2/3".
_WRITTEN = re.compile(r"(?:(\d+) (?=\d/\d))?(\d+)/(\d+)(?![\d.]*\.\d)|(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?")
#: Where the comma is the decimal mark: that, and a stop that groups thousands. Any other stop is a decimal point.
_WITH_A_COMMA = re.compile(r"(?<=\d)(?:,(?=\d)|(?<!\b0)\.(?=\d{3}(?!\d)))")
_MOST_NUMBER_WORDS = 24
#: The name of an ingredient that is not known.
OTHER = "other"


@dataclass(frozen=True, repr=False)
class Token:
    #: "number", "unit", "ingredient", "money", a capture of `<measures_word>`, or else "unknown".
    kind: str
    start: int
    end: int
    value: Fraction = Fraction()
    #: Which unit, ingredient or currency.
    name: str = ""
    #: Whether the number was said as a fraction, so that the answer may be one too.
    is_a_fraction: bool = False
    #: Whether the number is only "a" or "an".
    is_an_article: bool = False
    #: Whether the number is plainly not a part of one before it: it is in digits, or follows a comma.
    stands_apart: bool = False


def spelt_out(text: str, language: Language) -> Sentence:
    """With words for its symbols, which a sentence does not see."""
    if language.vocabulary.decimal_mark == ",":
        text = _WITH_A_COMMA.sub(lambda each: "." if each[0] == "," else ",", text)
    text = _VULGAR.sub(
        lambda each: " " + unicodedata.normalize("NFKC", each[0]).replace("\N{FRACTION SLASH}", "/"), text
    )
    text = _MONEY.sub(lambda each: f"{each[2]} {say_name('money', _CURRENCIES[each[1]], language)}", text)
    text = re.sub(r"(?<![\w.])\.(?=\d)", "0.", text)
    for symbol, reply in _SYMBOLS:
        text = symbol.sub(f" {language.fill(reply)} ", text)
    # "Twenty-two" reads as well without its hyphen, and "two-thirds" better.
    return Sentence(" ".join(text.replace("-", " ").split()), (), language)


def tokens_in(sentence: Sentence, start: int, end: int) -> Iterator[Token]:
    names = names_in(sentence.language)
    while start < end:
        candidates = [_number(sentence, start, end), _name(sentence, start, end, names), _word(sentence, start, end)]
        token = max(filter(None, candidates), key=lambda each: each.end, default=Token("unknown", start, start + 1))
        yield replace(token, stands_apart=sentence.match("<pause> | <digits>", start) is not None)
        start = token.end
        if token.kind == "unit" and (stuff := sentence.match("<measures_of_something>", start, end)):
            # "Almond flour" is not flour.
            known = _name(sentence, start + 1, stuff.end, names)
            is_known = known and known.kind == "ingredient" and known.end == stuff.end
            yield known if known and is_known else Token("ingredient", start, stuff.end, name=OTHER)
            start = stuff.end
        if token.kind == "number" and sentence.text[sentence.words[start - 1].end :].startswith("/"):
            yield Token("over", start, start)


def _word(sentence: Sentence, start: int, end: int) -> Token | None:
    if found := sentence.match("<measures_ordinal_power>", start, end):
        return Token("ordinal_power", start, found.end, Fraction(amount_in(sentence, *found.slots["nth"]) or 0))
    if found := sentence.match("<measures_times_table>", start, end):
        return Token("times_table", start, found.end, Fraction(next(iter(found.slots)).removeprefix("of_")))
    found = sentence.match("<measures_word>", start, end)
    return Token(next(iter(found.slots), "filler"), start, found.end) if found else None


def _name(sentence: Sentence, start: int, end: int, names: Names) -> Token | None:
    named = named_at(sentence, start, end, names)
    return Token(named.kind, start, named.end, name=named.name) if named else None


def _number(sentence: Sentence, start: int, end: int) -> Token | None:
    """ "400 thousand", "two and a half", "three quarters of a"."""
    whole = _plain_number(sentence, start, end)
    if whole and (joint := sentence.match("<measures_and>", whole.end, end)):
        part = _fraction(sentence, joint.end, end, _plain_number(sentence, joint.end, end))
        if part and part.value < 1 and whole.value.denominator == 1:
            return Token("number", start, part.end, whole.value + part.value, is_a_fraction=True)
    return _fraction(sentence, start, end, whole) or whole


def _fraction(sentence: Sentence, start: int, end: int, count: Token | None) -> Token | None:
    found = sentence.match("<measures_parts>", count.end if count else start, end)
    if not found:
        return count if count and count.is_a_fraction else None
    parts = next(int(slot.removeprefix("over_")) for slot in found.slots)
    return Token("number", start, found.end, (count.value if count else Fraction(1)) / parts, is_a_fraction=True)


def _plain_number(sentence: Sentence, start: int, end: int) -> Token | None:
    if start >= end:
        return None
    if sentence.match("<measures_one>", start, end):
        number: Token | None = Token("number", start, start + 1, Fraction(1), is_an_article=True)
    elif sentence.match("<digits>", start, end):
        number = _in_digits(sentence, start, end)
    else:
        number = _in_words(sentence, start, end)
    if number and (scaled := _scaled(sentence, number, end)):
        return scaled
    return number


def _in_digits(sentence: Sentence, start: int, end: int) -> Token | None:
    written = _WRITTEN.match(sentence.text, sentence.words[start].start)
    if not written or len(written[0]) > 30:
        return None
    stop = sum(word.start < written.end() for word in sentence.words[:end])
    if sentence.words[stop - 1].end != written.end():
        return None
    if not written[3]:
        return Token("number", start, stop, Fraction(written[0].replace(",", "")))
    top, bottom = int(written[2]), int(written[3])
    if (
        top >= bottom
        or "/" in sentence.text[max(written.start() - 1, 0) : written.start()] + sentence.text[written.end() :][:1]
    ):
        # It is a division, of which this is only the first number.
        return Token("number", start, start + 1, Fraction(int(written[1] or top)))
    return Token("number", start, stop, int(written[1] or 0) + Fraction(top, bottom), is_a_fraction=True)


def _in_words(sentence: Sentence, start: int, end: int) -> Token | None:
    run = start
    while run - start < _MOST_NUMBER_WORDS and (found := sentence.match("<measures_number_word>", run, end)):
        run = found.end
    values = ((stop, _value(sentence, start, stop)) for stop in range(run, start, -1))
    stop, value = next(((stop, value) for stop, value in values if value is not None), (start, None))
    if point := sentence.match("<measures_point>", stop, end):
        digits, stop = "", point.end
        while (digit := sentence.match("<measures_digit>", stop, end)) and not sentence.match(
            "<measures_scale>", stop, end
        ):
            pair = _value(sentence, stop, stop + 2) if stop + 2 <= end and not digits else None
            is_a_pair = pair is not None and 20 < pair < 100
            digits += str(pair if is_a_pair else _value(sentence, stop, stop + 1) or 0)
            stop = digit.end + is_a_pair
        return Token("number", start, stop, Fraction(f"{value or 0}.{digits}")) if digits else None
    return None if value is None else Token("number", start, stop, Fraction(value))


def _scaled(sentence: Sentence, number: Token, end: int) -> Token | None:
    """ "1.5 million", "a hundred and five", "two dozen"."""
    if not sentence.match("<measures_scale>", number.end, end):
        return None
    word = sentence.words[number.end].folded
    if amount := sentence.language.vocabulary.amounts.get(word):
        return Token("number", number.start, number.end + 1, number.value * Fraction(amount))
    rest = _in_words(sentence, number.end, end)
    if rest and number.value == 1:
        return Token("number", number.start, rest.end, rest.value)
    scale = _value(sentence, number.end, number.end + 1)
    return Token("number", number.start, number.end + 1, number.value * scale) if scale else None


def _value(sentence: Sentence, start: int, end: int) -> int | None:
    try:
        words = " ".join(unmarked(sentence.text[word.start : word.end]) for word in sentence.words[start:end])
        return int(words if words.isdecimal() else text2num(words, sentence.language.vocabulary.numbers_in))
    except ValueError:
        return None
