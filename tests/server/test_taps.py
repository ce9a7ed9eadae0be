"""Double taps, two phones and stale pages, in a real browser."""

from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect

from relaycore.skills.plans import routines
from tests.support.browser import HURRY, button, open_tab, say, tap_at
from tests.support.mornings import morning
from tests.support.network import Network
from tests.support.processes import eventually

PHONE = (390, 844)
#: The page then draws again only after its own taps, as one on a poor connection does.
NO_POLLING = "window.setInterval = () => {};"
#: Gives `tapYes`, which sends what a dialog that was left on the screen would.
KEEP_SOCKET = """
const send = WebSocket.prototype.send;
WebSocket.prototype.send = function (message) {
  window.tapYes = () => new Promise((resolve) => {
    const onmessage = this.onmessage;
    this.onmessage = (event) => (JSON.parse(event.data).id === -1 ? resolve(event.data) : onmessage(event));
    send.call(this, JSON.stringify({ type: "verdict", action: "accept", id: -1 }));
  });
  send.call(this, message);
};
"""


@pytest.fixture
def hub(make_hub):
    return make_hub().add_family()


def double_tap(control, once_drawn):
    """The second tap comes at the worst moment: when the first has just taken effect."""
    # One that has only just appeared takes no tap.
    expect(control).to_be_enabled()
    control.scroll_into_view_if_needed()
    box = control.bounding_box()
    place = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    # The test's own delays must not count as time that the second tap waited.
    control.page.clock.install()
    control.page.clock.pause_at(datetime(2100, 1, 1, tzinfo=UTC))
    tap_at(control.page, *place)
    once_drawn()
    assert tap_at(control.page, *place) == "BUTTON"
    control.page.clock.resume()


def holding_for_good(control):
    """From now on, whatever is held stays so however long the test takes. Gives the control's box."""
    # Opening its tab may have held it.
    expect(control).to_be_enabled()
    control.page.evaluate("after = setTimeout; setTimeout = (then, ms) => ms === 700 || after(then, ms); null")
    return control.bounding_box()


def items(board):
    return [each["text"] for each in board("get_thread", thread="Groceries")["threads"][0]["items"]]


@pytest.mark.slow
def test_a_double_tap_approves_one_request(twilio, hub, open_page):
    sam, jordan = hub.agent("Sam"), hub.sign_in("Jordan")
    for number in "12":
        sam("request_contact", channel="sms", to=f"+1202555019{number}", message="Hello")
    phone = open_page(hub.link("Jordan"), size=PHONE)
    open_tab(phone, "Approvals")
    expect(approvals := button(phone, "Approve")).to_have_count(2)
    double_tap(approvals.first, lambda: expect(approvals).to_have_count(1))
    button(phone, "Decline").click()
    expect(approvals).to_have_count(0)
    declined = [each["destination"] for each in jordan("get_board")["tasks"] if each["state"] == "declined"]
    assert declined == ["+12025550192"]


@pytest.mark.slow
def test_a_request_that_slides_under_the_finger_is_not_approved(twilio, hub, open_page):
    sam = hub.agent("Sam")
    sam("request_contact", channel="sms", to="+12025550191", message="Hello")
    sam("request_contact", channel="sms", to="+12025550192", message="Hello")
    phone = open_page(hub.link("Jordan"), size=PHONE)
    box = holding_for_good(button(open_tab(phone, "Approvals"), "Approve").first)
    sam("cancel_task", task_id=sam("get_board")["tasks"][0]["id"])
    expect(button(phone, "Approve")).to_have_count(1)
    assert button(phone, "Approve").bounding_box() == box
    assert tap_at(phone, box["x"] + 20, box["y"] + 10) == "BUTTON"
    button(phone, "Decline").dispatch_event("click")
    expect(button(phone, "Approve")).to_have_count(0)
    assert [each["state"] for each in sam("get_board")["tasks"]] == ["cancelled", "declined"]


