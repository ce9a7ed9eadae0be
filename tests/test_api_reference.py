"""docs/api.md says what the source says, and the source documents all that a plugin may use."""

import re
from datetime import UTC, datetime
from importlib import import_module
from types import ModuleType

import pytest

from relaycore import Prompt
from relaycore.plugins import Plugins
from scripts import api_reference


def members_of(name):
    (found,) = (each for each in api_reference.exported("relaycore") if each.name == name)
    return {each.name for each in found.members()}


def test_the_page_is_up_to_date():
    assert api_reference.PAGE.read_text("utf-8") == api_reference.page(), "run: python -m scripts.reference"


@pytest.mark.parametrize("module", api_reference.PUBLIC_MODULES)
def test_every_public_name_field_and_method_is_documented(module):
    bare = [
        f"{each.module}: {name}" for each in api_reference.exported(module) for name in api_reference.undocumented(each)
    ]
    assert not bare, "give each a docstring, or a `#:` comment above it:\n" + "\n".join(bare)


@pytest.mark.parametrize("module", api_reference.PUBLIC_MODULES)
def test_every_exported_name_has_a_heading(module):
    headings = re.findall(r"^### `(\w+)`$", api_reference.page(), re.MULTILINE)
    assert set(import_module(module).__all__) <= set(headings)


def test_what_is_marked_as_private_is_left_out():
    assert {"words", "notes", "reply"} <= members_of("Turn")
    assert not {"speaking_now", "observation", "clock_marks"} & members_of("Turn")
    assert "audio" in members_of("Prompt") and "topics" not in members_of("Prompt")
    assert "tools" in members_of("Skill") and "internal" not in members_of("Skill")
    assert members_of("Calibration") == {"load"}


def test_a_new_name_without_documentation_is_noticed(tmp_path, monkeypatch):
    source = '''
__all__ = ["Kettle"]

class Kettle:
    """Boils water."""

    #: In litres.
    size: float
    # A remark, which is no documentation.
    colour: str
    _heat: int

    def boil(self): ...

    def pour(self):
        """Empty it."""
'''
    (tmp_path / "kettles.py").write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    (kettle,) = api_reference.exported("kettles")
    assert api_reference.undocumented(kettle) == ["Kettle.colour", "Kettle.boil"]


def test_the_example_is_a_working_plugin():
    plugin, plugins = ModuleType("bins"), Plugins()
    exec(re.search(r"```python\n(.*?)```", api_reference.page(), re.DOTALL)[1], vars(plugin))
    plugins.add(plugin)
    bins = plugins.providers["llm", "bins"].load(None)
    assert "Tuesday" in bins.respond(Prompt("When do the bins go out?", datetime.now(UTC)))
