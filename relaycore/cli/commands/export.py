from pathlib import Path

import click

from relaycore.cli import archive_files, assembly
from relaycore.errors import Refusal, Unavailable
from relaycore.household import moving, tokens


@click.command()
@archive_files.new_file
@assembly.household_option
@assembly.profile_option
@assembly.data_dir_option
def export(file: Path, household: str, profile: str | None, data_dir: Path | None) -> None:
    """Write a household to FILE, which must be new, or to standard output. Stop its server first."""
    settings = assembly.configure(profile=profile, data_dir=data_dir)
    with assembly.open_homes(settings) as homes:
        parcel = homes.apply(household, moving.pack, household, settings.demo)
        moving.add_tokens(parcel, homes.apply(tokens.KEYRING, moving.pack, "", settings.demo).records["token"])
        if not any(parcel.records.values()):
            raise Refusal("unknown_household", f"{homes.store.name} holds nothing of {household!r}")
        if homes.store.revision(household) != parcel.serial:
            raise Unavailable("the household changed while it was being read. Stop its server, and try again")
    archive_files.write(file, parcel)
    if str(file) != "-":
        click.echo(
            f"{file} holds messages and voiceprints, and does not fade. Delete it once it is imported.", err=True
        )
