"""From a spoken request to a verified order, in real browsers: the kitchen's, a phone's, and the agent's own."""

import base64

import pytest
from playwright.sync_api import expect

from tests.support.browser import HURRY, button, card, say, serious_faults
from tests.support.processes import sign_in_link

PHONE = (390, 844)


@pytest.mark.slow
def test_from_the_voice_request_to_the_verified_order(serve, open_page, node_modules, data_dir):
    server = serve(FR_DEMO_HOUSEHOLD="true")
    display = open_page(server.link, script=HURRY)
    say(display, "Alex", "Add milk and eggs to Sunday groceries")
    expect(card(display)).to_contain_text("Jordan’s")
    expect(card(display).get_by_role("checkbox")).to_have_count(4)
    say(display, "Sam", "Order the groceries")
    expect(card(display)).to_contain_text("Waiting for a grown-up")
    expect(button(card(display), "Approve")).to_have_count(0)
    assert serious_faults(display) == []
    say(display, "Jordan", "I approve")
    expect(display.locator("#reply")).to_contain_text("Only a person who is signed in")

    phone = open_page(sign_in_link(server, "--member=Jordan"), size=PHONE)
    approval = phone.get_by_role("region", name="Approvals")
    expect(approval.get_by_role("listitem")).to_have_text(["bread", "apples", "milk", "eggs"])
    for scheme in ("dark", "light"):
        phone.emulate_media(color_scheme=scheme)
        expect(phone.locator("html")).to_have_attribute("data-theme", scheme)
        assert serious_faults(phone) == []
    button(approval, "Approve").click()

    task = phone.get_by_role("region", name="Tasks")
    for wall, answers in (("a sign-in", ["Jordan", "demo"]), ("a second factor", ["123456"])):
        expect(task).to_contain_text(f"Stopped at {wall}")
        task.get_by_role("link", name="Take over").click()
        expect(phone.locator("#site")).to_contain_text("127.0.0.1")
        assert serious_faults(phone) == []
        for number, answer in enumerate(answers, 1):
            phone.get_by_label("Type into the page").fill(answer)
            button(phone, "Type").click()
            button(phone, "Tab" if number < len(answers) else "Enter").click()
        button(phone, "Hand back and resume").click()

    expect(task).to_contain_text("every item is on it")
    picture = task.get_by_role("img").get_attribute("src")
    assert base64.b64decode(picture.partition(",")[2]).startswith(b"\xff\xd8")
    groceries = phone.get_by_role("article", name="Sunday groceries", exact=True)
    expect(groceries).to_contain_text("0 items left")
    groceries.get_by_text("History").click()
    expect(groceries).to_contain_text("Alex resumed it at the display")
    expect(phone.get_by_role("region", name="Activity")).to_contain_text("Jordan approved it on the board")
    assert "123456" not in server.log.read_text()
    assert (data_dir / "demo-browsers").stat().st_mode & 0o077 == 0

    button(display, "Menu").click()
    display.get_by_role("link", name="Family Board").click()
    expect(display.get_by_role("article")).to_contain_text(["School day", "Chores"])
    expect(display.get_by_role("article")).to_have_count(2)


def test_a_list_is_kept_on_the_board_and_its_words_stay_words(make_hub, open_page):
    hub, markup = make_hub().add_family(), "</script><img src=x onerror=alert(1)>"
    page = open_page(hub.link("Sam"), size=PHONE)
    page.get_by_label("Name a new list").fill(markup)
    button(page, "Start").click()
    thread = page.get_by_role("article")
    field = thread.get_by_label("Add an item")
    field.fill("half-typ")
    hub.agent("Alex")("add_to_list", items=[markup])
    expect(thread.get_by_role("checkbox", name=markup)).to_be_visible()
    page.keyboard.type("ed")
    page.keyboard.press("Enter")
    thread.get_by_role("checkbox", name="half-typed").check()
    expect(field).to_have_value("")
    expect(thread).to_contain_text("1 item left")
    button(thread, "Clear ticked").click()
    expect(thread.get_by_role("checkbox")).to_have_count(1)
    thread.get_by_text("Note and sharing").click()
    thread.get_by_label("Hand off to").select_option("Robin")
    button(thread, "Hand off").click()
    expect(page.get_by_role("status")).to_contain_text("Robin can't see")
    button(thread, "Order from Demo shop").click()
    expect(page.get_by_role("region", name="Approvals")).to_contain_text("Waiting for a grown-up")
    expect(button(page, "Approve")).to_have_count(0)
    button(page, "Sign out").click()
    expect(page.locator("main")).to_contain_text("Sign in to see the board")
