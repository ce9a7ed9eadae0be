"""The `home_assistant` provider and the receipts' example, against a real Home Assistant."""

import json
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect

from benchmarks.speech import spoken
from relaycore.household import preferences
from relaycore.testing import LLMContract
from tests.support.assist import ON_LOOPBACK
from tests.support.browser import HURRY, button, look_over
from tests.support.processes import eventually, relay
from tests.support.rooms import HUMMED, hummed, silence
from tests.support.talking import MICROPHONE, talk

pytestmark = pytest.mark.slow

KITCHEN = "light.kitchen_lights"
EXAMPLE = Path(__file__).parents[2] / "examples/home-assistant/receipts.yaml"


def on_hearing(sentence, *actions):
    return {"triggers": [{"trigger": "conversation", "command": sentence}], "actions": actions}


@pytest.fixture
def house(home_assistant, monkeypatch):
    """With the kitchen dark, and the provider set to use it."""
    monkeypatch.setenv("FR_OPTIONS__HOME_ASSISTANT__URL", home_assistant.url)
    monkeypatch.setenv("FR_OPTIONS__HOME_ASSISTANT__TOKEN", home_assistant.token)
    # The most that is allowed: it shares a busy processor with the tests.
    monkeypatch.setenv("FR_OPTIONS__HOME_ASSISTANT__TIMEOUT_S", "25")
    home_assistant.call("light.turn_off", entity_id=KITCHEN)
    yield home_assistant
    home_assistant.automate("[]")


@pytest.mark.models
def test_a_light_is_turned_on_by_voice_at_the_display_once_an_adult_allows_it(house, serve, open_page, node_modules):
    server = serve("local")
    with server.client() as device:
        refused = device.post("/turn", json={"text": "Turn on the kitchen lights"}).json()["reply"]
    assert "I haven't done that" in refused

    settings = open_page(server.first_adults_link)
    settings.goto(f"{server.url}/settings")
    choices = settings.get_by_role("group", name="Who may control them by voice")
    expect(choices.get_by_role("checkbox", checked=True)).to_have_count(2)
    choices.get_by_label("Voices that it does not know").press(" ")
    expect(settings.get_by_text("Saved.")).to_be_visible()
    settings.reload()
    expect(choices.get_by_role("checkbox", checked=True)).to_have_count(3)
    look_over(settings)
    assert house.state(KITCHEN) == "off"

    display = open_page(server.link, script=MICROPHONE + HURRY)
    button(display, "Agree and listen").click()
    talk(display, silence(1), spoken("kristin", "Hey Relay, turn on the kitchen lights."))
    expect(display.locator("#reply")).to_have_text("Turned on the light.")
    assert house.state(KITCHEN) == "on"


def test_an_evening_with_home_assistant(house, make_hub):
    lights_on = {"action": "light.turn_on", "target": {"entity_id": KITCHEN}}
    asking = on_hearing("movie time", {"set_conversation_response": "With the lights on?"})
    house.automate(json.dumps([asking, on_hearing("yes", lights_on)]))
    hub = make_hub(llm="sentences,home_assistant").add_family()
    kitchen = hub.client(hub.token())

    def say(who, text):
        turn = kitchen.post("/turn", json={"speaker": who, "text": text}).json()
        kitchen.post("/playback", json={"observation": turn["observation"], "played": True})
        return turn["reply"]

    assert "you aren't allowed" in say("Sam", "Turn on the kitchen lights")
    assert say("Alex", "Tell Jordan to turn on the kitchen lights").startswith("Okay, I'll tell Jordan")
    assert house.state(KITCHEN) == "off"
    woven = say("Jordan", "Turn on the kitchen lights")
    assert woven.startswith("Turned on the light. ") and "Alex asked me to tell you" in woven
    assert say("Jordan", "Cancel that").startswith("I can't undo that.")
    assert say("Jordan", "Are the kitchen lights on?") == "Yes."
    assert say("Jordan", "Turn them off") == "Turned off the light."
    assert house.state(KITCHEN) == "off"

    # Home Assistant would take this to mean at once.
    assert say("Jordan", "Turn on the kitchen lights at seven").endswith("I've changed nothing.")
    assert say("Jordan", "Turn on the moon lamp").startswith("Sorry, I am not aware of any")
    assert say("Jordan", "What is the capital of France?").startswith("Sorry, I can't do that.")
    assert say("Jordan", "Movie time") == "With the lights on?"
    assert (say("Jordan", "Yes"), house.state(KITCHEN)) == ("Done.", "on")


