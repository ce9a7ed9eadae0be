from pathlib import Path

import click

from relaycore.cli import assembly
from relaycore.pipeline import refused_downloads
from relaycore.protocols import OPTIONAL_KINDS, PROTOCOLS


@click.group()
def models() -> None:
    """Fetch models ahead of time."""


@models.command()
@assembly.profile_option
@assembly.data_dir_option
def pull(profile: str | None, data_dir: Path | None) -> None:
    """Fetch and prepare the models that the profile will use, so that it can then run offline."""
    settings = assembly.configure(profile=profile, data_dir=data_dir)
    refused_downloads.forget(settings.cache_dir)
    host = assembly.host_for_its_models(settings)
    assembly.load_models(host)
    for kind in filter(host.uses, PROTOCOLS):
        loaded = host.providers.loaded[kind] if kind in OPTIONAL_KINDS else host.providers.all(kind)
        click.echo(f"{kind}: {', '.join(each.name for each in loaded) or 'none'}")
