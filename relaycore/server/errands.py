"""Puts the errands' doors and chores together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

import anyio
from starlette.routing import BaseRoute

from relaycore.errands import outside
from relaycore.errands.browsers import Browsers
from relaycore.errands.channels import Channels
from relaycore.errands.mailroom import Mailroom
from relaycore.errands.shops import load_shops
from relaycore.errands.worker import Worker
from relaycore.pipeline.host import Host
from relaycore.server.board import BoardPage
from relaycore.server.chores import repeat
from relaycore.server.doorbells import Doorbells
from relaycore.server.takeover import Takeover

_COLLECT_S, _TIDY_S = 10, 60


class Errands:
    def __init__(self, host: Host, url: str, demo_shop_port: int) -> None:
        settings, self._homes = host.settings, host.homes
        self.channels = Channels(settings, host.plugins)
        self._browsers = Browsers(settings, load_shops(settings, demo_shop_port))
        self._mailroom, self._worker = Mailroom(host, self.channels), Worker(host, self.channels, self._browsers)
        outside.connect(host.homes, self.channels, f"{url}/board")

    def routes(self) -> list[BaseRoute]:
        return [
            *BoardPage(self._homes).routes(),
            *Takeover(self._homes, self._browsers).routes(),
            *Doorbells(self._mailroom).routes(),
        ]

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        async with anyio.create_task_group() as chores:
            chores.start_soon(repeat, "tasks", partial(self._worker.start_due, chores))
            chores.start_soon(repeat, "browsers", self._worker.tidy, _TIDY_S)
            if self.channels.working:
                chores.start_soon(repeat, "letters", self._mailroom.send_due)
                chores.start_soon(repeat, "mailboxes", self._mailroom.collect, _COLLECT_S)
            yield
            chores.cancel_scope.cancel()
        await self._browsers.close_idle(0)
