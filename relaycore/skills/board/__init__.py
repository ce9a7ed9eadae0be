"""The Family Board: one page and card, which shows the lists, errands and plans."""

from pathlib import Path

from relaycore.hooks import hookimpl
from relaycore.household.registry.declarations import OnPage, Page
from relaycore.skill import Skill, tools_of
from relaycore.skills.board import tools


@hookimpl
def relay_skills() -> list[Skill]:
    return [
        Skill(
            "board",
            Path(__file__).with_name("languages"),
            tools=tools_of(tools),
            internal=[Page(tools.BOARD_CARD), OnPage()],
        )
    ]
