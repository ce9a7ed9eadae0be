"""Converts between units with pint, and says an amount of one."""

from fractions import Fraction
from functools import cache
from typing import TYPE_CHECKING, Any

from relaycore.language.pack import Language
from relaycore.language.sentence import Sentence
from relaycore.skills.measures.names import say_name
from relaycore.skills.measures.rounding import KITCHEN, Rounded, as_fraction, in_full, places_for, rounded
from relaycore.skills.measures.tokens import Token

if TYPE_CHECKING:
    from pint import UnitRegistry

TEMPERATURES = ("celsius", "fahrenheit", "kelvin")
#: The units that pint calls otherwise, or defines otherwise than a household does.
_IN_PINT = {
    "year": "common_year",
    "month": "common_month",
    "decade": "common_decade",
    "century": "common_century",
    "acre": "international_acre",
    "stick": "stick_of_butter",
    **{
        f"square_{each}": f"{each} ** 2"
        for each in ("centimeter", "meter", "kilometer", "inch", "foot", "yard", "mile")
    },
}
_DEFINITIONS = (
    "common_month = common_year / 12",
    "common_decade = 10 * common_year",
    "common_century = 100 * common_year",
    "international_acre = 4840 * yard ** 2",
    "stick_of_butter = cup / 2",
)
#: A cook measures these in halves, thirds and quarters.
SPOONED = ("cup", "tablespoon", "teaspoon", "stick")
#: Above this, a temperature is an oven's and needs no decimal. Below it, it may be a child's.
_HOTTER_THAN_A_FEVER = {"celsius": 45, "fahrenheit": 113, "kelvin": 0}


@cache
def _registry() -> "UnitRegistry[Any]":
    """Made on first use, since it takes about half a second."""
    from pint import UnitRegistry

    registry: UnitRegistry[Any] = UnitRegistry()
    for definition in _DEFINITIONS:
        registry.define(definition)
    return registry


def converted(amount: Fraction, unit: str, target: str) -> Fraction:
    value = _registry().Quantity(float(amount), _IN_PINT.get(unit, unit)).m_as(_IN_PINT.get(target, target))
    # Floating point gives 15.999999999999998 tablespoons to the cup.
    exact = Fraction(f"{round(value, 11) if unit in TEMPERATURES else value:.12g}")
    simple = exact.limit_denominator(12)
    return simple if abs(simple - exact) <= abs(exact) / 10**10 else exact


def measure_the_same(unit: str, other: str) -> bool:
    first, second = (_registry().Unit(_IN_PINT.get(each, each)).dimensionality for each in (unit, other))
    return bool(first == second)


def say_amount(
    value: Fraction, label: Token, language: Language, is_given: bool = False, is_a_fraction: bool = False
) -> Rounded:
    """ "227 grams", "half a US cup". An amount that the speaker has given is not rounded."""
    is_spooned = is_a_fraction or (label.name in SPOONED and not is_given)
    if label.kind == "unit" and is_spooned and (words := as_fraction(value, language, KITCHEN)):
        unit = say_name("unit", label.name, language, is_plural=value > 1)
        if value > 1:
            return Rounded(language.fill("measures_amount", number=words, unit=unit), True)
        article = "an" if Sentence(unit, (), language).match("<measures_takes_an>") else "a"
        reply = "measures_half" if value == Fraction(1, 2) else "measures_part"
        return Rounded(language.fill(f"{reply}_{article}", number=words, unit=unit), True)
    if label.kind == "money":
        number = rounded(value, 2, language, keeps_zeros=round(value, 2).denominator > 1)
        if value >= 0 and (reply := f"measures_price_{label.name}") in language.replies:
            return number._replace(words=language.fill(reply, number=number.words))
    elif is_given:
        number = Rounded(in_full(value, language), True)
    elif label.name in TEMPERATURES:
        number = rounded(value, int(value <= _HOTTER_THAN_A_FEVER[label.name]), language)
    elif not (number := rounded(value, places_for(value, 4), language)).is_exact:
        number = rounded(value, places_for(value, 3), language)
    unit = say_name(label.kind, label.name, language, is_plural=number.words != "1")
    return Rounded(language.fill("measures_amount", number=number.words, unit=unit), number.is_exact)
