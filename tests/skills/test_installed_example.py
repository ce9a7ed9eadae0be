"""The pets example as an installed plugin: its tutorial, its contract, and what the `relay` command does with it."""

import json
import re
import runpy
import shutil
import sys
from pathlib import Path

import pytest

from relaycore.testing import SkillContract
from tests.support.family import bytes_under
from tests.support.processes import json_lines, relay, write_script

CHECKOUT = Path(__file__).parents[2]
PETS = CHECKOUT / "examples/relay-pets"


@pytest.fixture
def pets(tmp_path, monkeypatch):
    """A copy of the example, laid out as pip would. Gives its module's file."""
    site = tmp_path / "site"
    shutil.copytree(PETS / "relay_pets", site / "relay_pets")
    (info := site / "relay_pets-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: relay-pets\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[relay.providers]\npets = relay_pets\n")
    monkeypatch.syspath_prepend(site)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setenv("FR_PROFILE", "demo")
    yield site / "relay_pets/__init__.py"
    sys.modules.pop("relay_pets", None)


def edit(module, old, new):
    assert old in module.read_text()
    module.write_text(module.read_text().replace(old, new))
    sys.modules.pop("relay_pets", None)


def replies(*turns, data_dir="data"):
    script = write_script([{"speaker": who, "text": text} for who, text in turns])
    return [each["reply"] for each in json_lines(relay("replay", script, "--json", "--data-dir", data_dir).stdout)]


def skills():
    return {row.pop("name"): row for row in json.loads(relay("skills", "--json").stdout)}


def contract_failures():
    tests = runpy.run_path(str(PETS / "test_pets.py"))["TestPets"]
    failed = {}
    for name in (each for each in dir(tests) if each.startswith("test_")):
        try:
            getattr(tests(), name)()
        except AssertionError as error:
            failed[name] = str(error)
    return failed


def test_the_tutorial_shows_the_example_as_it_is_and_plays_as_it_says(pets):
    page = (CHECKOUT / "docs/skills.md").read_text()
    skill = [(PETS / "relay_pets" / name).read_text() for name in ("__init__.py", "languages/en.toml")]
    for source in [*skill, *((PETS / name).read_text() for name in ("pyproject.toml", "test_pets.py"))]:
        assert source in page
    # A skill works without these two tables, which are for free wording.
    essentials = [re.sub(r"\[examples\].*(?=\[replies\])", "", each, flags=re.DOTALL) for each in skill]
    assert sum(len(each.splitlines()) for each in essentials) < 60
    assert re.findall(r"from (relaycore\S*)", skill[0]) == ["relaycore"]
    Path("day.jsonl").write_text(re.search(r"```json\n(.*?)```", page, re.DOTALL)[1])
    assert f"--profile demo day.jsonl\n{relay('replay', '--profile', 'demo', 'day.jsonl').stdout}```" in page


def test_the_example_meets_the_contract(pets):
    assert issubclass(runpy.run_path(str(PETS / "test_pets.py"))["TestPets"], SkillContract)
    assert contract_failures() == {}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file", "old", "new", "complaint"),
    [
        ("__init__.py", ', people=("by",)', "", "Name its field in `people`"),
        ("__init__.py", "Feeding(pet, caller.id,", "Feeding(pet, home.name_of(caller.id),", "still holds their"),
        ("languages/en.toml", 'says = "(i |', 'says = "... (i |', "it took 'Tell Sam I fed the dog'"),
        ("__init__.py", 'who="confirmed"', 'undo=lambda done: type(done.call)("no_such_tool")', "was not undone"),
        ("languages/en.toml", "I've given the cat her dinner", "x", "'I gave the cat its food' got the reply"),
        ("languages/en.toml", '"Has anyone fed the dog?", "when', '"I fed the cat", "when', "the first example of"),
        ("languages/en.toml", "dog |", "", "'I fed the dog' got the reply"),
    ],
)
def test_the_contract_finds_a_skills_mistakes(pets, file, old, new, complaint):
    edit(pets.parent / file, old, new)
    assert complaint in " ".join(contract_failures().values())


