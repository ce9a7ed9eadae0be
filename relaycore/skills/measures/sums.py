"""Parses a sum: "7 times 8", "subtract 4 from 10", "the average of 3, 7 and 9". Nothing is ever evaluated as code."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction

from relaycore.skills.measures.arithmetic import Sum, power_of_its_label
from relaycore.skills.measures.tokens import Token

_LISTS = {"add": "total", "total": "total", "average": "average", "product": "product"}
_PREFIXES = {"minus": "negative", "negative": "negative", "root": "root", "cube_root": "cube_root"}
_PREFIXES |= {"double": "double", "triple": "triple", "square": "squared", "cube": "cubed"}
_SUFFIXES = {"percent": "percent", "squared": "squared", "cubed": "cubed", "factorial": "factorial"}
_SUFFIXES |= {"doubled": "double", "tripled": "triple"}
_FACTORS = {"times": "times", "x": "times", "by": "times", "of": "of", "divided": "divided", "over": "divided"}
_FACTORS |= {"out_of": "divided", "off": "off", "tip": "tip", "modulo": "remainder"}
_TERMS = {"plus": "plus", "add": "plus", "minus": "minus", "subtract": "minus", "take_away": "minus"}
#: "Take 5, and then divide it by 3": what each verb does to the result so far.
_STEPS = {"add": "plus", "plus": "plus", "subtract": "minus", "take_away": "minus", "minus": "minus"}
_STEPS |= {"multiply": "times", "times": "times", "divide": "divided", "divided": "divided"}
_HALF = Sum("number", number=Token("number", 0, 0, Fraction(1, 2), is_a_fraction=True))


class _NoSum(Exception):
    pass


def parse_sum(tokens: Sequence[Token], before: Sum | None = None) -> Sum | None:
    """None unless all the tokens make one sum. With the sum `before`, they must go on from it: "times three"."""
    parser = _Parser([each for each in tokens if each.kind != "filler"])
    try:
        sum_ = parser.steps(before or parser.statement())
    except _NoSum:
        return None
    labels = {(each.label.kind, each.label.name) for each in sum_.leaves() if each.label}
    is_whole = parser.is_done and sum_.parts and sum_ is not before
    return sum_ if is_whole and len(labels) <= 1 and power_of_its_label(sum_) is not None else None


class _Parser:
    def __init__(self, tokens: list[Token]) -> None:
        self._tokens, self._at = tokens, 0

    @property
    def is_done(self) -> bool:
        return self._at == len(self._tokens)

    def statement(self) -> Sum:
        if verb := self._take(*_LISTS):
            is_its_own = _LISTS[verb] == "total" and self._is_only_one()
            return self._expression() if is_its_own else Sum(_LISTS[verb], self._list())
        if self._take("subtract", "take_away", "take"):
            first = self._expression()
            self._take("take_away")
            return Sum("minus", (_bracketed(self._expression()), _bracketed(first))) if self._take("from") else first
        if verb := self._take("multiply", "divide"):
            first = self._unary()
            joint = self._need("by", "and", "with", "times", "into", "between")
            second = self._unary()
            # "Divide 4 into 20" is a school's way to say 20 divided by 4, but "divide 20 into 4" shares 20 out.
            if joint == "into" and first.number and second.number and first.number.value < second.number.value:
                first, second = second, first
            return Sum("times" if verb == "multiply" else "divided", (first, second))
        if self._take("difference"):
            return Sum("difference", self._pair("and"))
        if self._take("remainder"):
            return Sum("remainder", self._pair("divided", "over", "by", part=self._unary))
        if self._take("how_many_times"):
            return Sum("divided", self._pair("into", "to")[::-1])
        if self._take("what_percent"):
            is_whole_first = self._take("of")
            parts = self._pair("of", "out_of", "over", part=self._unary, may_lack_joint=True)
            return Sum("percentage", parts[::-1] if is_whole_first else parts)
        if self._take("halve"):
            return Sum("of", (_HALF, self._unary()))
        return self._after_its_first_part(self._expression())

    def steps(self, sum_: Sum) -> Sum:
        while not self.is_done:
            self._take("and")
            if verb := self._take("double", "triple", "square", "cube", "squared", "cubed", "doubled", "root", "halve"):
                operation = _PREFIXES.get(verb) or _SUFFIXES.get(verb)
                self._take("of")
                self._take("it")
                sum_ = Sum(operation, (_bracketed(sum_),)) if operation else Sum("of", (_HALF, _bracketed(sum_)))
            elif self._peek() == "number" and "it" in (self._peek(2), self._peek(3)):
                # "Half of that", "20 percent of that".
                share = self._suffixed()
                self._need("of")
                self._need("it")
                sum_ = Sum("of", (share, _bracketed(sum_)))
            else:
                self._take("it")
                operation = _STEPS[self._need(*_STEPS)]
                self._take("it")
                self._take("by")
                sum_ = Sum(operation, (_bracketed(sum_), self._unary()))
                if self._take("to", "from"):
                    self._need("it")
        return sum_

    def _after_its_first_part(self, first: Sum) -> Sum:
        if self._take("what_percent"):
            self._need("of")
            return Sum("percentage", (first, self._unary()))
        if self._take("as_percent"):
            if self._take("of"):
                return Sum("percentage", (first, self._unary()))
            return Sum("percentage", first.parts if first.operation == "divided" else (first,))
        if self._take("as_decimal"):
            return Sum("decimal", (first,))
        if joint := self._take("from", "less_than", "more_than"):
            return Sum("plus" if joint == "more_than" else "minus", (_bracketed(self._expression()), _bracketed(first)))
        if not first.parts and (self._peek(), self._peek(1)) == ("and", "number"):
            self._need("and")
            return Sum("plus", (first, self._unary()))
        return first

    def _is_only_one(self) -> bool:
        """Whether "add" is followed by a sum of its own: "add 5 plus 18 minus 4"."""
        kinds = {each.kind for each in self._tokens[2:]}
        return bool(kinds & {"plus", "minus"}) and not kinds & {"and", "to"}

    def _list(self) -> tuple[Sum, ...]:
        parts = [self._unary()]
        while "number" in (self._peek(), self._peek(1) if self._peek() in ("and", "to", "with", "plus") else None):
            is_joined = self._take("and", "to", "with", "plus")
            # With nothing between them, "fifteen ninety nine" may be one price.
            if not is_joined and not self._tokens[self._at].stands_apart:
                raise _NoSum
            parts.append(self._unary())
        if len(parts) < 2:
            raise _NoSum
        return tuple(parts)

    def _pair(
        self, *joints: str, part: Callable[[], Sum] | None = None, may_lack_joint: bool = False
    ) -> tuple[Sum, Sum]:
        first = (part or self._expression)()
        if not self._take(*joints) and not may_lack_joint:
            raise _NoSum
        return first, (part or self._expression)()

    def _expression(self) -> Sum:
        sum_ = self._term()
        while self._peek(1) not in ("from", "it") and (joint := self._take(*_TERMS)):
            sum_ = Sum(_TERMS[joint], (sum_, self._term()))
        return sum_

    def _term(self) -> Sum:
        sum_ = self._unary()
        while True:
            if self._peek(1) != "it" and (joint := self._take(*_FACTORS)):
                if joint in ("of", "tip") and not _is_a_share(sum_):
                    raise _NoSum
                self._take("of" if joint == "off" else "by" if joint == "times" else "")
                sum_ = Sum(_FACTORS[joint], (sum_, self._unary()))
            elif self._take("times_table"):
                sum_ = Sum("times", (sum_, Sum("number", number=self._tokens[self._at - 1])))
            elif self._peek() == "number" and sum_.number and sum_.number.value == Fraction(1, 2) and not sum_.label:
                sum_ = Sum("of", (sum_, self._unary()))
            else:
                return sum_

    def _unary(self) -> Sum:
        if prefix := self._take(*_PREFIXES):
            self._take("of")
            return Sum(_PREFIXES[prefix], (self._unary(),))
        sum_ = self._suffixed()
        if self._take("power"):
            return Sum("power", (sum_, self._unary()))
        if self._peek() == "ordinal_power":
            self._at += 1
            return Sum("power", (sum_, Sum("number", number=self._tokens[self._at - 1])))
        return sum_

    def _suffixed(self) -> Sum:
        sum_ = self._atom()
        while suffix := self._take(*_SUFFIXES):
            sum_ = Sum(_SUFFIXES[suffix], (sum_,))
        return sum_

    def _atom(self) -> Sum:
        if self._take("open"):
            inner = self._expression()
            self._need("close")
            return _bracketed(inner)
        if self._take("pi"):
            return Sum("pi", number=Token("number", 0, 0, Fraction(math.pi)))
        self._need("number")
        number = self._tokens[self._at - 1]
        label = self._tokens[self._at - 1] if self._take("unit", "money") else None
        return Sum("number", number=number, label=label)

    def _peek(self, ahead: int = 0) -> str | None:
        return self._tokens[self._at + ahead].kind if self._at + ahead < len(self._tokens) else None

    def _take(self, *kinds: str) -> str | None:
        if (kind := self._peek()) not in kinds:
            return None
        self._at += 1
        return kind

    def _need(self, *kinds: str) -> str:
        if kind := self._take(*kinds):
            return kind
        raise _NoSum


def _is_a_share(sum_: Sum) -> bool:
    """Whether "of" after it multiplies, as it does not in "3 of 10"."""
    last = sum_.parts[-1] if sum_.operation in ("of", "times") else sum_
    return last.operation == "percent" or bool(last.number and last.number.value.denominator > 1)


def _bracketed(sum_: Sum) -> Sum:
    return Sum("brackets", (sum_,)) if len(sum_.parts) > 1 else sum_
