"""Templates match as a backtracking matcher would. Python's `re` is the reference."""

import random
import re
from datetime import UTC, datetime

import pytest

from benchmarks.support.english import SKILLS
from relaycore.language.loading import load_language
from relaycore.language.sentence import Sentence

ENGLISH = load_language("en")


def made_up(rng, depth):
    """A template over the words a, b and c, and the same as a regular expression over those letters."""
    if not depth:
        return rng.choice([*zip("abc", "abc", strict=True), ("<word>", "."), ("<end>", "$"), ("...", ".{0,21}?")])
    (one, first), (other, second) = made_up(rng, depth - 1), made_up(rng, rng.randrange(depth))
    return rng.choice(
        [
            *[(f"{one} {other}", first + second)] * 3,
            (f"({one} | {other})", f"(?:{first}|{second})"),
            (f"[{one}]", f"(?:{first})?"),
            (f"(a {one})*", f"(?:a{first}){{0,4}}"),
            (f"!({one}) {other}", f"(?!{first}){second}"),
            (f"&({one}) {other}", f"(?={first}){second}"),
        ]
    )


def test_it_finds_what_backtracking_finds():
    rng = random.Random(0)
    for _ in range(1000):
        (one, first), (other, second), letters = made_up(rng, 3), made_up(rng, 2), "".join(rng.choices("abc", k=7))
        start, end = sorted(rng.choices(range(8), k=2))
        found = Sentence(" ".join(letters), (), ENGLISH).search(f"{{slot:{one}}} {other}", start, end)
        expected = re.compile(f"({first}){second}").search(letters, start, end)
        assert (found and (found.start, found.end, found.slots["slot"])) == (
            expected and (*expected.span(), expected.span(1))
        )


@pytest.mark.parametrize(
    ("template", "span"),
    [("<colon> <word>", (1, 2)), ("<word> <stop>", (2, 3)), ("eggs ... milk", None), ("<start> milk", (4, 5))],
)
def test_pauses_are_places_and_skipping_ends_with_the_sentence(template, span):
    found = Sentence("Buy: eggs, jam. Also. Milk", (), ENGLISH).search(template)
    assert (found and (found.start, found.end)) == span


def test_each_tail_of_a_long_run_of_requests_is_read_once(monkeypatch):
    grammar, read = SKILLS.grammar, []
    real = grammar._requests_in
    monkeypatch.setattr(grammar, "_requests_in", lambda words, *rest: read.append(words.text) or real(words, *rest))
    grammar.requests_in(Sentence("set a timer and " * 18, (), grammar.language), datetime.now(UTC))
    assert len(read) == len(set(read)) > 1
