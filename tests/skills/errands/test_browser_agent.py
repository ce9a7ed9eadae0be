"""Orders in a real Chromium, against the demo shop and against shops that misbehave."""

import threading
from contextlib import ExitStack
from pathlib import Path

import anyio
import pytest
from playwright.async_api import Error, Page
from starlette.responses import HTMLResponse, RedirectResponse

from relaycore.errors import ConfigError
from relaycore.household import erasure, people
from relaycore.skills.errands.shops.demo_shop import DemoShop, on_loopback
from tests.support.hub import Board, Refused
from tests.support.processes import eventually, relay, sign_in_link, signed_in

pytestmark = pytest.mark.usefixtures("chromium")

ITEMS = ["milk", "oat milk", "<b>eggs</b> & 'ham'"]


def describe(port, more=""):
    page = (
        f'url = "http://127.0.0.1:{port}/list"\nready = "#list"\nitem = "#list li"\nfield = "#item"\nbutton = "button"'
    )
    Path("shop.toml").write_text(f'name = "Corner shop"\n{more}\n[list]\n{page}')
    return "shop.toml"


@pytest.fixture
def serve_app():
    with ExitStack() as stack:
        yield lambda app: stack.enter_context(on_loopback(app))


@pytest.fixture
def shop():
    """One in which every visitor is signed in."""
    shop = DemoShop()
    shop.visits[""] = ("Jordan", True)
    return shop


def order(board):
    board("add_to_list", thread="Groceries", items=ITEMS)
    board("order_list")
    board.approve()
    return board


@pytest.mark.slow
def test_only_what_is_missing_is_added_and_nothing_leaves_the_allow_list(make_hub, serve_app, shop):
    reached = {"allowed": [], "other": []}

    def site(name):
        async def app(scope, receive, send):
            reached[name].append(scope["path"])
            onward = RedirectResponse(f"http://{other}/hop")
            await (onward if name == "allowed" else HTMLResponse(""))(scope, receive, send)

        return f"127.0.0.1:{serve_app(app)}"

    other, allowed = site("other"), site("allowed")
    leaks = f"""<img src="http://{other}/image"><img src="http://{allowed}/redirect"><iframe src="http://{other}/frame"></iframe>
        <script>fetch("http://{other}/fetch"); new WebSocket("ws://{other}/socket")</script>"""

    async def leaky(scope, receive, send):
        async def amended(message):
            if message["type"] == "http.response.start":
                message["headers"] = [each for each in message["headers"] if each[0] != b"content-length"]
            await send(message | ({"body": message["body"] + leaks.encode()} if "body" in message else {}))

        await shop.app(scope, receive, amended)

    shop.lists["Jordan"] = ["Oat  Milk"]
    hub = make_hub(shops=describe(serve_app(leaky), f'allow = "http://{allowed}"')).add_family()
    assert order(hub.sign_in("Jordan")).task("done", "failed")["state"] == "done"
    assert shop.lists["Jordan"] == ["Oat  Milk", ITEMS[0], ITEMS[2]]
    assert (set(reached["allowed"]), reached["other"]) == ({"/redirect"}, [])


@pytest.mark.slow
def test_a_page_that_goes_elsewhere_by_itself_is_read_afresh(make_hub, serve_app, shop, monkeypatch):
    def interrupted(page, url):
        monkeypatch.setattr(Page, "goto", goto)
        raise Error(f'Navigation to "{url}" is interrupted by another navigation')

    goto = Page.goto
    monkeypatch.setattr(Page, "goto", interrupted)
    jordan = order(make_hub(shops=describe(serve_app(shop.app))).add_family().sign_in("Jordan"))
    assert (jordan.task("done", "failed")["state"], shop.lists["Jordan"]) == ("done", ITEMS)


def test_a_redirect_off_the_allow_list_fails_the_order(make_hub, serve_app, shop):
    port = serve_app(RedirectResponse(f"http://127.0.0.1:{serve_app(shop.app)}/list"))
    jordan = order(make_hub(shops=describe(port)).add_family().sign_in("Jordan"))
    assert "not on the shop's allow-list" in jordan.task("done", "failed")["status"]
    assert not shop.lists


