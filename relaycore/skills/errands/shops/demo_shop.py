"""A pretend shop on loopback, for the demo and the tests: a list behind a sign-in and a second factor."""

import secrets
import socket
import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from html import escape
from urllib.parse import parse_qsl

import uvicorn
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp

PASSWORD, CODE = "demo", "123456"
_COOKIE = "demo_shop"
_STYLE = """body{font:18px/1.5 system-ui;margin:0;color:#16242e}header{background:#17567d;color:#fff;padding:14px 24px}
main{padding:8px 24px}input,button{font:inherit;box-sizing:border-box;width:100%;padding:10px;margin:4px 0 14px}
li{padding:6px 0;border-bottom:1px solid #ccd6dd}"""


class DemoShop:
    def __init__(self) -> None:
        self.lists: defaultdict[str, list[str]] = defaultdict(list)
        #: By cookie: whose it is, and whether they have given the code.
        self.visits: dict[str, tuple[str, bool]] = {}
        routes = {"/list": self._list, "/sign-in": self._sign_in, "/code": self._code}
        self.app = Starlette(routes=[Route(path, page, methods=["GET", "POST"]) for path, page in routes.items()])

    async def _list(self, request: Request) -> Response:
        account, has_given_code = self.visits.get(request.cookies.get(_COOKIE, ""), ("", False))
        if not has_given_code:
            return RedirectResponse("/code" if account else "/sign-in", 303)
        if item := (await _form(request)).get("item"):
            self.lists[account].append(item)
            return RedirectResponse("/list", 303)
        items = "".join(f"<li>{escape(each)}</li>" for each in self.lists[account])
        fields = '<label>Add an item<input id="item" name="item"></label>'
        return _page(f"{escape(account)}’s list", f'<ul id="list">{items}</ul>', fields, "Add")

    async def _sign_in(self, request: Request) -> Response:
        form = await _form(request)
        if form.get("name") and form.get("password") == PASSWORD:
            self.visits[visit := secrets.token_urlsafe()] = form["name"], False
            response = RedirectResponse("/code", 303)
            response.set_cookie(_COOKIE, visit, max_age=30 * 86_400, httponly=True)
            return response
        fields = '<label>Name<input name="name" autofocus></label>'
        fields += '<label>Password<input name="password" type="password"></label>'
        return _page("Sign in", f"<p>Any name will do. The password is <b>{PASSWORD}</b>.</p>", fields, "Sign in")

    async def _code(self, request: Request) -> Response:
        if (visit := request.cookies.get(_COOKIE, "")) not in self.visits:
            return RedirectResponse("/sign-in", 303)
        if (await _form(request)).get("code") == CODE:
            self.visits[visit] = self.visits[visit][0], True
            return RedirectResponse("/list", 303)
        fields = '<label>Code<input name="code" autocomplete="one-time-code" autofocus></label>'
        return _page("Is it really you?", f"<p>A real shop would text you <b>{CODE}</b>.</p>", fields, "Go on")


@contextmanager
def on_loopback(app: ASGIApp) -> Iterator[int]:
    """Serves in a thread, and gives the port."""
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, access_log=False, lifespan="off"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield listener.getsockname()[1]
        finally:
            server.should_exit = server.force_exit = True
            thread.join(2)


async def _form(request: Request) -> dict[str, str]:
    return dict(parse_qsl((await request.body()).decode(errors="replace")))


def _page(title: str, content: str, fields: str, action: str) -> Response:
    return HTMLResponse(
        f'<!doctype html><html lang="en"><meta charset="utf-8"><title>Demo shop</title><style>{_STYLE}</style>'
        f"<header><b>Demo shop</b> · it sells nothing</header><main><h1>{title}</h1>{content}"
        f'<form method="post">{fields}<button>{action}</button></form></main>'
    )
