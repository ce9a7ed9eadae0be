"""What errands need of a running server: the worker, its browsers, and the pages for taking one over."""

from contextlib import ExitStack
from functools import partial

import anyio

from relaycore.household.kinds import PEOPLE
from relaycore.household.schedule.alarm import repeat
from relaycore.household.schedule.due_work import DueJob, keep_up
from relaycore.pipeline.channels import Channels
from relaycore.pipeline.host import Host
from relaycore.pipeline.services import Service
from relaycore.skills.errands import task_leases
from relaycore.skills.errands.records import ERRANDS
from relaycore.skills.errands.shops.browsers import Browsers
from relaycore.skills.errands.shops.demo_shop import DemoShop, on_loopback
from relaycore.skills.errands.shops.shop_files import load_shops
from relaycore.skills.errands.shops.takeover import Takeover
from relaycore.skills.errands.worker import Worker

#: Seconds between two looks for browsers that are idle, and for the profiles of forgotten members.
_TIDY_S = 60


def start(host: Host, channels: Channels) -> Service:
    settings, homes = host.settings, host.homes
    browsers = Browsers(settings, load_shops(settings))
    worker = Worker(host, channels, browsers)

    async def run() -> None:
        with ExitStack() as stack:
            if settings.demo and not settings.shops:
                browsers.shops = load_shops(settings, stack.enter_context(on_loopback(DemoShop().app)))
            try:
                async with anyio.create_task_group() as tasks:
                    tasks.start_soon(repeat, "browsers", worker.tidy, _TIDY_S)
                    # A changed role can void an approval.
                    job = DueJob("tasks", ERRANDS, task_leases.next_due, partial(worker.start_due, tasks), (PEOPLE,))
                    await keep_up(homes, job)
            finally:
                with anyio.CancelScope(shield=True):
                    await browsers.close_idle(0)

    return Service(run, Takeover(homes, browsers).endpoints())
