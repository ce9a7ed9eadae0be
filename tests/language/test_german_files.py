"""The German language is whole, and tells the providers what suits it."""

import json
from pathlib import Path

import pytest

import relaycore
from relaycore.cli import assembly
from relaycore.inputs.files import read_toml
from relaycore.language.cues import find_cues
from relaycore.language.loading import load_language
from relaycore.language.sentence import Sentence
from relaycore.pipeline.providers import setup_for
from relaycore.plugins import Plugins
from tests.support.processes import relay

PACKAGE = Path(relaycore.__file__).parent
SKILLS = {each.parent.name: each for each in sorted(PACKAGE.glob("skills/*/languages"))}


def files_of(part, code):
    paths = [SKILLS[part] / f"{code}.toml"] if part in SKILLS else (PACKAGE / "language" / code).glob("*.toml")
    return [read_toml(path) for path in paths]


def names_in(files, section):
    return {name for file in files for name in file.get(section, ())}


@pytest.mark.parametrize("part", ["core", *SKILLS])
def test_nothing_is_left_to_be_said_in_english(part):
    english, german = files_of(part, "en"), files_of(part, "de")
    assert names_in(english, "replies") - names_in(german, "replies") == set()
    assert names_in(english, "required_rules") - names_in(german, "rules") == set()


def test_every_skill_runs():
    assert load_language("de", (), SKILLS).skill_faults == {}


@pytest.mark.parametrize(
    ("words", "cues"),
    [
        ("Ich bin der Leo.", [("introduces", "Leo")]),
        ("ich heiße ayşe", [("introduces", "ayşe")]),
        ("Hier spricht die Oma.", [("introduces", "Oma")]),
        ("Ich bin Ernst.", [("introduces", "Ernst")]),
        ("Ich bin ernst.", []),
        ("Ich bin müde.", []),
        ("Ich bin der Torwart.", []),
        ("Ich heiße dich willkommen.", []),
        ("hannah kommst du", [("calls", "hannah")]),
        ("Hannah kommt gleich.", [("refers", "Hannah")]),
        ("Leo, hast du Hannah gesehen?", [("calls", "Leo"), ("refers", "Hannah")]),
        ("Danke, Papa.", [("thanks", "Papa")]),
        ("Danke, Schatz.", []),
        ("Sag Leo, ich bin Papa.", [("refers", "Leo"), ("refers", "Papa")]),
    ],
)
def test_the_cues_for_names(words, cues):
    sentence = Sentence(words, ("Mama", "Papa", "Leo", "Hannah", "Oma"), load_language("de"))
    assert [(each.kind, each.name) for each in find_cues(sentence)] == cues


@pytest.mark.parametrize(
    ("written", "spoken"),
    [
        ("Es ist 1:00 Uhr.", "Es ist ein Uhr."),
        ("Morgen um 6:30 Uhr.", "Morgen um 6 Uhr 30."),
        ("Am Montag, dem 15. März.", "Am Montag, dem fünfzehnten März."),
        ("Das ergibt 56. März ist kalt.", "Das ergibt 56. März ist kalt."),
        ("Er klingelt in 1 Stunde.", "Er klingelt in einer Stunde."),
        ("Das kostet 12,50 €.", "Das kostet 12 Euro 50."),
        ("Ruf 0171 2345678 an.", "Ruf 0 1 7 1, 2 3 4, 5 6 7 8 an."),
    ],
)
def test_figures_are_spoken_as_people_say_them(written, spoken):
    assert load_language("de").speakable(written) == spoken


def test_the_language_chooses_a_voice_unless_the_user_has(monkeypatch):
    def voice():
        settings, piper = assembly.configure(language="de"), Plugins.installed().providers["tts", "piper"]
        return setup_for(piper, settings, load_language("de")).options.voice

    assert voice() == "de_DE-thorsten-medium"
    monkeypatch.setenv("FR_OPTIONS__PIPER__VOICE", "de_DE-kerstin-low")
    assert voice() == "de_DE-kerstin-low"


def test_every_option_of_the_language_is_one_that_its_provider_has():
    options = {each.table: each.options.model_fields.keys() for each in Plugins.installed().providers.values()}
    for table, chosen in load_language("de").options.items():
        assert chosen.keys() <= options[table]


def test_a_recogniser_that_knows_only_english_is_not_offered(monkeypatch):
    monkeypatch.setenv("FR_LANGUAGE", "de")
    rows = {each["name"]: each for each in json.loads(relay("providers", "--json").stdout)}
    assert "does not know the language 'de'" in rows["parakeet"]["reason"]
