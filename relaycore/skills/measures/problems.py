"""Reads a question as a sum or a conversion, and answers it."""

from dataclasses import dataclass
from itertools import dropwhile, takewhile

from relaycore.language.pack import Language
from relaycore.language.sentence import Sentence
from relaycore.skills.measures.arithmetic import Impossible, Sum, label_of, say_result, say_sum, value_of
from relaycore.skills.measures.conversions import Conversion, parse_conversion
from relaycore.skills.measures.converting import say_conversion
from relaycore.skills.measures.sums import parse_sum
from relaycore.skills.measures.tokens import Token, spelt_out, tokens_in

#: The most in one question.
CHARACTERS = 200
#: This bounds how deeply a sum can nest.
_MOST_TOKENS = 60
#: These make words a sum with no "what is" before them. "Half of six" or "five over three" may be about anything.
_PLAINLY_A_SUM = {
    "plus", "minus", "times", "divided", "root", "cube_root", "squared", "cubed", "power", "ordinal_power", "factorial",
    "multiply", "divide", "subtract", "add", "average", "total", "product", "how_many_times", "what_percent", "x",
    "double", "triple", "halve", "take", "take_away", "divisible",
}  # fmt: skip
_JOINTS = {"filler", "unknown", "it", "and", "to", "with", "from", "by", "equals"}


@dataclass(frozen=True, repr=False)
class Claim:
    """ "Is 7 times 8 54?", or with `divides`: "Is 126 divisible by 8?"."""

    first: Sum
    second: Sum
    divides: bool = False


Problem = Sum | Conversion | Claim


def problem_in(text: str, language: Language, is_asked: bool = False, may_be_amid_talk: bool = False) -> Problem | None:
    """If it `is_asked` anyway, it needs no "what is" to tell it from talk."""
    if len(text) > CHARACTERS:
        return None
    sentence = spelt_out(text, language)
    start, end = sentence.skip("<courtesy>", 0), sentence.skip_back("<sign_off> | <measures_closing>", 0, len(sentence))
    lead = sentence.skip("<measures_lead>", min(start, end), end)
    tokens = _tokens(sentence, lead, end, may_be_amid_talk and not sentence.search("<measures_beyond>"))
    is_asked |= lead > start or sentence.search("<measures_asks_last>", end) is not None
    kinds = {each.kind for each in tokens}
    if not tokens:
        return None
    if conversion := parse_conversion(tokens):
        is_plain = kinds & {"how_many", "convert"} or (kinds & {"to", "into"} and not conversion.is_of_money)
        return conversion if is_asked or is_plain else None
    is_plain_sum = kinds & _PLAINLY_A_SUM or ("percent" in kinds and kinds & {"of", "off"})
    # "Add 5 minutes and 2 minutes" may be for a timer, and "add 2 cups and 3 cups" for a list.
    if not is_asked and (not is_plain_sum or "unit" in kinds):
        return None
    # "What does 2 plus 2 equal?" claims nothing.
    tokens = [each for each in tokens[: -1 if tokens[-1].kind == "equals" else None] if each.kind != "how_many"]
    return parse_sum(tokens) or _claim(tokens, sentence.search("<measures_asks_whether>") is not None)


def following(before: Problem, text: str, language: Language) -> Problem | None:
    """The problem that words such as "and times three" or "and in grams" make of the one before."""
    sentence = spelt_out(text[:CHARACTERS], language)
    start, end = (
        sentence.skip("<courtesy> | <measures_follow_up>", 0),
        sentence.skip_back("<sign_off>", 0, len(sentence)),
    )
    tokens = _tokens(sentence, sentence.skip("<measures_lead>", min(start, end), end), end)
    if not tokens or isinstance(before, Claim):
        return None
    if isinstance(before, Conversion):
        return parse_conversion(tokens, before)
    try:
        value = value_of(before)
    except Impossible:
        return None
    result = Token("number", 0, 0, value, is_a_fraction=before.has_fractions and 1 < value.denominator <= 100)
    return parse_sum(tokens, Sum("number", number=result, label=label_of(before))) or parse_sum(tokens)


def answer_to(problem: Problem, language: Language) -> str:
    """With the question read back. Raises `Impossible`."""
    if isinstance(problem, Conversion):
        return say_conversion(problem, language)
    if isinstance(problem, Sum):
        return language.say("measures_is", question=say_sum(problem, language), answer=say_result(problem, language))
    worked = Sum("divided", (problem.first, problem.second)) if problem.divides else problem.first
    is_so = value_of(worked).denominator == 1 if problem.divides else value_of(worked) == value_of(problem.second)
    return f"{language.say('measures_yes' if is_so else 'measures_no')} {answer_to(worked, language)}"


def _claim(tokens: list[Token], is_asked_whether: bool) -> Claim | None:
    cut = next((index for index, each in enumerate(tokens) if each.kind in ("divisible", "equals")), None)
    if cut is None and not is_asked_whether:
        return None
    sides = (tokens[:-1], tokens[-1:]) if cut is None else (tokens[:cut], tokens[cut + 1 :])
    first, second = (_number(side) or parse_sum(side) for side in sides)
    divides = cut is not None and tokens[cut].kind == "divisible"
    return Claim(first, second, divides) if first and second and (divides or first.parts) else None


def _number(tokens: list[Token]) -> Sum | None:
    kept = [each for each in tokens if each.kind != "filler"]
    return Sum("number", number=kept[0]) if [each.kind for each in kept] == ["number"] else None


def _tokens(sentence: Sentence, start: int, end: int, may_be_amid_talk: bool = False) -> list[Token]:
    """No tokens if a word is unknown, so that no part of a problem is dropped. Talk may stand before and after it."""
    tokens = []
    for token in tokens_in(sentence, start, end):
        if token.kind == "unknown" and not may_be_amid_talk:
            return []
        tokens.append(token)
    tokens = _past_the_talk(_past_the_talk(tokens)[::-1])[::-1]
    return [] if len(tokens) > _MOST_TOKENS or any(each.kind == "unknown" for each in tokens) else tokens


def _past_the_talk(tokens: list[Token]) -> list[Token]:
    talk = list(takewhile(lambda each: each.kind in _JOINTS or each.is_an_article, tokens))
    unknown = [index for index, each in enumerate(talk) if each.kind == "unknown"]
    return list(dropwhile(lambda each: each.kind in _JOINTS, tokens[unknown[-1] :])) if unknown else tokens
