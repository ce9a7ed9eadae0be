"""Sums, and conversions between units."""

from pathlib import Path

from relaycore.hooks import hookimpl
from relaycore.skill import Skill


@hookimpl
def relay_skills() -> list[Skill]:
    return [Skill("measures", Path(__file__).with_name("languages"))]
