"""Finds a tool's arguments in free wording, for a skill that has examples and no code of its own for that."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from relaycore.language.grammar.dictation import Request
from relaycore.language.grammar.slots import TEXT, from_annotations, parameters_of
from relaycore.language.grammar.timing import When
from relaycore.language.grammar.understanding import Reading, Understanding
from relaycore.language.sentence import Sentence
from relaycore.skill import Question, Skill, SkillTool
from relaycore.values import Prompt, ToolCall

if TYPE_CHECKING:
    from relaycore.language.grammar.parser import Grammar


def kind_of_tool(tool: SkillTool, skill: str) -> str:
    return tool.request or f"{skill}.{tool.name}"


def from_declarations(skill: Skill) -> Understanding:
    """How a skill is understood that declares no `Understanding`. Of two tools of one kind, the first is guessed."""
    finders: dict[str, Reading] = {}
    for tool in skill.tools:
        if not unaskable(tool, skill.questions):
            finders.setdefault(kind_of_tool(tool, skill.name), partial(_find_parts, tool, skill.questions))
    return Understanding(slots=from_annotations(skill.tools), find_parts=finders)


def unaskable(tool: SkillTool, questions: Sequence[Question]) -> list[str]:
    """The arguments that the tool requires, and that no question asks for."""
    asked = {each.fills for each in questions if each.answer}
    return [name for name, is_required in parameters_of(tool).items() if is_required and name not in asked]


def _find_parts(
    tool: SkillTool, questions: Sequence[Question], sentence: Sentence, prompt: Prompt, grammar: "Grammar"
) -> list[Request]:
    """A part is whatever would be taken as the answer to its question. If two things would, that is asked."""
    slots = grammar.understanding_of(Request("call", call=ToolCall(tool.name))).slots
    arguments: dict[str, Any] = {}
    used: set[int] = set()
    for question in questions:
        if question.answer and question.fills in parameters_of(tool):
            found = [*sentence.search_all(f"<{question.answer}>")]
            read = slots.get(question.fills, TEXT).read
            values = [
                read(sentence, *each.slots.get(question.fills, (each.start, each.end)), prompt.topics) for each in found
            ]
            if values and values[0] not in (None, "") and values.count(values[0]) == len(values):
                arguments[question.fills] = values[0]
            used.update(index for each in found for index in range(each.start, each.end))
    times = () if tool.effect == "reads" else sentence.search_all("<a_set_time>")
    if time := next((each for each in times if each.end - 1 not in used), None):
        return [Request("unread_time", when=When(vague=sentence.said(time.start, time.end)))]
    return [Request("call", call=ToolCall(tool.name, arguments))]
