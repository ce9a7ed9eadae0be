import ast
import re
import shutil
from datetime import UTC, datetime
from pathlib import Path

import pytest

import relaycore
from relaycore.errors import ConfigError
from relaycore.inputs.files import read_toml
from relaycore.language.grammar.parser import Grammar
from relaycore.language.loading import load_language
from relaycore.language.sentence import Sentence
from relaycore.plugins import Plugins

PACKAGE = Path(relaycore.__file__).parent
CORE = PACKAGE / "language" / "en"
SKILLS = {each.parent.name: each for each in sorted(PACKAGE.glob("skills/*/languages"))}
NEEDS = {"lists": ["board"], "errands": ["board", "lists"], "reminders": ["messages"]}
JOKES = '[[forms]]\nreply = "joke"\nsays = "tell me a joke"\n[replies]\njoke = "Knock, knock."\n'

#: A file, and what the message about it says.
FAULTS = [
    ("[rules", "not valid TOML"),
    ("[reply]\na = 'b'", "reply: this file can have no such section"),
    ("[forms]\nsays = 'hi'", "begin each one with [[forms]]"),
    ("[rules]\na = 5", "rules.a: Input should be a valid string"),
    ("[rules]\na = ['b', 5]", "rules.a: Input should be a valid string"),
    ("[rules]\na = '<curtesy> go'", "rules.a: there is no rule curtesy. Did you mean courtesy?"),
    ("[rules]\na = '<title>'", "rules.a: there is no rule title"),
    ("[rules]\na = 'go <b>'\nb = '[<a>]'", "<a> uses <b>"),
    ("[rules]\nword = 'go'", "rules.word: that rule is built in"),
    ("[rules]\na = 'go (on | up'", 'rules.a: the ( in "go (on | up" is never closed'),
    ("[rules]\na = 'go [on)'", "matches no bracket"),
    ("[rules]\na = 'go <word'", "write a rule as <name>"),
    ("[rules]\na = 'go word>'", "write a rule as <name>"),
    ("[rules]\na = 'go { to }'", "write a slot as {name}"),
    ("[rules]\na = 'go !'", "go before a word"),
    ("[rules]\na = 'go (~)'", "~ goes before a word"),
    ("[rules]\na = '[go]*'", "* goes straight after"),
    ("[rules]\na = '(go | come)?'", "write an optional part as [words]"),
    ("[[requests]]\nintent = 'a'\nopens = 'go'\nunless = '<zzz>'", "requests.0.unless: there is no rule zzz"),
    ("[[requests]]\nintent = 'a'\nopens = []", "requests.0.opens: it is empty"),
    ("[[requests]]\nintent = 'a'\nopens = 'go'\nskill = 'talk'", "requests.0.skill: a file may not set this"),
    ("[[forms]]\ntool = 'a'", "forms.0.says: Field required"),
    ("[[forms]]\nsays = 'go'", "forms.0: give it either a tool or a reply"),
    ("[[forms]]\nsays = 'go'\ntool = 'a'\nreply = 'cannot'", "forms.0: give it either a tool or a reply"),
    ("[[forms]]\nsays = 'go'\nreply = 'canot'", "forms.0.reply: there is no reply canot. Did you mean cannot?"),
    ("[[forms]]\nsays = 'go'\nreply = 'too_long'", "too_long has slots, which a form cannot fill"),
    *((f"[replies]\ntoo_long = '{text}'", "write each slot as {name}") for text in ("{", "{}", "{0}", "{limit.real}")),
]


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def with_skill(folder, text):
    return load_language("en", (), {**SKILLS, "extra": write(folder / "en.toml", text).parent})


def refusal(folder, code="en"):
    with pytest.raises(ConfigError) as raised:
        load_language(code, [folder], SKILLS)
    return str(raised.value)


def requests_in(sentence, now):
    language = sentence.language
    loaded = {form.skill for form in (*language.requests, *language.forms)}
    skills = {name: skill for name, skill in Plugins.installed().skills.items() if name in loaded}
    return Grammar(language, skills).requests_in(sentence, now)


def intents(words, language):
    sentence = Sentence(words, ("Leo", "Hannah"), language)
    return [(each.intent, *each.recipients) for each in requests_in(sentence, datetime(2027, 3, 2, 9, tzinfo=UTC))]


