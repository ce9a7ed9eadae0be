"""What a household can do outside the home, and which of it needs no approval."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, field_validator

from relaycore.errors import ConfigError, Unavailable
from relaycore.household.home import Home
from relaycore.household.records import Role
from relaycore.inputs.files import choose_from, read_model
from relaycore.language.pack import Language
from relaycore.language.sentence import Sentence
from relaycore.pipeline.grammar_provider import GRAMMAR
from relaycore.plugins import Plugins
from relaycore.settings import Settings
from relaycore.skills.errands.shops.browsers import find_chromium
from relaycore.skills.errands.shops.shop_files import load_shops

BUILT_IN_POLICY = Path(__file__).with_name("approvals.toml")


def _lowered(value: Any) -> Any:
    values = [value] if isinstance(value, str) else value
    return [each.strip().lower() if isinstance(each, str) else each for each in values] if values else values


class Exemption(BaseModel):
    """These roles may write to those roles on these channels, with no approval."""

    model_config = ConfigDict(frozen=True, extra="forbid")
    channels: Annotated[list[str], BeforeValidator(_lowered)]
    by: Annotated[list[Role], BeforeValidator(_lowered)]
    to: Annotated[list[Role | Literal["anyone"]], BeforeValidator(_lowered)]

    @field_validator("channels")
    @classmethod
    def _not_an_order(cls, channels: list[str]) -> list[str]:
        if {"order", "browser"} & set(channels):
            raise ValueError("an order always needs approval")
        return channels


class ApprovalPolicy(BaseModel):
    """Which texts, mail and calls may go out unapproved. With no file, none may."""

    model_config = ConfigDict(frozen=True, extra="forbid")
    #: At most a day, since the words of a text fade then.
    expires_after_minutes: float = Field(720, gt=0, le=24 * 60)
    money_words: Annotated[list[Annotated[str, Field(min_length=1)]], BeforeValidator(_lowered)] = []
    #: Whether the words of the language's rule `money_word` count as well.
    language_money_words: bool = False
    exempt: list[Exemption] = []

    @classmethod
    def load(cls, path: Path) -> "ApprovalPolicy":
        return read_model(path, cls)

    def objection(self, channel: str, by: Role, to: Role | None, words: str, language: Language) -> str | None:
        """The reply that says why sending these words needs an approval, or None."""
        for word in self.money_words:
            if re.search(rf"\b{re.escape(word)}\b" if word.isalpha() else re.escape(word), words, re.IGNORECASE):
                return "why_money"
        # Word by word, so that "pay-day" counts.
        alone = (Sentence(word, (), language) for word in re.findall(r"\w+", words))
        if self.language_money_words and any(each.match("<money_word> <end>") for each in alone):
            return "why_money"
        is_exempt = any(
            channel in each.channels and by in each.by and {to, "anyone"} & {*each.to} for each in self.exempt
        )
        return None if is_exempt else "why_outside"


@dataclass(frozen=True)
class ExternalActions:
    approvals: ApprovalPolicy = field(default_factory=ApprovalPolicy)
    #: Each shop's host, by its name.
    shops: Mapping[str, str] = field(default_factory=dict)
    #: Why no order can be placed, if none can.
    browser_fault: str | None = None


def of(home: Home) -> ExternalActions:
    return home.policy.configuration(ExternalActions)


def load(settings: Settings, plugins: Plugins) -> ExternalActions:
    policy = ApprovalPolicy.load(path := settings.approval_policy or BUILT_IN_POLICY)
    channels = plugins.names("channel")
    if unknown := {name for each in policy.exempt for name in each.channels} - set(channels):
        raise ConfigError(f"{path}: exempt.channels: there is no channel {min(unknown)!r}. {choose_from(channels)}")
    if settings.approval_adviser not in (None, *(models := set(settings.llm) - {GRAMMAR})):
        raise settings.error("approval_adviser", f"it must be a language model that is in llm. {choose_from(models)}")
    hosts = {name: shop.page.url.host or "" for name, shop in load_shops(settings).items()}
    try:
        if hosts:
            find_chromium(settings)
    except Unavailable as error:
        return ExternalActions(policy, hosts, str(error))
    return ExternalActions(policy, hosts)
