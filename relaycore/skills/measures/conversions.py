"""Parses a conversion: "8 ounces in grams", "how many cups of flour is 250 grams"."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from relaycore.skills.measures.tokens import Token
from relaycore.skills.measures.units import SPOONED, TEMPERATURES

#: "5 feet 10" is of inches, and "pounds and ounces" is one amount.
SMALLER = {"foot": "inch", "stone": "pound", "pound": "ounce", "hour": "minute", "minute": "second"}
#: What "convert 5 miles" is converted to.
_COUNTERPARTS = {"celsius": "fahrenheit", "kilometer": "mile", "kilogram": "pound", "gram": "ounce", "meter": "foot"}
_COUNTERPARTS |= {"centimeter": "inch", "milliliter": "fluid_ounce", "kilometer_per_hour": "mile_per_hour"}
_COUNTERPARTS |= {second: first for first, second in _COUNTERPARTS.items()}
_JOINING = {"filler", "to", "into", "and", "of", "from", "with", "between", "difference", "equals", "it", "weigh"}
_JOINING |= {"how_many", "convert"}


@dataclass(frozen=True, repr=False)
class Amount:
    #: None if no number was said: "cups to litres".
    number: Token | None
    unit: Token

    @property
    def value(self) -> Fraction:
        return self.number.value if self.number else Fraction(1)


#: Amounts that belong together, after "how_many" if that asks for them.
Group = tuple[str, list[Amount]]


@dataclass(frozen=True, repr=False)
class Conversion:
    #: Several add up: "5 feet 10 inches".
    given: tuple[Amount, ...]
    targets: tuple[Token, ...]
    ingredient: str = ""

    @property
    def is_of_money(self) -> bool:
        return any(each.kind == "money" for each in (*self.targets, *(amount.unit for amount in self.given)))


def parse_conversion(tokens: Sequence[Token], before: Conversion | None = None) -> Conversion | None:
    """None unless all the tokens make one conversion. With the one `before`, they may change a part of that."""
    ingredients = {each.name for each in tokens if each.kind == "ingredient"}
    groups = _groups([each for each in _signed(tokens) if each.kind != "ingredient"], before)
    if groups is None or len(ingredients) > 1:
        return None
    ingredient = next(iter(ingredients), "")
    if before and len(groups) < 2:
        return _amended(before, groups, ingredient)
    if len(groups) == 1:
        groups = _with_a_target(*groups[0], {each.kind for each in tokens})
    if len(groups) != 2:
        return None
    # The target follows "how many", or has no number, or else it comes second.
    (_, given), (_, wanted) = sorted(groups, key=lambda group: (group[0] == "how_many", not group[1][0].number))
    if any(each.value != 1 for each in wanted):
        return None
    return _with_its_degrees(Conversion(tuple(given), tuple(each.unit for each in wanted), ingredient))


def _signed(tokens: Sequence[Token]) -> list[Token]:
    signed: list[Token] = []
    for token in tokens:
        if token.kind == "number" and signed and signed[-1].kind in ("minus", "negative"):
            signed[-1] = replace(token, value=-token.value)
        else:
            signed.append(token)
    return signed


def _groups(tokens: list[Token], before: Conversion | None) -> list[Group] | None:
    groups: list[Group] = []
    joints: list[str] = []
    index = 0
    while index < len(tokens):
        token, following = tokens[index], tokens[index + 1 : index + 2]
        index += 1
        if token.kind in _JOINING:
            joints.append(token.kind)
            continue
        last = groups[-1][1][-1] if groups else None
        if token.kind in ("unit", "money"):
            amount = Amount(None, token)
        elif token.kind == "number" and following and following[0].kind in ("unit", "money"):
            amount, index = Amount(token, following[0]), index + 1
        elif token.kind == "number" and last and last.number and joints == ["and"] and token.is_a_fraction:
            # "A cup and a half".
            groups[-1][1][-1], joints = Amount(replace(token, value=last.value + token.value), last.unit), []
            continue
        elif token.kind == "number" and last and last.number and not joints and last.unit.name in SMALLER:
            amount = Amount(token, replace(last.unit, name=SMALLER[last.unit.name]))
        elif token.kind == "number" and not groups:
            # "350 in Celsius", or "and 400?".
            amount = Amount(token, before.given[0].unit if before else replace(token, kind="unit", name="degree"))
        else:
            return None
        if last and set(joints) <= {"and"} and bool(last.number) == bool(amount.number) and (joints or amount.number):
            groups[-1][1].append(amount)
        else:
            groups.append(("how_many" if "how_many" in joints else "", [amount]))
        joints = []
    return groups


def _with_a_target(joint: str, amounts: list[Amount], kinds: set[str]) -> list[Group]:
    """For "between cups and litres", "convert 5 miles" and "how much does a cup of flour weigh"."""
    first = amounts[0]
    if len(amounts) == 2 and not first.number and joint != "how_many":
        return [("", amounts[:1]), ("", amounts[1:])]
    counterpart = _COUNTERPARTS.get(first.unit.name) if "convert" in kinds and first.number else None
    if {"ingredient", "weigh"} <= kinds and first.number and first.unit.name in SPOONED:
        counterpart = "gram"
    return [("", amounts), ("", [Amount(None, replace(first.unit, name=counterpart))])] if counterpart else []


def _amended(before: Conversion, groups: list[Group], ingredient: str) -> Conversion | None:
    """ "And in grams?", "What about 12 ounces?", "And sugar?"."""
    changed = replace(before, ingredient=ingredient or before.ingredient)
    if not groups:
        return changed if ingredient else None
    ((_, amounts),) = groups
    if amounts[0].number:
        return _with_its_degrees(replace(changed, given=tuple(amounts)))
    return _with_its_degrees(replace(changed, targets=tuple(each.unit for each in amounts)))


def _with_its_degrees(conversion: Conversion) -> Conversion | None:
    """Degrees of no scale are of the other one."""
    (first, *more), target = conversion.given, conversion.targets[0]
    if first.unit.name == "degree" and target.name in TEMPERATURES[:2] and first.number and not more:
        return replace(conversion, given=(Amount(first.number, replace(first.unit, name=_COUNTERPARTS[target.name])),))
    names = [each.name for each in (*conversion.targets, *(amount.unit for amount in conversion.given))]
    return None if "degree" in names else conversion
