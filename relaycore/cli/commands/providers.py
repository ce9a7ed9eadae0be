import click

from relaycore.cli import assembly
from relaycore.cli.rows import print_rows
from relaycore.errors import reason
from relaycore.hooks import Provider
from relaycore.language.pack import Language
from relaycore.pipeline.providers import setup_for
from relaycore.plugins import Plugins
from relaycore.protocols import KINDS
from relaycore.settings import Settings


@click.command()
@assembly.profile_option
@assembly.json_option
def providers(profile: str | None, as_json: bool) -> None:
    """List the providers, and whether each is available. Loads no model and uses no network."""
    settings, plugins = assembly.configure(profile=profile), Plugins.installed()
    language = assembly.load_skills(settings, plugins).language
    rows = [_row(plugins.providers[kind, name], settings, language) for kind in KINDS for name in plugins.names(kind)]
    rows += [
        {"kind": "plugin", "name": name, "available": False, "reason": why} for name, why in plugins.broken.items()
    ]
    print_rows(rows, as_json)


def _row(provider: Provider, settings: Settings, language: Language) -> dict[str, object]:
    try:
        why = provider.check(setup_for(provider, settings, language))
    except Exception as error:
        why = reason(error)
    return {"kind": provider.kind, "name": provider.name, "available": why is None, "reason": why}
