"""Says who the caller is taken to be."""

from dataclasses import dataclass

from relaycore.household.callers import Caller
from relaycore.household.home import Home
from relaycore.values import State


@dataclass(frozen=True)
class VoiceStatus:
    text: str
    state: State
    name: str | None


def explain(home: Home, caller: Caller) -> VoiceStatus:
    name = caller.people[0].name if caller.people else None
    state = caller.observation.state if caller.observation else "confirmed"
    return VoiceStatus(
        home.language.say(f"voice_{state}" if caller.observation else "voice_agent", name=name), state, name
    )
