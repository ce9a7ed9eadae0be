"""Tells the rules what this installation can reach."""

from dataclasses import replace

from relaycore.errands.browsers import find_chromium
from relaycore.errands.channels import Channels
from relaycore.errands.shops import load_shops
from relaycore.errors import ConfigError, Unavailable
from relaycore.files import choose_from
from relaycore.household.homes import Homes
from relaycore.household.reach import BUILT_IN_POLICY, ApprovalPolicy, Reach
from relaycore.plugins import Plugins
from relaycore.settings import Settings


def describe(homes: Homes, settings: Settings, plugins: Plugins) -> None:
    """The policy and the shops. Until `connect`, no channel works."""
    policy = ApprovalPolicy.load(path := settings.approval_policy or BUILT_IN_POLICY)
    channels = plugins.names("channel")
    if unknown := {name for each in policy.exempt for name in each.channels} - set(channels):
        raise ConfigError(f"{path}: exempt.channels: there is no channel {min(unknown)!r}. {choose_from(channels)}")
    if settings.approval_adviser not in (None, *(models := set(settings.llm) - {"sentences"})):
        raise settings.error("approval_adviser", f"it must be a language model that is in llm. {choose_from(models)}")
    hosts = {name: shop.page.url.host or "" for name, shop in load_shops(settings).items()}
    unavailable = {}
    try:
        if hosts:
            find_chromium(settings)
    except Unavailable as error:
        unavailable["browser"] = str(error)
    homes.policy = replace(homes.policy, reach=Reach(policy, hosts, {}, unavailable))


def connect(homes: Homes, channels: Channels, board_url: str | None = None) -> None:
    reach = replace(
        homes.policy.reach,
        channels={name: channel.address for name, channel in channels.working.items()},
        unavailable={**channels.unavailable, **homes.policy.reach.unavailable},
        board_url=board_url,
    )
    homes.policy = replace(homes.policy, reach=reach)