@pytest.mark.parametrize("state", ["running", "off", "broken"])
def test_forgetting_a_member_erases_their_records_from_the_disk(pets, data_dir, monkeypatch, state):
    replies(("Leo", "I fed the hamster"), ("Mom", "I fed the cat"))
    assert b"hamster" in bytes_under(data_dir)
    with monkeypatch.context() as meanwhile:
        if state == "broken":
            meanwhile.setitem(sys.modules, "relay_pets", None)
        meanwhile.setenv("FR_SKILLS_OFF", "pets" if state == "off" else "")
        assert relay("members", "forget", "Leo").exit_code == 0
    assert b"hamster" not in bytes_under(data_dir)
    hamster, cat = replies(("Mom", "Who fed the hamster?"), ("Mom", "Who fed the cat?"))
    assert hamster.startswith("Nobody") and cat.startswith("Mom fed the cat at")


def test_a_record_that_fades_leaves_no_trace(pets, make_family, data_dir):
    family = make_family()
    family.say("Leo", "I fed the hamster")
    family.host.homes.fade()
    assert b"hamster" in bytes_under(data_dir)
    family.wait(hours=24)
    family.host.homes.fade()
    assert b"hamster" not in bytes_under(data_dir)


@pytest.mark.slow
@pytest.mark.parametrize("is_broken", [False, True])
@pytest.mark.parametrize(("lasts", "is_backed_up"), [("timedelta(days=1)", False), ("None", True)])
def test_an_export_holds_every_record_and_a_backup_those_that_last(pets, monkeypatch, lasts, is_backed_up, is_broken):
    edit(pets, "lasts=timedelta(days=1)", f"lasts={lasts}")
    replies(("Leo", "I fed the dog"))
    for write, read, is_kept in (("export", "import", True), ("backup", "restore", is_backed_up)):
        with monkeypatch.context() as meanwhile:
            if is_broken:
                meanwhile.setitem(sys.modules, "relay_pets", None)
            assert relay(write, f"{write}.json").exit_code == 0
            assert relay(read, f"{write}.json", "--data-dir", read).exit_code == 0
        assert replies(("Mom", "Who fed the dog?"), data_dir=read)[0].startswith("Leo fed") == is_kept


def test_a_skill_that_cannot_be_imported_is_listed_with_the_reason_and_the_rest_run(pets):
    assert skills()["pets"] == {"available": True, "reason": None}
    edit(pets, "from pathlib", "from a_missing_sdk")
    listed = skills()
    assert "a_missing_sdk" in listed["pets"]["reason"]
    assert [name for name, row in listed.items() if not row["available"]] == ["pets"]
    assert replies(("Leo", "Tell Mom I'm home"))[0].startswith("Okay")


def test_a_replay_does_what_has_fallen_due(pets):
    edit(pets, 'people=("by",)', 'due="at", on_due=lambda *_: None')
    assert replies(("Leo", "I fed the dog"), ("Mom", "Who fed the dog?"))[1].startswith("Nobody")


def test_records_that_a_new_version_cannot_read_hold_up_no_erasure_or_export(pets, data_dir):
    replies(("Leo", "I fed the hamster"), ("Mom", "I fed the cat"))
    edit(pets, "    at: datetime\n", "    at: datetime\n    grams: int\n")
    assert relay("members", "forget", "Leo").exit_code == 0
    assert b"hamster" not in bytes_under(data_dir)
    assert relay("export", "home.json").exit_code == 0
    assert relay("import", "home.json", "--data-dir", "new").exit_code == 0
    assert b"cat" in bytes_under(Path("new"))


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("records=[FEEDINGS])", "records=[FEEDINGS]), FEEDINGS", "must give only named Skills"),
        ("records=[FEEDINGS]", 'needs="lists"', "`needs` must be a tuple"),
        ('Path(__file__).with_name("languages")', "None", "`languages` must be a folder's path"),
    ],
)
def test_what_is_no_skill_at_all_stops_nothing_else(pets, old, new, reason):
    edit(pets, old, new)
    assert reason in skills()["pets"]["reason"]


def test_a_package_supplies_a_languages_files_through_the_hook(pets):
    (folder := pets.parent / "more/en/skills").mkdir(parents=True)
    (folder / "talk.toml").write_text('[replies]\nwelcome = "Any time."')
    edit(
        pets,
        "@hookimpl\n",
        '@hookimpl\ndef relay_languages():\n    return [Path(__file__).with_name("more")]\n@hookimpl\n',
    )
    assert replies(("Mom", "Thanks")) == ["Any time."]
