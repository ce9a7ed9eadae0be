"""Words that fit no sentence, through the whole pipeline."""

import shutil
from pathlib import Path

import pytest

import relaycore.language
from relaycore import Question, Skill, ToolCall, tool
from relaycore.cli import demo_family
from relaycore.errors import ConfigError
from relaycore.household.registry.skills import SkillRegistry
from relaycore.language.classifier.model import Model
from relaycore.language.classifier.ranking import Candidate, Confidence
from relaycore.language.grammar.dictation import Request
from relaycore.language.loading import load_language
from tests.support.family import installed_with, open_family, plugin

CANNOT = "Sorry, I can't do that."
ORDER, OFFER = "could we get the groceries ordered", "Do you want me to order groceries?"
LEAVE = "we all have to be out of the house by half past ten"
WHICH_PLANT = Question("plant", reply="plants_ask", answer="plants_kind")
PLANTS = """
[rules]
plants_kind = "[the] {plant:fern | cactus | basil}"
[examples]
"plants.water" = ["the fern is watered", "I have watered the cactus", "the basil has had its watering"]
"plants.thirst" = ["is the fern thirsty", "how thirsty is the cactus", "which day was the basil thirsty"]
[replies]
plants_ask = "Which plant?"
"""


@tool(who="anyone", undo=lambda done: ToolCall("thirst", done.call.arguments))
def water(home, caller, plant: str) -> str:
    return f"Watered {plant}."


@tool(who="anyone", effect="reads")
def thirst(home, caller, plant: str) -> str:
    return f"Thirsty {plant}."


def plants(folder, text=PLANTS, questions=(WHICH_PLANT,), code="en"):
    (folder / f"{code}.toml").write_text(text)
    return plugin(skills=[Skill("plants", folder, tools=[water, thirst], questions=questions)])


@pytest.fixture(scope="module")
def house(tmp_path_factory):
    folder = tmp_path_factory.mktemp("guesses")
    with open_family(plants(folder), profile="demo", data_dir=folder, config_dir=folder, default_timezone="UTC") as one:
        one.apply(demo_family.seed)
        yield one


@pytest.fixture
def say(house, request):
    """Each test talks at a device of its own, and so begins a new conversation."""
    return lambda words, who="Jordan": house.say(who, words, device=request.node.name)


def called(turn):
    return [each.call.name for each in turn.turn.results]


def test_a_sure_guess_is_read_back_and_a_no_undoes_it(say):
    done = say(LEAVE)
    assert (done.request, called(done)) == ("plans.change", ["create_handoff_plan"])
    assert called(say("No, that's not what I meant")) == ["withdraw_plan"]


def test_a_no_after_a_guess_that_changed_nothing_undoes_nothing_older(say):
    say("We need to leave by 10:30")
    assert say("how is the morning plan looking").request == "plans.read"
    assert say("No").reply == "Sorry, I misunderstood. I've changed nothing."


@pytest.mark.parametrize("yes", ["Yes", "yes please", "Go ahead", "okay do it", "Sure, thanks"])
def test_what_reaches_out_waits_for_a_yes(say, yes):
    asked = say(ORDER)
    assert (asked.reply, asked.request, called(asked)) == (OFFER, "errands.request", [])
    assert say("Hang on").reply == OFFER
    done = say(yes)
    assert (done.request, called(done)) == ("errands.request", ["order_list"])


@pytest.mark.parametrize("no", ["No", "no thanks", "Never mind", "I wasn't talking to you", "Cancel that"])
def test_a_no_drops_an_offer(say, no):
    say(ORDER)
    dropped = say(no)
    assert (dropped.reply, dropped.request) == ("Okay, I've changed nothing.", "errands.request")
    assert called(say("Yes")) == []


@pytest.mark.parametrize(
    ("between", "who"), [("What time is it?", "Jordan"), ("Sing a song", "Jordan"), ("Yes?", "Jordan"), ("Yes", "Sam")]
)
def test_only_the_same_speakers_next_word_takes_an_offer(say, between, who):
    say(ORDER)
    assert "order_list" not in [*called(say(between, who)), *called(say("Yes"))]


