"""The time zones of cities, countries and states, from tzdata's tables and places.toml."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from difflib import get_close_matches
from functools import cache
from importlib.resources import files
from pathlib import Path
from zoneinfo import ZoneInfo

from relaycore.inputs.files import read_toml
from relaycore.language.templates import fold

#: A name of at least this many letters is still found with one or two of them wrong.
_LONG_NAME, _LIKENESS = 7, 0.87
#: tzdata names these zones after stations, villages and islands whose names better-known places have too.
_OBSCURE = re.compile(r"Antarctica/|America/(Indiana|Kentucky|North_Dakota)/|/(Christmas|Easter|Wake|Chatham|Midway)$")


@dataclass(frozen=True)
class Place:
    name: str
    zones: tuple[str, ...]
    #: The table of places.toml that it is, or would be, in.
    sort: str

    def offsets(self, moment: datetime) -> set[timedelta | None]:
        return {moment.astimezone(ZoneInfo(zone)).utcoffset() for zone in self.zones}


def place_named(words: str, now: datetime) -> Place | None:
    """ "Tokyo", "Pacific", or a town with its region: "Paris, Texas" is not in France."""
    places, parts = _places(), words.replace(",", " ").split()
    if place := places.get(_key(words)):
        return place
    for cut in range(1, len(parts)):
        region = places.get(_key(" ".join(parts[cut:])))
        if region and region.sort != "zones":
            town = place_named(" ".join(parts[:cut]), now)
            if town and _lies_in(town, region, now):
                return town
            if region.sort != "cities":
                return region
    close = get_close_matches(_key(words), places, 1, _LIKENESS) if len(_key(words)) >= _LONG_NAME else []
    return places[close[0]] if close else None


def zone_name(moment: datetime) -> str | None:
    """Such as "Central time", if the moment's zone has a name that people use."""
    zone = _places().get(fold(moment.tzname() or ""))
    return zone.name if zone and zone.sort == "zones" and zone.offsets(moment) == {moment.utcoffset()} else None


def _lies_in(town: Place, region: Place, now: datetime) -> bool:
    """Only the zones are known, so it is enough that they agree. El Paso is an hour behind most of Texas."""
    leeway = timedelta(hours=region.sort == "mostly")
    pairs = ((own, other) for own in town.offsets(now) for other in region.offsets(now))
    return any(own is not None and other is not None and abs(own - other) <= leeway for own, other in pairs)


def _key(name: str) -> str:
    return fold(re.sub(r"(?i)^the |(?<=\bs)ain(?=t )", "", name.strip()).replace("&", "and"))


@cache
def _places() -> dict[str, Place]:
    places = {_key(place.name): place for place in _from_tzdata()}
    for sort, table in read_toml(Path(__file__).with_name("places.toml")).items():
        for zones, listed in table.items():
            for names in ([name.strip() for name in each.split("/")] for each in listed.split("|")):
                places |= dict.fromkeys(map(_key, names), Place(names[0], tuple(zones.split()), sort))
    return places


def _from_tzdata() -> Iterator[Place]:
    zones_of = defaultdict(list)
    for country, _, zone, *_ in _rows("zone.tab"):
        zones_of[country].append(zone)
        if not _OBSCURE.search(zone):
            yield Place(zone.rpartition("/")[2].replace("_", " "), (zone,), "cities")
    for country, name in _rows("iso3166.tab"):
        # A name such as "Korea (North)" is in places.toml as people say it.
        if country in zones_of and "(" not in name:
            for each in dict.fromkeys([name.replace("&", "and"), *name.split(" & ")[:1]]):
                yield Place(each, tuple(zones_of[country]), "regions")


def _rows(table: str) -> list[list[str]]:
    lines = files("tzdata.zoneinfo").joinpath(table).read_text(encoding="utf-8").splitlines()
    return [line.split("\t") for line in lines if not line.startswith("#")]
