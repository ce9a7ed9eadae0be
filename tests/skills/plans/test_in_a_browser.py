from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect

from relaycore.skills.plans import routines
from relaycore.skills.plans.kinds import REVIEWS
from relaycore.skills.plans.planning.routine import load_routine
from tests.support.browser import HURRY, button, card, say, serious_faults
from tests.support.processes import eventually

PHONE = (390, 844)


@pytest.fixture
def start(make_hub):
    def started():
        hub = make_hub()
        hub.host.homes.clocks["home"] = datetime(2127, 3, 4, 7, 50, tzinfo=UTC)
        return hub.add_family(family={"Ada": "adult", "Ben": "child"})

    return started


def plan(within, name):
    return within.get_by_role("article", name=name, exact=True)


@pytest.mark.slow
def test_the_reference_morning(start, shared, open_page, node_modules):
    hub = start()
    hub.apply(routines.store, load_routine(shared / "morning.toml"))
    display = open_page(hub.link(), script=HURRY)
    draft, confirmed = plan(card(display), "Draft"), plan(card(display), "Confirmed plan")
    question, reply = display.get_by_role("dialog", name="Confirm the plan"), display.locator("#reply")

    say(display, "Ada", "We need to leave by 8:12")
    expect(draft.locator(".jobs li")).to_have_count(5)
    expect(draft.get_by_role("listitem", name="Ben")).to_contain_text("08:06–08:09")
    say(display, "Ada", "Ben can't help")
    expect(draft).to_contain_text("Deferred: Take out the recycling")
    expect(draft).to_have_css("border-top-style", "dashed")
    assert serious_faults(display) == []

    button(draft, "Confirm…").click()
    expect(question).to_contain_text("I had to drop Take out the recycling")
    assert serious_faults(display) == []
    button(question, "No").click()
    expect(reply).to_contain_text("not confirmed, and nothing has changed")

    say(display, "Ada", "Confirm the plan")
    hub.wait(seconds=61)
    button(question, "Yes, confirm").click()
    expect(reply).to_contain_text("no longer open")

    phone = open_page(hub.link("Ada"), size=PHONE)
    phone.clock.install()
    button(plan(phone, "Draft"), "Confirm…").click()
    expect(phone.get_by_role("dialog")).to_be_visible()
    hub.wait(seconds=61)
    phone.clock.fast_forward(61_000)
    expect(phone.get_by_role("status")).to_contain_text("no longer open")
    expect(phone.get_by_role("dialog")).to_have_count(0)
    expect(plan(phone, "Confirmed plan")).to_have_count(0)

    say(display, "Ada", "Confirm the plan")
    button(question, "Yes, confirm").click()
    expect(confirmed).to_contain_text("Confirmed by Ada")
    expect(confirmed).to_have_css("border-top-style", "solid")
    expect(draft).to_have_count(0)

    say(display, "Ben", "I can help")
    say(display, "Ada", "We need to leave by 8:05")
    restarted = open_page(start().link("Ada"), size=PHONE)
    for shown in (card(display), restarted):
        expect(plan(shown, "Draft")).to_contain_text("The earliest finish is 08:09")
        expect(button(shown, "Confirm…")).to_have_count(0)
        expect(plan(shown, "Confirmed plan")).to_contain_text("Leave by 08:12")
    for scheme in ("dark", "light"):
        restarted.emulate_media(color_scheme=scheme)
        expect(restarted.locator("html")).to_have_attribute("data-theme", scheme)
        assert serious_faults(restarted) == []


@pytest.mark.parametrize(
    ("place", "leaving"),
    [("board", "location.reload()"), ("display", "location.reload()"), ("display", "void open(location.href)")],
    ids=["board reloaded", "display reloaded", "display opened in another tab"],
)
@pytest.mark.slow
def test_a_page_that_is_left_leaves_no_question_open(start, shared, open_page, place, leaving):
    hub = start()
    hub.apply(routines.store, load_routine(shared / "morning.toml"))
    display = open_page(hub.link(), script=HURRY)
    say(display, "Ada", "We need to leave by 8:12")
    phone = open_page(hub.link("Ada"), size=PHONE)
    confirm = button(plan(phone, "Draft"), "Confirm…")
    page = phone if place == "board" else display
    button(plan(phone if place == "board" else card(display), "Draft"), "Confirm…").click()
    expect(page.get_by_role("dialog")).to_be_visible()
    page.evaluate(leaving)
    eventually(lambda: not hub.apply(lambda home: len(home[REVIEWS])))
    expect(plan(phone, "Confirmed plan")).to_have_count(0)
    confirm.click()
    button(phone, "Yes, confirm").click()
    expect(plan(phone, "Confirmed plan")).to_contain_text("Confirmed by Ada")


@pytest.mark.slow
def test_a_routine_is_made_and_confirmed_on_the_board(start, open_page, node_modules):
    phone = open_page(start().link("Ada"), size=PHONE)
    phone.get_by_text("New routine").click()
    phone.get_by_label("Name a new routine").fill("School")
    button(phone, "Start routine").click()
    routine = plan(phone, "Routine: School")

    def submit(action, within=routine, **values):
        for label, value in values.items():
            within.get_by_label(label.replace("_", " "), exact=True).last.fill(value)
        button(within, action).click()
        expect(routine.get_by_text(next(iter(values.values()))).first).to_be_attached()

    routine.get_by_text("People and tasks").click()
    submit("Add person", Person="Ben", From="08:00")
    submit("Add task", Task="<b>Shoes</b>", Minutes="2")
    submit("Add task", Task="Socks", Minutes="1")
    routine.get_by_text("<b>Shoes</b> · 2 min").click()
    routine.get_by_role("checkbox", name="Socks").click()
    expect(routine).to_contain_text("after Socks")
    assert serious_faults(phone) == []
    routine.get_by_label("Leave by").fill("08:03")
    button(routine, "Draft").click()
    button(phone, "Confirm…").click()
    expect(phone.get_by_role("dialog")).to_contain_text("Ben: Socks at 8:00 and <b>Shoes</b> at 8:01.")
    button(phone, "Yes, confirm").click()
    plan(phone, "Confirmed plan").get_by_role("checkbox", name="Socks").click()
    expect(phone.get_by_role("status")).to_have_text("I've ticked off Socks.")
