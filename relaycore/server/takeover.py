"""Lends the browser of a stopped order to its approver's phone: pictures go out, and taps and typing come in."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal
from urllib.parse import urlsplit

from pydantic import BaseModel, ConfigDict, Field
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import BaseRoute, Route

from relaycore.errands.browsers import HEIGHT, WIDTH, Browsers, Profile
from relaycore.household import approvals, callers
from relaycore.household.errand_records import Order
from relaycore.household.home import Home
from relaycore.household.homes import Homes
from relaycore.server.board import credentials_at_board
from relaycore.server.bodies import parse, read_body
from relaycore.server.cards import SKILLS

if TYPE_CHECKING:
    from playwright.async_api import Page


class _Gesture(BaseModel):
    """What is typed may be a password, so it is neither logged nor stored."""

    model_config = ConfigDict(extra="forbid")
    #: As shares of the picture's width and height.
    tap: tuple[float, float] | None = None
    text: str = Field("", max_length=500, repr=False)
    key: Literal["Enter", "Tab", "Backspace"] | None = None
    #: In screens.
    scroll: float = Field(0, ge=-1, le=1)
    start_again: bool = False


@dataclass(frozen=True)
class Takeover:
    homes: Homes
    browsers: Browsers

    def routes(self) -> list[BaseRoute]:
        return [
            Route("/board/takeover/{task}", self.page),
            Route("/board/takeover/{task}/screen", self.screen),
            Route("/board/takeover/{task}/gesture", self.gesture, methods=["POST"]),
        ]

    async def page(self, request: Request) -> Response:
        await self._profile(request)
        return FileResponse(SKILLS / "errands/web/takeover.html")

    async def screen(self, request: Request) -> Response:
        async with self._lent(request) as page:
            picture = await page.screenshot(type="jpeg", quality=70, caret="initial")
            # A person must see whose page they are typing a password into.
            return Response(picture, media_type="image/jpeg", headers={"X-Site": urlsplit(page.url).netloc})

    async def gesture(self, request: Request) -> Response:
        async with self._lent(request) as page:
            gesture = parse(_Gesture, await read_body(request))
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

    @asynccontextmanager
    async def _lent(self, request: Request) -> AsyncIterator["Page"]:
        profile = await self._profile(request)
        async with self.browsers.page(profile) as page:
            # As it is after a restart, or a long wait.
            if page.url == "about:blank":
                await page.goto(str(self.browsers.shops[profile.shop].page.url))
            yield page

    async def _profile(self, request: Request) -> Profile:
        credentials = credentials_at_board(request)

        def find(home: Home) -> Profile:
            caller = callers.identify(home, credentials)
            action = approvals.to_take_over(home, caller, request.path_params["task"]).action
            assert isinstance(action, Order)
            return Profile(credentials.household, caller.people[0].id, action.shop)

        return await self.homes.run(credentials.household, find)
