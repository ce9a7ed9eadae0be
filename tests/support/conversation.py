"""One hub for a whole test file, on which each test talks in a household of its own. That spares each a start-up."""

import os
from itertools import count
from types import SimpleNamespace

import pytest

from tests.support.family import open_family

_numbers = count()


@pytest.fixture(scope="module")
def hub_settings():
    """A test file overrides this to set its hub up otherwise."""
    return {}


@pytest.fixture(scope="module")
def shared_hub(tmp_path_factory, hub_settings):
    folder = tmp_path_factory.mktemp("hub")
    # It starts before the fixture that keeps each test from the user's settings.
    own = {"FR_CONFIG_DIR": str(folder / "config"), "FR_DATA_DIR": str(folder / "data"), "FR_DEFAULT_TIMEZONE": "UTC"}
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("FR_")]:
            patch.delenv(name)
        for name, value in own.items():
            patch.setenv(name, value)
        with open_family(profile="demo", **hub_settings) as family:
            yield family


@pytest.fixture
def house(shared_hub):
    """`play` takes turns split by " / ", and gives the last. Mom speaks unless one begins "Leo: " or "?: "."""
    household = f"home{next(_numbers)}"

    def play(turns, **options):
        for turn in turns.split(" / "):
            who, _, words = turn.rpartition(": ")
            outcome = shared_hub.say(None if who == "?" else who or "Mom", words, household=household, **options)
        return outcome

    def call(who, tool, **arguments):
        return shared_hub.call(who, tool, household=household, **arguments)

    return SimpleNamespace(play=play, call=call, name=household)
