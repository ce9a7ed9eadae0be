import os
from pathlib import Path

import click

from relaycore.cli import assembly
from relaycore.errors import Refusal, Unavailable
from relaycore.household import moving, tokens


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, allow_dash=True, path_type=Path), default="-")
@assembly.household_option
@assembly.profile_option
@assembly.data_dir_option
def export(file: Path, household: str, profile: str | None, data_dir: Path | None) -> None:
    """Write a household to FILE, which must be new, or to standard output. Stop its server first."""
    settings = assembly.configure(profile=profile, data_dir=data_dir)
    with assembly.open_homes(settings) as homes:
        parcel = homes.apply(household, moving.pack, household, settings.demo)
        homes.apply(tokens.KEYRING, moving.pack_tokens, parcel)
        if not any(parcel.records.values()):
            raise Refusal("unknown_household", f"{homes.store.name} holds nothing of {household!r}")
        if homes.store.revision(household) != parcel.serial:
            raise Unavailable("the household changed while it was being read. Stop its server, and try again")
    if str(file) == "-":
        click.echo(parcel.model_dump_json().encode())
        return
    try:
        with open(file, "xb", opener=lambda path, flags: os.open(path, flags, 0o600)) as out:
            out.write(parcel.model_dump_json().encode())
    except OSError as error:
        raise Unavailable(f"cannot write {file}: {error.strerror}") from error
    click.echo(f"{file} holds messages and voiceprints, and does not fade. Delete it once it is imported.", err=True)
