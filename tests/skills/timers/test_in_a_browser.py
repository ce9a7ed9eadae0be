"""Timers on the display."""

import re

import pytest
from playwright.sync_api import expect

from relaycore.skills.timers import storing
from tests.support.browser import HURRY, button, say, serious_faults

WRONG_CLOCK = "Date.now = () => 0;"


@pytest.mark.slow
def test_the_display_counts_down_and_a_tap_cancels_stops_or_snoozes(make_hub, open_page, node_modules):
    hub = make_hub().add_family()
    hub.wait(seconds=0)
    hub.say("Alex", "Set a bath timer for an hour")
    page = open_page(hub.link(), script=HURRY + WRONG_CLOCK)
    say(page, "Sam", "Ten minute tea timer and another for 20 minutes and another for two hours")
    say(page, "Sam", "Wake me in an hour")
    page.reload()
    titles, ringing = page.locator("#tiles .title"), page.locator("#tiles [data-tone=urgent]")
    expect(titles).to_have_text(["Tea timer", "20-minute timer", "2-hour timer", "Sam's alarm"])
    expect(page.get_by_role("timer").first).to_have_text(re.compile(r"^9:[0-5]\d$"))
    assert serious_faults(page) == []

    button(page, "Cancel: 20-minute timer").dblclick()
    expect(titles).to_have_text(["Tea timer", "2-hour timer", "Sam's alarm"])
    hub.wait(minutes=10)
    ringing.click(position={"x": 30, "y": 30})
    expect(ringing).to_have_count(0)
    assert hub.apply(lambda home: list(home.announcements)) == []

    hub.wait(minutes=50)
    button(page, "Snooze: Sam's alarm").click()
    expect(page.get_by_role("timer").first).to_have_text(re.compile(r"^8:[0-5]\d$"))
    assert [each.seconds for each in hub.apply(storing.pending)] == [7200, 0]
