"""The household's settings page, in a real browser."""

import re

import pytest
from playwright.sync_api import expect

from relaycore.household import people, preferences, tokens
from relaycore.household.callers import digest
from relaycore.household.kinds import PINS
from tests.stand_ins.twilio_voice import VOICE_URL
from tests.support.browser import button, card, from_menu, look_over, type_in
from tests.support.links import follow
from tests.support.network import Network
from tests.support.processes import NO_MODELS, eventually, sign_in_link

pytestmark = pytest.mark.slow
PHONE = (320, 640)


def open_settings(open_page, link):
    page = open_page(link, size=PHONE)
    page.get_by_role("navigation").get_by_role("link", name="Settings").click()
    page.get_by_role("link", name="Household settings").click()
    expect(page.locator("#people")).to_be_visible()
    return page


def opened(page, hub, name, *folds):
    person = page.locator(f"#person-{hub.member(name)}")
    person.locator("summary").first.click()
    for fold in folds:
        person.get_by_text(fold, exact=True).click()
    return person


def enter(within, label, text):
    box = within.get_by_label(label, exact=True)
    box.fill(text)
    box.press("Enter")
    return box


def agree(page, action):
    button(page.get_by_role("dialog"), action).click()


def test_an_adult_corrects_and_forgets_people(make_hub, open_page, node_modules):
    hub = make_hub().add_family(family={"Jordan": "adult", "Siobhan": "child"})
    device = hub.client(hub.token())
    for who, words in [("Dad", "Tell Hanna to eat"), ("Dad", "Tell Siobhain to eat"), ("Dad", "Yes")]:
        device.post("/turn", json={"speaker": who, "text": words})
    page = open_settings(open_page, hub.link("Jordan"))
    notice = page.locator("#notice-text")

    page.get_by_label("Their role").select_option("adult")
    expect(enter(page, "New person’s name", "Relay")).to_have_value("Relay")
    expect(page.locator("#add")).to_contain_text("sounds like the word that wakes me")
    enter(page, "New person’s name", "AJ")
    expect(notice).to_have_text("AJ is added.")
    dad = opened(page, hub, "Dad", "Voice", "Merge or forget")
    dad.get_by_label("The same person as").select_option(label="AJ")
    button(dad, "Merge").dblclick()
    agree(page, "Merge")
    expect(dad.locator("summary").first).to_contain_text("Adult · Voice not known yet · Also AJ")
    dad.get_by_label("When they need the wake word").select_option("always")
    eventually(lambda: hub.apply(people.member, "Dad").wake_mode == "always")

    button(page, "Names that were only mentioned (1)").click()
    hannah = opened(page, hub, "Hanna")
    name = enter(hannah, "Name", "Dad")
    expect(hannah).to_contain_text("If they are one person, merge them.")
    expect(name).to_have_value("Dad")
    enter(hannah, "Name", "de Vries")
    expect(notice).to_have_text("Renamed.")
    expect(name).to_be_focused()
    enter(page, "New person’s name", "Hanna")
    expect(page.get_by_role("dialog")).to_contain_text("de Vries used to be called Hanna")
    look_over(page)
    agree(page, "Add somebody new")
    expect(notice).to_have_text("Hanna is added.")

    siobhan = opened(page, hub, "Siobhan", "Other names, and how it sounds")
    sounds_like = siobhan.get_by_label("Sounds like")
    sounds_like.fill("Shiv-AWN")
    button(siobhan, "Hear it").click()
    expect(notice).to_contain_text("message for shiv-awn")
    sounds_like.press("Enter")
    expect(sounds_like).to_have_value("shiv-awn")
    button(siobhan, "Stop using “Siobhain”").click()
    eventually(lambda: hub.apply(people.member, "Siobhan").heard_as == ())

    page.get_by_text("Technical details").click()
    expect(page.locator("#providers")).to_contain_text("Understanding sentencesIn use")
    assert not re.search(r"`|FR_|relay [a-z]+|token", page.get_by_role("main").inner_text())
    look_over(page)

    button(dad, "Never learn voice").click()
    button(page.get_by_role("dialog"), "Erase").dblclick()
    expect(dad).to_contain_text("Voice not learned, by choice")
    button(dad, "Forget person").click()
    agree(page, "Erase")
    expect(dad).to_have_count(0)
    assert hub.apply(people.present_names) == ("Hanna", "Jordan", "Siobhan", "de Vries")

    role = opened(page, hub, "Jordan").get_by_label("Role")
    role.select_option("child")
    agree(page, "Cancel")
    expect(role).to_have_value("adult")
    role.select_option("child")
    agree(page, "Change my role")
    expect(page.get_by_role("navigation")).to_be_visible()


