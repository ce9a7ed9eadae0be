"""The wake word in a real browser: what is taught wakes the display, and a new word can be tried."""

import json
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect
from websockets.sync.client import connect

from benchmarks.speech import spoken
from relaycore import Audio
from relaycore.household import preferences
from tests.support.browser import HURRY, button, serious_faults
from tests.support.processes import NO_MODELS, sign_in_link
from tests.support.rooms import HUMMED, hum, hummed, silence
from tests.support.talking import MICROPHONE, talk

ROOT = Path(__file__).parents[2]
#: How many chimes the page has been sent.
_COUNT_CHIMES = """
const send = WebSocket.prototype.send;
window.chimes = 0;
const count = ({ data }) => (chimes += JSON.parse(data).type == "chime");
WebSocket.prototype.send = function (data) {
    this.addEventListener("message", count);
    send.call(this, data);
};
"""


def taught_in(text):
    """Whatever is in quotes and has the wake word."""
    quoted = re.findall(r'["“]([^"“”]+)["”]', " ".join(re.sub(r"(?s)```.*?```", "", text).split()))
    return [each for each in quoted if re.search(r"(?<!Family )\bRelay\b", each)]


@pytest.mark.models
@pytest.mark.slow
def test_every_phrase_that_is_taught_wakes_the_display(serve, open_page):
    page = open_page(serve("local").link, script=MICROPHONE + _COUNT_CHIMES + HURRY)
    button(page, "Agree and listen").click()
    expect(page.locator("#hint")).to_contain_text("Hey Relay")
    texts = [
        page.locator("#hint").text_content(),
        *((ROOT / each).read_text() for each in ("README.md", "docs/display.md")),
    ]
    assert all(map(taught_in, texts))
    phrases = dict.fromkeys(phrase for text in texts for phrase in taught_in(text))
    for number, phrase in enumerate(phrases):
        voice = ("john", "kristin")[number % 2]
        talk(page, spoken(voice, phrase if phrase[-1] in ".?" else f"{phrase}."), silence(1.2))
        page.wait_for_function(f"() => chimes > {number}", timeout=60_000)
        if phrase not in ("Relay", "Hey Relay"):
            expect(page.locator("#reply"), phrase).to_contain_text(re.compile("It's |Dad|Hannah"))
            # Not the wake word: it wakes by its sound, and may be written down as "really".
            last_word = re.compile(rf"\b{phrase.rstrip('.?').split()[-1]}\W*$", re.IGNORECASE)
            expect(page.locator("#heard"), phrase).to_contain_text(last_word)
        expect(page.locator("#state"), phrase).to_have_text("Listening")
        # Or the next phrase would be a follow-up, which needs no wake word.
        while page.locator("#state").text_content():
            page.keyboard.press("Escape")
            page.wait_for_timeout(200)
    assert page.evaluate("chimes") == len(phrases)


@pytest.fixture
def hub(make_hub):
    return make_hub(hummed(), profile="local", **HUMMED).add_family()


@pytest.mark.slow
def test_an_adult_tries_a_word_and_then_saves_it(hub, open_page, node_modules):
    page = open_page(hub.link("Jordan"), script=MICROPHONE)
    page.goto(f"{hub.url}/settings")
    trial = page.locator("#trial")
    page.get_by_label("Wake word", exact=True).fill("Jordan")
    button(page, "Try it").click()
    expect(trial).to_contain_text("sounds like the name of somebody here")
    button(trial, "Close").click()
    page.get_by_label("Wake word", exact=True).fill("Juniper")
    button(page, "Try it").click()
    expect(trial).to_contain_text("say “Hey Juniper” 5 times")
    expect(trial.get_by_text("and not by their sound")).to_be_visible()
    talk(page, hum("Dad", "Hey Juniper.", 0.6), silence(1.3), hum("Dad", "Hey Relay.", 0.6))
    expect(trial.get_by_role("listitem")).to_have_text(["Woke", "Did not wake"])
    assert (serious_faults(page), hub.apply(preferences.wake_word)) == ([], "Relay")
    button(trial, "Use this word").click()
    expect(page.locator("#notice-text")).to_have_text("Saved.")
    assert (hub.apply(preferences.wake_word), page.evaluate("stream.active")) == ("Juniper", False)


def test_a_trial_says_when_there_is_no_microphone(serve, open_page):
    missing = "navigator.mediaDevices.getUserMedia = () => Promise.reject(new DOMException('', 'NotFoundError'));"
    page = open_page(sign_in_link(serve("local", **NO_MODELS)), script=missing)
    button(page, "Try it").click()
    expect(page.locator("#trial")).to_contain_text("This device has no microphone.")
    expect(button(page, "Try again")).to_be_visible()


def trial_socket(hub):
    cookie = f"relay_person={hub.token('person', 'Jordan')}"
    return connect(
        f"{hub.url.replace('http', 'ws')}/settings/wake-trial", additional_headers={"Cookie": cookie}, origin=hub.url
    )


def test_nothing_is_answered_stored_or_learned_in_a_trial(hub):
    hub.apply(preferences.set_consent, True)
    before = hub.apply(lambda home: home.serial)
    with trial_socket(hub) as socket:
        socket.send(json.dumps({"word": "Juniper", "rate": 16_000}))
        socket.send(Audio.join([hum("Dad", "Juniper, it's Dad. Tell Sam to eat."), silence(1.5)]).to_pcm())
        assert [json.loads(socket.recv(30)) for _ in range(2)][1] == {"type": "heard", "woke": True}
    assert hub.apply(lambda home: home.serial) == before


def test_a_trial_that_is_begun_wrongly_gets_an_error(hub):
    for first in (b"\0\0", "{", '{"word": "Juniper", "rate": 3}', '{"word": "<b>", "rate": 16000}'):
        with trial_socket(hub) as socket:
            socket.send(first)
            assert json.loads(socket.recv(30))["type"] == "error"
