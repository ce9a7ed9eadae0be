"""The catalogues of what the pages show: German's is whole, others can be laid over it, and faults are named."""

import json
import re
import shutil

import pytest

from relaycore import Card, Skill, hookimpl, tool
from relaycore.errors import ConfigError
from relaycore.household.registry.skills import SkillRegistry
from relaycore.language import page_texts
from relaycore.language.page_texts import PageTexts
from relaycore.server.display.storyboard import load_storyboard
from relaycore.server.mcp import cards
from tests.support.family import installed_with, plugin
from tests.support.page_sources import PACKAGE, marked_texts, sources, unmarked_english

#: Names of keys, browsers and interfaces, and faults that only a programmer meets.
NEVER_SHOWN = {
    "Android",
    "Enter",
    "Escape",
    "Notification",
    "Method not found",
    "#{} is missing, or is another kind of element.",
}


def slots_in(text):
    return set(re.findall(r"\{(\w+)\}", text))


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")
    return path


def texts_in(document):
    return json.loads(re.search('<script type="application/json" id="texts">(.*?)</script>', document)[1])


@pytest.fixture(scope="module")
def german():
    """Each catalogue, by its skill's name. None is the core's."""
    skills = {each.parent.name: page_texts.read_skill("de", each) for each in PACKAGE.glob("skills/*/languages")}
    return {None: page_texts.read_core("de"), **skills}


def test_german_has_every_text_once_and_no_other(german):
    """A text that only one skill shows is in that skill's catalogue, and any other is in the core's."""
    wanted = {(next(iter(owners)) if len(owners) == 1 else None, text) for text, owners in marked_texts().items()}
    present = {(owner, text) for owner, catalogue in german.items() for text in catalogue}
    assert not wanted - present, "these have no German"
    assert not present - wanted, "nothing shows these"


def test_german_keeps_every_slot_and_uses_its_own_quotation_marks(german):
    for english, translation in (each for catalogue in german.values() for each in catalogue.items()):
        forms = translation if isinstance(translation, dict) else {"other": translation}
        assert slots_in(forms["other"]) == slots_in(english), english
        assert all(slots_in(each) | {"count"} == slots_in(english) | {"count"} for each in forms.values()), english
        assert not any(re.search('["”]', each) for each in forms.values()), english


def test_no_script_or_style_holds_english_that_cannot_be_translated():
    found = {(path.name, text) for path in sources(".js") for text in unmarked_english(path.read_text("utf-8"))}
    assert not {(name, text) for name, text in found if text not in NEVER_SHOWN}
    assert not [path for path in sources(".css") if re.search(r'\scontent: "[^"]*[a-z]', path.read_text("utf-8"))]


@pytest.mark.parametrize(
    ("script", "found"),
    [
        ('el("p", { class: "quiet small" }, "Nothing yet")', ["Nothing yet"]),
        ("report(`Removed ${item.text}.`)", ["Removed {}."]),
        ('report(`${why} ${isLate ? "Too late" : ""}`)', ["Too late"]),
        ('// Says "Hello".\nreport(`${why} ${t("Try again")}`, plural(n, "One cat", "{count} cats"))', []),
    ],
)
def test_that_search_finds_bare_english(script, found):
    assert unmarked_english(script) == found


def test_a_page_is_translated_and_a_translation_is_never_markup():
    texts = PageTexts("de", {"Fish & chips": "<b>Fisch</b>", "Menu": 'Das "Menü"', "Bye": "</script><!--"})
    page = texts.page(
        '<html lang="en"><head></head><p id="Menu" aria-label="Menu">\n Fish &amp; chips <i>On|a site</i> Other</p>'
    )
    assert page.startswith('<html lang="de">')
    assert page.endswith('id="Menu" aria-label="Das &quot;Menü&quot;">\n &lt;b&gt;Fisch&lt;/b&gt; <i>On</i> Other</p>')
    assert texts_in(page) == texts.catalogue


def test_the_user_overrides_a_package_which_overrides_what_is_built_in(tmp_path):
    class Package:
        @hookimpl
        def relay_languages(self):
            return [tmp_path / "package"]

    write(tmp_path / "package/de/pages/any.toml", '"Lists" = "Zettel"\n"Plans" = "Vorhaben"')
    write(tmp_path / "own/de/pages/mine.toml", '"Plans" = "Abläufe"\n"A text of an older release" = "Alt"')
    write(tmp_path / "own/de/pages/.mine.toml", "left by an editor")
    texts = SkillRegistry(installed_with([Package()]), "de", own_languages=tmp_path / "own").page_texts
    shown = [texts.text(each) for each in ("Settings", "Lists", "Plans", "Newer")]
    assert shown == ["Einstellungen", "Zettel", "Abläufe", "Newer"]


