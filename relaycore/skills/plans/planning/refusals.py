"""The planner's refusals. They are English on the command line, and in the household's language from a tool."""

from functools import cache
from pathlib import Path

from relaycore.inputs.files import read_toml
from relaycore.language.phrases import Phrase, PhrasedRefusal


def refusal(code: str, reply: str, /, **slots: object) -> PhrasedRefusal:
    return PhrasedRefusal(code, Phrase(reply, **slots), _english())


@cache
def _english() -> dict[str, str]:
    return dict(read_toml(Path(__file__).parents[1] / "languages" / "en.toml")["replies"])
