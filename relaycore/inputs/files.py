"""Reads the text files that people write, and finds the ones that ship with the package."""

import re
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from relaycore.errors import ConfigError, list_faults
from relaycore.inputs import limits

Model = TypeVar("Model", bound=BaseModel)

#: UTF-8, with or without the byte-order mark that Windows editors add.
ENCODING = "utf-8-sig"
_DEEP_KEY = re.compile(r"^[^.\n]*+(?:\.[^.\n]++){200}", re.MULTILINE)


def shipped(folder: str) -> Path:
    """Where the built-in `configs` or `pipelines` are: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parents[1]
    return package / folder if (package / folder).is_dir() else package.parent / folder


def read_text(path: Path, most: int = -1) -> str:
    """All of it, or its first `most` characters."""
    try:
        with path.open(encoding=ENCODING) as file:
            return file.read(most)
    except UnicodeDecodeError as error:
        raise ConfigError(f"{path}: not UTF-8 text. Save it again with the encoding UTF-8") from error
    except (OSError, ValueError) as error:
        raise ConfigError(f"{path}: {getattr(error, 'strerror', error)}") from error


def toml_files_in(folder: Path) -> list[Path]:
    """Hidden ones are left out, since editors and file managers leave such copies."""
    return sorted(path for path in folder.glob("[!.]*") if path.suffix.lower() == ".toml")


def read_toml(path: Path) -> dict[str, Any]:
    if len(text := read_text(path, limits.FILE_CHARACTERS + 1)) > limits.FILE_CHARACTERS:
        raise ConfigError(f"{path}: longer than {limits.FILE_CHARACTERS:,} characters")
    # The parser's time and memory grow with the square of a dotted key's length.
    if _DEEP_KEY.search(text):
        raise ConfigError(f"{path}: nested too deeply")
    try:
        return tomllib.loads(text)
    except RecursionError as error:
        raise ConfigError(f"{path}: nested too deeply") from error
    except ValueError as error:
        raise ConfigError(f"{path}: not valid TOML: {error}") from error


def read_model(path: Path, model: type[Model]) -> Model:
    try:
        return model.model_validate(read_toml(path))
    except ValidationError as error:
        raise ConfigError(f"{path}: {list_faults(error)}".replace("Value error, ", "")) from error


def choose_from(choices: Iterable[str]) -> str:
    return f"Choose from: {', '.join(sorted(choices)) or '(none)'}"
