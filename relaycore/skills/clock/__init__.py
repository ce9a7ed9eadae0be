"""Tells the time and the date."""

from pathlib import Path

from relaycore.hooks import hookimpl
from relaycore.language.grammar.dictation import Request
from relaycore.language.grammar.parser import Grammar
from relaycore.language.grammar.understanding import Step, Understanding
from relaycore.language.moments import clock_slots
from relaycore.skill import Skill
from relaycore.values import Prompt


def _tell(request: Request, prompt: Prompt, grammar: Grammar) -> list[Step]:
    return [grammar.language.say(request.intent, **clock_slots(prompt.now, grammar.language))]


@hookimpl
def relay_skills() -> list[Skill]:
    return [
        Skill(
            "clock",
            Path(__file__).with_name("languages"),
            internal=[Understanding(intents=dict.fromkeys(["time", "date"], _tell))],
        )
    ]