@pytest.fixture
def german(tmp_path):
    """A folder with a whole language, copied from the English core."""
    shutil.copytree(CORE, tmp_path / "de")
    return tmp_path


def test_english_has_every_skill_and_each_form_knows_its_own():
    language = load_language("en", (), SKILLS)
    assert language.skill_faults == {}
    assert {form.skill for form in language.requests if form.intent == "cancel"} == {None, "messages"}
    assert {form.skill for form in language.forms if form.tool == "add_to_list"} == {"lists"}
    assert language.dictated_intents == {"message", "reply"}
    small_talk = {form.intent for form in language.requests if form.skill == "talk"} - {"help"}
    assert language.small_talk_intents == {*small_talk, "withheld", "relation", "tell_relation", "listening"}
    assert small_talk >= {"greeting", "welcome", "farewell", "repeat"}


@pytest.mark.parametrize("skill", SKILLS)
def test_a_skill_uses_only_the_core_and_the_skills_that_it_needs(skill):
    assert load_language("en", (), {name: SKILLS[name] for name in [skill, *NEEDS.get(skill, [])]}).skill_faults == {}


def test_undo_needs_no_skill_and_gives_way_to_a_skills_longer_request():
    assert intents("Cancel that", load_language("en")) == [("cancel",)]
    english = load_language("en", (), SKILLS)
    assert intents("Cancel that message for Leo", english) == [("cancel", "Leo")]
    assert intents("Cancel that, tell Hannah instead", english) == [("redirect", "Hannah")]


def test_putting_something_on_a_list_is_no_order():
    sentence = Sentence("Put in the order for groceries from the shop on the list", (), load_language("en", (), SKILLS))
    assert [each.call.name for each in requests_in(sentence, datetime.now(UTC))] == ["add_to_list"]


def test_it_is_cached_by_value(tmp_path):
    absent = tmp_path / "absent"
    assert load_language("en", [absent], SKILLS) is load_language("en", (absent,), dict(SKILLS))


def test_required_rules_are_those_that_the_source_names():
    named = set()
    for path in PACKAGE.rglob("*.py"):
        source = path.read_text(encoding="utf-8")
        nodes = list(ast.walk(ast.parse(source)))
        docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
        strings = {str(node.value) for node in nodes if isinstance(node, ast.Constant) and node not in docstrings}
        named.update(name for text in strings for name in re.findall(r"(?<!\?P)<(\w+)>", text))
        # Where a rule is named as f"<{rule}>", any string in the file may be its name.
        if re.search(r'f"[^"]*<\{\w+\}>', source) and path.name != "loading.py":
            named |= strings
    for path in [*CORE.glob("*.toml"), *(each / "en.toml" for each in SKILLS.values())]:
        sections = read_toml(path)
        assert sorted(sections.get("required_rules", [])) == sorted(named.intersection(sections.get("rules", {}))), path


def test_later_folders_reword_replies_and_add_sentences(tmp_path):
    write(tmp_path / "package/en/mine.TOML", "[replies]\ncannot = 'No.'\nfailed = 'Oops.'")
    write(tmp_path / "user/en/mine.toml", JOKES + "cannot = 'Nope.'\n[vocabulary]\nwake_word = 'Jeeves'")
    write(tmp_path / "user/en/._mine.toml", "\0")
    write(
        tmp_path / "user/en/skills/clock.toml",
        "[[requests]]\nintent = 'time'\nopens = 'clock me'\n[replies]\ntime = '{hour:02}:{minute}'",
    )
    language = load_language("en", [tmp_path / "package", tmp_path / "user"], SKILLS)
    assert [language.say(each) for each in ("cannot", "failed", "joke")] == ["Nope.", "Oops.", "Knock, knock."]
    assert language.say("time", hour=9, minute="05") == "09:05"
    assert language.vocabulary.wake_word == "Jeeves"
    assert intents("Tell me a joke", language) == [("joke",)]
    assert intents("Clock me", language) == intents("What time is it?", language) == [("time",)]
    assert "time" not in load_language("en", [tmp_path / "user"]).replies


def test_a_higher_priority_is_tried_first(tmp_path):
    language = with_skill(tmp_path, "[[forms]]\ntool = 'mine'\nsays = 'show the board'\npriority = 1\nneeds = 'pets'")
    assert (language.forms[0].tool, language.forms[0].skill) == ("mine", "extra")


