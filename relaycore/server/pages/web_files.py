"""The scripts and styles under /web: the server's own, and those of skills.

URLs mirror the package's folders, so a relative import means the same to a browser, the bundler and the type checker.
"""

import hashlib
from pathlib import Path

from starlette.responses import HTMLResponse
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles

from relaycore.household.registry.app_parts import AppPart
from relaycore.household.registry.skills import SkillRegistry
from relaycore.pipeline.services import WebFiles

_PACKAGE = Path(__file__).parents[2]
WEB = _PACKAGE / "server" / "web"


def url_of(path: Path) -> str:
    return f"/web{_within(path)}"


def page(path: Path, skills: SkillRegistry) -> HTMLResponse:
    """An HTML file, in the house's language."""
    return HTMLResponse(skills.page_texts.page(path.read_text("utf-8")))


def of_parts(skills: SkillRegistry) -> list[Path]:
    """The folders that the parts of the phone app may load files from."""
    own = (part.script.parent for part in skills.declared(AppPart))
    return [*dict.fromkeys(each for folder in own for each in (folder, folder.with_name("cards")) if each.is_dir())]


def files_in(folder: Path, pattern: str = "*") -> list[Path]:
    return [path for path in sorted(folder.glob(pattern)) if path.suffix in (".js", ".css", ".html", ".svg", ".png")]


def mount(skills: SkillRegistry) -> Mount:
    return Mount("/web", routes=[Mount(_within(each), StaticFiles(directory=each)) for each in _folders(skills)])


def build_id(skills: SkillRegistry) -> str:
    """A hash of the web files and their texts, by which a page knows to reload after an upgrade or a new language."""
    places = dict.fromkeys([*_folders(skills), *(card.folder for card in skills.cards.values())])
    files = (path for place in places for path in files_in(place, "**/*"))
    texts = f"{skills.page_texts.tag}{skills.page_texts.as_json()}".encode()
    return hashlib.sha256(b"".join(path.read_bytes() for path in files) + texts).hexdigest()[:12]


def _folders(skills: SkillRegistry) -> list[Path]:
    return [WEB, *of_parts(skills), *(each.folder for each in skills.declared(WebFiles))]


def _within(path: Path) -> str:
    return f"/{path.relative_to(_PACKAGE).as_posix()}"
