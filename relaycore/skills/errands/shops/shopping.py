"""Puts items on a shop's list page. It reads before it writes, so it can be run again after any interruption."""

import base64
import re
import unicodedata
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from functools import reduce

import anyio
from playwright.async_api import Error, Locator, Page

from relaycore.skills.errands.records import Wall
from relaycore.skills.errands.shops.faults import ShopFault
from relaycore.skills.errands.shops.shop_files import Shop

_WALLS: tuple[Wall, ...] = ("captcha", "second_factor", "sign_in")
#: The longest wait for the network to go idle. On some pages it never does.
_SETTLE_MS = 3_000
#: Playwright's errors for a page that navigated by itself, as after a sign-in, and how often to start again then.
_MOVED_ON, _RESTARTS = re.compile("by another navigation|context was destroyed|ERR_ABORTED"), 2
#: The largest screenshot. In base64 it must fit one item of DynamoDB.
_SCREENSHOT_BYTES = 250_000


class NeedsPerson(Exception):
    """The shop shows a sign-in, a CAPTCHA or a second factor, which only a person may pass."""

    def __init__(self, wall: Wall) -> None:
        self.wall = wall


class Shopping:
    def __init__(self, page: Page, shop: Shop) -> None:
        self._page, self._shop = page, shop

    async def order(self, items: Sequence[str], check_in: Callable[[], Awaitable[None]]) -> None:
        """Returns only if a fresh load of the page shows every item. `check_in` raises if it should stop."""
        for _ in range(_RESTARTS):
            try:
                await self._order(items, check_in)
                return
            except Error as error:
                if not _MOVED_ON.search(str(error)):
                    raise
                await self._settle()
        await self._order(items, check_in)

    async def _order(self, items: Sequence[str], check_in: Callable[[], Awaitable[None]]) -> None:
        await self.open()
        for item in items:
            if await self._missing([item]):
                await check_in()
                await self._add(item)
        await self.open()
        if missing := await self._missing(items):
            raise ShopFault("shop_list_lacks", items=", ".join(missing))

    async def open(self) -> None:
        await self._page.goto(str(self._shop.page.url))
        await self._settle()
        await self._require_list()

    async def screenshot(self) -> str | None:
        with suppress(Error):
            for whole in (True, False):
                if (
                    len(picture := await self._page.screenshot(type="jpeg", quality=70, full_page=whole))
                    <= _SCREENSHOT_BYTES
                ):
                    return base64.b64encode(picture).decode()
        return None

    async def _add(self, item: str) -> None:
        described = self._shop.page
        await (field := self._shown(described.field)).fill(item)
        await (self._shown(described.button).click() if described.button else field.press("Enter"))
        with anyio.move_on_after(self._shop.timeout_s):
            while True:
                # The page may be in the middle of loading again.
                with suppress(Error):
                    await self._require_list()
                    if not await self._missing([item]):
                        await self._settle()
                        return
                await anyio.sleep(0.1)
        await self.open()
        if await self._missing([item]):
            raise ShopFault("shop_refused_item", item=item)

    async def _settle(self) -> None:
        with suppress(Error):
            await self._page.wait_for_load_state("networkidle", timeout=_SETTLE_MS)

    async def _require_list(self) -> None:
        walls = {wall: self._shown(getattr(self._shop.walls, wall)) for wall in _WALLS}
        # An empty list has no height, so it need only be there.
        await reduce(Locator.or_, walls.values(), self._page.locator(self._shop.page.ready)).first.wait_for(
            state="attached"
        )
        for wall, sign in walls.items():
            if await sign.count():
                raise NeedsPerson(wall)

    async def _missing(self, items: Sequence[str]) -> list[str]:
        listed = {_plain(each) for each in await self._page.locator(self._shop.page.item).all_inner_texts()}
        return [item for item in items if _plain(item) not in listed]

    def _shown(self, selector: str) -> Locator:
        return self._page.locator(selector).filter(visible=True).first


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())