def test_a_reworded_question_is_still_recognised(tmp_path):
    write(tmp_path / "en/mine.toml", "[replies]\nask_thread = 'is it {names}? Really {names}?'")
    language = load_language("en", [tmp_path])
    assert language.ends_with("ask_thread", language.say("ask_thread", names="Camping"))["names"] == "Camping"


@pytest.mark.parametrize(("text", "told"), FAULTS)
@pytest.mark.parametrize("name", ["mine.toml", "skills/talk.toml"])
def test_a_fault_in_a_users_file_stops_the_language(tmp_path, name, text, told):
    path = write(tmp_path / "en" / name, text)
    assert (message := refusal(tmp_path)).startswith(f"{path}: ")
    assert told in message


@pytest.mark.parametrize(
    ("text", "told"),
    [
        *FAULTS,
        ("[vocabulary]\nwake_word = 'Jeeves'", "vocabulary: this file can have no such section"),
        ("[rules]\ncourtesy = 'please'", "rules.courtesy: that rule belongs to the core"),
        ("[replies]\ngreeting = 'Yo.'", "replies.greeting: that reply belongs to the skill talk"),
    ],
)
def test_a_fault_in_a_skills_own_file_leaves_out_only_that_skill(tmp_path, text, told):
    language, without = with_skill(tmp_path, text), load_language("en", (), SKILLS)
    assert list(language.skill_faults) == ["extra"]
    assert f"{tmp_path / 'en.toml'}: " in language.skill_faults["extra"]
    assert told in language.skill_faults["extra"]
    assert all(getattr(language, part) == getattr(without, part) for part in ("rules", "replies", "requests", "forms"))


@pytest.mark.parametrize(
    ("name", "text", "told"),
    [
        ("mine", "[replies]\ntoo_long = 'Over {most}.'", "replies.too_long: nothing fills {most}. It is given {limit}"),
        ("mine", "[replies]\nask_which = '{names:d}?'", "{names} cannot be formatted as 'd'"),
        ("mine", "[replies]\nask_thread = 'That one?'", "keep {names} in it"),
        ("mine", "[replies]\ncanot = 'No.'", "Did you mean cannot?"),
        ("mine", "[replies]\ngreeting = 'Yo.'", "belongs to the skill talk, whose file is en/skills/talk.toml"),
        ("mine", "[rules]\nadds = 'bung'", "rules.adds: that rule belongs to the skill lists"),
        ("mine", "[[forms]]\ntool = 'a'\nsays = '<adds> it'", "the rule adds belongs to the skill lists"),
        ("mine", "[rules]\nhesitation = '<courtesy>'", "rules.hesitation: <hesitation> uses <courtesy> uses"),
        ("mine", "[chat]\ninstructions = 'Be {mood}.'", "chat.instructions: nothing fills {mood}"),
        ("mine", "[vocabulary]\nhonorifics = ['sir']", "vocabulary.honorifics: write the words in one string"),
        ("mine", "[vocabulary]\nwakeword = 'Jeeves'", "vocabulary.wakeword: Extra inputs"),
        ("mine", "[calendar]\nweekdays = ['Monday']", "calendar.weekdays: List should have at least 7"),
        ("mine", "[calendar]\nday_parts = { morgen = 5 }", "calendar.day_parts: its keys name rules"),
        ("mine", "[speech]\nrewrites = [['a', '\\1']]", "speech.rewrites.0: the replacement does not fit"),
        ("mine", "[titles]\npairs = ['(gin and tonic']", "titles.pairs.0: the ("),
        ("skills/talk", "[replies]\ncannot = 'No.'", "that reply belongs to the core"),
        ("skills/board", "[rules]\nadds = 'bung'", "that rule belongs to the skill lists"),
        ("skills/lists", "[rules]\ncourtesy = 'please'", "that rule belongs to the core"),
    ],
)
def test_a_users_file_must_fit_what_it_is_laid_over(tmp_path, name, text, told):
    path = write(tmp_path / "en" / f"{name}.toml", text)
    assert (message := refusal(tmp_path)).startswith(f"{path}: ")
    assert told in message


def test_two_files_of_one_folder_may_not_set_the_same_key(tmp_path):
    for name in "ab":
        write(tmp_path / f"en/{name}.toml", "[replies]\ncannot = 'No.'")
    assert "b.toml: replies.cannot: a.toml sets it too" in refusal(tmp_path)


