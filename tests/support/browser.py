"""Debian's Chromium, and what a family does in it."""

import asyncio
import json
import shlex
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

NODE_MODULES = Path(__file__).parents[2] / "node_modules"
NODE_SCRIPTS = Path(__file__).parents[1] / "node"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-sync"]
#: Plays every sound this many times faster, and makes the browser's voice finish at once.
HURRY = """
const start = AudioBufferSourceNode.prototype.start;
AudioBufferSourceNode.prototype.start = function () { this.playbackRate.value = 16; start.call(this); };
speechSynthesis.speak = (utterance) => setTimeout(() => utterance.onend(), 50);
"""
#: A control that has just slid into place ignores taps, and that may begin after Playwright has found it enabled.
#: Playwright tries again only when a tap would miss its target, so this makes it miss.
#: `tap_at` and a test's own `elementFromPoint` still find the control, as a finger would.
RETRY_HELD_TAPS = """
window.heldTapsMiss = new CSSStyleSheet();
heldTapsMiss.replaceSync("[data-held] { pointer-events: none }");
document.adoptedStyleSheets = [heldTapsMiss];
document.elementFromPoint = (x, y) => {
  heldTapsMiss.disabled = true;
  const found = Document.prototype.elementFromPoint.call(document, x, y);
  heldTapsMiss.disabled = false;
  return found;
};
"""
#: Chromium renders its address bar's pop-ups for each window, though none is shown, and that is most of a page's cost.
#: It heeds only one --disable-features, so these are added to Playwright's.
_LEAN = """#!/bin/sh
for flag; do
    shift
    case $flag in --disable-features=*) flag=$flag,WebUIOmniboxPopup,WebUIOmniboxAimPopup ;; esac
    set -- "$@" "$flag"
done
exec %s "$@"
"""
expect.set_options(timeout=60_000)


def lean_chromium(program, folder):
    path = folder / "chromium"
    path.write_text(_LEAN % shlex.quote(program))
    path.chmod(0o755)
    return str(path)


class SharedBrowser:
    """One Chromium for many tests. Each page still has cookies and storage of its own."""

    def __init__(self, program):
        self._program, self._playwright = program, sync_playwright().start()
        self._loop, self.browser = asyncio.get_running_loop(), self.launch()
        asyncio._set_running_loop(None)

    def launch(self, *flags):
        return self._playwright.chromium.launch(executable_path=self._program, args=[*QUIET, *flags])

    @contextmanager
    def in_use(self):
        """Playwright's event loop counts as running in this thread, which would stop other tests from running one."""
        asyncio._set_running_loop(self._loop)
        try:
            yield
        finally:
            asyncio._set_running_loop(None)

    def close(self):
        with self.in_use():
            self.browser.close()
            self._playwright.stop()


def microphone(wav):
    """Flags for a microphone that hears this file once, each time that it is opened."""
    path = Path("microphone.wav").absolute()
    path.write_bytes(wav)
    fakes = ["--use-fake-ui-for-media-stream", "--use-fake-device-for-media-stream"]
    return [*fakes, f"--use-file-for-fake-audio-capture={path}%noloop"]


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def tap_at(page, x, y):
    """One tap, on whatever is there and whether or not that takes it. Gives the tag of what it fell on."""
    tag = page.evaluate("([x, y]) => document.elementFromPoint(x, y).tagName", [x, y])
    page.evaluate("heldTapsMiss.disabled = true")
    page.mouse.click(x, y)
    page.evaluate("heldTapsMiss.disabled = false")
    return tag


def card(page):
    return page.frame_locator("#card iframe:not([hidden])").locator("main")


def type_in(page, text, who=None):
    if who is not None:
        page.get_by_label("Speaking now").fill(who)
    page.get_by_label("Type instead").fill(text)
    button(page, "Send").click()


def say(page, who, text):
    """In the demo. Returns when the answer has been given."""
    type_in(page, text, who)
    expect(page.locator("#heard")).to_contain_text(text)
    expect(page.locator("body")).to_have_attribute("data-activity", "resting")


def from_menu(page, name):
    button(page, "Menu").click()
    button(page.get_by_role("dialog"), name).click()


def open_tab(page, name):
    """In the phone app. Gives what the tab shows."""
    page.get_by_role("navigation").get_by_role("link", name=name).click()
    expect(page.get_by_role("heading", level=1)).to_have_text(name)
    return page.get_by_role("main")


def look_over(page):
    """Check the screen on the narrowest phone and on a tablet, in light and in dark."""
    was = page.viewport_size
    for (width, height), scheme in (((320, 568), "dark"), ((1024, 768), "light")):
        page.set_viewport_size({"width": width, "height": height})
        page.emulate_media(color_scheme=scheme)
        expect(page.locator(f"html:is([data-theme={scheme}], :not([data-theme]))")).to_be_attached()
        overflow = "Math.max(...[...document.querySelectorAll('html, main')].map(e => e.scrollWidth - e.clientWidth))"
        assert page.evaluate(overflow) == 0, f"it scrolls sideways at {width} px"
        faults = serious_faults(page, "minor", "moderate")
        assert not faults, faults
    page.set_viewport_size(was)


def serious_faults(page, *lesser):
    """What axe finds in the page and in its cards. `lesser` names further impacts to count."""
    faults = []
    for frame in [page, *(each.content_frame() for each in page.query_selector_all("iframe:not([hidden])"))]:
        if not frame.evaluate("'axe' in window"):
            frame.evaluate((NODE_MODULES / "axe-core/axe.min.js").read_text())
        found = frame.evaluate("axe.run({iframes: false, preload: false})")["violations"]
        faults += [
            f"{each['id']}: {json.dumps([node['target'] for node in each['nodes']])}"
            for each in found
            if each["impact"] in ("serious", "critical", *lesser)
        ]
    return faults
