"""What the page does while somebody speaks and as the answer comes. The tests play the hub's part."""

import json

import numpy as np
import pytest
from playwright.sync_api import expect

from relaycore import Audio
from relaycore.server.bodies import as_base64
from tests.support.browser import button, card, microphone, say
from tests.support.display import TICKS, notices_the_cut
from tests.support.rooms import HUMMED, hum, hummed, silence

pytestmark = pytest.mark.slow
#: `tell` gives the page a message as if from the hub. `sent` has the page's commands, and each chunk's seconds.
SOCKET = """
window.sent = [];
const send = WebSocket.prototype.send;
WebSocket.prototype.send = function (data) {
    window.tell = (message) => this.dispatchEvent(new MessageEvent("message", { data: message }));
    sent.push(typeof data == "string" ? JSON.parse(data) : { type: "audio", pcm: new Int16Array(data) });
    send.call(this, data);
};
"""
#: Stops the page's audio clock. `render` gives what it has scheduled, and when that starts.
SCHEDULE = """
Object.defineProperty(AudioContext.prototype, "currentTime", { value: 1 });
const start = AudioBufferSourceNode.prototype.start;
window.scheduled = [];
AudioBufferSourceNode.prototype.start = function (when) { scheduled.push([when - 1, this.buffer]); };
window.render = async () => {
    const rate = scheduled[0][1].sampleRate, offline = new OfflineAudioContext(1, 2 * rate, rate);
    for (const [when, buffer] of scheduled) {
        const source = new AudioBufferSourceNode(offline, { buffer });
        source.connect(offline.destination);
        start.call(source, when);
    }
    return [scheduled[0][0], rate, [...(await offline.startRendering()).getChannelData(0)]];
};
"""
#: Holds the talk button until the microphone has heard sound, or sound and then silence, and lets go.
HOLD = """async (hasStopped) => {
    const tick = () => new Promise((resolve) => setTimeout(resolve));
    const chunks = () => sent.filter((each) => each.pcm).map((each) => each.pcm);
    const isQuiet = (pcm) => pcm.every((each) => Math.abs(each) < 9);
    const isSent = () => sent.some((each) => each.type == "release" && each.on);
    sent.length = 0;
    document.getElementById("talk").dispatchEvent(new Event("pointerdown"));
    while (chunks().length < 16 || chunks().every(isQuiet) || chunks().slice(-5).some((e) => isQuiet(e) != hasStopped))
        await tick();
    dispatchEvent(new Event("pointerup"));
    await tick();
    const isAtOnce = isSent();
    while (!isSent()) await tick();
    return { isAtOnce, chunkSeconds: chunks()[0].length / sent.find((each) => each.type == "hold").rate };
}"""
LONG = f"Tell Sam that {'the plumber is coming and ' * 12}he wants cash"
#: Where the first and the last letter of the partial caption are, and whether the last can be seen.
ENDS = """(box) => {
    const at = (n) => { const r = new Range(); r.setStart(box.firstChild, n); r.setEnd(box.firstChild, n + 1);
                        return r.getBoundingClientRect(); };
    const [first, last, own] = [at(0), at(box.textContent.length - 1), box.getBoundingClientRect()];
    return { first: [first.x, first.y], isEndShown: last.top >= own.top - 2 && last.bottom <= own.bottom + 2 };
}"""


def tell(page, kind, **fields):
    page.wait_for_function("() => window.tell")
    page.evaluate("(message) => tell(message)", json.dumps({"type": kind, **fields}))


def speak(page, words):
    tell(page, "activity", activity="listening")
    tell(page, "caption", words=words)
    expect(page.locator("#partial")).to_be_visible()


def test_partial_words_stay_still_show_their_end_and_are_never_left(make_hub, slow_network, open_page):
    hub = make_hub().add_family()
    network = slow_network(hub)
    network.delay_s = 0
    page = open_page(network.through(hub.link()), script=SOCKET + TICKS)
    partial = page.locator("#partial")

    speak(page, "Tell <b>Sam</b>.")
    expect(partial).to_have_text("Tell <b>Sam</b>…")
    assert "Tell" not in page.locator("main").aria_snapshot()
    places = partial.evaluate(ENDS)["first"], page.locator("#face").bounding_box()
    speak(page, LONG[:70])
    assert (partial.evaluate(ENDS)["first"], page.locator("#face").bounding_box()) == places
    speak(page, LONG)
    assert partial.evaluate(ENDS)["isEndShown"]
    page.set_viewport_size({"width": 320, "height": 568})
    tell(page, "activity", activity="thinking")
    expect(partial).to_be_visible()
    say(page, "Jordan", "Add milk to the shopping list")
    expect(partial).to_be_hidden()

    # A follow-up covers the answer before it, which is back if the words were not for the device after all.
    expect(card(page)).to_be_visible()
    tell(page, "activity", activity="speaking")
    speak(page, LONG)
    assert partial.evaluate(ENDS)["isEndShown"]
    expect(page.locator("#captions")).to_have_css("opacity", "0")
    tell(page, "caption", words="")
    expect(page.locator("#captions")).to_have_css("opacity", "1")
    expect(page.locator("#reply")).to_contain_text("milk")

    for end in (
        lambda: button(page, "Done").click(),
        lambda: (tell(page, "activity", activity="resting"), tell(page, "caption", words="Too late")),
        lambda: (network.cut(), notices_the_cut(page)),
    ):
        speak(page, "Tell Sam")
        end()
        assert partial.text_content() == ""
        expect(page.locator("#clock")).to_be_visible()


def test_short_pieces_play_from_the_first_as_one_sound(make_hub, open_page):
    page, rate = open_page(make_hub().link(), script=SOCKET + SCHEDULE), 16_000
    page.keyboard.press("Shift+A")
    tone = 0.5 * np.sin(2 * np.pi * 440 * np.arange(round(1.5 * rate)) / rate).astype(np.float32)
    tell(page, "play", id=1, text="A tone.", spoken=None, has_audio=True)
    for count, piece in enumerate(np.split(tone, [6_617, 6_630, 9_001, 13_313, 20_000]), 1):
        tell(page, "piece", audio=as_base64(Audio(piece, rate)))
        page.wait_for_function(f"() => scheduled.length == {count}")
    lead, own_rate, played = page.evaluate("render()")
    assert 0 <= lead <= 0.011
    wanted = 0.5 * np.sin(2 * np.pi * 440 * (np.arange(len(played)) / own_rate - lead))
    assert np.abs(played - wanted)[round(0.05 * own_rate) : round(1.45 * own_rate)].max() < 0.01


def test_the_talk_button_sends_as_it_hears_and_waits_only_for_a_last_syllable(make_hub, open_page):
    hub = make_hub(hummed(), profile="local", llm="sentences", **HUMMED)
    sound = Audio.join([hum("Dad", "What time is it?", seconds=1), silence(1)] * 30)
    page = open_page(hub.link(), *microphone(sound.to_wav()), script=SOCKET)
    button(page, "Not now").click()
    for has_stopped in (False, True):
        assert page.evaluate(HOLD, has_stopped) == {"isAtOnce": has_stopped, "chunkSeconds": 0.04}
