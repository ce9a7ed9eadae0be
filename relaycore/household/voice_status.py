"""Says who the caller is taken to be and why, and which voices are known."""

from collections import Counter
from dataclasses import dataclass
from datetime import timedelta

from relaycore.household.callers import Caller
from relaycore.household.home import Home
from relaycore.household.records import Person
from relaycore.values import State
from relaycore.voices.recognition import Reason


@dataclass(frozen=True)
class VoiceStatus:
    text: str
    state: State
    name: str | None
    #: None for an agent, which is known by its token.
    reason: Reason | None
    #: Empty unless the caller is confirmed: a stranger is not told who lives here.
    known_voices: list[str]
    #: How many voiceprints are kept of each of them.
    voiceprints: dict[str, int]
    #: How often each voice that has no name yet has been heard. None for an agent.
    forming: list[int] | None
    #: Today's sounds that were thrown away: noise, echoes, and two people at once.
    discarded: int


def explain(home: Home, caller: Caller) -> VoiceStatus:
    language, observation = home.language, caller.observation
    name = caller.people[0].name if caller.people else None
    said = [language.say(f"voice_{observation.reason if observation else 'agent'}", name=name)]
    prints = prints_kept(home) if caller.people else {}
    known = sorted(person.name for person in prints)
    if others := [each for each in known if each not in {person.name for person in caller.people}]:
        said.append(language.say("other_voices", names=language.series(others)))
    return VoiceStatus(
        " ".join(said),
        observation.state if observation else "confirmed",
        name,
        observation.reason if observation else None,
        known,
        {person.name: count for person, count in prints.items()},
        list(observation.unnamed) if observation else None,
        home.counts.get(_discarded_today(home), 0),
    )


def prints_kept(home: Home) -> dict[Person, int]:
    """For each person whose voice is known."""
    owners = Counter(owner for sample in home.samples.values() for owner in sample.owners)
    return {person: owners[person.id] for person in home.people.values() if person.id in owners}


def count_discarded(home: Home) -> None:
    key = _discarded_today(home)
    home.counts.put(key, home.counts.get(key, 0) + 1, home.now + timedelta(days=1))


def _discarded_today(home: Home) -> str:
    return f"discarded {home.local_now.date()}"
