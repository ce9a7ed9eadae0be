"""The display in Chromium, hearing speech with real models."""

import json

import pytest
from playwright.sync_api import expect

from benchmarks.speech import spoken
from tests.support.browser import HURRY, button, card, microphone, serious_faults, type_in
from tests.support.display import TRACKS
from tests.support.processes import NO_MODELS, relay
from tests.support.rooms import silence
from tests.support.talking import MICROPHONE, talk

#: How many times the page has reported that it played the timer's sound to its end.
_COUNT_SOUNDS = """
const parse = JSON.parse, report = WebSocket.prototype.send, ids = new Set();
let played = 0;
JSON.parse = (text) => {
    const message = parse(text);
    if (message.type == "play" && message.has_audio && message.text.endsWith("is done.")) ids.add(message.id);
    return message;
};
WebSocket.prototype.send = function (data) {
    const sent = typeof data == "string" ? parse(data) : {};
    played += sent.type == "played" && sent.on && ids.has(sent.id);
    report.call(this, data);
};
window.rings = () => played;
"""
#: Whether the face has moved with a reply. A test that only looked now and then could miss it.
_WATCH_FACE = """
const look = () => {
    window.hasMoved ||= window.state?.textContent == "Speaking" && face.style.getPropertyValue("--level") > 0.3;
};
new MutationObserver(look).observe(document, { subtree: true, attributeFilter: ["style"] });
"""


@pytest.mark.models
@pytest.mark.slow
def test_a_hands_free_exchange(serve, open_page):
    server = serve("local")
    with server.client() as device:
        device.post("/turn", json={"text": "Tell Hannah to eat dinner"})
    follow_up = spoken("kristin", "And could you tell me what time it is?")
    page = open_page(server.link, script=MICROPHONE + HURRY)
    button(page, "Agree and listen").click()
    talk(
        page,
        silence(1),
        spoken("john", "Did anyone remember to put the bins out last night?"),
        silence(2),
        spoken("kristin", "Hey Relay, my name is Hannah."),
        silence(0.4),
        spoken("kristin", "Are there any messages for me?"),
    )
    expect(page.locator("#reply")).not_to_be_empty()
    expect(page.locator("#heard")).to_contain_text("name is Hannah")
    expect(page.locator("#reply")).to_contain_text("asked me to tell you to eat dinner")
    expect(card(page)).to_contain_text("Passed on")
    expect(page.locator("#state")).to_have_text("Listening")
    talk(page, follow_up)
    expect(page.locator("#heard")).to_contain_text("what time it is")
    expect(page.locator("#reply")).to_contain_text("It's ")
    expect(page.locator("#reply")).not_to_contain_text("dinner")
    members = json.loads(relay("members", "list", "--json").stdout)
    assert [each["name"] for each in members] == ["Hannah"]


@pytest.mark.models
@pytest.mark.slow
def test_a_timer_that_is_set_by_voice_rings_and_is_stopped_by_voice(serve, open_page):
    page = open_page(serve("local").link, script=MICROPHONE + _COUNT_SOUNDS)
    button(page, "Agree and listen").click()
    talk(page, silence(1), spoken("john", "Hey Relay, set a chicken timer for five seconds."))
    expect(page.locator("#reply")).to_have_text("Chicken timer set for 5 seconds.")
    ringing = page.locator("#tiles [data-tone=urgent]")
    expect(ringing).to_contain_text("Chicken timer")
    page.wait_for_function("() => rings() >= 2")
    talk(page, spoken("kristin", "Stop!"))
    # Left alone, it would ring for twice as long as this waits.
    expect(ringing).to_have_count(0)
    expect(page.locator("body")).not_to_have_attribute("data-activity", "speaking")


@pytest.mark.models
@pytest.mark.slow
def test_push_to_talk_by_keyboard_works_without_consent_and_learns_nothing(serve, open_page):
    speech = spoken("kristin", "Hello, my name is Hannah. What time is it?")
    page = open_page(serve("local").link, script=MICROPHONE + _WATCH_FACE)
    button(page, "Not now").click()
    page.locator("#talk").focus()
    page.keyboard.down(" ")
    expect(page.locator("#state")).to_have_text("Listening")
    talk(page, speech, silence(0.5))
    page.keyboard.up(" ")
    expect(page.locator("#reply")).to_contain_text("It's ")
    page.wait_for_function("() => window.hasMoved")
    assert page.locator("#heard b").count() == 0
    assert json.loads(relay("members", "list", "--json").stdout) == []


def test_the_microphone_is_shut_until_consent_and_while_muted(serve, open_page, node_modules):
    page = open_page(serve("local", **NO_MODELS).link, *microphone(silence(1).to_wav()), script=TRACKS)

    def tracks():
        return page.evaluate("tracks.map((each) => each.readyState)")

    expect(page.get_by_role("dialog")).to_contain_text("messages for 24 hours")
    assert (tracks(), serious_faults(page)) == ([], [])
    page.evaluate("void (window.asking = new Promise((resolve) => (window.allow = resolve)))")
    button(page, "Agree and listen").click()
    page.wait_for_function("() => tracks.length == 1")
    button(page, "Mute").click()
    page.evaluate("allow()")
    assert tracks() == ["ended"]
    button(page, "Muted").click()
    expect(page.locator("body")).to_have_attribute("data-microphone", "on")
    assert tracks() == ["ended", "live"]
    button(page, "Mute").click()
    assert tracks() == ["ended", "ended"]
    page.reload()
    expect(button(page, "Muted")).to_be_visible()
    assert (tracks(), serious_faults(page)) == ([], [])
    expect(page.locator("#open-inspector")).to_have_attribute("hidden", "")


def test_a_refused_microphone_is_explained_and_typing_still_works(serve, open_page):
    refusing = ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream=deny"]
    page = open_page(serve("local", **NO_MODELS).link, *refusing)
    button(page, "Agree and listen").click()
    expect(page.locator("#notice")).to_contain_text("The microphone was refused")
    expect(page.locator("#state")).to_have_text("Not listening")
    type_in(page, "Hello")
    expect(page.locator("#reply")).to_have_text("Hello.")
