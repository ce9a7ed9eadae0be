"""Makes docs/settings.md and docs/api.md from the source. Tests fail if either page is out of date."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from relaycore.inputs.files import read_toml, shipped
from relaycore.plugins import Plugins
from relaycore.settings import Settings
from scripts import api_reference

PAGE = Path(__file__).parents[1] / "docs/settings.md"
_INTRODUCTION = """# Settings

<!-- Made by `python -m scripts.reference`. To change it, change the settings models. -->

As a variable, a key is in capitals after `FR_`, and a list has commas: `FR_STT=moonshine,whisper`. A provider's option
is `FR_OPTIONS__WHISPER__SIZE=small`, or a key of `[options.whisper]` in a profile. [Configuration](configuration.md)
says where settings come from. The defaults are the `local` profile's.
"""


def _shown(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(_shown, value))
    return "" if value in (None, {}) else f"`{str(value).lower() if isinstance(value, bool) else value}`"


def _row(key: str, field: FieldInfo, profile: Mapping[str, Any]) -> str:
    assert field.description, f"{key} needs a description"
    default = profile.get(key, None if field.default_factory else field.default)
    return f"| `{key}` | {_shown(default)} | {' '.join(field.description.split())} |"


def _table(model: type[BaseModel], profile: Mapping[str, Any]) -> Iterator[str]:
    yield "| Key | Default | Meaning |\n|---|---|---|"
    yield from (_row(key, field, profile) for key, field in model.model_fields.items())


def page() -> str:
    lines = [_INTRODUCTION, *_table(Settings, read_toml(shipped("configs") / "local.toml"))]
    tables = {each.table: each.options for each in Plugins.installed(built_in_only=True).providers.values()}
    for name, options in tables.items():
        if options.model_fields:
            lines += [f"\n## `options.{name}`\n", *_table(options, {})]
    return "\n".join([*lines, ""])


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
    api_reference.PAGE.write_text(api_reference.page(), "utf-8")
