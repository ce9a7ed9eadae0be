"""The files that `export` and `backup` write, and that `import` and `restore` read."""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import BinaryIO, TypeVar

import click
from pydantic import BaseModel, ValidationError

from relaycore.errors import BadInput, Unavailable, list_faults
from relaycore.household import moving, tokens
from relaycore.household.home import Home
from relaycore.household.homes import Homes
from relaycore.store import too_new

Document = TypeVar("Document", bound=BaseModel)

new_file = click.argument("file", type=click.Path(dir_okay=False, allow_dash=True, path_type=Path), default="-")
saved_file = click.argument("file", type=click.File("rb"), default="-")


def write(file: Path, document: BaseModel) -> None:
    """Write JSON to standard output, or to a new file that only its owner can read. A partial file is removed."""
    is_piped = str(file) == "-"
    try:
        if is_piped:
            click.echo(document.model_dump_json().encode())
            return
        with open(file, "xb", opener=lambda path, flags: os.open(path, flags, 0o600)) as out:
            try:
                out.write(document.model_dump_json().encode())
                out.flush()
                os.fsync(out.fileno())
            except OSError:
                file.unlink()
                raise
    except OSError as error:
        raise Unavailable(f"cannot write {'to standard output' if is_piped else file}: {error.strerror}") from error


def read(file: BinaryIO, model: type[Document], command: str) -> Document:
    try:
        found = json.load(file)
        if isinstance(found, dict) and isinstance(version := found.get("format"), int) and version > moving.FORMAT:
            raise too_new("the file", version)
        return model.model_validate(found)
    except ValidationError as error:
        raise BadInput(f"the file is not from `relay {command}`: {list_faults(error)}") from error
    except (ValueError, RecursionError) as error:
        raise BadInput(f"the file is not whole JSON. Run `relay {command}` again") from error


def unpack(homes: Homes, parcels: Sequence[moving.Parcel], demo: bool) -> None:
    """Store the households from a file. All are checked first, so that a faulty file stores nothing."""
    if len({parcel.household for parcel in parcels}) < len(parcels):
        raise BadInput("it holds one household twice")
    for parcel in parcels:
        if parcel.demo != demo:
            raise BadInput("a demo's pretend household and a real one are kept apart. Use the profile that wrote it")
        moving.check(Home(homes.policy, homes.now(parcel.household)), parcel)
        homes.apply(parcel.household, moving.require_vacant, parcel)
    for parcel in parcels:
        # Two commits. In this order, one that fails between them can be run again.
        homes.apply(tokens.KEYRING, moving.unpack_tokens, parcel)
        homes.apply(parcel.household, moving.unpack, parcel)
