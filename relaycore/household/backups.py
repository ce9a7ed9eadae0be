"""What a backup holds: all that lasts, and nothing that fades or that could be acted on a second time."""

from pydantic import BaseModel, Field

from relaycore.household import moving
from relaycore.household.home import Home
from relaycore.household.moving import Parcel
from relaycore.household.tokens import TRADED_FOR

#: A kind that is not named here is left out.
KEPT = {"person", "preferences", "count", "sample", "token", "contact"}
KEPT |= {"thread", "thread_state", "past_task", "screenshot", "routine", "plan"}


class Backup(BaseModel):
    format: int
    households: list[Parcel] = Field(min_length=1)


def pack(home: Home, household: str, demo: bool) -> Parcel:
    parcel = moving.pack(home, household, demo, KEPT)
    # A one-time code that has been used since would work again.
    tokens = parcel.records["token"]
    parcel.records["token"] = {key: each for key, each in tokens.items() if each.value["kind"] not in TRADED_FOR}
    # A name that nobody has claimed was only heard, and must fade.
    parcel.records["person"] = {key: each for key, each in parcel.records["person"].items() if each.expires is None}
    return parcel
