"""Answers words of an emergency plainly, and alerts the adults."""

from pathlib import Path

from relaycore.hooks import hookimpl
from relaycore.skill import Skill


@hookimpl
def relay_skills() -> list[Skill]:
    return [Skill("emergency", Path(__file__).with_name("languages"))]
