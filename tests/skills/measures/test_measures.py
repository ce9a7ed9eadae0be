"""Sums and conversions. A wrong number is worse than a refusal."""

import random
from datetime import UTC, datetime
from fractions import Fraction

import pytest

from relaycore import Prompt
from relaycore.language.grammar.responder import Sentences
from relaycore.skills.measures.arithmetic import Impossible, value_of
from relaycore.skills.measures.names import names_in
from relaycore.skills.measures.problems import answer_to, problem_in
from relaycore.skills.measures.units import measure_the_same
from relaycore.values import Exchange


@pytest.fixture
def english(shared_hub):
    return shared_hub.host.skills.grammar.language


@pytest.fixture
def talk(shared_hub):
    """The reply to the last of some lines that are said one after another."""
    sentences = Sentences(shared_hub.host.skills.grammar)

    def last_reply(lines):
        history = ()
        for words in lines.split(" | "):
            reply = sentences.respond(Prompt(words, datetime(2027, 3, 2, tzinfo=UTC), history=history))
            history += (Exchange(words, (), reply or ""),)
        return reply

    return last_reply


def test_sums(talk):
    expected = {
        "what's six times nine": "6 times 9 is 54.",
        "what are seven eights": "7 times 8 is 56.",
        "what's 2 + 3 * 4": "2 plus 3 times 4 is 14.",
        "what's (2 + 3) × 4?": "(2 plus 3) times 4 is 20.",  # noqa: RUF001
        "what's 24/2/3": "24 divided by 2 divided by 3 is 4.",
        "what's 6 divided by 1/2": "6 divided by a half is 12.",
        "take 19 away from 6": "6 minus 19 is minus 13.",
        "what's 0.1 plus point two": "0.1 plus 0.2 is 0.3.",
        "add two hundred and fifty and ten": "The sum of 250 and 10 is 260.",
        "what's 1.5 million over 7": "1,500,000 divided by 7 is about 214,285.71.",
        "what's a 15% tip on $64": "15 percent of $64 is $9.60.",
        "what's 80 plus 15 percent": "80 plus 15 percent is 92.",
        "what's 25 percent off 90": "25 percent off 90 is 67.5.",
        "what percent of 80 is 20": "20 out of 80 is 25 percent.",
        "what's half of 7": "Half of 7 is 3 and a half.",
        "what's half of 3/4 cup": "Half of three quarters of a US cup is three eighths of a US cup.",
        "what's 3/8 as a decimal": "Three eighths is 0.375.",
        "what's 2 to the tenth": "2 to the power of 10 is 1,024.",
        "cube root of 27": "The cube root of 27 is 3.",
        "what's the square root of 2": "The square root of 2 is about 1.41.",
        "what's the average of 12, 15 and 21": "The average of 12, 15 and 21 is 16.",
        "is 7 times 8 54": "No. 7 times 8 is 56.",
        "what's 6 times 9 | and times three? | now divide that by 4": "162 divided by 4 is 40.5.",
        "what's 1 divided by 0": "Nothing can be divided by zero.",
        "9 to the power of 9 to the power of 9": "That number is too large for me.",
        "what's the square root of minus 4": "That has no answer in ordinary numbers.",
    }
    assert {words: talk(words) for words in expected} == expected


