"""What the core does for a plugin's skill, from its declarations alone."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from pathlib import Path

import pytest

from relaycore import Card, Provider, Question, RecordKind, Refusal, Skill, ToolCall, Unavailable, tool
from relaycore.errors import RelayError
from relaycore.household import erasure, people
from relaycore.household.registry.skills import SkillRegistry
from relaycore.household.schedule.due_work import record_jobs
from relaycore.plugins import Plugins
from tests.support.family import plugin
from tests.support.processes import eventually

SENTENCES = """
[rules]
wash_load = "[the] {load:white | dark}"
[[forms]]
tool = "start_wash"
says = "run the {load:<word>} wash for {seconds:<number>} seconds"
[[forms]]
tool = "start_wash"
says = "start the [{load:<word>}] wash"
[[forms]]
tool = "wash_status"
says = "how is the wash"
[replies]
wash_ask = "Which load is it?"
wash_started = "The {load} wash has started."
"""


@dataclass(frozen=True)
class Wash:
    by: str
    ends: datetime | None


def end_wash(home, key, wash):
    if key == "broken":
        raise RuntimeError
    home[WASHES].save(key, wash if key == "stuck" else replace(wash, ends=None))


WASHES = RecordKind("laundry.wash", Wash, people=("by",), due="ends", on_due=end_wash)


@dataclass(frozen=True)
class Started:
    text: str
    load: str
    secret: str = "the safe's code"


@tool(who="family", for_models=True, model_sees=("load",), undo=lambda done: ToolCall("stop_wash", done.call.arguments))
def start_wash(home, caller, load: str, seconds: float = 3600) -> Started:
    """Start one."""
    if load == "dark":
        raise Refusal("which_dark", "Do you mean navy or black?")
    home[WASHES].save(load, Wash(caller.id, home.local_now + timedelta(seconds=seconds)))
    return Started(home.say("wash_started", load=load), load)


@tool()
def stop_wash(home, caller, load: str) -> str:
    """Stop one."""
    home[WASHES].delete(load)
    return "Stopped."


@tool(who="anyone")
def wash_status(home, caller) -> str:
    """How each stands."""
    return ", ".join(f"{key} {'runs' if home[WASHES].get(key).ends else 'is done'}" for key in home[WASHES]) or "None."


@pytest.fixture
def laundry(tmp_path):
    (tmp_path / "laundry").mkdir()
    (tmp_path / "laundry/en.toml").write_text(SENTENCES)
    questions = [Question("load", reply="wash_ask", answer="wash_load"), Question("load", refusal="which_dark")]
    tools = [start_wash, stop_wash, wash_status]
    return Skill("laundry", tmp_path / "laundry", tools=tools, records=[WASHES], questions=questions)


@pytest.fixture
def home(make_family, laundry):
    return make_family(plugin(skills=[laundry]), profile="demo")


def no_machine():
    raise Unavailable("there is no washing machine")


def untyped(home, caller, load) -> str: ...


def unspoken(home, caller) -> int: ...


def leave_message(home, caller) -> str: ...


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"check": no_machine}, "there is no washing machine"),
        ({"check": lambda: 1 / 0}, "ZeroDivisionError"),
        ({"needs": ("soap",)}, "it needs the skill soap, which is not installed"),
        ({"needs": ("laundry",)}, "it needs the skill laundry, which is unavailable"),
        ({"languages": Path("nowhere")}, "no sentences in the language 'en'"),
        ({"tools": [start_wash]}, "a sentence calls wash_status, which is no tool of its"),
        ({"tools": [untyped]}, "must be declared with @tool()"),
        ({"tools": [tool()(untyped)]}, "untyped: load must be plain, and annotated"),
        ({"tools": [tool()(unspoken)]}, "must be annotated to return a str"),
        ({"tools": [tool()(leave_message)]}, "already a tool called leave_message"),
        ({"tools": [replace(stop_wash, who="adults")]}, "stop_wash: who: Choose from"),
        ({"tools": [replace(start_wash, signed_in=True)]}, "no model is ever signed in"),
        ({"tools": [replace(stop_wash, card=Card("wash", "Wash", Path("nowhere")))]}, "its card has no file"),
        ({"records": [RecordKind("words", Wash)]}, "already a kind of record called words"),
        ({"records": [RecordKind("wash", Wash)]}, 'must be called "laundry.SOMETHING"'),
        ({"records": [replace(WASHES, people=("bye",))]}, "laundry.wash has no field bye"),
        ({"records": [replace(WASHES, people="by")]}, "must be a tuple"),
        ({"records": [replace(WASHES, on_due=None)]}, "`due` and `on_due` go together"),
        ({"questions": [Question("load", reply="wash_asks", answer="wash_load")]}, "has no reply wash_asks"),
        ({"questions": [Question("load", reply="wash_ask", answer="wash_lode")]}, "has no rule wash_lode"),
        ({"questions": [Question("load", reply="wash_ask")]}, "needs a `reply` and an `answer`"),
        ({"questions": [Question("lode", refusal="which")]}, "lode, which is no argument"),
        ({"internal": [object()]}, "`internal` is not part of the plugin API"),
    ],
)
def test_a_wrong_declaration_makes_only_that_skill_unavailable(laundry, changes, reason):
    plugins = Plugins.installed()
    plugins.add(plugin(skills=[replace(laundry, **changes)]))
    found = SkillRegistry(plugins)
    assert list(found.unavailable) == ["laundry"]
    assert reason in found.unavailable["laundry"]
    assert "leave_message" in found.tools and "start_wash" not in found.tools


def test_a_skill_that_is_wrong_in_another_way_still_has_its_records_erased(make_family, laundry, data_dir):
    make_family(plugin(skills=[laundry]), profile="demo").say("Leo", "Start the woollens wash")
    family = make_family(plugin(skills=[replace(laundry, tools=[untyped])]), profile="demo")
    family.apply(lambda home: erasure.forget_member(home, people.member(home, "Leo")))
    assert family.host.homes.store.read("home", WASHES.name, 0) == {}


def test_the_core_refuses_a_caller_whom_a_tool_does_not_admit(home):
    home.apply(people.add, "Robin", "helper")
    assert home.call("Robin", "start_wash", load="white").refusal == "not_allowed"
    assert home.call(None, "start_wash", load="white").refusal == "not_confirmed"
    assert home.call(None, "stop_wash", load="white").refusal == "not_confirmed"
    assert home.say(None, "How is the wash?").reply == "None."


def test_a_missing_part_and_a_choice_are_asked_about(home):
    assert home.say("Mom", "Start the wash").reply == "Which load is it?"
    assert home.say("Mom", "Um, the dark").reply == "Do you mean navy or black?"
    assert home.say("Mom", "navy, please").reply == "The navy wash has started."


@pytest.mark.parametrize(
    "between",
    [
        ("Mom", "What time is it?"),
        ("Mom", "Never mind"),
        ("Leo", "white"),
        ("Mom", "not white"),
        ("Mom", "white at six"),
    ],
)
def test_anything_but_the_same_speakers_answer_closes_the_question(home, between):
    for turn in (("Mom", "Start the wash"), between, ("Mom", "white")):
        home.say(*turn)
    assert home.say("Mom", "How is the wash?").reply == "None."


def test_cancel_that_undoes_the_last_tool_and_never_reaches_past_it(home):
    home.say("Mom", "Tell Leo to eat")
    home.say("Mom", "Start the white wash")
    assert home.say("Mom", "Cancel that").reply == "Stopped."
    assert home.say("Mom", "Cancel that").reply.startswith("I can't undo that")
    assert home.say("Mom", "How is the wash?").reply == "None."
    assert home.say("Leo", "Hello").passed_on == [("Mom", "eat")]


def test_a_model_is_offered_and_shown_only_what_is_declared(make_family, laundry):
    prompts, steps = (
        [],
        iter([ToolCall("stop_wash", {"load": "red"}), ToolCall("start_wash", {"load": "red"}), "Done!"]),
    )

    class Model:
        def respond(self, prompt):
            prompts.append(prompt)
            return next(steps)

    offered = plugin([Provider("llm", "model", lambda setup: Model())], skills=[laundry])
    family = make_family(offered, profile="demo", llm="sentences,model")
    assert family.say("Mom", "Could the red things get clean?").reply == "The red wash has started."
    assert {each.name for each in prompts[0].tools} & {each.name for each in laundry.tools} == {"start_wash"}
    assert [(each.refusal, each.data) for each in prompts[-1].results] == [
        ("unknown_tool", {}),
        (None, {"load": "red"}),
    ]
    assert family.host.tools.ui["stop_wash"] == {"visibility": ["app"]}


def test_what_falls_due_is_done_then_with_no_sweep_and_after_a_restart(make_family, make_hub, laundry, monkeypatch):
    monkeypatch.setattr("relaycore.household.schedule.alarm.SWEEP_S", 3600)
    monkeypatch.setattr("relaycore.household.schedule.alarm.RETRY_S", 3600)
    before = make_family(plugin(skills=[laundry]), profile="demo")
    before.now = datetime.now().astimezone() - timedelta(hours=2)
    for load in ("broken", "old"):
        before.call("Mom", "start_wash", load=load)
    hub = make_hub(plugin(skills=[laundry]))
    eventually(lambda: hub.say("Mom", "How is the wash?") == "broken runs, old is done")

    def start(home):
        for load, seconds in (("quick", 0.5), ("slow", 3000)):
            home[WASHES].save(load, Wash("", home.now + timedelta(seconds=seconds)))

    hub.apply(start)
    eventually(lambda: not hub.apply(lambda home: home[WASHES]["quick"].ends))
    assert hub.say("Mom", "How is the wash?") == "broken runs, old is done, quick is done, slow runs"


def test_a_handler_that_leaves_its_record_due_is_not_called_without_end(home):
    home.call("Mom", "start_wash", load="stuck")
    home.wait(hours=2)
    (job,) = (each for each in record_jobs(home.host.homes) if each.kind.due == "ends")
    revision = home.host.homes.store.revision("home")
    with pytest.raises(RelayError, match="with a later `ends`"):
        home.portal.call(job.work, "home")
    assert home.host.homes.store.revision("home") == revision


def test_a_number_is_read_from_words(home):
    turn = home.say("Mom", "Run the red wash for twenty two seconds")
    assert turn.tools[0] == {"name": "start_wash", "arguments": {"load": "red", "seconds": 22}}


def test_a_name_gives_the_id_of_the_one_member_who_has_it(home):
    hannah = home.apply(people.add, "Hannah", "child")
    home.say("Mom", "Tell Zed to call")
    assert home.apply(lambda each: [each.id_of(name) for name in ("hanna", "Zed", "Anna", "")]) == [
        hannah.id,
        *[None] * 3,
    ]


@pytest.mark.parametrize(
    ("kind", "key", "record", "result", "logged"),
    [
        (WASHES, "red", Wash(None, None), "Done.", "laundry.wash: by: Input should be a valid string"),
        (WASHES, "red", Wash("", datetime.fromisoformat("2027-03-02T10:00")), "Done.", "a datetime with a zone"),
        (WASHES, "red", Wash("x" * 200_000, None), "Done.", "at most 100,000 bytes"),
        (WASHES, "a\0", Wash("", None), "Done.", "a key must be one line"),
        (RecordKind("laundry.other", Wash), "red", Wash("", None), "Done.", "not among its skill's `records`"),
        (WASHES, "red", Wash("", None), None, "did not return what it is annotated to"),
    ],
)
def test_a_tools_mistake_saves_nothing_and_is_explained_in_the_log(
    make_family, laundry, capsys, kind, key, record, result, logged
):
    def wash_status(home, caller) -> str:
        home[kind].save(key, record)
        return result

    family = make_family(plugin(skills=[replace(laundry, tools=[start_wash, tool()(wash_status)])]), profile="demo")
    assert family.say("Mom", "How is the wash?").reply == "Sorry, something went wrong."
    assert family.host.homes.store.read("home", kind.name, 0) == {}
    assert logged in capsys.readouterr().err
