"""Small talk: greetings, thanks, farewells and "What can you do?". Most of it is fixed replies."""

from pathlib import Path

from relaycore.hooks import hookimpl
from relaycore.language.grammar.dictation import Request
from relaycore.language.grammar.parser import Grammar
from relaycore.language.grammar.understanding import Step, Understanding
from relaycore.skill import Skill
from relaycore.values import Prompt


def _greet(request: Request, prompt: Prompt, grammar: Grammar) -> list[Step]:
    name = prompt.speaker.name
    return [grammar.language.say("greeting_by_name" if name else "greeting", name=name)]


@hookimpl
def relay_skills() -> list[Skill]:
    return [
        Skill("talk", Path(__file__).with_name("languages"), internal=[Understanding(intents={"greeting": _greet})])
    ]
