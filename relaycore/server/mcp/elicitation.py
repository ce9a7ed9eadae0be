"""Asks the user for a yes by form elicitation, in the way that the client's revision of MCP has for it."""

from typing import Any

import anyio
from mcp import MCPError
from mcp_types import CallToolResult, ElicitRequest, ElicitRequestFormParams, ElicitResult, InputRequiredResult

from relaycore.household.registry.declarations import TIME_TO_ANSWER, AskedToConfirm, Confirmation, Verdict, too_late
from relaycore.pipeline.tools import FORM_KEY
from relaycore.server.mcp.calls import Call, answers_by_calling_again, as_result, run_rule, server_of

_CLOCK_CHECK_S = 0.25


def is_an_answer(call: Call) -> bool:
    return call.request_state is not None or bool(call.input_responses)


async def conclude(call: Call, confirmation: Confirmation) -> CallToolResult:
    verdict = _verdict((call.input_responses or {}).get(FORM_KEY))
    return as_result(await run_rule(call, confirmation.conclude, call.request_state or "", verdict))


async def ask(call: Call, confirmation: Confirmation, asked: AskedToConfirm) -> CallToolResult | InputRequiredResult:
    server = server_of(call)
    homes, household = server.homes, server.credentials_of(call).household
    checkbox = {"type": "boolean", "title": homes.policy.language.say(confirmation.label)}
    form = {"type": "object", "properties": {FORM_KEY: checkbox}, "required": [FORM_KEY]}
    if answers_by_calling_again(call):
        request = ElicitRequest(params=ElicitRequestFormParams(message=asked.text, requested_schema=form))
        return InputRequiredResult(input_requests={FORM_KEY: request}, request_state=asked.state)
    try:
        if (verdict := await _wait_for_answer(call, household, asked, form)) is None:
            raise too_late(homes.policy.language)
        return as_result(await run_rule(call, confirmation.conclude, asked.state, verdict))
    finally:
        with anyio.CancelScope(shield=True):
            await homes.run(household, confirmation.abandon, asked.state)


async def _wait_for_answer(call: Call, household: str, asked: AskedToConfirm, form: dict[str, Any]) -> Verdict | None:
    homes = server_of(call).homes
    verdict: Verdict | None = None

    async def give_up() -> None:
        with anyio.move_on_after(TIME_TO_ANSWER.total_seconds()):
            while homes.now(household) < asked.until:  # noqa: ASYNC110 (a clock that is set gives no event)
                await anyio.sleep(_CLOCK_CHECK_S)
        waiting.cancel_scope.cancel()

    async with anyio.create_task_group() as waiting:
        waiting.start_soon(give_up)
        try:
            verdict = _verdict(await call.session.elicit_form(asked.text, form, call.request_id))
        except (MCPError, ValueError):
            verdict = "cancelled"
        waiting.cancel_scope.cancel()
    return verdict


def _verdict(answer: object) -> Verdict:
    if not isinstance(answer, ElicitResult) or answer.action == "cancel":
        return "cancelled"
    return "yes" if answer.action == "accept" and (answer.content or {}).get(FORM_KEY) is True else "no"
