"""Shared lists, each with a note, a history and an audience."""

from pathlib import Path

from relaycore.hooks import hookimpl
from relaycore.household.registry.declarations import OnPage
from relaycore.household.signals import Disowned, Listener, TopicsWanted
from relaycore.skill import Skill, tools_of
from relaycore.skills.board.board import PanelsWanted
from relaycore.skills.lists import sentences, threads, tools, views
from relaycore.skills.lists.kinds import THREAD_STATES, THREADS


@hookimpl
def relay_skills() -> list[Skill]:
    return [
        Skill(
            "lists",
            Path(__file__).with_name("languages"),
            tools=tools_of(tools),
            records=[THREADS, THREAD_STATES],
            questions=sentences.QUESTIONS,
            needs=("board",),
            internal=[
                sentences.UNDERSTANDING,
                OnPage(),
                Listener(PanelsWanted, views.panel),
                Listener(TopicsWanted, threads.topics),
                Listener(Disowned, threads.disown),
            ],
        )
    ]