def test_a_time_that_a_guess_has_no_place_for_is_not_dropped(say):
    assert say("get the groceries ordered on friday").reply.startswith('I can\'t take "friday" into account')
    assert say("I have watered the fern yesterday").reply.startswith('I can\'t take "yesterday" into account')


def test_a_plugin_joins_by_its_examples(say):
    assert say("is the cactus very thirsty").reply == "Thirsty cactus."
    asked = say("I just watered the basil")
    assert (asked.reply, asked.request) == ("Do you want me to water: basil?", "plants.water")
    assert say("Yes").reply == "Watered basil."


def test_a_part_that_is_missing_or_was_said_twice_is_asked_for(say):
    for words in ("I have watered it", "I have watered the fern and the cactus"):
        replies = [say(each).reply for each in (words, "Yes", "The fern")]
        assert replies == ["Do you want me to water?", "Which plant?", "Watered fern."]


def test_one_answer_may_take_an_offer_and_give_the_missing_part(say):
    say("I have watered it")
    assert say("Yes, the cactus").reply == "Watered cactus."


@pytest.mark.parametrize(
    "words", ["Sam said to put twenty minutes on the clock", "why not give me a ten minute countdown"]
)
def test_words_that_only_report_or_wonder_change_nothing_unasked(say, words):
    asked = say(words)
    assert (asked.reply[:26], called(asked)) == ("Do you want me to set a ti", [])


@pytest.mark.parametrize(
    ("words", "is_offered"),
    [
        ("the bus is late and Sam must be told", False),
        ("the bus is late and Priya must be told", True),
        ("Robin is late and Sam must be told", True),
    ],
)
def test_a_guessed_message_waits_for_a_yes_if_its_name_is_doubtful(house, monkeypatch, say, words, is_offered):
    grammar = house.host.skills.grammar
    monkeypatch.setattr(grammar, "requests_in", lambda *_: [])
    monkeypatch.setattr(
        grammar.classifier, "candidates", lambda _: [Candidate("messages.leave", Confidence.SURE, True)]
    )
    message = Request("message", (words.split()[-4],), words.partition(" and ")[0])
    monkeypatch.setitem(grammar.finders, "messages.leave", lambda *_: [message])
    assert called(say(words)) == ([] if is_offered else ["leave_message"])


@pytest.mark.parametrize(
    ("words", "tools"),
    [
        ("we're out of soap and give me twelve minutes on the clock", ["add_to_list", "set_timer"]),
        ("we need flour and remind me at five to ring the vet", ["add_to_list", "set_reminder"]),
        ("remind me at six to go out and check what we need from the shop", ["set_reminder"]),
        ("tell Sam lunch is ready and we're out of jam", ["leave_message"]),
        ("We're out of tea. Tell Sam to get some.", ["leave_message"]),
    ],
)
def test_two_requests_in_one_breath_are_both_taken_unless_one_is_dictated(say, words, tools):
    assert called(say(words)) == tools


def test_what_is_certain_does_not_wait_for_the_offer_beside_it(say):
    asked = say("I have watered the fern and what time is it")
    assert asked.reply.startswith("It's ") and asked.reply.endswith("Do you want me to water: fern?")
    assert say("Yes").reply == "Watered fern."


def test_an_answer_wins_over_a_guess_and_a_new_request_closes_the_question(say):
    assert say("how thirsty is it").reply == "Which plant?"
    assert say("the fern").request == "plants.thirst"
    say("how thirsty is it")
    assert say(ORDER).reply == OFFER
    assert called(say("the fern")) == []


@pytest.mark.parametrize(
    "words", ["Sam needs a new coat", "pay my electricity bill", "put on some jazz", "Robin, take your shoes off", "hm"]
)
def test_what_the_house_does_not_do_is_taken_for_nothing(say, words):
    refused = say(words)
    assert (refused.request, called(refused)) == (None, [])
    assert refused.reply.startswith(CANNOT)


