"""Serves a skill's tool over MCP: finds who is calling, enforces the tool's policy, runs it, and gives its result."""

import inspect
from dataclasses import dataclass
from functools import cache
from inspect import Parameter
from typing import Annotated, Any, get_args, get_origin

import anyio.to_thread
from mcp.server.mcpserver.tools import Tool
from mcp.server.mcpserver.utilities.func_metadata import FuncMetadata, func_metadata
from mcp_types import CallToolResult, InputRequiredResult, ToolAnnotations

from relaycore.household import access
from relaycore.household.registry.declarations import AskedToConfirm, Confirmation, Slow
from relaycore.server.mcp import cards, elicitation
from relaycore.server.mcp.calls import Call, as_result, run_rule, server_of
from relaycore.skill import Effect, SkillTool

_ANNOTATIONS: dict[Effect, ToolAnnotations] = {
    "reads": ToolAnnotations(read_only_hint=True, open_world_hint=False),
    "writes": ToolAnnotations(read_only_hint=False, destructive_hint=False, open_world_hint=False),
    "erases": ToolAnnotations(read_only_hint=False, destructive_hint=True, open_world_hint=False),
    "reaches_out": ToolAnnotations(read_only_hint=False, destructive_hint=False, open_world_hint=True),
}
#: The parameter by which the SDK hands a call over. A tool's own may be called "context".
_CALL = "mcp_call"


@dataclass(frozen=True)
class Reply:
    """The result of a tool that returns plain words."""

    text: str


@cache
def as_mcp_tool(declared: SkillTool) -> Tool:
    """Deriving every tool's schemas takes a while, so a process does it once."""
    signature = inspect.signature(declared.function, eval_str=True)

    async def handle(**arguments: Any) -> CallToolResult | InputRequiredResult:
        return await _handle(declared, arguments.pop(_CALL), arguments)

    # The SDK reads a tool's schemas from its signature: this one's, less the home and the caller.
    own = [each.replace(kind=Parameter.KEYWORD_ONLY) for each in list(signature.parameters.values())[2:]]
    parameters = [Parameter(_CALL, Parameter.KEYWORD_ONLY, annotation=Call), *own]
    gives = _result_type(signature.return_annotation)
    handle.__name__, handle.__doc__ = declared.name, declared.function.__doc__
    handle.__annotations__ = {each.name: each.annotation for each in parameters} | {"return": gives}
    vars(handle)["__signature__"] = signature.replace(parameters=parameters, return_annotation=gives)
    hints, meta = _ANNOTATIONS[declared.effect], cards.meta(declared)
    tool = Tool.from_function(handle, annotations=hints, meta=meta, structured_output=False)
    tool.fn_metadata = _metadata_of_result(gives).model_copy(update={"arg_model": tool.fn_metadata.arg_model})
    return tool


@cache
def _metadata_of_result(gives: Any) -> FuncMetadata:
    """A result's schema is most of the work, and many tools give the same type."""

    def result() -> None: ...

    result.__annotations__ = {"return": gives}
    return func_metadata(result)


def _result_type(annotation: Any) -> Any:
    if get_origin(annotation) is Slow:
        return _result_type(get_args(annotation)[0])
    if AskedToConfirm in get_args(annotation):
        return _result_type(get_args(annotation)[0]) | InputRequiredResult
    return Annotated[CallToolResult, Reply if annotation is str else annotation]


async def _handle(declared: SkillTool, call: Call, arguments: dict[str, Any]) -> CallToolResult | InputRequiredResult:
    confirmations = server_of(call).homes.policy.skills.declared(Confirmation)
    confirmation = next((each for each in confirmations if each.tool == declared.name), None)
    if confirmation and elicitation.is_an_answer(call):
        return await elicitation.conclude(call, confirmation)
    result = await run_rule(call, access.call_tool, declared, arguments)
    if isinstance(result, Slow):
        result = await run_rule(call, result.then, await anyio.to_thread.run_sync(result.work))
    if confirmation and isinstance(result, AskedToConfirm):
        return await elicitation.ask(call, confirmation, result)
    return as_result(Reply(result) if isinstance(result, str) else result)
