"""Reads the JSON Lines that `relay replay` plays."""

import re
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from relaycore.cli.assembly import DEFAULT_HOUSEHOLD
from relaycore.errors import BadInput, list_faults
from relaycore.inputs.files import read_text


def _iso(value: Any) -> datetime:
    # pydantic would take a number, or digits in a string, for a Unix time.
    if not isinstance(value, str) or not re.match(r"(19|2\d)\d\d", value.strip()):
        raise ValueError("write it in ISO 8601, such as 2027-03-02T18:05:00+00:00")
    try:
        return datetime.fromisoformat(value.strip().upper())
    except ValueError as error:
        raise ValueError(f"{value!r} is not ISO 8601, such as 2027-03-02T18:05:00+00:00") from error


class ScriptLine(BaseModel):
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True, coerce_numbers_to_str=True)

    audio: str | None = None
    text: str | None = None
    at: Annotated[datetime, BeforeValidator(_iso)] | None = None
    household: str = Field(DEFAULT_HOUSEHOLD, min_length=1)
    overheard: bool = False
    hands_free: bool = False
    speaker: str | None = None

    @property
    def only_waits(self) -> bool:
        """Whether it only lets time pass."""
        return self.at is not None and self.model_fields_set <= {"at", "household"}

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, values: Any) -> Any:
        """Spreadsheets export an empty cell as null or as ""."""
        if not isinstance(values, dict):
            return values
        return {key: value for key, value in values.items() if value is not None and (value != "" or key == "text")}

    @model_validator(mode="after")
    def _can_be_heard(self) -> Self:
        if self.hands_free and not self.audio:
            raise ValueError('"hands_free" needs "audio"')
        if self.hands_free and self.overheard:
            raise ValueError('leave "overheard" out of a "hands_free" line: the wake word decides that')
        return self


def read_script(path: Path) -> dict[int, ScriptLine | BadInput]:
    """Each line that is not blank, by its number, or what is wrong with it."""
    script: dict[int, ScriptLine | BadInput] = {}
    for number, text in enumerate(read_text(path).split("\n"), 1):
        try:
            if text.strip():
                script[number] = ScriptLine.model_validate_json(text.strip())
        except ValidationError as error:
            script[number] = BadInput(f"line {number}: {list_faults(error)}")
    return script
