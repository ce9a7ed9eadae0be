"""The app's page, manifest and service worker. They hold nothing of a household, so a phone may keep them."""

import json
from functools import cached_property
from string import Template

from starlette.requests import Request
from starlette.responses import FileResponse, HTMLResponse, Response
from starlette.routing import BaseRoute, Route

from relaycore.household.registry.app_parts import App, AppPart
from relaycore.household.registry.skills import SkillRegistry
from relaycore.server.auth.gate import explain
from relaycore.server.pages import web_files
from relaycore.server.pages.web_files import WEB, url_of

_APP = WEB / "app"


class Shell:
    def __init__(self, skills: SkillRegistry) -> None:
        self._skills, self._parts = skills, skills.declared(AppPart)

    def routes(self) -> list[BaseRoute]:
        return [
            Route("/board", self.page),
            Route("/board/service-worker.js", self.service_worker),
            Route("/manifest.webmanifest", lambda request: FileResponse(_APP / "manifest.webmanifest")),
        ]

    @cached_property
    def build(self) -> str:
        return web_files.build_id(self._skills)

    async def page(self, request: Request) -> Response:
        if not self._skills.declared(App):
            language = self._skills.language
            return explain(language.say("board_is_off"), 404, language, leads_back=True)
        return HTMLResponse(self._document)

    async def service_worker(self, request: Request) -> Response:
        # A browser installs it afresh whenever this text changes, and so after every upgrade.
        constants = f"const BUILD = {json.dumps(self.build)};\nconst FILES = {json.dumps(self._files)};\n"
        scripts = "".join(each.read_text("utf-8") for each in sorted((_APP / "worker").glob("*.js")))
        constants += f"const TEXTS = {self._skills.page_texts.used_by(scripts).as_json()};\n"
        return Response(constants + scripts, media_type="text/javascript", headers={"Service-Worker-Allowed": "/board"})

    @cached_property
    def _document(self) -> str:
        sheets = (sheet for part in self._parts if (sheet := part.script.with_suffix(".css")).exists())
        links = [
            *(f'<link rel="stylesheet" href="{url_of(each)}" />' for each in sheets),
            *(
                f'<link rel="modulepreload" href="{url_of(each.script)}" data-part="{each.name}" />'
                for each in self._parts
            ),
        ]
        html = Template((_APP / "app.html").read_text("utf-8")).substitute(build=self.build, parts="\n".join(links))
        return self._skills.page_texts.page(html)

    @cached_property
    def _files(self) -> list[str]:
        """All that the app needs with no network."""
        folders = [WEB, _APP, WEB / "controls", WEB / "devices", WEB / "icons", *web_files.of_parts(self._skills)]
        return ["/board", *(url_of(path) for folder in folders for path in web_files.files_in(folder))]
