""" "Play family scenario", from its first step to its last, in a real browser."""

import json
import re

import pytest
from playwright.sync_api import expect

from relaycore.server.display.storyboard import load_storyboard
from tests.support.browser import HURRY, button, card, from_menu
from tests.support.family import bytes_under
from tests.support.processes import relay

STEPS = load_storyboard().steps
#: By step: the start of the card, and what the reply holds.
EXPECTED = {
    14: ("VoicesYou are Hannah", "Hannah"),
    16: ("SavedDad", "fridge"),
    18: (None, "withdrawn the message for Leo"),
    19: ("SavedMom", "7:00 PM"),
    20: (None, "You have no messages"),
    21: ("WaitingDad", "Hannah hasn't heard"),
    22: (None, r"^Hello\.$"),
    23: ("Passed onDad", r"^It's 6:05\. By the way, Dad asked me to tell you to eat dinner"),
    24: ("Reply savedHannah", "delicious"),
    25: ("Passed onMom", "swimming"),
    26: ("ReplyHannah", "Hannah heard your message at 6:05 PM.*delicious"),
    28: ("Your messages.*fridge.*Fades in 6 hours", "yesterday"),
    29: ("Faded unheardMom", "faded before it was heard"),
    30: ("Your messages(?!.*fridge).*The words have faded", "yesterday"),
}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("profile", "speaker"),
    [
        ("demo", "switch"),
        pytest.param("local", "ge2e", marks=pytest.mark.models),
        pytest.param("local", "campplus", marks=pytest.mark.models),
    ],
)
def test_the_whole_scenario(serve, open_page, data_dir, request, profile, speaker):
    models = {"FR_LOCAL_MODELS": str(request.getfixturevalue("shared") / "models")} if speaker == "campplus" else {}
    page = open_page(serve(profile, FR_SPEAKER=speaker, **models).link, script=HURRY)
    if profile == "demo":
        from_menu(page, "Play family scenario")
    else:
        button(page, "Play family scenario").click()
    expect(page.locator("#step-count")).to_have_text(f"1 of {len(STEPS)}", timeout=600_000)
    expect(page.locator("#small-clock")).to_contain_text("7:00")
    button(page, "Pause").click()

    for number, step in enumerate(STEPS, 1):
        expect(page.locator("#step[aria-disabled=false], #play:text('Again')")).to_be_visible()
        expect(page.locator("#step-count")).to_have_text(f"{number} of {len(STEPS)}")
        name, reply = page.locator("#heard b").text_content(), page.locator("#reply").text_content()
        assert name.partition(",")[0] == step.who, number
        assert (reply == "") == step.overheard, number
        assert "can't do that" not in reply, number
        assert "fridge" not in reply or number in (16, 23), number
        shown, said = EXPECTED.get(number, (None, ""))
        assert re.search(said, reply), (number, reply)
        if shown:
            expect(card(page)).to_have_text(re.compile(f"^{shown}"))
        if number < len(STEPS):
            button(page, "Play" if number == len(STEPS) - 1 else "Step").click()

    button(page, "Leave").click()
    expect(page.locator("#clock")).to_be_visible()
    assert json.loads(relay("members", "list", "--json", "--profile", profile).stdout) == []
    assert b"Hanna" not in bytes_under(data_dir)
