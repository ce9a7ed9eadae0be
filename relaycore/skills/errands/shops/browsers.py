"""A Chromium for each member and shop, with a profile that lasts. It can reach only the shop's allow-list."""

import os
import shutil
import socket
from collections import defaultdict
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

import anyio

from relaycore.errors import Unavailable
from relaycore.hooks import require_modules
from relaycore.household.callers import digest
from relaycore.settings import Settings
from relaycore.skills.errands.shops.faults import ShopFault
from relaycore.skills.errands.shops.shop_files import Shop

if TYPE_CHECKING:
    from playwright.async_api import BrowserContext, Page

#: The viewport, in pixels. It is narrow, since a person may have to work it from a phone.
WIDTH, HEIGHT = 420, 680
_IDLE_S = 600
_PROGRAMS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
)


def find_chromium(settings: Settings) -> str:
    require_modules("playwright", install='`scripts/install browser`, or `pip install ".[browser]"` in the checkout')
    if found := next(
        filter(None, map(shutil.which, [str(settings.chromium)] if settings.chromium else _PROGRAMS)), None
    ):
        return found
    raise Unavailable("there is no Chromium. Install it, or set FR_CHROMIUM to its path")


@dataclass(frozen=True)
class Profile:
    household: str
    member: str
    shop: str


@dataclass
class _Window:
    lock: anyio.Lock = field(default_factory=anyio.Lock)
    resources: AsyncExitStack = field(default_factory=AsyncExitStack)
    context: "BrowserContext | None" = None
    used_at: float = 0


class Browsers:
    def __init__(self, settings: Settings, shops: dict[str, Shop]) -> None:
        self.shops, self._settings = shops, settings
        self._folder = settings.data_dir / ("demo-browsers" if settings.demo else "browsers")
        self._windows: defaultdict[Profile, _Window] = defaultdict(_Window)

    @asynccontextmanager
    async def page(self, profile: Profile) -> AsyncIterator["Page"]:
        """The newest tab, for one user at a time. The browser stays open afterwards, so that a person can take over."""
        from playwright.async_api import Error

        window = self._windows[profile]
        async with window.lock:
            try:
                if not (window.context and window.context.pages):
                    await _shut(window)
                    window.context = await self._launch(profile, window.resources)
                yield window.context.pages[-1]
            except Error as error:
                # Playwright's own text quotes URLs, and what was typed.
                raise ShopFault(_reply_for(str(error))) from error
            finally:
                window.used_at = anyio.current_time()

    async def close(self, profile: Profile) -> None:
        async with (window := self._windows[profile]).lock:
            await _shut(window)

    async def close_idle(self, idle_s: float = _IDLE_S) -> None:
        for profile, window in list(self._windows.items()):
            if window.context and not window.lock.locked() and anyio.current_time() - window.used_at >= idle_s:
                await self.close(profile)

    def erase_strays(self, is_member: Callable[[str, str], bool]) -> None:
        """Erase the profiles of forgotten members, since each is still signed in as its member."""
        for folder in self._folder.glob("*/*/"):
            with suppress(ValueError):
                if not is_member(bytes.fromhex(folder.parent.name).decode(), folder.name):
                    shutil.rmtree(folder, ignore_errors=True)

    async def _launch(self, profile: Profile, resources: AsyncExitStack) -> "BrowserContext":
        from playwright.async_api import async_playwright

        shop, program = self.shops[profile.shop], find_chromium(self._settings)
        # Playwright's routes miss redirects. So all else goes to a proxy that never answers: a port that is held
        # and not listened on. That covers every hop, frame, worker and WebSocket.
        dead_end = resources.enter_context(socket.socket())
        dead_end.bind(("127.0.0.1", 0))
        playwright = await resources.enter_async_context(async_playwright())
        context = await playwright.chromium.launch_persistent_context(
            self._made(profile),
            executable_path=program,
            args=[
                f"--proxy-server=http://127.0.0.1:{dead_end.getsockname()[1]}",
                f"--proxy-bypass-list={';'.join(['<-loopback>', *shop.places])}",
                "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
                "--disable-quic",
            ],
            # As root, Chromium refuses to start with its sandbox.
            chromium_sandbox=not (hasattr(os, "geteuid") and os.geteuid() == 0),
            accept_downloads=False,
            viewport={"width": WIDTH, "height": HEIGHT},
        )
        resources.push_async_callback(context.close)
        context.set_default_timeout(shop.timeout_s * 1000)
        return context

    def _made(self, profile: Profile) -> Path:
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return self._folder / profile.household.encode().hex() / profile.member / digest(profile.shop)[:16]


async def _shut(window: _Window) -> None:
    window.context = None
    # It may have crashed.
    with anyio.move_on_after(10, shield=True), suppress(Exception):
        await window.resources.aclose()


def _reply_for(error: str) -> str:
    if "ERR_PROXY_CONNECTION_FAILED" in error:
        return "shop_led_elsewhere"
    if "net::" in error:
        return "shop_unreachable"
    if "launch_persistent_context" in error:
        return "browser_did_not_start"
    return "shop_page_differs" if "Timeout" in error else "browser_failed"
