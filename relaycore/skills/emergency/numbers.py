"""The number to call in an emergency."""

from dataclasses import dataclass
from importlib.resources import files
from typing import Self

from relaycore.settings import Settings

_EUROPEAN_UNION = "AT BE BG CY CZ DE DK EE ES FI FR GR HR HU IE IT LT LU LV MT NL PL PT RO SE SI SK"
#: By country. Anywhere else no number is guessed, since a wrong one costs more time than none.
_NUMBERS = {"US": "911", "CA": "911", "MX": "911", "GB": "999", "AU": "000", "NZ": "111"} | dict.fromkeys(
    [*_EUROPEAN_UNION.split(), "CH", "IN", "IS", "NO"], "112"
)


@dataclass(frozen=True)
class EmergencyNumber:
    digits: str | None = None

    @classmethod
    def of(cls, settings: Settings) -> Self:
        return cls(settings.emergency_number or _NUMBERS.get(_country_of(str(settings.default_timezone))))


def _country_of(zone: str) -> str:
    rows = (line.split("\t") for line in files("tzdata.zoneinfo").joinpath("zone.tab").read_text("utf-8").splitlines())
    return next((row[0] for row in rows if row[2:3] == [zone]), "")
