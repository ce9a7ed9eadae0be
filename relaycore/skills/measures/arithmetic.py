"""A sum as a tree: its value, in exact fractions where there are such, and its words."""

import math
from dataclasses import dataclass
from fractions import Fraction

from relaycore.language.pack import Language
from relaycore.skills.measures.rounding import Rounded, as_fraction, in_full, places_for, rounded
from relaycore.skills.measures.tokens import Token
from relaycore.skills.measures.units import say_amount

#: No number in a sum, nor any step of it, may be as large as this.
LARGEST = 10**18
_LARGEST_FACTORIAL = 19
#: Up to this exponent a power is worked out exactly.
_EXACT_EXPONENT = 64
#: An answer with no more decimal places than this is not rounded.
_EXACT_PLACES = 4
_EXPONENTS = {"squared": Fraction(2), "cubed": Fraction(3), "root": Fraction(1, 2), "cube_root": Fraction(1, 3)}
_FACTORS = {
    "percent": (1, 100),
    "negative": (-1, 1),
    "double": (2, 1),
    "triple": (3, 1),
    "brackets": (1, 1),
    "decimal": (1, 1),
}


class Impossible(Exception):
    """The sum has no answer that can be said. Its argument is the reply that says why."""


@dataclass(frozen=True, repr=False)
class Sum:
    """An operation on its parts, or with none a number."""

    #: Its reply is "measures_sum_OPERATION".
    operation: str
    parts: tuple["Sum", ...] = ()
    number: Token | None = None
    #: The unit or currency of the number.
    label: Token | None = None

    def leaves(self) -> list["Sum"]:
        return [leaf for part in self.parts for leaf in part.leaves()] if self.parts else [self]

    @property
    def has_fractions(self) -> bool:
        return any(each.number and each.number.is_a_fraction for each in self.leaves())


def value_of(sum_: Sum) -> Fraction:
    try:
        value = sum_.number.value if sum_.number else _worked_out(sum_, [value_of(each) for each in sum_.parts])
    except ZeroDivisionError:
        raise Impossible("measures_by_zero") from None
    if abs(value) >= LARGEST:
        raise Impossible("measures_too_large")
    if value and abs(value) < Fraction(1000, LARGEST):
        raise Impossible("measures_too_small")
    return value if value.denominator < LARGEST**2 else value.limit_denominator(LARGEST**2)


def power_of_its_label(sum_: Sum) -> int | None:
    """1 if the answer is in the unit of the numbers, as half of 3 cups is, 0 if it is in none, and else None."""
    powers = [power_of_its_label(each) for each in sum_.parts]
    if not powers or None in powers:
        return None if powers else int(sum_.label is not None)
    first, last, most = powers[0] or 0, powers[-1] or 0, max(each or 0 for each in powers)
    if sum_.operation in ("times", "of", "divided", "percentage", "product"):
        power = first - last if sum_.operation in ("divided", "percentage") else sum(each or 0 for each in powers)
        return power if power in (0, 1) else None
    return None if most and sum_.operation in ("power", "factorial", *_EXPONENTS) else most


def label_of(sum_: Sum) -> Token | None:
    """The unit or the currency of its answer."""
    return next((each.label for each in sum_.leaves() if each.label), None) if power_of_its_label(sum_) else None


def say_sum(sum_: Sum, language: Language) -> str:
    if number := sum_.number:
        if sum_.operation == "pi":
            return language.fill("measures_sum_pi")
        if sum_.label:
            return say_amount(
                number.value, sum_.label, language, is_given=True, is_a_fraction=number.is_a_fraction
            ).words
        return (number.is_a_fraction and _say_fraction(number.value, language)) or in_full(number.value, language)
    parts = [say_sum(each, language) for each in sum_.parts]
    if sum_.operation in ("decimal", "percentage") and len(parts) == 1:
        return parts[0]
    first = sum_.parts[0].number
    is_half_of = sum_.operation == "of" and first and first.value == Fraction(1, 2)
    return language.fill(
        "measures_sum_half" if is_half_of else f"measures_sum_{sum_.operation}",
        a=parts[0],
        b=parts[-1],
        all=language.series(parts),
    )


def say_result(sum_: Sum, language: Language) -> str:
    """Raises `Impossible`."""
    value = value_of(sum_)
    is_a_simple_fraction = as_fraction(value, language) or (0 < value < 1 and value.denominator <= 100)
    if label := label_of(sum_):
        result = say_amount(value, label, language, is_a_fraction=sum_.has_fractions)
    elif sum_.has_fractions and is_a_simple_fraction and sum_.operation not in ("decimal", "percentage"):
        result = Rounded(_say_fraction(value, language), True)
    else:
        result = rounded(value, _EXACT_PLACES, language)
        result = result if result.is_exact else rounded(value, places_for(value, 3, least=2), language)
    words = result.words if result.is_exact else language.fill("measures_about", amount=result.words)
    return language.fill("measures_sum_percent", a=words) if sum_.operation == "percentage" else words


def _say_fraction(value: Fraction, language: Language) -> str:
    return as_fraction(value, language) or language.fill("measures_over", a=value.numerator, b=value.denominator)


def _worked_out(sum_: Sum, values: list[Fraction]) -> Fraction:
    a, b = values[0], values[-1]
    # As on a calculator, "80 plus 15 percent" is of the 80.
    share = a if sum_.parts[-1].operation == "percent" and sum_.parts[0].operation != "percent" else 1
    match sum_.operation:
        case "plus":
            return a + b * share
        case "minus":
            return a - b * share
        case "times" | "of" | "product" | "tip":
            return math.prod(values, start=Fraction(1))
        case "divided":
            return a / b
        case "off":
            return b - a * b if sum_.parts[0].operation == "percent" else b - a
        case "total":
            return sum(values, Fraction())
        case "average":
            return sum(values, Fraction()) / len(values)
        case "difference":
            return abs(a - b)
        case "percentage":
            return 100 * a / b if len(values) > 1 else 100 * a
        case "remainder":
            return a % b
        case "factorial":
            return _factorial(a)
        case "power":
            return _power(a, b)
        case operation if operation in _EXPONENTS:
            return _power(a, _EXPONENTS[operation])
        case operation:
            return a * Fraction(*_FACTORS[operation])


def _factorial(number: Fraction) -> Fraction:
    if number < 0 or number.denominator > 1:
        raise Impossible("measures_no_answer")
    if number > _LARGEST_FACTORIAL:
        raise Impossible("measures_too_large")
    return Fraction(math.factorial(int(number)))


def _power(base: Fraction, exponent: Fraction) -> Fraction:
    """Its size is checked first, since working out 9 to the power of a billion would take hours."""
    if base == 0:
        if exponent == 0:
            raise Impossible("measures_no_answer")
        return 1 / base if exponent < 0 else base
    if base < 0 and exponent.denominator % 2 == 0:
        raise Impossible("measures_no_answer")
    digits = float(exponent) * math.log10(abs(base))
    if abs(digits) >= math.log10(LARGEST):
        raise Impossible("measures_too_large" if digits > 0 else "measures_too_small")
    is_small = max(exponent.denominator, abs(exponent.numerator)) <= _EXACT_EXPONENT
    if is_small and exponent.denominator == 1:
        return base**exponent.numerator
    near = Fraction(float(abs(base)) ** float(exponent))
    simple = near.limit_denominator(10_000)
    is_rational = is_small and simple**exponent.denominator == abs(base) ** exponent.numerator
    return (simple if simple and is_rational else near) * (-1 if base < 0 and exponent.numerator % 2 else 1)
