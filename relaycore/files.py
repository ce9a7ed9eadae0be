"""Reads the text files that people write, and finds the ones that ship with the package."""

import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from relaycore.errors import ConfigError, list_faults

Model = TypeVar("Model", bound=BaseModel)

#: UTF-8, with or without the byte-order mark that Windows editors add.
ENCODING = "utf-8-sig"


def shipped(folder: str) -> Path:
    """`configs` or `pipelines`: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parent
    return package / folder if (package / folder).is_dir() else package.parent / folder


def read_text(path: Path) -> str:
    try:
        return path.read_text(ENCODING)
    except UnicodeDecodeError as error:
        raise ConfigError(f"{path}: not UTF-8 text. Save it again with the encoding UTF-8") from error
    except OSError as error:
        raise ConfigError(f"{path}: {error.strerror}") from error


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise ConfigError(f"{path}: not valid TOML: {error}") from error


def read_model(path: Path, model: type[Model]) -> Model:
    try:
        return model.model_validate(read_toml(path))
    except ValidationError as error:
        raise ConfigError(f"{path}: {list_faults(error)}".replace("Value error, ", "")) from error


def choose_from(choices: Iterable[str]) -> str:
    return f"Choose from: {', '.join(sorted(choices)) or '(none)'}"
