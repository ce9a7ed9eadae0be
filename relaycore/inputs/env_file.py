"""Reads the `FR_*` variables of a `.env` file, and refuses one that would be misread."""

import io
import os
import re
from collections.abc import Mapping
from pathlib import Path

from dotenv.parser import Binding, parse_stream

from relaycore.errors import ConfigError
from relaycore.inputs.files import read_text

PREFIX = "FR_"
_OWN_LINE = re.compile(rf"^\s*(?:export\s+)?({PREFIX}\w+)", re.IGNORECASE | re.MULTILINE)
_REFERENCE = re.compile(r"\$\{([^}:]*)(?::-([^}]*))?\}")
_SECRET = re.compile("PASSWORD|SECRET|TOKEN|KEY$", re.IGNORECASE)


def read_env_file(path: Path) -> dict[str, str]:
    """The `FR_*` variables. Other programs' lines can be referred to with `${NAME}`, and are not checked."""
    values: dict[str, str] = {}
    for binding in parse_stream(io.StringIO(read_text(path))):
        try:
            _require_whole(binding)
            if binding.key and binding.value is not None:
                values[binding.key] = _expanded(binding, {**os.environ, **values})
        except ConfigError as error:
            text = binding.original.string
            line = binding.original.line + text[: len(text) - len(text.lstrip())].count("\n")
            raise ConfigError(f"{path}: line {line}: {error}") from error
    return {key: value for key, value in values.items() if _OWN_LINE.match(key)}


def _require_whole(binding: Binding) -> None:
    """Refuse a broken line. An unclosed quote runs on to the next quote, and swallows the settings between."""
    if swallowed := _OWN_LINE.search(binding.original.string.lstrip().partition("\n")[2]):
        raise ConfigError(f"a quote is not closed, so {swallowed[1]} would be lost")
    if (own := _OWN_LINE.match(binding.original.string)) and binding.value is None:
        raise ConfigError(f"{own[1]}: write it as NAME=value, and close any quote")


def _expanded(binding: Binding, known: Mapping[str, str]) -> str:
    """`${NAME}` is replaced, except inside single quotes, or inside a longer secret that is in any quotes."""
    key, value = binding.key or "", binding.value or ""
    quote, is_reference = binding.original.string.partition("=")[2].lstrip()[:1], _REFERENCE.fullmatch(value)
    if quote == "'" or (quote == '"' and _SECRET.search(key) and not is_reference):
        return value

    def replacement(found: re.Match[str]) -> str:
        if found[1] not in known and found[2] is None and not is_reference and _OWN_LINE.match(key):
            # The name is not shown, since it may be part of a password.
            raise ConfigError(f"{key}: its ${{…}} names no variable. To keep it as typed, use single quotes")
        return known.get(found[1], found[2] or "")

    return _REFERENCE.sub(replacement, value)
