"""The display, the app and the settings of a German house, in a browser that is set to American English."""

import re
from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect

from tests.support.browser import button, card, open_tab
from tests.support.links import PHONE
from tests.support.processes import eventually

SIDEWAYS = "Math.max(...[...document.querySelectorAll('html, main')].map(e => e.scrollWidth - e.clientWidth))"


@pytest.fixture
def hub(make_hub):
    return make_hub(language="de").add_family()


def test_the_display_and_its_cards(hub, open_page):
    hub.host.homes.set_clock("home", datetime(2027, 3, 2, 18, 5, tzinfo=UTC))
    page = open_page(hub.link())
    assert ">Halten und sprechen<" in page.request.get(hub.url).text(), "it is German before any script has run"
    expect(page.locator("html")).to_have_attribute("lang", "de")
    expect(page.locator("#clock")).to_have_text(re.compile(r"^\d\d?:\d\d$"))
    expect(page.locator("#date")).to_have_text(re.compile(r"^\w+(tag|woch), \d+\. \w+$"))

    # The house understands what the display suggests.
    expect(page.locator("#hint")).to_contain_text("Trag ein, wer spricht")
    page.get_by_label("Wer spricht").fill("Jordan")
    page.get_by_label("Stattdessen tippen").fill(re.search("„(.*)“", page.locator("#hint").text_content())[1])
    button(page, "Senden").click()
    expect(card(page)).to_contain_text(re.compile("Gespeichert.*Gesendet18:05Gehörtnoch nicht"))
    expect(button(card(page), "Nachricht an Hannah zurückziehen")).to_be_visible()
    expect(page.locator("#card iframe")).to_have_attribute("title", "Karte: Nachricht")


def test_the_app_also_offline(hub, open_page):
    typed = "<b>{count}</b> $&"
    hub.agent("Jordan")("start_thread", name="Einkauf", items=["Milch", typed])
    page = open_page(hub.link("Jordan"), size=PHONE)
    tab = open_tab(page, "Listen")
    expect(tab).to_contain_text("Noch 2 Einträge")
    button(tab, f"{typed} entfernen").click()
    expect(page.locator("#notice-text")).to_have_text(f"{typed} entfernt.")
    expect(tab).to_contain_text("Noch 1 Eintrag")

    eventually(lambda: page.evaluate("navigator.serviceWorker.controller !== null"), 60)
    page.context.set_offline(True)
    page.reload()
    expect(page.locator("#connection")).to_contain_text("Keine Verbindung zur Zentrale.")
    expect(open_tab(page, "Listen")).to_contain_text("Noch 1 Eintrag")


def test_the_settings_and_the_welcome_fit_a_small_phone(hub, open_page):
    page = open_page(hub.link("Jordan"), size=(320, 568))
    expect(tabs := page.locator("#tabs a")).to_have_count(5)
    first, last = tabs.first.bounding_box(), tabs.last.bounding_box()
    assert first["x"] >= 2 and last["x"] + last["width"] <= 318, "the long labels keep clear of the edges"
    page.goto(f"{hub.url}/settings")
    expect(page).to_have_title("Haushaltseinstellungen · Family Relay")
    expect(page.locator("#account")).to_contain_text("Angemeldet als Jordan.")
    page.locator("#people summary", has_text="Sam").click()
    page.get_by_text("Zusammenführen oder vergessen").click()
    assert page.evaluate(SIDEWAYS) == 0
    button(page, "Person vergessen").click()
    expect(page.get_by_role("dialog").get_by_role("heading")).to_have_text("Sam vergessen?")

    page.goto(f"{hub.url}/welcome#family")
    expect(page.get_by_role("heading", level=1)).to_have_text("Wer gehört noch zur Familie?")
    assert page.evaluate(SIDEWAYS) == 0


def test_open_pages_and_installed_apps_are_told_of_other_texts(make_hub, tmp_path):
    """They reload when the build's id changes, as they do after an upgrade."""

    def worker(**settings):
        return make_hub(**settings).add_family().sign_in("Jordan").http.get("/board/service-worker.js").text

    english, german = worker(), worker(language="de")
    (folder := tmp_path / "own/languages/de/pages").mkdir(parents=True)
    (folder / "own.toml").write_text('"Lists" = "Zettel"')
    reworded = worker(language="de", config_dir=tmp_path / "own")
    assert len({re.search("BUILD = (.*);", each)[1] for each in (english, german, reworded)}) == 3
    assert "Es gibt Neues von zu Hause" in german
