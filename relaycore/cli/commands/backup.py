from pathlib import Path

import click

from relaycore.cli import archive_files, assembly
from relaycore.errors import Refusal
from relaycore.household import backups, moving, tokens


@click.command()
@archive_files.new_file
@assembly.profile_option
@assembly.data_dir_option
def backup(file: Path, profile: str | None, data_dir: Path | None) -> None:
    """Write every household, without its messages, to FILE, which must be new, or to standard output.

    The server may go on running.
    """
    settings = assembly.configure(profile=profile, data_dir=data_dir)
    with assembly.open_homes(settings) as homes:
        keys = homes.read_whole(tokens.KEYRING, backups.pack, tokens.KEYRING, settings.demo).records["token"]
        names = {*homes.store.households(), *(each.value["household"] for each in keys.values())} - {tokens.KEYRING}
        households = [homes.read_whole(name, backups.pack, name, settings.demo) for name in sorted(names)]
        if not households:
            raise Refusal("unknown_household", f"{homes.store.name} holds nothing. Is it the server's store?")
    for parcel in households:
        moving.add_tokens(parcel, keys)
    archive_files.write(file, backups.Backup(format=moving.FORMAT, households=households))
