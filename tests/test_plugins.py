import re
from pathlib import Path

import pytest

from relaycore import Provider, Stage, hookimpl
from relaycore.plugins import Plugins
from tests.support.family import plugin
from tests.support.processes import json_lines, relay, write_script

CHECKOUT = Path(__file__).parents[1]


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Lay a plugin out as pip would."""

    def install(name, source):
        info = tmp_path / f"{name}-1.dist-info"
        info.mkdir()
        (info / "METADATA").write_text(f"Name: {name}\nVersion: 1\n")
        (info / "entry_points.txt").write_text(f"[relay.providers]\n{name} = {name}\n")
        (tmp_path / f"{name}.py").write_text(source)
        monkeypatch.syspath_prepend(tmp_path)

    return install


def test_the_examples_in_the_manual_work(install, monkeypatch):
    page = (CHECKOUT / "docs/plugins.md").read_text()
    install("relay_example", "\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)))
    Path("typed.toml").write_text(re.search(r"```toml\n(# typed.toml.*?)```", page, re.DOTALL)[1])
    monkeypatch.setenv("FR_TYPED_PIPELINE", "typed.toml")
    monkeypatch.setenv("FR_LLM", "sentences,bins")
    monkeypatch.setenv("FR_OPTIONS__BINS__DAY", "Friday")
    script = write_script([{"text": "When do the bins go out?"}, {"text": "Tell Leo the darn cat is back"}])
    bins, cat = json_lines(relay("replay", script, "--json").stdout)
    assert bins["reply"] == "The bins go out on Friday."
    assert '"the dear cat is back."' in cat["reply"]


def test_a_broken_plugin_is_unavailable_and_stops_nothing_else(install):
    install("a_broken", "import a_missing_sdk")
    (rows,) = json_lines(relay("providers", "--json").stdout)
    by_name = {row["name"]: row for row in rows}
    assert by_name["a_broken"]["available"] is False
    assert "a_missing_sdk" in by_name["a_broken"]["reason"]
    assert by_name["sentences"] == {"kind": "llm", "name": "sentences", "available": True, "reason": None}


def test_a_plugin_that_takes_a_used_name_is_reported_and_the_built_in_stays(install):
    offers = "@hookimpl\ndef relay_providers():\n    return [Provider('llm', 'sentences', object)]"
    install("a_usurper", f"from relaycore import Provider, hookimpl\n{offers}")
    result = relay("replay", write_script([{"text": "Hello"}]), "--json")
    assert json_lines(result.stdout)[0]["reply"] == "Hello."
    assert re.search("a_usurper.*already a llm provider sentences", result.stderr)


def test_the_tutorial_shows_the_example_as_it_is_and_that_is_short():
    page = (CHECKOUT / "docs/tutorial.md").read_text()
    for name in ("relay_pocketsphinx.py", "pyproject.toml", "test_conformance.py"):
        assert (source := (CHECKOUT / "examples/relay-pocketsphinx" / name).read_text()) in page
        assert len(source.splitlines()) < 40


class Misspelt:
    @hookimpl
    def relay_provider(self):
        return []


@pytest.mark.parametrize(
    ("offered", "fault"),
    [
        (plugin([Provider("stt", "whisper", object)]), "already a stt provider whisper"),
        (plugin([Provider("ears", "new", object)]), "choose from vad"),
        (plugin(stages=[Stage("identify", print)]), "already a stage identify"),
        (plugin(stages=[Stage("guess", print, gives=("speaker",))]), "may not give speaker"),
        (Misspelt(), "unknown hook 'relay_provider'"),
    ],
)
def test_a_plugin_cannot_displace_a_built_in_or_fail_in_silence(offered, fault):
    with pytest.raises(Exception, match=fault):
        Plugins.installed().add(offered)
