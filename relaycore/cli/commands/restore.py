from pathlib import Path
from typing import BinaryIO

import click

from relaycore.cli import archive_files, assembly
from relaycore.household.backups import Backup


@click.command()
@archive_files.saved_file
@assembly.profile_option
@assembly.data_dir_option
def restore(file: BinaryIO, profile: str | None, data_dir: Path | None) -> None:
    """Read what `relay backup` wrote, from FILE or from standard input. It replaces no household."""
    settings, backup = (
        assembly.configure(profile=profile, data_dir=data_dir),
        archive_files.read(file, Backup, "backup"),
    )
    with assembly.open_homes(settings) as homes:
        archive_files.unpack(homes, backup.households, settings.demo)
        click.echo(f"Restored {', '.join(repr(each.household) for each in backup.households)} into {homes.store.name}.")
    click.echo("Tokens revoked and voices forgotten since the backup are back. Check `relay tokens list`.", err=True)
