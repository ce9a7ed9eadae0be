"""A language is added with files alone, so the source may hold none of its words."""

import ast
import re
import shutil
from datetime import UTC, datetime
from pathlib import Path
from string import Formatter

import pytest
from pydantic_core import to_json

import relaycore
from relaycore.errors import Refusal
from relaycore.household import people, preferences, tokens
from relaycore.inputs.files import read_toml
from relaycore.language.loading import load_language
from relaycore.language.templates import BUILT_IN_RULES, rules_in
from relaycore.skills.errands.external_actions import BUILT_IN_POLICY, ApprovalPolicy

PACKAGE = Path(relaycore.__file__).parent
CORE = PACKAGE / "language" / "en"
SKILLS = {each.parent.name: each for each in sorted(PACKAGE.glob("skills/*/languages"))}
MATCHERS = {"match", "search", "search_all", "skip", "skip_back"}

#: They stand around each stretch of a reply's own words. What fills a slot lies outside them.
OPEN, CLOSE = "⟦", "⟧"

#: Who says what, and the English that the answer holds.
TURNS = [
    ("Ada", "What time is it?", "7:55"),
    ("Ada", "Tell everyone", "Everyone"),
    ("Ada", "Pancakes", "everyone"),
    ("Ada", "After six, tell Ben to floss", "floss"),
    ("Ben", "Hello", "Pancakes"),
    ("Ada", "Did Ben get my message?", "heard"),
    ("Ada", "Add milk and eggs to the shopping list", "milk and eggs"),
    ("Ada", "Share the shopping list with Zed", "does not name one member"),
    ("Ada", "Add Ben to the routine from 8", "is free from"),
    ("Ada", "We need to leave by 9", "has no tasks"),
    ("Ada", "Add cat to the routine, 700 minutes", "whole number"),
    ("Ada", "Add cat to the routine, five minutes", "takes 5 minutes"),
    ("Ada", "The cat comes after the cat", "'Cat' after 'Cat'"),
    ("Ada", "Ben is free from 8 to 7:30 am", "is not after"),
    ("Ada", "We need to leave by 8:75", "is not a time"),
    ("Ada", "We need to leave by 9 without Ben", "cannot help"),
    ("Ada", "Sing a song", "Sorry"),
]


def templates_in(source, rules):
    """The strings that name a rule, or that are matched against a sentence."""
    nodes = list(ast.walk(ast.parse(source)))
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    matched = {
        node.args[0]
        for node in nodes
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and node.args
        if node.func.attr in MATCHERS and ast.unparse(node.func.value) != "re"
    }
    strings = (node for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str))
    return [
        node.value
        for node in strings
        if node not in docstrings and (node in matched or rules & {*rules_in(node.value)})
    ]


def with_words(templates):
    return [each for each in templates if re.search(r"\w", re.sub(r"<\w+>|\{\w+[:}]", "", each))]


def test_no_template_in_the_source_holds_a_word():
    rules = {*load_language("en", (), SKILLS).rules, *BUILT_IN_RULES}
    # Its advice on the notation quotes "<name>".
    paths = [path for path in PACKAGE.rglob("*.py") if path != PACKAGE / "language" / "templates.py"]
    found = {path: with_words(templates_in(path.read_text(encoding="utf-8"), rules)) for path in paths}
    assert {path: words for path, words in found.items() if words} == {}


def test_a_word_in_a_template_is_noticed():
    source = "a = 'for <meal>'; b = '{time:<meal>} <end>'; said.skip('one', 0); re.match('one', a)"
    assert with_words(templates_in(source, {"meal"})) == ["for <meal>", "one"]


def marked(reply):
    parts = Formatter().parse(reply)
    return "".join(f"{OPEN}{words}{CLOSE}" * bool(words) + f"{{{slot}}}" * bool(slot) for words, slot, *_ in parts)


def unmarked_words(text):
    return set(re.findall(r"[^\W\d]+", re.sub(f"{OPEN}[^{OPEN}]*?{CLOSE}", " ", text).lower()))


