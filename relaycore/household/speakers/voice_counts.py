"""How many voiceprints are kept, and how many sounds were thrown away."""

from collections import Counter
from datetime import timedelta

from relaycore.household.home import Home
from relaycore.household.records import Person


def prints_kept(home: Home) -> dict[Person, int]:
    """The number of voiceprints of each person whose voice is known."""
    owners = Counter(owner for sample in home.samples.values() for owner in sample.owners)
    return {person: owners[person.id] for person in home.people.values() if person.id in owners}


def discarded_today(home: Home) -> int:
    return home.counts.get(_todays_key(home), 0)


def count_discarded(home: Home) -> None:
    key = _todays_key(home)
    home.counts.put(key, home.counts.get(key, 0) + 1, home.now + timedelta(days=1))


def _todays_key(home: Home) -> str:
    return f"discarded {home.local_now.date()}"