@contextmanager
def both_ways(house, make_hub):
    """Gives a hub that anybody may work the lights through, and its id as Home Assistant's conversation agent."""
    hub = make_hub(hummed(), profile="local", **HUMMED, **ON_LOOPBACK).add_family()
    hub.apply(preferences.allow_home_control, "unknown", True)
    port = hub.sign_in("Jordan").http.get("/settings/state").json()["assist"]["port"]
    with house.integration("wyoming", host="127.0.0.1", port=port) as entities:
        yield hub, entities["conversation"]


def test_a_request_does_not_go_round_when_each_is_the_others_agent(house, make_hub, monkeypatch):
    monkeypatch.setenv("FR_OPTIONS__HOME_ASSISTANT__AGENT", agent := "conversation.family_relay")
    with both_ways(house, make_hub) as (hub, entity):
        assert entity == agent
        assert hub.say(None, "Turn on the kitchen lights").startswith("Sorry, I can't do that.")
        answer = house.post("conversation/process", text="Turn on the kitchen lights", agent_id=agent)
        assert answer["response"]["speech"]["plain"]["speech"].startswith("Sorry, I can't do that.")


def test_a_request_from_assist_is_handed_back_once(house, make_hub):
    with both_ways(house, make_hub) as (hub, agent):
        house.post("conversation/process", text="Turn on the kitchen lights", agent_id=agent)
        assert house.state(KITCHEN) == "on"
        # This sentence comes back as a new conversation, which the hub cannot know for its own.
        back = {"action": "conversation.process", "data": {"text": "Party mode", "agent_id": agent}}
        house.automate(json.dumps([on_hearing("party mode", back)]))
        assert hub.say(None, "Party mode") == "Done."


def test_a_late_answer_is_not_taken_to_mean_that_nothing_happened(house, make_hub, monkeypatch):
    lights_on = {"action": "light.turn_on", "target": {"entity_id": KITCHEN}}
    house.automate(json.dumps([on_hearing("party mode", lights_on, {"delay": 60})]))
    monkeypatch.setenv("FR_OPTIONS__HOME_ASSISTANT__TIMEOUT_S", "1")
    hub = make_hub(llm="sentences,home_assistant").add_family()
    assert hub.say("Jordan", "Party mode") == "Sorry, I can't be sure whether that worked. Please check."
    eventually(lambda: house.state(KITCHEN) == "on")


@pytest.mark.parametrize(
    ("option", "value", "report"),
    [
        ("TIMEOUT_S", "25", "ok    llm: home_assistant took a question"),
        ("TOKEN", "wrong", "answered HTTP 401. Check FR_OPTIONS__HOME_ASSISTANT__TOKEN"),
        ("TOKEN", "", "it needs a long-lived access token"),
        ("URL", "{url}/lovelace", "answered HTTP 404. Check FR_OPTIONS__HOME_ASSISTANT__URL"),
        ("URL", "http://127.0.0.1:9", "127.0.0.1:9 cannot be reached. Check FR_OPTIONS__HOME_ASSISTANT__URL"),
        ("AGENT", "conversation.nobody", "answered HTTP 400. Check FR_OPTIONS__HOME_ASSISTANT__AGENT"),
    ],
)
def test_the_doctor_says_which_option_is_wrong(house, monkeypatch, option, value, report):
    monkeypatch.setenv(f"FR_OPTIONS__HOME_ASSISTANT__{option}", value.format(url=house.url))
    monkeypatch.setenv("FR_LLM", "sentences,home_assistant")
    result = relay("doctor", "--profile", "demo")
    assert report in result.stdout and house.token not in result.output
    assert result.exit_code == (0 if report.startswith("ok") else 1)


@pytest.mark.usefixtures("house")
class TestHomeAssistant(LLMContract):
    name = "home_assistant"


def test_receipts_trigger_the_examples_automations(house, make_hub):
    house.automate(EXAMPLE.read_text())
    hub = make_hub(notify_webhook_url=f"{house.url}/api/webhook/WEBHOOK_ID")
    hub.add_family(family={"Dad": "adult", "Hannah": "child", "Leo": "child"})
    hub.say("Dad", "Tell Hannah to eat dinner")
    hub.say("Dad", "Tell Leo to feed the cat")
    assert house.state(KITCHEN) == "off"
    hub.hear("Hannah")
    eventually(lambda: house.state(KITCHEN) == "on")
    hub.wait(hours=25)
    eventually(lambda: "A message for Leo was never heard." in str(house.command("persistent_notification/get")))