def test_a_skill_that_uses_a_rule_of_one_that_is_left_out_goes_too(tmp_path):
    texts = {"a": "[rules]\na = '<b>'", "b": "[rules]\nb = '<c>'", "c": "[rules]\nc = '<zzz>'", "d": JOKES}
    skills = {name: write(tmp_path / name / "en.toml", text).parent for name, text in texts.items()}
    faults = load_language("en", (), skills).skill_faults
    assert list(faults) == ["a", "b", "c"]
    assert faults["a"] == "it uses the rule b of b, which is unavailable"


def test_an_unknown_language_is_refused_with_the_choices(german):
    assert refusal(german, "fr") == "language: there is no 'fr'. Choose from: de, en"


def test_a_new_language_has_the_skills_that_are_written_in_it(german, tmp_path_factory):
    write(german / "de/skills/clock.toml", "[replies]\ntime = 'Es ist {hour}:{minute}.'\ndate = 'Der {day}. {month}.'")
    write(german / "de/skills/talk.toml", "[replies]\ngreeting = 'Hallo.'")
    jokes = write(tmp_path_factory.mktemp("jokes") / "de.toml", JOKES).parent
    language = load_language("de", [german], {**SKILLS, "jokes": jokes})
    assert language.skill_faults.keys() == SKILLS.keys() - {"clock", "push"}
    assert language.skill_faults["lists"].startswith("it has no sentences in the language 'de'")
    assert "talk.toml lacks replies.greeting_by_name" in language.skill_faults["talk"]
    assert {"time", "joke"} <= language.replies.keys()
    assert "greeting" not in language.replies


@pytest.mark.parametrize(
    ("name", "told"),
    [("waking", "lacks rules.after_a_wake_word"), ("replies", "lacks replies.and"), ("speech", "speech.addresses")],
)
def test_a_new_language_needs_all_that_the_core_uses(tmp_path, name, told):
    (shutil.copytree(CORE, tmp_path / "nl") / f"{name}.toml").unlink()
    assert (message := refusal(tmp_path, "nl")).startswith(f"{tmp_path / 'nl'}: ")
    assert told in message


def test_a_translation_that_lacks_newer_rules_and_replies_still_loads(german):
    (german / "de/pronunciation.toml").unlink()
    for skill, folder in SKILLS.items():
        write(german / f"de/skills/{skill}.toml", (folder / "en.toml").read_text(encoding="utf-8"))
    for path in german.rglob("*.toml"):
        newer = "surely_told|name_sample|why_playing|vouched|emergency_headline|kept_timer|reminders_headline"
        text = re.sub(rf"(?m)^({newer}) = .*", "", path.read_text(encoding="utf-8"))
        write(path, text.replace("Okay, I'll say {name} as it's written.", "Gut."))
    (german / "de/skills/push.toml").unlink()
    language, english = load_language("de", [german], SKILLS), load_language("en", (), SKILLS)
    assert language.skill_faults == {}
    assert language.replies == english.replies | {"pronounced_as_written": "Gut."}
    assert [bool(Sentence("to eat", (), each).match("<surely_told>")) for each in (english, language)] == [True, False]


def test_a_whole_translation_takes_the_place_of_the_one_that_is_built_in(german):
    language = load_language("de", [german], SKILLS)
    assert intents("Cancel that", language) == [("cancel",)]
    assert intents("Nimm das zurück", language) == []


def test_a_few_words_are_laid_over_the_translation_that_is_built_in(tmp_path):
    write(tmp_path / "de/skills/clock.toml", "[[requests]]\nintent = 'time'\nopens = 'was sagt die uhr'")
    language = load_language("de", [tmp_path], SKILLS)
    assert language.skill_faults == {}
    assert intents("Was sagt die Uhr?", language) == intents("Wie spät ist es?", language) == [("time",)]


def test_a_template_can_look_at_the_word_before():
    english = load_language("en")
    found = [bool(Sentence(each, (), english).match("... ~(not | never) go")) for each in ("go", "do go", "do not go")]
    assert found == [True, True, False]


def test_no_reply_that_a_released_translation_defines_is_dropped():
    required, english = read_toml(CORE.with_name("required.toml")), load_language("en", (), SKILLS)
    for owner in (required["core"], *required["skills"].values()):
        assert set(owner["replies"].split()) <= english.replies.keys()
