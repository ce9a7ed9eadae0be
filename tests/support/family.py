"""A household behind the real pipeline, MCP client and store, driven from a plain test."""

import sys
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cache
from types import SimpleNamespace

from anyio.from_thread import BlockingPortal, start_blocking_portal

from relaycore import ToolCall, hookimpl
from relaycore.cli import assembly
from relaycore.pipeline.host import Host, Said
from relaycore.plugins import Plugins
from relaycore.server.mcp_tools import tools_connected

MORNING = datetime(2027, 3, 2, 9, 0, tzinfo=UTC)
_USUAL_PATH = list(sys.path)
_usual_plugins = cache(Plugins.installed)


@dataclass
class Family:
    host: Host
    portal: BlockingPortal
    now: datetime = MORNING

    def wait(self, **duration):
        self.now += timedelta(**duration)
        self.host.homes.clocks |= dict.fromkeys(["home", *self.host.homes.clocks], self.now)

    def say(self, who, words, *, audio=None, played=True, device="kitchen", household="home", aloud=False):
        """One turn. With `played=None` the device is still playing the reply."""
        self.host.homes.clocks[household] = self.now
        outcome = self.portal.call(self.host.answer, Said(household, device, audio, words, who), aloud)
        if played is not None:
            self.finish(outcome.turn, played)
        result = outcome.as_json()
        passed_on = [(each["from"], each["text"]) for each in result["delivered"]]
        return SimpleNamespace(**result, turn=outcome.turn, passed_on=passed_on, name=outcome.turn.speaker.name)

    def overhear(self, audio, words):
        self.host.homes.clocks["home"] = self.now
        return self.portal.call(self.host.listen, Said("home", "kitchen", audio, words), True).turn.speaker

    def finish(self, turn, played=True):
        return self.portal.call(self.host.report_playback, turn.household, turn.observation, played)

    def call(self, who, tool, *, household="home", **arguments):
        """A tool call with a new observation of `who`, as another host would make it."""
        self.host.homes.clocks[household] = self.now
        turn = self.portal.call(self.host.listen, Said(household, "other", None, "...", who), False).turn
        return self.portal.call(self.host.tools.call, ToolCall(tool, arguments), turn)

    def apply(self, rule, *arguments):
        self.host.homes.clocks["home"] = self.now
        return self.host.homes.apply("home", rule, *arguments)


def plugin(providers=(), stages=(), skills=()):
    class Plugin:
        @hookimpl
        def relay_providers(self):
            return providers

        @hookimpl
        def relay_stages(self):
            return stages

        @hookimpl
        def relay_skills(self):
            return skills

    return Plugin()


def installed_with(extra_plugins):
    """Finding plugins is half of a home's set-up, so it is repeated only for a test that has added to the path."""
    found = _usual_plugins() if sys.path == _USUAL_PATH else Plugins.installed()
    plugins = Plugins(**{name: copy(value) for name, value in vars(found).items()})
    for each in extra_plugins:
        plugins.add(each)
    return plugins


@contextmanager
def open_family(*extra_plugins, **flags):
    plugins = installed_with(extra_plugins)
    settings = assembly.configure(**flags)
    with assembly.open_homes(settings, plugins=plugins) as homes, start_blocking_portal() as portal:
        host = assembly.build_host(settings, homes)
        assembly.load_models(host)
        with portal.wrap_async_context_manager(tools_connected(host)):
            yield Family(host, portal)


def bytes_under(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())
