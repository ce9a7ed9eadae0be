"""Numbers as a person would say them: "227", "2.54", "two thirds"."""

import math
from collections.abc import Container
from decimal import ROUND_HALF_UP, Decimal, localcontext
from fractions import Fraction
from typing import NamedTuple

from relaycore.language.pack import Language

#: The denominators that have a name, and of them those that a cook measures by.
_NAMED, KITCHEN = range(2, 11), (2, 3, 4, 6, 8)
_MOST_PLACES = 15
_SWAPPED_MARKS = str.maketrans(".,", ",.")


class Rounded(NamedTuple):
    words: str
    is_exact: bool


def in_full(value: Fraction, language: Language) -> str:
    """A number that the speaker gave, to read it back."""
    return rounded(value, _MOST_PLACES if _is_decimal(value) else places_for(value, 3, 2), language).words


def rounded(value: Fraction, places: int, language: Language, keeps_zeros: bool = False) -> Rounded:
    with localcontext(prec=60):
        exact = Decimal(abs(value.numerator)) / value.denominator
        number = exact.quantize(Decimal(1).scaleb(-min(places, _MOST_PLACES)), ROUND_HALF_UP)
        words = _written(number if keeps_zeros else number.normalize(), language)
    return Rounded(language.fill("measures_negative", number=words) if value < 0 and number else words, number == exact)


def places_for(value: Fraction, digits: int, least: int = 0) -> int:
    """The decimal places that show so many significant digits."""
    return max(digits - 1 - math.floor(math.log10(abs(value))), least) if value else least


def as_fraction(value: Fraction, language: Language, denominators: Container[int] = _NAMED) -> str | None:
    """ "three quarters" or "2 and a half", if its denominator is one of these."""
    if value.denominator not in denominators or value < 0:
        return None
    whole, count = divmod(value.numerator, value.denominator)
    one, several = language.fill(f"measures_over_{value.denominator}").split(",")
    part = one if count == 1 else f"{language.fill('measures_counts').split()[count - 1]}{several}"
    return language.fill("measures_mixed", whole=_written(Decimal(whole), language), part=part) if whole else part


def _written(number: Decimal, language: Language) -> str:
    digits = f"{number:,f}"
    return digits.translate(_SWAPPED_MARKS) if language.vocabulary.decimal_mark == "," else digits


def _is_decimal(value: Fraction) -> bool:
    return (value * Fraction(10) ** _MOST_PLACES).denominator == 1