def test_a_refusal_suggests_the_nearest_kind_once(house):
    replies = [house.say("Ada", LEAVE, household="no-routines").reply for _ in range(2)]
    assert replies == [f'{CANNOT} You could say: "We need to leave by 8:15"', CANNOT]


def test_every_suggestion_is_understood_as_its_own_kind(house):
    skills = house.host.skills
    for kind in set(skills.language.examples) & set(skills.grammar.kinds):
        turn = house.say("Jordan", skills.language.examples[kind][0], device=kind)
        assert (kind, turn.request) == (kind, kind)


def test_each_offer_is_of_a_tool_or_an_intent(house):
    grammar = house.host.skills.grammar
    assert {key.partition(".")[0] for key in grammar.language.offers} <= {*grammar.tools, *grammar.intents}


def test_a_skill_that_is_off_is_neither_guessed_nor_suggested(make_family):
    family = make_family(profile="demo", skills_off="errands")
    family.apply(demo_family.seed)
    refused = family.say("Jordan", ORDER)
    assert refused.request != "errands.request" and "order" not in refused.reply.lower()


def test_a_chat_model_gets_what_the_classifier_is_unsure_of(box, make_family, tmp_path):
    family = make_family(plants(tmp_path), profile="demo", llm="sentences,chat")
    family.apply(demo_family.seed)
    assert family.say("Jordan", ORDER).reply == OFFER
    box.script.append("Hardly ever.")
    answered = family.say("Jordan", "does a camel get thirsty")
    assert (answered.reply, answered.request) == ("Hardly ever.", "chat")


def test_only_words_that_were_meant_for_the_device_are_guessed_at(make_kitchen):
    kitchen = make_kitchen()
    kitchen.family.apply(demo_family.seed)
    free = "how is the morning plan looking"
    assert kitchen.say("Dad", free) is None
    assert "plan" in kitchen.say("Dad", f"Relay, {free}")
    # Neither in the pause after a reply, nor in place of the answer to a question.
    assert kitchen.say("Dad", free) is None
    assert kitchen.say("Dad", "Relay, leave a message.", after=20).endswith("?")
    assert kitchen.say("Mom", free) == CANNOT
    kitchen.say("Dad", "Relay.", after=20)
    assert "plan" in kitchen.say("Dad", free)


def test_a_translation_has_no_model_and_guesses_by_examples(make_family, tmp_path):
    shutil.copytree(Path(relaycore.language.__file__).with_name("en"), tmp_path / "config/languages/xx")
    plants(tmp_path)
    family = make_family(plants(tmp_path, code="xx"), profile="demo", language="xx")
    assert family.host.skills.language.classifier is None
    assert family.say("Dad", "is the basil thirsty").reply == "Thirsty basil."
    assert family.say("Dad", "pay my bill").reply == CANNOT


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"text": PLANTS.replace("plants.water", "plants.wet")}, "plants.wet, which is no kind of its tools"),
        ({"questions": ()}, "needs a `Question` with an `answer` for plant"),
        ({"text": PLANTS + '[offers]\nwater = ["water {plant"]'}, "offers.water.0: write each slot as {name}"),
        ({"text": PLANTS.replace('"is the fern thirsty"', '" "')}, "examples.plants.thirst.0"),
    ],
)
def test_examples_that_could_not_work_are_reported(tmp_path, change, reason):
    assert reason in SkillRegistry(installed_with([plants(tmp_path, **change)])).unavailable["plants"]


def test_a_damaged_model_is_named(tmp_path):
    (path := tmp_path / "classifier-en.npz").write_bytes(load_language("en").classifier.read_bytes()[:1000])
    with pytest.raises(ConfigError, match=r"classifier-en\.npz: it is not a classifier"):
        Model.load(path)


def test_the_model_is_small():
    assert load_language("en").classifier.stat().st_size < 1_000_000
