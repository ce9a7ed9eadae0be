"""Starts each task that is approved or needs no approval, renews its lease, and reports how it ended."""

from collections.abc import Awaitable, Callable

import anyio
import anyio.abc
import anyio.to_thread
import structlog

from relaycore.errors import BadInput, Unavailable, safe_to_show
from relaycore.household import people
from relaycore.pipeline.channels import Channels
from relaycore.pipeline.host import Host
from relaycore.skills.errands import adviser, task_leases
from relaycore.skills.errands.external_actions import ExternalActions
from relaycore.skills.errands.records import Order, Sending
from relaycore.skills.errands.shops.browsers import Browsers, Profile
from relaycore.skills.errands.shops.faults import ShopFault
from relaycore.skills.errands.task_leases import Job
from relaycore.values import Letter

log = structlog.get_logger()


class Worker:
    def __init__(self, host: Host, channels: Channels, browsers: Browsers) -> None:
        self._host, self._homes, self._channels, self._browsers = host, host.homes, channels, browsers
        self._in_progress: set[str] = set()

    async def start_due(self, attempts: anyio.abc.TaskGroup, household: str) -> None:
        for job in await self._homes.run(household, task_leases.due):
            if job.task.id not in self._in_progress:
                self._in_progress.add(job.task.id)
                attempts.start_soon(self._attempt, household, job)

    async def tidy(self) -> None:
        def is_member(household: str, member: str) -> bool:
            return self._homes.apply(household, people.by_id, member) is not None

        await self._browsers.close_idle()
        await anyio.to_thread.run_sync(self._browsers.erase_strays, is_member)

    async def _attempt(self, household: str, offered: Job) -> None:
        try:
            is_unreviewed = offered.task.approval is None
            if is_unreviewed and await adviser.wants_approval(self._host, offered):
                await self._homes.run(household, task_leases.hold_for_approval, offered)
            elif job := await self._homes.run(household, task_leases.begin, offered):
                await self._under_lease(household, job)
        except Exception as error:
            # Its lease will run out, and `task_leases.due` then decides whether it is tried again.
            log.error("task_interrupted", task=offered.task.id, reason=str(safe_to_show(error)), exc_info=error)
        finally:
            self._in_progress.discard(offered.task.id)

    async def _under_lease(self, household: str, job: Job) -> None:
        async def check_in() -> None:
            if not await self._homes.run(household, task_leases.renew, job):
                group.cancel_scope.cancel()
            await anyio.lowlevel.checkpoint()

        async def keep_lease() -> None:
            while True:
                await anyio.sleep(task_leases.LEASE.total_seconds() / 4)
                await check_in()

        async with anyio.create_task_group() as group:
            group.start_soon(keep_lease)
            action = job.task.action
            await (
                self._order(household, job, action, check_in)
                if isinstance(action, Order)
                else self._send(household, job, action)
            )
            group.cancel_scope.cancel()

    async def _send(self, household: str, job: Job, action: Sending) -> None:
        language = self._homes.policy.language
        text = language.say("letter_on_behalf", by=job.requester, text=job.words)
        try:
            await self._channels.send(
                action.channel, Letter(action.address, language.say("letter_from", by=job.requester), text)
            )
        except Exception as error:
            log.warning("task_not_sent", task=job.task.id, reason=(why := str(safe_to_show(error))))
            is_sure = isinstance(error, BadInput | Unavailable)
            await self._homes.run(household, task_leases.finish, job, "failed" if is_sure else "unsure", why)
        else:
            await self._homes.run(household, task_leases.finish, job, "done")

    async def _order(self, household: str, job: Job, action: Order, check_in: Callable[[], Awaitable[None]]) -> None:
        assert job.approver
        profile, fault, screenshot = Profile(household, job.approver, action.shop), "", None
        try:
            if why := self._homes.policy.configuration(ExternalActions).browser_fault:
                raise Unavailable(why)
            from relaycore.skills.errands.shops.shopping import NeedsPerson, Shopping

            async with self._browsers.page(profile) as page:
                shopping = Shopping(page, self._browsers.shops[action.shop])
                try:
                    await shopping.order(action.items, check_in)
                except NeedsPerson as stop:
                    await self._homes.run(household, task_leases.pause, job, stop.wall)
                    return
                except Exception:
                    screenshot = await shopping.screenshot()
                    raise
                screenshot = await shopping.screenshot()
        except ShopFault as error:
            fault = error.phrase.worded(self._homes.policy.language.replies)
        except Unavailable as error:
            fault = str(error)
        await self._homes.run(household, task_leases.finish, job, "failed" if fault else "done", fault, screenshot)
        # Closing is what writes the profile's cookies to disk.
        with anyio.CancelScope(shield=True):
            await self._browsers.close(profile)
