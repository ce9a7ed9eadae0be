"""The pipeline's MCP client. It calls the household's tools through the official SDK, as any other host does."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Any, Literal, cast

from mcp import Client
from mcp_types import ElicitResult, InputRequiredResult, InputResponses, TextContent
from pydantic import BaseModel

from relaycore.turn import Turn
from relaycore.values import Tool, ToolCall, ToolResult

#: The key in a call's `_meta` for the observation, which says who is speaking.
OBSERVATION_KEY = "dev.familyrelay/observation"
#: The key for the household. It replaces a device token on the in-process server, which nothing else can reach.
HOUSEHOLD_KEY = "dev.familyrelay/household"
#: Names the one form that a tool may ask to have filled in, and that form's one field.
FORM_KEY = "confirm"
#: The refusals of an answer from somebody who may not give it.
_NOT_THEIRS = ("not_confirmed", "not_an_adult", "foreign_answer")

Action = Literal["accept", "decline", "cancel"]


@dataclass(frozen=True, repr=False)
class OpenQuestion:
    """A tool's request for confirmation: an MCP elicitation. The next turn answers it, or a tap on the display."""

    call: ToolCall
    text: str
    state: str | None
    household: str
    device: str
    observation: str | None
    asked_at: datetime
    #: Whether a tap may answer it. A tap counts as whoever was asked, so it may not once somebody else has spoken.
    takes_taps: bool = True

    def blank_turn(self) -> Turn:
        """A turn with no words, for calling a tool as whoever was asked."""
        return Turn(self.household, self.device, self.asked_at, observation=self.observation)


class Tools:
    def __init__(self) -> None:
        self.offered: tuple[Tool, ...] = ()
        #: The `_meta.ui` of each tool that has one: its card, and who may call it.
        self.ui: dict[str, dict[str, Any]] = {}
        self._client: Client | None = None
        self._questions: dict[tuple[str, str], OpenQuestion] = {}

    async def connect(self, client: Client) -> None:
        listed = await client.list_tools()
        self.offered = tuple(
            Tool(
                tool.name,
                tool.description or "",
                tool.input_schema,
                bool(tool.annotations and tool.annotations.read_only_hint),
            )
            for tool in listed.tools
        )
        self.ui = {tool.name: tool.meta["ui"] for tool in listed.tools if tool.meta and "ui" in tool.meta}
        self._client = client

    async def read(self, uri: str) -> dict[str, Any]:
        assert self._client
        return _as_json(await self._client.read_resource(uri))

    async def call(self, call: ToolCall, turn: Turn) -> ToolResult:
        """If the tool asks a question, that is its result, and the question stays open at the turn's device."""
        return await self._call(call, turn)

    def question_at(self, household: str, device: str) -> OpenQuestion | None:
        return self._questions.get((household, device))

    async def answer(self, question: OpenQuestion, action: Action, turn: Turn) -> ToolResult:
        """Repeat the call with an answer from `turn`'s speaker. If they may not give it, the question stays open."""
        answer = ElicitResult(action=action, content={FORM_KEY: True} if action == "accept" else None)
        result = await self._call(question.call, turn, {FORM_KEY: answer}, question.state)
        if result.refusal not in _NOT_THEIRS or turn.observation == question.observation:
            self._questions.pop((question.household, question.device), None)
        return result

    def refuse_taps(self, question: OpenQuestion) -> None:
        self._questions[question.household, question.device] = replace(question, takes_taps=False)

    def drop_questions(self, now_in: Callable[[str], datetime], after: timedelta) -> None:
        self._questions = {
            key: each for key, each in self._questions.items() if abs(now_in(each.household) - each.asked_at) <= after
        }

    async def _call(
        self, call: ToolCall, turn: Turn, answers: InputResponses | None = None, state: str | None = None
    ) -> ToolResult:
        assert self._client
        result = await self._client.session.call_tool(
            call.name,
            dict(call.arguments),
            meta=cast(Any, {HOUSEHOLD_KEY: turn.household, OBSERVATION_KEY: turn.observation}),
            input_responses=answers,
            request_state=state,
            allow_input_required=True,
        )
        # The observation is left out: it is a credential.
        params = {"name": call.name, "arguments": dict(call.arguments)}
        turn.traffic.append({"method": "tools/call", "params": params, "result": _as_json(result)})
        if isinstance(result, InputRequiredResult):
            text = turn.traffic[-1]["result"]["inputRequests"][FORM_KEY]["params"]["message"]
            self._questions[turn.household, turn.device] = OpenQuestion(
                call, text, result.request_state, turn.household, turn.device, turn.observation, turn.now
            )
            return ToolResult(call, " ".join(text.split()), refusal="input_required")
        text = " ".join(part.text for part in result.content if isinstance(part, TextContent))
        if result.is_error:
            code, _, reason = text.partition(": ")
            return ToolResult(call, reason, refusal=code)
        return ToolResult(call, text, result.structured_content or {})


def _as_json(result: BaseModel) -> dict[str, Any]:
    return result.model_dump(mode="json", by_alias=True, exclude_none=True)
