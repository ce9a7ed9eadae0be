import shutil
from contextlib import ExitStack

import pytest
from playwright.sync_api import sync_playwright

from tests.support.browser import NODE_MODULES, QUIET


@pytest.fixture(scope="session")
def node_modules(require):
    require(NODE_MODULES.is_dir() and shutil.which("node"), "Node.js, and `npm ci` in tests/node")
    return NODE_MODULES


@pytest.fixture
def open_page(require):
    """The test fails if any page throws, breaks its security policy or asks another site for anything."""
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    require(chromium, "Chromium on PATH")
    faults = []
    with sync_playwright() as playwright, ExitStack() as stack:

        def open_page(link, *flags, script=""):
            browser = stack.enter_context(playwright.chromium.launch(executable_path=chromium, args=[*QUIET, *flags]))
            page = browser.new_page(viewport={"width": 768, "height": 480}, locale="en-US", reduced_motion="reduce")
            own = ("/".join(link.split("/")[:3]), "data:")
            page.on("pageerror", lambda error: faults.append(error))
            page.on("console", lambda said: "Content Security Policy" in said.text and faults.append(said.text))
            page.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
            page.add_init_script(script)
            page.goto(link)
            return page

        yield open_page
    assert faults == []