def test_nothing_is_lost_on_a_slow_network_or_in_a_silent_cut(make_hub, open_page, node_modules):
    hub = make_hub().add_family()

    def chosen():
        return hub.apply(preferences.of)

    with Network(hub.url) as network:
        page = open_settings(open_page, network.through(hub.link("Jordan")))
        network.delay_s, connection = 0.4, page.locator("#connection")

        # What another adult changes shows by itself, and disturbs nothing that is being typed.
        sam, new = opened(page, hub, "Sam"), page.get_by_label("New person’s name")
        new.press_sequentially("Mc")
        hub.apply(people.rename, "Sam", "Junior")
        hub.apply(people.rename, "Robin", "Sam")
        hub.apply(preferences.set_listening, "Juniper")
        expect(page.get_by_label("Wake word", exact=True)).to_have_value("Juniper")
        page.keyboard.type("Kenzie\nJJ\n")
        for role in ("helper", "child", "guardian"):
            sam.get_by_label("Role").select_option(role)
        page.get_by_label("Never").check()
        button(page, "Turn on").dblclick()
        expect(page.get_by_role("heading", name="Listening is on")).to_be_visible()
        expect(page.get_by_role("dialog")).to_have_count(0)
        roles = [hub.apply(people.member, name).role for name in ("McKenzie", "JJ", "Junior", "Sam")]
        assert roles == ["child", "child", "guardian", "helper"]
        assert (chosen().wake_word, chosen().wake_mode, chosen().consent) == ("Juniper", "always", True)

        # Back waits for what is on its way.
        page.get_by_label("Every time").check()
        page.get_by_label("Only at first").check()
        page.get_by_role("link", name="Back").click()
        network.delay_s = 0
        expect(page.get_by_role("heading", level=1)).to_have_text("Settings")
        assert chosen().wake_mode == "follow_up"
        page.get_by_role("link", name="Household settings").click()
        opened(page, hub, "Junior")
        network.delay_s = 0.4

        # The hub makes a change, and its answer is lost. Sending it again must not undo a later one.
        network.cut(only_answers=True)
        enter(sam, "Name", "Samuel")
        eventually(lambda: hub.apply(people.member, "Junior").name == "Samuel")
        hub.apply(people.rename, "Samuel", "Sammy")
        network.cut()
        button(page, "Turn off").click()
        agree(page, "Erase and stop")
        expect(connection).to_contain_text("No connection to the hub. 2 changes will be sent")
        look_over(page)
        page.get_by_role("link", name="Back").click()
        agree(page, "Cancel")
        assert chosen().consent
        network.restore()
        expect(page.get_by_role("heading", name="Listening is off")).to_be_visible()
        expect(connection).to_be_empty()
        expect(sam.get_by_label("Name", exact=True)).to_have_value("Sammy")

        network.cut()
        button(page, "Sign out").click()
        expect(page.get_by_role("heading", name="Signing out")).to_be_visible()
        assert page.evaluate("Object.keys(localStorage)") == ["app:ending"]
        network.restore()
        eventually(lambda: hub.apply(tokens.listed, household=tokens.KEYRING) == [], 90)


def test_the_inspector_hides_other_peoples_words_from_a_signed_in_adult(serve, open_page):
    server = serve("local", **NO_MODELS)
    page = open_page(sign_in_link(server))
    follow(page, server.link)
    button(page, "Not now").click()
    from_menu(page, "Inspector")
    type_in(page, "Tell Hannah about the marzipan")
    expect(card(page)).to_contain_text("marzipan")
    expect(page.locator("#inspector")).to_contain_text("ui/notifications/tool-result")
    expect(page.locator("#inspector")).to_contain_text('"recipient": "Hannah"')
    assert "marzipan" not in page.locator("#inspector").text_content()


def test_a_pin_for_phoning_is_shown_once_and_replaced_only_after_a_question(make_hub, open_page, twilio, monkeypatch):
    monkeypatch.setenv("FR_OPTIONS__TWILIO__VOICE_URL", VOICE_URL)
    hub = make_hub().add_family(family={"Jordan": "adult", "Grandma": "adult"})
    page = open_settings(open_page, hub.link("Jordan"))
    grandma = opened(page, hub, "Grandma", "Phoning the house")

    def stored():
        return hub.apply(lambda home: list(home[PINS]))

    button(grandma, "Make a PIN").dblclick()
    shown = grandma.get_by_role("status").locator("b").inner_text().replace(" ", "")
    assert stored() == [digest(shown)]
    look_over(page)
    button(grandma, "Make a new PIN").click()
    agree(page, "Cancel")
    assert stored() == [digest(shown)]

    page.reload()
    grandma = opened(page, hub, "Grandma", "Phoning the house")
    expect(grandma).not_to_contain_text("The PIN is")
    button(grandma, "Remove PIN").click()
    expect(button(grandma, "Make a PIN")).to_be_visible()
    assert not stored()
