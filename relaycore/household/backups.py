"""What a backup holds: all that lasts, and nothing that fades or that could be acted on a second time."""

from pydantic import BaseModel, Field

from relaycore.household import moving
from relaycore.household.home import Home
from relaycore.household.moving import Parcel


class Backup(BaseModel):
    format: int
    households: list[Parcel] = Field(min_length=1)


def pack(home: Home, household: str, demo: bool) -> Parcel:
    return moving.pack(home, household, demo, lambda kind, record, expires: kind.in_backup(record, expires))
