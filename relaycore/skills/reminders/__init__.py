"""Reminders, for oneself or another: once, repeating, or with no time."""

from pathlib import Path

from relaycore.hooks import hookimpl
from relaycore.skill import Skill


@hookimpl
def relay_skills() -> list[Skill]:
    return [Skill("reminders", Path(__file__).with_name("languages"))]
