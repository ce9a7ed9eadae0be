"""The server and its cards, as the protocol's own tools see them."""

import os
import re
import subprocess

import pytest
from anyio.from_thread import start_blocking_portal
from playwright.sync_api import expect

from tests.support.browser import NODE_SCRIPTS, button
from tests.support.clients import agent_token, connect

GENERIC = [
    "server-initialize",
    "ping",
    "tools-list",
    "resources-list",
    "prompts-list",
    "server-sse-multiple-streams",
    "dns-rebinding-protection",
]


@pytest.mark.slow
def test_the_generic_conformance_scenarios_pass(serve, node_modules):
    server = serve()
    suite = ["node", "--import", NODE_SCRIPTS / "bearer.mjs", node_modules / ".bin/conformance", "server"]
    variables = os.environ | {"TOKEN": agent_token(server, "Dad")}
    for scenario in GENERIC:
        command = [*suite, "--url", f"{server.url}/mcp", "--scenario", scenario]
        run = subprocess.run(command, env=variables, capture_output=True, text=True, timeout=120)
        assert run.returncode == 0, run.stdout + run.stderr
        assert re.search(r"Passed: ([1-9]\d*)/\1, 0 failed", run.stdout), run.stdout


@pytest.fixture
def dad(serve):
    server = serve()
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(connect(server, agent_token(server, "Dad"))) as client,
    ):
        yield lambda method, *arguments: portal.call(getattr(client, method), *arguments).model_dump(
            mode="json", by_alias=True, exclude_none=True
        )


@pytest.mark.slow
def test_every_card_runs_in_the_official_host_bridge(dad, open_page, node_modules):
    bundle = [node_modules / ".bin/esbuild", "--bundle", NODE_SCRIPTS / "host.js"]
    page = open_page("about:blank")
    page.add_script_tag(content=subprocess.run(bundle, check=True, capture_output=True, text=True).stdout)
    page.expose_function("callTool", lambda params: dad("call_tool", params["name"], params["arguments"]))
    uris = {tool["name"]: tool["_meta"]["ui"].get("resourceUri") for tool in dad("list_tools")["tools"]}
    card = page.frame_locator("iframe").locator("main")

    def show(tool, **arguments):
        (resource,) = dad("read_resource", uris[tool])["contents"]
        assert resource["mimeType"] == "text/html;profile=mcp-app"
        page.evaluate("each => showCard(...each)", [resource["text"], arguments, dad("call_tool", tool, arguments)])

    markup = "</script><img src=x onerror=alert(1)>"
    show("leave_message", recipient="Hannah", message=markup)
    expect(card).to_contain_text(markup)
    expect(page.frame_locator("iframe").locator("html")).to_have_attribute("data-theme", "dark")
    page.wait_for_function("document.querySelector('iframe').style.height")
    button(card, "Enlarge").click()
    expect(button(card, "Shrink")).to_be_visible()
    show("ask_status", about="Hannah")
    expect(card).to_contain_text("Waiting")
    show("get_speaker_status")
    expect(card).to_contain_text("You are Dad")
    show("reply_to_message", reply="Thanks")
    expect(card).to_have_text(re.compile(r"^[A-Z][^:]+\.$"))
    show("get_family_memory")
    button(card, "Withdraw the message to Hannah").click()
    expect(card).to_contain_text("Nothing has been left")
    assert dad("call_tool", "get_family_memory")["structuredContent"]["messages"] == []
    show("add_to_list", thread="Groceries", items=[markup])
    button(card, "Order from Demo shop").click()
    expect(card).to_contain_text("A grown-up approves on the signed-in page")
    expect(button(card, "Approve")).to_have_count(0)
    card.get_by_role("link").click()
    page.wait_for_function("window.opened?.endsWith('/board')")
    page.evaluate("bridge.teardownResource({})")
    expect(card.get_by_role("article")).to_have_count(0)
    assert set(uris.values()) - {None} == {each["uri"] for each in dad("list_resources")["resources"]}
