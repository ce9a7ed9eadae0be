"""Lets the approver of a paused order work its browser from a phone: pictures go out, and taps and typing come in."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Literal
from urllib.parse import urlsplit

from pydantic import BaseModel, ConfigDict, Field
from starlette.responses import HTMLResponse, JSONResponse, Response

from relaycore.errors import Unavailable, parse
from relaycore.household import callers
from relaycore.household.home import Home
from relaycore.household.homes import Homes
from relaycore.pipeline.services import Endpoint, PageRequest
from relaycore.skills.errands import approvals
from relaycore.skills.errands.records import Order
from relaycore.skills.errands.shops.browsers import HEIGHT, WIDTH, Browsers, Profile
from relaycore.skills.errands.shops.faults import ShopFault

if TYPE_CHECKING:
    from playwright.async_api import Page

#: How many openings of the page have their last gesture remembered.
_MOST_SENDERS = 100


class _Gesture(BaseModel):
    """One tap, key or scroll, or some typing. That may be a password, so it is neither logged nor stored."""

    model_config = ConfigDict(extra="forbid")
    #: As shares of the picture's width and height.
    tap: tuple[float, float] | None = None
    text: str = Field("", max_length=500, repr=False)
    key: Literal["Enter", "Tab", "Backspace"] | None = None
    #: In screens.
    scroll: float = Field(0, ge=-1, le=1)
    start_again: bool = False
    #: An id of the open page, and the count of its gestures. It sends each until it is answered, so one may come twice.
    sender: str | None = Field(None, max_length=64)
    number: int = 0


@dataclass(frozen=True)
class Takeover:
    homes: Homes
    browsers: Browsers
    #: The number of each sender's last gesture, the most recent sender last.
    _last: dict[tuple[str | None, str], int] = field(default_factory=dict)

    def endpoints(self) -> list[Endpoint]:
        return [
            Endpoint("/board/takeover/{task}", self.page),
            Endpoint("/board/takeover/{task}/screen", self.screen),
            Endpoint("/board/takeover/{task}/gesture", self.gesture, "POST"),
        ]

    async def page(self, request: PageRequest) -> Response:
        await self._profile(request)
        html = (Path(__file__).parents[1] / "web" / "takeover.html").read_text("utf-8")
        return HTMLResponse(self.homes.policy.skills.page_texts.page(html))

    async def screen(self, request: PageRequest) -> Response:
        async with self._tab(request) as page:
            picture = await page.screenshot(type="jpeg", quality=70, caret="initial")
            # A person must see whose page they are typing a password into.
            return Response(picture, media_type="image/jpeg", headers={"X-Site": urlsplit(page.url).netloc})

    async def gesture(self, request: PageRequest) -> Response:
        async with self._tab(request) as page:
            gesture = parse(_Gesture, request.body)
            if not self._is_new(request, gesture):
                return JSONResponse({})
            if gesture.tap:
                await page.mouse.click(gesture.tap[0] * WIDTH, gesture.tap[1] * HEIGHT)
            await page.keyboard.type(gesture.text)
            if gesture.key:
                await page.keyboard.press(gesture.key)
            if gesture.scroll:
                await page.mouse.wheel(0, gesture.scroll * HEIGHT)
            if gesture.start_again:
                await page.goto("about:blank")
        return JSONResponse({})

    def _is_new(self, request: PageRequest, gesture: _Gesture) -> bool:
        """Count the gesture as made. Call it while holding the tab, so that a copy waits for its original."""
        if gesture.sender is None:
            return True
        key = request.credentials.member, gesture.sender
        last = self._last.pop(key, 0)
        self._last[key] = max(last, gesture.number)
        if len(self._last) > _MOST_SENDERS:
            del self._last[next(iter(self._last))]
        return gesture.number > last

    @asynccontextmanager
    async def _tab(self, request: PageRequest) -> AsyncIterator["Page"]:
        profile = await self._profile(request)
        try:
            async with self.browsers.page(profile) as page:
                # The tab is blank after a restart, or a long wait.
                if page.url == "about:blank":
                    await page.goto(str(self.browsers.shops[profile.shop].page.url))
                yield page
        except ShopFault as error:
            raise Unavailable(error.phrase.worded(self.homes.policy.language.replies)) from error

    async def _profile(self, request: PageRequest) -> Profile:
        credentials = request.credentials

        def find(home: Home) -> Profile:
            caller = callers.identify(home, credentials)
            action = approvals.to_take_over(home, caller, request.path["task"]).action
            assert isinstance(action, Order)
            return Profile(credentials.household, caller.people[0].id, action.shop)

        return await self.homes.run(credentials.household, find)
