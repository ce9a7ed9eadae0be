"""Finds the mistakes in a skill's declarations when it loads. Each check raises `Unavailable` with the reason."""

import dataclasses
import inspect
import re
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from datetime import timedelta
from functools import cache
from typing import Any, get_args

from pydantic import TypeAdapter

from relaycore.errors import RelayError, Unavailable
from relaycore.inputs.files import choose_from
from relaycore.language.grammar.parts import kind_of_tool, unaskable
from relaycore.language.grammar.understanding import Understanding
from relaycore.language.pack import Language
from relaycore.skill import Effect, RecordKind, Skill, SkillTool, Who, declared

_NAME = re.compile(r"[a-z][a-z0-9]*(_[a-z0-9]+)*")


def check_names(skill: Skill, others: Sequence[Skill], kinds: Collection[str]) -> None:
    _require(_NAME.fullmatch(skill.name), "its name must be in lower case, with single underscores")
    _require(
        all(isinstance(each, SkillTool) for each in skill.tools), "each of its tools must be declared with @tool()"
    )
    every_tool = [each for other in (*others, skill) for each in other.tools]
    names = {
        "tool": [each.name for each in every_tool],
        "card": [card.name for card in {each.card for each in every_tool if each.card}],
        "kind of record": [*kinds, *(each.name for each in skill.records)],
    }
    for sort, taken in names.items():
        for name, count in Counter(taken).items():
            _require(count == 1, f"there is already a {sort} called {name}")


def check_third_party(skill: Skill) -> None:
    """Built-in skills are spared these, since deriving every schema would slow each command's start."""
    _require(not skill.internal, "`internal` is not part of the plugin API")
    for kind in skill.records:
        _check_kind(kind, skill.name)
    for each in skill.tools:
        _check_tool(each)
    arguments = {name for each in skill.tools for name in inspect.signature(each.function).parameters}
    for question in skill.questions:
        _require(question.fills in arguments, f"a question fills {question.fills}, which is no argument of its tools")
        is_whole = bool(question.reply) == bool(question.answer) != bool(question.refusal)
        _require(is_whole, f"the question for {question.fills} needs a `reply` and an `answer`, or else a `refusal`")


def check_sentences(skill: Skill, language: Language) -> None:
    """Its language file and its Python must agree."""
    tools = {each.name: each for each in skill.tools}
    for form in language.forms:
        if form.skill == skill.name and form.tool:
            _require(form.tool in tools, f"a sentence calls {form.tool}, which is no tool of its. {choose_from(tools)}")
    handled = {intent for each in declared([skill], Understanding) for intent in each.intents}
    for opening in language.requests:
        is_answered = opening.skill != skill.name or opening.intent in handled or opening.intent in language.replies
        _require(is_answered, f"its language file has no reply for the intent {opening.intent}")
    for rule in filter(None, (each.answer for each in skill.questions)):
        _require(rule in language.rules, f"its language file has no rule {rule}")
    for reply in filter(None, [*(each.refusal for each in skill.tools), *(each.reply for each in skill.questions)]):
        _require(reply in language.replies, f"its language file has no reply {reply}")
    if not declared([skill], Understanding):
        _check_examples(skill, language)


def _check_examples(skill: Skill, language: Language) -> None:
    """The core must be able to call a tool of each kind that has examples."""
    tools = {kind_of_tool(each, skill.name): each for each in reversed(skill.tools)}
    for kind in language.kinds_with_examples.get(skill.name, ()):
        _require(kind in tools, f"it has examples of {kind}, which is no kind of its tools. {choose_from(tools)}")
        for name in unaskable(tools[kind], skill.questions):
            raise Unavailable(f"it has examples of {kind}, so it needs a `Question` with an `answer` for {name}")


def require_declared_result(tool: SkillTool, result: object) -> None:
    adapter = _result_adapter(tool.function)
    try:
        adapter.validate_json(adapter.dump_json(result, warnings="error"))
    except ValueError as error:
        raise RelayError(f"{tool.name} did not return what it is annotated to") from error


@cache
def _result_adapter(function: Callable[..., Any]) -> TypeAdapter[Any]:
    return TypeAdapter(inspect.signature(function, eval_str=True).return_annotation)


def _check_kind(kind: RecordKind[Any], skill: str) -> None:
    _require(re.fullmatch(rf"{skill}\.\w+", kind.name), f'the kind {kind.name} must be called "{skill}.SOMETHING"')
    _require(kind.lasts is None or kind.lasts > timedelta(), f"{kind.name}: `lasts` must be a positive timedelta")
    _require((kind.due is None) == (kind.on_due is None), f"{kind.name}: `due` and `on_due` go together")
    _require(not isinstance(kind.people, str), f'{kind.name}: `people` must be a tuple, such as ("by",)')
    schema = TypeAdapter(kind.model).json_schema(by_alias=False)
    # A misspelt field would leave a forgotten person's records behind, and nobody would notice.
    for path in (*kind.people, *filter(None, [kind.due])):
        _require(_has_field(schema, path.split("."), schema), f"{kind.name} has no field {path}")


def _has_field(schema: Mapping[str, Any], path: list[str], root: Mapping[str, Any]) -> bool:
    if not path:
        return True
    if "$ref" in schema:
        return _has_field(root["$defs"][schema["$ref"].rpartition("/")[2]], path, root)
    if part := schema.get("properties", {}).get(path[0]):
        return _has_field(part, path[1:], root)
    return path[0] in schema.get("properties", {}) or any(
        _has_field(each, path, root) for each in schema.get("anyOf", ())
    )


def _check_tool(tool: SkillTool) -> None:
    name, signature = tool.name, inspect.signature(tool.function, eval_str=True)
    _require(_NAME.fullmatch(name), f"the tool {name} must be named in lower case, with single underscores")
    _require(tool.who in get_args(Who), f"{name}: who: {choose_from(get_args(Who))}")
    _require(tool.effect in get_args(Effect), f"{name}: effect: {choose_from(get_args(Effect))}")
    _require(not (tool.signed_in and tool.for_models), f"{name}: no model is ever signed in")
    _require(not inspect.iscoroutinefunction(tool.function), f"{name} must be a plain function, and not async")
    _require(len(signature.parameters) >= 2, f"{name} must take the home and the caller first")
    gives = signature.return_annotation
    has_text = dataclasses.is_dataclass(gives) and "text" in (each.name for each in dataclasses.fields(gives))
    _require(gives is str or has_text, f"{name} must be annotated to return a str, or a dataclass with a field `text`")
    TypeAdapter(gives).json_schema()
    for each in list(signature.parameters.values())[2:]:
        is_plain = each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY) and not each.name.startswith("_")
        _require(is_plain and each.annotation is not each.empty, f"{name}: {each.name} must be plain, and annotated")
        TypeAdapter(each.annotation).json_schema()
    for suffix in ("js", "css") if tool.card else ():
        assert tool.card
        path = tool.card.folder / f"{tool.card.name}.{suffix}"
        _require(_NAME.fullmatch(tool.card.name.replace("-", "_")), "a card must be named in lower case")
        _require(path.is_file(), f"its card has no file {path}")


def _require(condition: object, otherwise: str) -> None:
    if not condition:
        raise Unavailable(otherwise)
