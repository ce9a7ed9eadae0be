import json
from pathlib import Path
from typing import BinaryIO

import click
from pydantic import ValidationError

from relaycore.cli import assembly
from relaycore.errors import BadInput, list_faults
from relaycore.household import moving, tokens
from relaycore.household.home import Home
from relaycore.store import too_new


@click.command("import")
@click.argument("file", type=click.File("rb"), default="-")
@assembly.profile_option
@assembly.data_dir_option
def import_(file: BinaryIO, profile: str | None, data_dir: Path | None) -> None:
    """Read a household that `relay export` wrote, from FILE or from standard input. It replaces nobody."""
    settings, parcel = assembly.configure(profile=profile, data_dir=data_dir), _read(file)
    if parcel.demo != settings.demo:
        raise BadInput("a demo's pretend household and a real one are kept apart. Use the profile that exported it")
    with assembly.open_homes(settings) as homes:
        moving.check(Home(homes.policy, homes.now(parcel.household)), parcel)
        homes.apply(parcel.household, moving.require_vacant, parcel)
        # Two commits. In this order, an import that fails between them can be run again.
        homes.apply(tokens.KEYRING, moving.unpack_tokens, parcel)
        homes.apply(parcel.household, moving.unpack, parcel)
        click.echo(f"Imported {parcel.household!r} into {homes.store.name}.")


def _read(file: BinaryIO) -> moving.Parcel:
    try:
        document = json.load(file)
        if (
            isinstance(document, dict)
            and isinstance(version := document.get("format"), int)
            and version > moving.FORMAT
        ):
            raise too_new("the file", version)
        return moving.Parcel.model_validate(document)
    except ValidationError as error:
        raise BadInput(f"the file is not from `relay export`: {list_faults(error)}") from error
    except ValueError as error:
        raise BadInput("the file is not whole JSON. Export it again") from error
