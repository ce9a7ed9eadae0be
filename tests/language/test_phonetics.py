import pytest

from benchmarks.support.english import SKILLS
from relaycore.language.names import confusable, mistyped
from relaycore.language.pack import Pronunciation
from relaycore.language.phonetics import distance
from relaycore.language.pronouncing import respelt

ENGLISH = SKILLS.language


@pytest.mark.parametrize(
    ("heard", "name"),
    [("Risa", "Rhys"), ("Layler", "Leila"), ("Chevonne", "Siobhan"), ("coffee", "Kofi"), ("Meyer", "Maya")],
)
def test_names_are_near_by_how_they_are_said_and_not_by_their_letters(heard, name):
    assert confusable(heard, [name], ENGLISH)
    assert not confusable(heard, ["Hannah", "Dad", "Peter", "Omar"], ENGLISH)


@pytest.mark.parametrize(
    ("typed", "name", "is_a_slip"),
    [
        ("Maria", "Mary", False),
        ("Maria", "Marty", False),
        ("Ken", "Ben", False),
        ("Tom", "Mom", False),
        ("Hannha", "Hannah", True),
        ("Aaron", "Erin", True),
        ("Shivon", "Siobhan", True),
    ],
)
def test_a_typed_name_is_doubted_only_for_a_slip(typed, name, is_a_slip):
    assert mistyped(typed, [name], ENGLISH) == is_a_slip


def test_a_language_with_no_pronunciations_compares_letters():
    plain = ENGLISH.model_copy(update={"pronunciation": Pronunciation()})
    assert [distance("Anke", each, plain) for each in ("Anke", "Anka", "Otto", "")] == [0, 0.25, 1, 2]


def test_only_a_whole_name_with_its_capital_is_respelt():
    said = respelt("Will's friend Willa will write to Will@example.org", {"Will": "vill"})
    assert said == "Vill's friend Willa will write to Will@example.org"
