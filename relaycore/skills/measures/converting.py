"""Answers a conversion. Between a weight and a volume, it goes by the ingredient."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from relaycore.language.pack import Language
from relaycore.skills.measures.arithmetic import LARGEST, Impossible
from relaycore.skills.measures.conversions import SMALLER, Conversion
from relaycore.skills.measures.names import say_name
from relaycore.skills.measures.rounding import Rounded, places_for
from relaycore.skills.measures.tokens import OTHER, Token
from relaycore.skills.measures.units import TEMPERATURES, converted, measure_the_same, say_amount

#: The grams in a level US cup, as recipes usually count them. Flour varies most, from 120 to 140.
_GRAMS_IN_A_CUP = {
    "flour": 125, "sugar": 200, "brown_sugar": 213, "icing_sugar": 120, "butter": 226.8, "rice": 185, "oats": 90,
    "cocoa": 85, "honey": 340, "salt": 288, "water": 237, "milk": 244, "cream": 238, "oil": 218,
}  # fmt: skip
#: Their ounces are fluid ones.
_LIQUIDS = ("water", "milk", "cream", "oil")
#: These are told when no ingredient was named.
_USUAL = ("flour", "sugar", "butter")


def say_conversion(conversion: Conversion, language: Language) -> str:
    """Raises `Impossible`."""
    if conversion.is_of_money:
        raise Impossible("measures_no_rates")
    if any(abs(each.value) >= LARGEST for each in conversion.given):
        raise Impossible("measures_too_large")
    conversion = _with_its_ounces(conversion)
    given, targets, ingredient = conversion.given, conversion.targets, conversion.ingredient
    unit, ingredient = given[0].unit.name, "" if ingredient == OTHER else ingredient
    if not all(measure_the_same(unit, each.unit.name) for each in given) or (len(given) > 1 and unit in TEMPERATURES):
        raise Impossible("measures_unlike")
    total = sum((converted(each.value, each.unit.name, unit) for each in given), Fraction())
    said = " ".join(
        say_amount(each.value, each.unit, language, True, bool(each.number and each.number.is_a_fraction)).words
        for each in given
    )
    if all(measure_the_same(unit, each.name) for each in targets):
        result = _say_in(converted(total, unit, targets[0].name), targets, language)
    elif not all(_needs_a_density(unit, each.name) for each in targets):
        raise Impossible("measures_unlike")
    elif ingredient:
        result = _say_in(_by_density(total, unit, targets[0].name, ingredient), targets, language)._replace(
            is_exact=False
        )
    else:
        amounts = [
            _of(_say_in(_by_density(total, unit, targets[0].name, each), targets[:1], language).words, each, language)
            for each in _USUAL
        ]
        return language.say("measures_depends", given=said, amounts=language.series(amounts, "or"))
    words = result.words if result.is_exact else language.fill("measures_about", amount=result.words)
    answer = language.say("measures_is", question=_of(said, ingredient, language), answer=words)
    return (
        f"{answer} {reverse}"
        if total == 1 and (reverse := _the_other_way(given[0].unit, targets[0], language))
        else answer
    )


def _the_other_way(unit: Token, target: Token, language: Language) -> str | None:
    """Whoever asks how many cups are in a tablespoon is better served by the 16 tablespoons in a cup."""
    if unit.name in TEMPERATURES or not measure_the_same(unit.name, target.name):
        return None
    count = converted(Fraction(1), target.name, unit.name)
    if count.denominator > 1 or count <= 1:
        return None
    one, several = say_amount(Fraction(1), target, language), say_amount(count, unit, language)
    return language.say("measures_is", question=one.words, answer=several.words)


def _with_its_ounces(conversion: Conversion) -> Conversion:
    """Beside a volume, ounces are fluid ones unless they are of something dry. A UK measure makes them UK ones."""
    units = [each.name for each in (*conversion.targets, *(amount.unit for amount in conversion.given))]
    if "stick" in units:
        conversion = replace(conversion, ingredient="butter")
    is_fluid = conversion.ingredient in ("", OTHER, *_LIQUIDS) and any(
        measure_the_same(each, "liter") for each in units
    )
    is_weighed = any(each != "ounce" and measure_the_same(each, "gram") for each in units)
    renamed = {"ounce": "fluid_ounce"} if is_fluid and not is_weighed and "fluid_ounce" not in units else {}
    if any(each.startswith("imperial_") for each in units):
        renamed = dict.fromkeys((*renamed, "fluid_ounce"), "imperial_fluid_ounce")

    def rename(unit: Token) -> Token:
        return replace(unit, name=renamed.get(unit.name, unit.name))

    given = tuple(replace(each, unit=rename(each.unit)) for each in conversion.given)
    return replace(conversion, given=given, targets=tuple(map(rename, conversion.targets)))


def _needs_a_density(unit: str, target: str) -> bool:
    return any(
        measure_the_same(a, "liter") and measure_the_same(b, "gram") for a, b in ((unit, target), (target, unit))
    )


def _by_density(amount: Fraction, unit: str, target: str, ingredient: str) -> Fraction:
    grams = Fraction(_GRAMS_IN_A_CUP[ingredient])
    if measure_the_same(unit, "gram"):
        value = converted(converted(amount, unit, "gram") / grams, "cup", target)
    else:
        value = converted(converted(amount, unit, "cup") * grams, "gram", target)
    # No density is known to more digits than this.
    return round(value, places_for(value, 3))


def _say_in(value: Fraction, targets: Sequence[Token], language: Language) -> Rounded:
    """`value` is in the first of them."""
    first, last = targets[0], targets[-1]
    if len(targets) == 2 and SMALLER.get(first.name) == last.name and value > 0:
        in_one = converted(Fraction(1), first.name, last.name)
        whole, rest = divmod(round(value * in_one, 1), in_one)
        parts = [
            say_amount(Fraction(count), unit, language).words for count, unit in ((whole, first), (rest, last)) if count
        ]
        if parts:
            return Rounded(language.series(parts), (whole + rest / in_one) == value)
    amounts = [say_amount(converted(value, first.name, each.name), each, language) for each in targets]
    return Rounded(language.series([each.words for each in amounts], "or"), all(each.is_exact for each in amounts))


def _of(amount: str, ingredient: str, language: Language) -> str:
    if not ingredient:
        return amount
    return language.fill("measures_of", amount=amount, ingredient=say_name("ingredient", ingredient, language))
