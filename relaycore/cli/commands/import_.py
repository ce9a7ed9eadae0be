from pathlib import Path
from typing import BinaryIO

import click

from relaycore.cli import archive_files, assembly
from relaycore.household.moving import Parcel


@click.command("import")
@archive_files.saved_file
@assembly.profile_option
@assembly.data_dir_option
def import_(file: BinaryIO, profile: str | None, data_dir: Path | None) -> None:
    """Read a household that `relay export` wrote, from FILE or from standard input. It replaces nobody."""
    settings, parcel = (
        assembly.configure(profile=profile, data_dir=data_dir),
        archive_files.read(file, Parcel, "export"),
    )
    with assembly.open_homes(settings) as homes:
        archive_files.unpack(homes, [parcel], settings.demo)
        click.echo(f"Imported {parcel.household!r} into {homes.store.name}.")
