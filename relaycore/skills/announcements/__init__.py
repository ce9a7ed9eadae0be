"""Says something in every room, now."""

from pathlib import Path

from relaycore.hooks import hookimpl
from relaycore.skill import Skill


@hookimpl
def relay_skills() -> list[Skill]:
    return [Skill("announcements", Path(__file__).with_name("languages"))]
