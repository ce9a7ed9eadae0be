"""What this skill tells the skills that leave messages through it."""

from dataclasses import dataclass

from relaycore.household.signals import Signal


@dataclass(frozen=True)
class Heard(Signal[None]):
    """A message has been played to the end for this person, or their agent has collected it."""

    message: str
    person: str
