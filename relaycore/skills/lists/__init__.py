"""Shared lists, each with a note, a history and an audience."""

from pathlib import Path

from relaycore.hooks import hookimpl
from relaycore.household.registry.app_parts import AppPart
from relaycore.household.registry.declarations import WhenLate
from relaycore.household.signals import Disowned, Listener, TopicsWanted
from relaycore.language.grammar.understanding import Understanding
from relaycore.pipeline.stages.repeating import MayHear
from relaycore.skill import Skill, tools_of
from relaycore.skills.board.board import PanelsWanted
from relaycore.skills.lists import follow_ups, parts, sentences, tab, threads, tools, views
from relaycore.skills.lists.kinds import THREAD_STATES, THREADS

_UNDERSTANDING = Understanding(
    intents={"list_unclear": lambda request, prompt, grammar: [grammar.language.say("list_unclear")]},
    slots=sentences.SLOTS,
    match=sentences.match_title,
    read=parts.several_changes,
    kinds={"list_unclear": "lists.change"},
    find_parts={"lists.read": parts.of_a_question, "lists.change": parts.of_a_change},
    follow_up=follow_ups.read,
)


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
                _UNDERSTANDING,
                WhenLate(tuple(each.name for each in tools_of(tools))),
                AppPart("lists", Path(__file__).with_name("app") / "lists.js", tab.view, (THREADS, THREAD_STATES)),
                Listener(PanelsWanted, views.panel),
                Listener(MayHear, views.may_hear),
                Listener(TopicsWanted, threads.topics),
                Listener(Disowned, threads.disown),
            ],
        )
    ]
