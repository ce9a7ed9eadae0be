"""The page, in a real browser."""

import shutil
from contextlib import ExitStack
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks.speech import spoken, wav

_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-sync"]
expect.set_options(timeout=60_000)


@pytest.fixture
def open_page(require):
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    require(chromium, "Chromium on PATH")
    errors = []
    with sync_playwright() as playwright, ExitStack() as stack:

        def open_page(link, *flags):
            browser = stack.enter_context(playwright.chromium.launch(executable_path=chromium, args=[*_QUIET, *flags]))
            page = browser.new_page()
            page.on("pageerror", errors.append)
            page.goto(link)
            return page

        yield open_page
    assert errors == []


def type_in(page, text):
    page.get_by_label("Type instead").fill(text)
    page.get_by_role("button", name="Send").click()


def test_typed_words_stay_text_and_are_kept_when_the_server_is_gone(serve, open_page):
    server = serve()
    page = open_page(server.link)
    page.get_by_label("Speaking now").fill("Dad")
    type_in(page, "Tell Hannah to bring <b>both</b> <img src=x> bags")
    expect(page.locator("#reply")).to_contain_text("<b>both</b> <img src=x> bags")
    page.get_by_label("Speaking now").fill("Hannah")
    type_in(page, "What time is it?")
    expect(page.locator("#reply")).to_contain_text("By the way, Dad asked me to tell you to bring <b>both</b>")
    assert page.locator("main b, main img").count() == 0

    server.process.kill()
    server.process.wait()
    type_in(page, "Tell him thanks")
    expect(page.locator("#notice")).to_have_text("The server cannot be reached.")
    expect(page.get_by_label("Type instead")).to_have_value("Tell him thanks")


@pytest.mark.models
def test_push_to_talk_plays_a_message_which_counts_as_heard_only_at_its_end(serve, open_page):
    words = "Hello, my name is Hannah. What time is it?"
    microphone = Path("microphone.wav").absolute()
    microphone.write_bytes(wav("kristin", words))
    server = serve("local")
    with server.client() as device:
        device.post("/turn", json={"text": "Tell Hannah to eat dinner"})
    fakes = ["--use-fake-ui-for-media-stream", "--use-fake-device-for-media-stream"]
    page = open_page(server.link, *fakes, f"--use-file-for-fake-audio-capture={microphone}%noloop")

    def hold_to_talk():
        page.locator("#talk").hover()
        page.mouse.down()
        expect(page.locator("#talk")).to_have_text("Listening…")
        page.wait_for_timeout(1000 * spoken("kristin", words).seconds + 500)
        page.mouse.up()
        expect(page.locator("#reply")).to_contain_text("asked me to tell you to eat dinner")

    hold_to_talk()
    with page.expect_response("**/playback") as interrupted:
        type_in(page, "Hello")
    assert interrupted.value.json() == {"heard": 0}
    expect(page.locator("#reply")).to_have_text("Hello.")
    hold_to_talk()
    with page.expect_response("**/playback") as finished:
        expect(page.locator("#heard")).to_contain_text("Hannah: ")
    assert finished.value.json() == {"heard": 1}
