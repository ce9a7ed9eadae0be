"""Says who the caller is taken to be and why, and which voices are known."""

from dataclasses import dataclass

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


def explain(home: Home, caller: Caller) -> VoiceStatus:
    language, observation = home.language, caller.observation
    name = caller.people[0].name if caller.people else None
    said = [language.say(f"voice_{observation.reason if observation else 'agent'}", name=name)]
    known = sorted(person.name for person in with_voices(home)) if caller.people else []
    if others := [each for each in known if each not in {person.name for person in caller.people}]:
        said.append(language.say("other_voices", names=language.series(others)))
    if observation is None:
        return VoiceStatus(" ".join(said), "confirmed", name, None, known)
    return VoiceStatus(" ".join(said), observation.state, name, observation.reason, known)


def with_voices(home: Home) -> list[Person]:
    owners = {owner for sample in home.samples.values() for owner in sample.owners}
    return [person for person in home.people.values() if person.id in owners]
