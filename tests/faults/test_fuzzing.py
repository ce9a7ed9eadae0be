"""The readers of what people write give a result or a named error. `benchmarks.slowest` looks for slow input."""

from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from benchmarks.support.jumbles import mutations, read_pipeline_text, read_routine_text, sentences, understand
from relaycore import ToolCall
from relaycore.errors import ConfigError
from relaycore.inputs.files import read_toml, shipped

fuzzing = settings(max_examples=300, suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow])


@pytest.mark.slow
@fuzzing
@given(sentences)
def test_the_grammar_takes_any_text(words):
    assert isinstance(understand(words), str | ToolCall | None)


@fuzzing
@given(data=st.data())
def test_a_mangled_pipeline_is_read_or_refused_by_name(family, data):
    text = data.draw(mutations([path.read_text() for path in sorted(shipped("pipelines").iterdir())]))
    try:
        assert read_pipeline_text(text, Path("own.toml"), family.host)
    except ConfigError as error:
        assert str(error).startswith("own.toml: ")


@fuzzing
@given(data=st.data())
def test_a_mangled_routine_is_read_or_refused_by_name(shared, data):
    try:
        routine = read_routine_text(data.draw(mutations([(shared / "morning.toml").read_text()])), Path("own.toml"))
    except ConfigError as error:
        assert str(error).startswith("own.toml: ")
    else:
        assert len(routine.in_order()) == len(routine.tasks)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a = " + "[" * 50_000, "nested too deeply"),
        ("a." * 50_000 + "a = 1", "nested too deeply"),
        ("a = " + "9" * 50_000, "not valid TOML"),
        ("# " + "a" * 10_000_000, "longer than 200,000 characters"),
    ],
    ids=["brackets", "dots", "digits", "length"],
)
def test_a_file_that_would_exhaust_the_parser_is_refused(text, cause):
    Path("own.toml").write_text(text)
    with pytest.raises(ConfigError, match=cause):
        read_toml(Path("own.toml"))
