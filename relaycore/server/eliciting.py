"""Puts a draft to the user by form elicitation, in the way that the client's revision of MCP has for it."""

import anyio
from mcp import MCPError
from mcp_types import CallToolResult, ElicitRequest, ElicitRequestFormParams, ElicitResult, InputRequiredResult

from relaycore.household import reviews
from relaycore.pipeline.tools import FORM_KEY
from relaycore.server.asking import Call, as_result, ask, run_rule, server_of

_FORM = {
    "type": "object",
    "properties": {FORM_KEY: {"type": "boolean", "title": "Make this the family's plan"}},
    "required": [FORM_KEY],
}
#: From this revision on, the client calls again with its answer. Before it, the server sends a request and waits.
_CALLS_AGAIN = "2026-07-28"
_CLOCK_CHECK_S = 0.25


async def review(context: Call, plan_id: str | None) -> CallToolResult | InputRequiredResult:
    # The board's page makes no MCP request, and answers as a newer client does.
    is_board = context.protocol_version is None
    calls_again = is_board or str(context.protocol_version) >= _CALLS_AGAIN
    if context.request_state is not None or context.input_responses:
        answer = (context.input_responses or {}).get(FORM_KEY)
        return await ask(context, reviews.conclude, context.request_state or "", _verdict(answer))
    can_ask = is_board or (_shows_forms(context) and (calls_again or context.session.can_send_request))
    asked = await run_rule(context, reviews.begin, plan_id, can_ask)
    if not isinstance(asked, reviews.Asked):
        return as_result(asked)
    if calls_again:
        form = ElicitRequest(params=ElicitRequestFormParams(message=asked.text, requested_schema=_FORM))
        return InputRequiredResult(input_requests={FORM_KEY: form}, request_state=asked.state)
    server = server_of(context)
    household = server.credentials_of(context).household
    try:
        verdict = await _wait_for_answer(context, household, asked)
        if verdict is None:
            raise await server.homes.run(household, reviews.too_late)
        return await ask(context, reviews.conclude, asked.state, verdict)
    finally:
        with anyio.CancelScope(shield=True):
            await server.homes.run(household, reviews.abandon, asked.state)


async def _wait_for_answer(context: Call, household: str, asked: reviews.Asked) -> reviews.Verdict | None:
    homes = server_of(context).homes
    verdict: reviews.Verdict | None = None

    async def give_up() -> None:
        with anyio.move_on_after(reviews.TIME_TO_ANSWER.total_seconds()):
            while homes.now(household) < asked.until:  # noqa: ASYNC110 (a clock that is set gives no event)
                await anyio.sleep(_CLOCK_CHECK_S)
        waiting.cancel_scope.cancel()

    async with anyio.create_task_group() as waiting:
        waiting.start_soon(give_up)
        try:
            verdict = _verdict(await context.session.elicit_form(asked.text, _FORM, context.request_id))
        except (MCPError, ValueError):
            verdict = "cancelled"
        waiting.cancel_scope.cancel()
    return verdict


def _verdict(answer: object) -> reviews.Verdict:
    if not isinstance(answer, ElicitResult) or answer.action == "cancel":
        return "cancelled"
    return "yes" if answer.action == "accept" and (answer.content or {}).get(FORM_KEY) is True else "no"


def _shows_forms(context: Call) -> bool:
    """A client that names no mode has forms."""
    modes = context.client_capabilities.elicitation if context.client_capabilities else None
    return modes is not None and (modes.form is not None or modes.url is None)
