"""Asks a language model whether something that the policy lets through should be approved after all."""

import json
import re
from datetime import datetime

import anyio
import structlog

from relaycore.errors import safe_to_show
from relaycore.pipeline.host import Host
from relaycore.skills.errands.records import Sending
from relaycore.skills.errands.task_leases import Job
from relaycore.values import Prompt

log = structlog.get_logger()

_TIMEOUT_S = 20
_VERDICT = re.compile(r'"needs_approval"\s*:\s*(true|false)')


async def wants_approval(host: Host, job: Job) -> bool:
    """False unless the model plainly says yes. If it is down or its answer is malformed, the policy alone decides."""
    name, action = host.settings.approval_adviser, job.task.action
    if not name or not isinstance(action, Sending):
        return False
    request = {"channel": action.channel, "to_a_member": action.person is not None, "words": job.words}
    policy = host.homes.policy
    prompt = Prompt(json.dumps(request), datetime.now(policy.zone), instructions=policy.language.chat.adviser)
    try:
        (model,) = (each for each in host.providers.all("llm") if each.name == name)
        with anyio.fail_after(_TIMEOUT_S):
            answer = await model.call(lambda llm: llm.respond(prompt))
        return str(_VERDICT.findall(answer)[-1]) == "true"
    except Exception as error:
        log.warning("adviser_ignored", reason=str(safe_to_show(error)))
        return False
