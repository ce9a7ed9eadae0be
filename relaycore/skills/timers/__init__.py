"""Timers and alarms, which ring in the room where they were set."""

from pathlib import Path

from relaycore.hooks import hookimpl
from relaycore.skill import Skill


@hookimpl
def relay_skills() -> list[Skill]:
    return [Skill("timers", Path(__file__).with_name("languages"))]
