"""The scripts and styles under /web: the server's own, and those of skills."""

import hashlib
from pathlib import Path

from starlette.routing import Mount
from starlette.staticfiles import StaticFiles

from relaycore.household.registry.skills import SkillRegistry
from relaycore.pipeline.services import WebFiles

WEB = Path(__file__).parents[1] / "web"


def _folders(skills: SkillRegistry) -> list[Path]:
    return [WEB, *(each.folder for each in skills.declared(WebFiles))]


def mount(skills: SkillRegistry) -> Mount:
    files = StaticFiles(directory=WEB)
    files.all_directories = [*_folders(skills)]
    return Mount("/web", files)


def build_id(skills: SkillRegistry) -> str:
    """A hash of all the web files, by which a page that was loaded before an upgrade knows to reload."""
    places = dict.fromkeys([*_folders(skills), *(card.folder for card in skills.cards.values())])
    files = (path for place in places for path in sorted(place.rglob("*")) if path.suffix in (".js", ".css", ".html"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()[:12]