@pytest.mark.slow
@pytest.mark.parametrize("held_by", ["a slide", "a tap"])
def test_a_button_that_is_scrolled_to_a_guarded_place_takes_a_tap(twilio, hub, open_page, held_by):
    sam = hub.agent("Sam")
    for number in range(7):
        sam("request_contact", channel="sms", to=f"+1202555019{number}", message="Hello")
    tasks = [each["id"] for each in sam("get_board")["tasks"]]
    phone = open_page(hub.link("Jordan"), size=(390, 560))
    approvals = button(open_tab(phone, "Approvals"), "Approve")
    expect(approvals).to_have_count(7)
    box = holding_for_good(approvals.first)
    place = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    if held_by == "a tap":
        tap_at(phone, *place)
    else:
        sam("cancel_task", task_id=tasks[0])
    expect(approvals).to_have_count(6)
    expect(approvals.first).to_be_disabled()

    phone.mouse.move(*place)
    phone.mouse.wheel(0, approvals.nth(3).bounding_box()["y"] - box["y"])
    eventually(lambda: abs(approvals.nth(3).bounding_box()["y"] - box["y"]) < 2)
    # The page is drawn again, and nothing in view moves.
    sam("cancel_task", task_id=tasks[6])
    expect(approvals).to_have_count(5)
    assert approvals.nth(3).is_enabled()
    assert tap_at(phone, *place) == "BUTTON"
    expect(approvals).to_have_count(4)


@pytest.mark.slow
def test_neither_a_double_tap_nor_a_second_phone_removes_another_item(hub, open_page):
    jordan = hub.sign_in("Jordan")
    jordan("start_thread", name="Groceries", items=["milk", "oat milk", "tea"])
    with Network(hub.url) as network:
        first, second = (
            open_page(link, size=PHONE) for link in (hub.link("Jordan"), network.through(hub.link("Alex")))
        )
        expect(late := button(open_tab(second, "Lists"), "Remove milk")).to_be_visible()
        network.cut()
        double_tap(remove := button(open_tab(first, "Lists"), "Remove milk"), lambda: expect(remove).to_have_count(0))
        button(first, "Remove tea").click()
        late.click()
        network.restore()
        for page in (first, second):
            expect(page.get_by_text("not sent yet")).to_have_count(0)
    assert items(jordan) == ["oat milk"]


def test_a_stale_page_sends_only_what_was_changed_on_it(hub, open_page):
    hub.apply(routines.store, morning("Jordan", "Sam"))
    board = open_page(hub.link("Jordan"), size=PHONE, script=NO_POLLING)
    board.get_by_role("link", name="Plans").click()
    board.get_by_text("2 people and 5 tasks").click()
    board.locator("summary", has_text="Sam free from").click()
    board.get_by_label("Free until").fill("08:30")
    hub.agent("Alex")("set_routine_person", person="Sam", free_from="07:30")
    board.get_by_label("Free until").press("Enter")
    expect(board.get_by_role("main")).to_contain_text("Sam free from 7:30 AM until 8:30 AM")


@pytest.mark.slow
@pytest.mark.parametrize("other", ["Sam", ""])
def test_once_somebody_else_has_answered_the_dialog_is_gone_and_takes_no_tap(hub, open_page, other):
    hub.host.homes.clocks["home"] = datetime(2127, 3, 4, 7, 50, tzinfo=UTC)
    hub.apply(routines.store, morning("Jordan", "Sam"))
    display = open_page(hub.link(), script=HURRY + KEEP_SOCKET)
    for words in ("We need to leave by 8:12", "Confirm the plan"):
        say(display, "Jordan", words)
    expect(question := display.get_by_role("dialog", name="Confirm the plan")).to_be_visible()
    say(display, other, "Yes")
    expect(question).to_have_count(0)
    assert "no longer open" in display.evaluate("tapYes()")
    say(display, "Jordan", "No")
    expect(display.locator("#reply")).to_contain_text("not confirmed")