@pytest.mark.slow
def test_a_page_that_only_shows_the_items_is_no_success(make_hub, serve_app):
    script = "window.list.appendChild(document.createElement('li')).textContent = document.querySelector('#item').value"
    page = f"""<ul id="list"></ul><input id="item"><button onclick="{script}">Add</button>"""
    hub = make_hub(shops=describe(serve_app(HTMLResponse(page)))).add_family()
    task = order(hub.sign_in("Jordan")).task("done", "failed")
    assert (task["state"], "lacked milk" in task["status"], task["has_screenshot"]) == ("failed", True, True)
    assert not any(each["is_done"] for each in hub.agent("Jordan")("get_thread")["threads"][0]["items"])


@pytest.mark.slow
def test_a_captcha_is_left_to_the_approver_in_their_own_profile_which_goes_with_them(
    make_hub, serve_app, data_dir, monkeypatch
):
    monkeypatch.setattr("relaycore.skills.errands.service._TIDY_S", 0.5)
    captcha = (
        """<div data-sitekey="x" style="position: fixed; inset: 50% 0 0 50%" onclick="localStorage.passed = 1"></div>"""
    )
    script = "if (localStorage.passed) document.body.innerHTML = '<input type=password>'"
    page = f"<ul id=list></ul>{captcha}<script>{script}</script>"
    hub = make_hub(shops=describe(serve_app(HTMLResponse(page)))).add_family()
    jordan, alex = order(hub.sign_in("Jordan")), hub.sign_in("Alex")
    task = jordan.task("needs_person")
    assert "a CAPTCHA" in task["status"]
    for other in (alex, hub.agent("Jordan"), hub.sign_in("Sam")):
        assert "takeover/" not in str(other("get_board"))
        assert other.http.get(f"{task['takeover_url']}/screen").status_code == 403
    with pytest.raises(Refused, match=r"^not_allowed"):
        alex("resume_after_takeover", task_id=task["id"])
    jordan.http.post(f"{task['takeover_url']}/gesture", json={"tap": [0.75, 0.75]}).raise_for_status()
    jordan("resume_after_takeover", task_id=task["id"])
    assert "a sign-in" in jordan.task("needs_person")["status"]

    assert [each.name for each in data_dir.glob("demo-browsers/*/*")] == [hub.member("Jordan")]
    hub.apply(lambda home: erasure.forget_member(home, people.member(home, "Jordan")))
    eventually(lambda: not list(data_dir.glob("demo-browsers/*/*")))


@pytest.mark.slow
def test_after_a_crash_it_reads_the_page_before_it_acts_again(serve, make_hub, serve_app, shop):
    killed = threading.Event()

    async def deadly(scope, receive, send):
        async def late(message):
            # The second item is on the list, and the agent never learns of it.
            if len(shop.lists["Jordan"]) == 2 and not killed.is_set():
                server.process.kill()
                killed.set()
                await anyio.sleep(1)
            await send(message)

        await shop.app(scope, receive, late)

    server = serve(FR_SHOPS=(described := describe(serve_app(deadly))))
    relay("members", "add", "Jordan", "--role=adult", "--profile=demo")
    with signed_in(sign_in_link(server, "--member=Jordan")) as client:
        order(Board(client))
    assert killed.wait(90)
    hub = make_hub(shops=described)
    hub.wait(minutes=1)
    assert hub.sign_in("Jordan").task("done", "failed")["state"] == "done"
    assert shop.lists["Jordan"] == ITEMS


def test_the_doctor_starts_the_browser_and_without_one_nothing_is_asked(make_hub, monkeypatch):
    monkeypatch.setenv("FR_SHOPS", describe(1))
    assert "starts, for Corner shop" in relay("doctor", "--profile=demo").stdout
    with pytest.raises(Refused, match=r"^unavailable: .*FR_CHROMIUM"):
        order(make_hub(chromium="nowhere").add_family().sign_in("Jordan"))


@pytest.mark.parametrize(
    ("more", "cause"),
    [('allow = "https://*.test"', "no wildcard"), ('allow = "cdn.test"', "allow.0"), ("wall = 1", "wall")],
)
def test_a_wrong_shop_file_names_its_fault(make_family, more, cause):
    with pytest.raises(ConfigError, match=rf"shop\.toml: .*{cause}"):
        make_family(profile="demo", shops=describe(1, more))