def test_a_third_language_needs_only_its_own_folder(tmp_path):
    shutil.copytree(PACKAGE / "language/en", tmp_path / "fr", ignore=shutil.ignore_patterns("scenario", "*.npz"))
    write(tmp_path / "fr/pages/all.toml", '"Settings" = "Réglages"')
    texts = SkillRegistry(installed_with([]), "fr", own_languages=tmp_path).page_texts
    assert (texts.text("Settings"), texts.text("Lists")) == ("Réglages", "Lists")
    assert load_storyboard("fr", [tmp_path]) == load_storyboard()
    own = 'language = "fr"\ntts = "piper"\nsteps = [{ at = 07:00:00, who = "Papa", says = "Salut.", note = "" }]\n'
    path = write(tmp_path / "fr/scenario/storyboard.toml", own + "cast.Papa = {}")
    assert load_storyboard("fr", [tmp_path]).steps[0].says == "Salut."
    write(path, own + "cast.Maman = {}")
    with pytest.raises(ConfigError, match=r"storyboard\.toml: Papa is not in the cast"):
        load_storyboard("fr", [tmp_path])


@pytest.mark.parametrize(
    ("line", "error"),
    [
        ('"Save" = Sichern', "not valid TOML"),
        ('"Invite {name}" = "{nmae} einladen"', '"Invite {name}": nothing fills {nmae}. It is given {name}'),
        ('"Save" = "{name} sichern"', '"Save": nothing fills {name}. It is given no slots'),
        ('"Invite {name}" = "{name einladen"', '"Invite {name}": its braces do not match'),
        ('"Save" = ""', '"Save": it needs a text in quotes'),
        ('"Save" = 1', '"Save": it needs a text in quotes'),
        ('[texts]\n"Save" = "Sichern"', '"texts": only a text with {count} has plural forms'),
        ('"{count} lists" = { one = "Liste" }', '"{count} lists": it needs the plural form `other`'),
        ('"{count} lists" = { eins = "a", other = "b" }', '"{count} lists": there is no plural form eins'),
        ('"{count} lists" = { one = "{n}", other = "b" }', '"{count} lists": nothing fills {n}'),
        ('"Undo" = "Zurück"', '"Undo": a.toml translates it too'),
    ],
)
def test_a_fault_stops_the_hub_and_names_its_file_and_key(tmp_path, make_family, line, error):
    write(tmp_path / "config/languages/en/pages/a.toml", '"Undo" = "Back"')
    path = write(tmp_path / "config/languages/en/pages/b.toml", line)
    with pytest.raises(ConfigError, match=re.escape(f"{path}: {error}")):
        make_family(profile="demo")


@pytest.fixture
def pets(tmp_path):
    """A third party's skill with a card, and its catalogue's path."""

    @tool(card=Card("pets", "Pets", tmp_path))
    def show_pets(home, caller) -> str:
        """Show them."""

    write(tmp_path / "pets.js", 'show("Fed", "Save", "Caf\\xE9 open");')
    write(tmp_path / "pets.css", "")
    for code in ("en", "de"):
        write(tmp_path / f"languages/{code}.toml", "")
    return Skill("pets", tmp_path / "languages", tools=[show_pets]), tmp_path / "languages/pages/de.toml"


def test_a_third_partys_texts_reach_its_own_card_and_no_page(pets):
    skill, catalogue = pets
    write(catalogue, '"Pets" = "Tiere"\n"Fed" = "Gefüttert"\n"Save" = "Retten"\n"Café open" = "Café offen"')
    skills = SkillRegistry(installed_with([plugin(skills=[skill])]), "de")
    document = cards.document(skills.cards["pets"], skills.texts_of(skills.cards["pets"]))
    assert '<html lang="de">' in document
    assert "<title>Tiere</title>" in document
    assert texts_in(document) == {"Fed": "Gefüttert", "Save": "Retten", "Café open": "Café offen"}
    assert skills.page_texts.text("Save") == "Speichern"


def test_a_fault_in_a_skills_own_catalogue_stops_only_that_skill(pets):
    skill, catalogue = pets
    write(catalogue, '"Fed" = "{pet} ist satt"')
    skills = SkillRegistry(installed_with([plugin(skills=[skill])]), "de")
    assert f'{catalogue}: "Fed": nothing fills {{pet}}' in skills.unavailable["pets"]
    assert "lists" in skills.running


def test_each_built_card_is_given_all_that_its_script_asks_for():
    skills, marked = SkillRegistry(installed_with([]), "de"), marked_texts()
    for card in skills.cards.values():
        script, given = cards.source(card, "js"), texts_in(cards.document(card, skills.texts_of(card)))
        asked = {text for text in marked if f'"{text}"' in script}
        assert asked and asked <= given.keys(), card.name
