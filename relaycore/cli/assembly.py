"""What the commands share: their options, and building the settings, store, skills and host."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
import structlog
from threadpoolctl import threadpool_limits

from relaycore.cli import garbage_collection
from relaycore.cli.logs import configure_logging
from relaycore.errors import Refusal, Unavailable
from relaycore.hooks import require_modules
from relaycore.household import preferences
from relaycore.household.home import Home, Policy
from relaycore.household.homes import Homes
from relaycore.household.registry.declarations import Configuration
from relaycore.household.registry.skills import SkillRegistry
from relaycore.household.speakers.learning import home_model
from relaycore.inputs.files import choose_from
from relaycore.plugins import Plugins
from relaycore.protocols import PROTOCOLS, Kind
from relaycore.settings import Settings, load_settings
from relaycore.store import Store
from relaycore.store.sqlite import SQLiteStore

if TYPE_CHECKING:
    from relaycore.pipeline.host import Host

log = structlog.get_logger()

DEFAULT_HOUSEHOLD = "home"


def _household(context: click.Context, parameter: click.Parameter, value: str) -> str:
    if not value.strip():
        raise click.BadParameter("it cannot be empty")
    if not value.strip().isprintable():
        raise click.BadParameter("it cannot hold control characters")
    return value.strip()


profile_option = click.option("--profile", help="A profile's name or file. [default: FR_PROFILE, or local]")
data_dir_option = click.option(
    "--data-dir", type=click.Path(file_okay=False, path_type=Path), help="Where state lives."
)
household_option = click.option("--household", default=DEFAULT_HOUSEHOLD, show_default=True, callback=_household)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def configure(**flags: Any) -> Settings:
    settings = load_settings(**flags)
    configure_logging(settings.log_level)
    for problem in settings.unknown_variables:
        log.warning("unknown_setting", reason=problem)
    return settings


def open_store(settings: Settings) -> Store:
    if settings.database_url is None:
        return SQLiteStore(settings.database)
    url, space = settings.database_url.get_secret_value(), "family_relay_demo" if settings.demo else "family_relay"
    if url.startswith("dynamodb:"):
        require_modules("boto3", install='`scripts/install aws`, or `pip install ".[aws]"` in the checkout')
        from relaycore.store.dynamodb import DynamoStore

        return DynamoStore(url, space)
    require_modules(
        "psycopg", "psycopg_pool", install='`scripts/install postgres`, or `pip install ".[postgres]"` in the checkout'
    )
    from relaycore.store.postgres import PostgresStore

    return PostgresStore(url, space)


def load_skills(settings: Settings, plugins: Plugins | None = None) -> SkillRegistry:
    plugins = plugins or Plugins.installed()
    if unknown := set(settings.skills_off) - {*plugins.skills, *plugins.broken}:
        raise settings.error("skills_off", f"there is no skill {min(unknown)!r}. {choose_from(plugins.skills)}")
    return SkillRegistry(plugins, settings.language, settings.skills_off, settings.config_dir / "languages")


@contextmanager
def open_homes(settings: Settings, throwaway: bool = False, plugins: Plugins | None = None) -> Iterator[Homes]:
    life, notifies = timedelta(hours=settings.message_ttl_hours), bool(settings.notify_webhook_url)
    policy = Policy(load_skills(settings, plugins), settings.default_timezone, life, notifies, settings.quiet_hours)
    if settings.wake_word is not None:
        try:
            word = preferences.checked_wake_word(Home(policy, datetime.now(UTC)), settings.wake_word)
        except Refusal as refusal:
            raise settings.error("wake_word", str(refusal)) from refusal
        policy = replace(policy, wake_word=word)
    with closing(SQLiteStore(None) if throwaway else open_store(settings)) as store:
        yield Homes(store, policy)


def with_homes(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the profile's store as its first argument."""

    @profile_option
    @data_dir_option
    @wraps(command)
    def opened(profile: str | None, data_dir: Path | None, **arguments: Any) -> None:
        with open_homes(configure(profile=profile, data_dir=data_dir)) as homes:
            if homes.owes_a_wipe():
                # Wipe what was erased earlier. If the store is in use, that is left for later.
                with suppress(Unavailable):
                    homes.fade()
            command(homes, **arguments)

    return opened


def build_host(settings: Settings, homes: Homes) -> "Host":
    """Check the profile and its pipelines. No model is loaded yet."""
    # The MCP SDK takes most of a second to import, and `relay members` does not need it.
    from relaycore.pipeline.host import Host

    # The arrays here are small, and NumPy's idle threads would spin on the cores that the models need.
    threadpool_limits(1, "blas")
    skills = homes.policy.skills
    configurations = tuple(each.load(settings, skills.plugins) for each in skills.declared(Configuration))
    homes.policy = replace(homes.policy, configurations=configurations)
    for name, why in skills.plugins.broken.items():
        log.warning("plugin_unavailable", plugin=name, reason=why)
    for name in sorted(skills.unavailable.keys() - settings.skills_off):
        log.warning("skill_unavailable", skill=name, reason=skills.unavailable[name])
    host = Host(settings, homes)
    if model := speaker_model_in_use(homes):
        host.providers.keep_speaker_model(model)
        if model not in settings.speaker:
            log.warning("voices_unusable", reason=other_model_advice(model))
    return host


def host_for_its_models(settings: Settings) -> "Host":
    """A host that is only for loading models. It reads an existing store for the speaker model, and creates none."""
    with open_homes(settings, throwaway=not (settings.database_url or settings.database.exists())) as homes:
        return build_host(settings, homes)


def load_models(host: "Host", kinds: Iterable[Kind] = PROTOCOLS) -> None:
    for kind in filter(host.uses, kinds):
        host.providers.load(kind)
    garbage_collection.end_start_up()


def speaker_model_in_use(homes: Homes) -> str | None:
    households = sorted(homes.store.households("sample"), key=lambda name: name != DEFAULT_HOUSEHOLD)
    return next(filter(None, (homes.apply(name, home_model) for name in households)), None)


def other_model_advice(model: str) -> str:
    return f"this home's voices were learned with {model}. Select it again, or run `relay members forget --all-voices`"
