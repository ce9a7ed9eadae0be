"""The channels and telephone services that are set up, and why each other one is not."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

import anyio
import anyio.to_thread
import structlog

from relaycore.errors import NotSetUp, Unavailable, reason
from relaycore.household.homes import Homes
from relaycore.household.registry.skills import SkillRegistry
from relaycore.pipeline.providers import load_provider, setup_for
from relaycore.protocols import OutsideKind
from relaycore.settings import Settings
from relaycore.values import Letter

T = TypeVar("T")
log = structlog.get_logger()

#: For any call to a channel. It is shorter than the wait before a retry, so that two attempts never overlap.
_TIMEOUT_S = 50


class OutsideServices:
    """Every provider of one kind that can be loaded."""

    def __init__(self, kind: OutsideKind, settings: Settings, skills: SkillRegistry) -> None:
        self.kind, self.names = kind, skills.plugins.names(kind)
        self.working: dict[str, Any] = {}
        self.unavailable: dict[str, str] = {}
        #: Those among the unavailable that nobody had set up.
        self.off: set[str] = set()
        for name in self.names:
            provider = skills.plugins.providers[kind, name]
            # A misspelt option stops the start, as it does for any other provider.
            setup_for(provider, settings, skills.language)
            try:
                self.working[name] = load_provider(provider, settings, skills.language)
            except NotSetUp as error:
                self.unavailable[name] = str(error)
                self.off.add(name)
            except Exception as error:
                self.unavailable[name] = reason(error)
                log.warning(f"{kind}_unavailable", **{kind: name}, reason=reason(error))


class Channels(OutsideServices):
    def __init__(self, settings: Settings, homes: Homes) -> None:
        super().__init__("channel", settings, homes.policy.skills)
        self._homes = homes

    def connect(self, board_url: str | None = None) -> None:
        """Record in the households' policy which channels work. Until then, none counts as working."""
        spellers = {name: channel.address for name, channel in self.working.items()}
        self._homes.policy = replace(
            self._homes.policy, channels=spellers, channel_faults=self.unavailable, board_url=board_url
        )

    async def send(self, name: str, letter: Letter) -> None:
        if name not in self.working:
            raise Unavailable(f"{name} is unavailable: {self.unavailable.get(name, 'it is not installed')}")
        letter = replace(letter, spoken=self._homes.policy.language.speakable(letter.text))
        await in_time(lambda: self.working[name].send(letter))


async def in_time(work: Callable[[], T]) -> T:
    with anyio.fail_after(_TIMEOUT_S):
        return await anyio.to_thread.run_sync(work, abandon_on_cancel=True)