def copy_marked(source, target):
    replies = [
        f"{name} = {to_json(marked(text)).decode()}" for name, text in read_toml(source).get("replies", {}).items()
    ]
    rest = re.sub(r"(?ms)^\[replies\]$.*?(?=^\[|\Z)", "", source.read_text(encoding="utf-8"))
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_text("\n".join([rest, "[replies]", *replies]), encoding="utf-8")


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "config" / "languages" / "xx"


@pytest.fixture
def marked_home(make_family, folder):
    for path in CORE.glob("*.toml"):
        copy_marked(path, folder / path.name)
    for name, languages in SKILLS.items():
        copy_marked(languages / "en.toml", folder / "skills" / f"{name}.toml")
    family = make_family(profile="demo", language="xx")
    family.now = datetime(2027, 3, 2, 7, 55, tzinfo=UTC)
    family.apply(people.add, "Ada", "adult")
    family.apply(people.add, "Ben", "child")
    return family


def test_all_that_is_said_comes_from_the_language_or_the_speakers(marked_home):
    spoken = set()
    for who, words, english in TURNS:
        spoken |= unmarked_words(f"{who} {words}")
        reply = marked_home.say(who, words).reply
        assert english.lower() in re.sub(f"[{OPEN}{CLOSE}]", "", reply).lower(), words
        # A suggestion quotes one of the language's examples.
        suggested = [each[0] for each in marked_home.host.skills.language.examples.values() if each[0] in reply]
        assert unmarked_words(reply) <= spoken | unmarked_words(" ".join(suggested)), reply


@pytest.mark.parametrize(
    ("rule", "arguments"),
    [
        (people.add_new, ("Ben", "adult")),
        (people.alias, ("Ada", "Ben")),
        (preferences.set_listening, ("Ada Ben",)),
        (tokens.revoke, ("Ada",)),
    ],
)
def test_so_does_what_the_settings_refuse(marked_home, rule, arguments):
    with pytest.raises(Refusal) as raised:
        marked_home.apply(rule, *arguments)
    assert unmarked_words(str(raised.value)) <= {"ada", "ben"}


def test_another_language_has_its_own_words_for_everyone_evening_and_money(make_family, folder):
    shutil.copytree(CORE, folder)
    (folder / "skills").mkdir()
    for name, languages in SKILLS.items():
        shutil.copy(languages / "en.toml", folder / "skills" / f"{name}.toml")
    for name, pattern, german in [
        ("phrases", r'(?s)^everyone = """.*?"""', 'everyone = "alle"'),
        ("replies", "^everyone = .*", 'everyone = "alle"'),
        ("times", "^evening = .*", 'evening = "abends"'),
        ("times", r"^spelt_time = \"\"\"", 'spelt_time = """{hour:<digits>} abends | '),
        ("skills/errands", r'(?s)^money_word = """.*?"""', 'money_word = "geld"'),
    ]:
        path = folder / f"{name}.toml"
        path.write_text(re.sub(pattern, german, path.read_text(encoding="utf-8"), flags=re.M), encoding="utf-8")
    family = make_family(profile="demo", language="xx")
    family.apply(people.add, "Ada", "adult")

    assert "Alle" in family.say("Ada", "Tell alle").reply
    family.say("Ada", "Pancakes")
    # The tool's description offers the English word, whatever the language.
    assert family.call("Ada", "leave_message", recipient="everyone", message="Tea").data["recipient"] == "alle"
    assert [text for _, text in family.say("Ben", "Hello").passed_on] == ["Pancakes", "Tea"]

    assert "8:12 PM" in family.call("Ada", "set_routine_person", person="Ada", free_from="8:12 abends").text

    policy, language = ApprovalPolicy.load(BUILT_IN_POLICY), family.host.homes.policy.language
    objections = [policy.objection("sms", "adult", "child", each, language) for each in ("Geld-Frage", "5 €", "pay")]
    assert objections == ["why_money", "why_money", None]