def test_conversions(talk):
    expected = {
        "how many grams is 6 oz": "6 ounces is about 170 grams.",
        "6 ounces is how many ml": "6 US fluid ounces is about 177 millilitres.",
        "how many ounces in a cup of flour": "1 US cup of flour is about 4.41 ounces.",
        "how many ounces in a UK pint": "1 UK pint is 20 UK fluid ounces.",
        "how many cups in a tablespoon": "1 tablespoon is 0.0625 US cups. 1 US cup is 16 tablespoons.",
        "how many tablespoons in a third of a cup": "A third of a US cup is 5 and a third tablespoons.",
        "how many ml in a cup and a half": "1 and a half US cups is about 355 millilitres.",
        "how many grams in a stick of butter": "1 stick of butter is about 113 grams.",
        "how much does a cup of sugar weigh": "1 US cup of sugar is about 200 grams.",
        "how many grams in a cup of almond flour": "That depends on what it is. 1 US cup is about 125 grams of flour, "
        "200 grams of sugar or 227 grams of butter.",
        "2 cups in grams | rice": "2 US cups of dry rice is about 370 grams.",
        "what's 400 degrees in celsius": "400 degrees Fahrenheit is about 204 degrees Celsius.",
        "what's 38.5°C in °F": "38.5 degrees Celsius is 101.3 degrees Fahrenheit.",
        "what's -5 C in F | and 10?": "10 degrees Celsius is 50 degrees Fahrenheit.",
        "I'm 5 foot 7, what's that in cm?": "5 feet 7 inches is about 170 centimetres.",
        "what's 3.5 kilos in pounds and ounces": "3.5 kilograms is about 7 pounds and 11.5 ounces.",
        "60 mph in km/h": "60 miles an hour is about 96.6 kilometres an hour.",
        "how many days in a year | and in hours": "1 year is 8,760 hours.",
        "how many miles in a kilogram": "Those measure different things, so I can't convert between them.",
        "what's 20 pounds in dollars": "I can't convert money, because I don't have exchange rates.",
    }
    assert {words: talk(words) for words in expected} == expected


def test_no_part_of_other_words_is_taken_for_a_problem(english):
    talk = [
        "half an hour",
        "a quarter of an hour",
        "add five minutes",
        "ten to nine",
        "2 cups of flour",
        "three times a day",
    ]
    assert [words for words in talk if problem_in(words, english)] == []
    beyond = ["the sine of 30 plus 5", "x squared plus 4", "1,5 times 2", "1e5 times 2", "2 cups plus 3 tablespoons"]
    beyond += ["how many 1/4 cups in a cup", "the sum of fifteen ninety nine and six", "__import__('os') + 1"]
    assert [words for words in beyond if problem_in(words, english, is_asked=True, may_be_amid_talk=True)] == []


def test_a_written_sum_has_its_usual_precedence(english):
    rng = random.Random(1)
    for _ in range(25):
        a, b, c, d = (Fraction(rng.randint(1, 999)) for _ in range(4))
        for words, value in {
            f"{a} - {b} * {c} + {d}": a - b * c + d,
            f"{a} / {b} / ({c} + {d})": a / b / (c + d),
            f"{a}-{b}-{c}^2": a - b - c**2,
        }.items():
            assert value_of(problem_in(words, english, is_asked=True)) == value, words


@pytest.mark.slow
def test_any_mix_of_words_is_answered_or_refused(english):
    rng = random.Random(2)
    words = "0 1 2 0.5 1/3 -4 999999999999 twenty half a point of plus times / ^ % ( ) root factorial and by from add "
    words += "average cups grams ounces flour celsius degrees foot dollars in to how_many convert is equals that"
    for _ in range(1500):
        text = " ".join(rng.choices(words.split(), k=rng.randint(1, 6))).replace("_", " ")
        try:
            problem = problem_in(text, english, is_asked=True, may_be_amid_talk=True)
            assert problem is None or answer_to(problem, english).endswith("."), text
        except Impossible as reason:
            assert str(reason) in english.replies


def test_pint_knows_every_unit(english):
    assert all(measure_the_same(name, name) for kind, name in names_in(english).values() if kind == "unit")


def test_an_answer_sounds_right(english, talk):
    assert english.speakable(talk("is 7 times 8 54")) == "No. 7 times 8 is 56."
    assert english.speakable(talk("what's 1234567 plus 0.5")) == "1,234,567 plus 0.5 is 1,234,567.5."


def test_the_tool_answers_and_refuses(family):
    assert family.call("Ada", "calculate", question="15% of 80").text == "15 percent of 80 is 12."
    refused = [
        family.call("Ada", "calculate", question=each).refusal for each in ("1/0", "soup", "(" * 200, "1+" * 101)
    ]
    assert refused == ["by_zero", "unread", "unread", "too_long"]
    assert family.say("Ada", "Help with my homework, what's 144 over 12?").reply == "144 divided by 12 is 12."
