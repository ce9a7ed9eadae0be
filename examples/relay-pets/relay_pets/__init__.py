from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from relaycore import Caller, Household, Question, RecordKind, Skill, hookimpl, tool


@dataclass(frozen=True)
class Feeding:
    pet: str
    by: str | None
    at: datetime


FEEDINGS = RecordKind("pets.feeding", Feeding, lasts=timedelta(days=1), people=("by",))


@tool(who="confirmed")
def note_feeding(home: Household, caller: Caller, pet: str) -> str:
    """Note that the caller has just fed a pet."""
    pet = pet.lower()
    home[FEEDINGS].save(f"{pet} {caller.id}", Feeding(pet, caller.id, home.local_now))
    return home.say("pets_noted", pet=pet)


@tool(who="anyone", effect="reads", for_models=True)
def last_feeding(home: Household, caller: Caller, pet: str) -> str:
    """Who last fed a pet, such as "dog", within the past day, and when."""
    pet = pet.lower()
    feedings = [each for each in home[FEEDINGS].values() if each.pet == pet]
    if last := max(feedings, key=lambda each: each.at, default=None):
        return home.say("pets_fed", pet=pet, who=home.name_of(last.by), when=home.say_moment(last.at))
    return home.say("pets_unfed", pet=pet)


@hookimpl
def relay_skills() -> list[Skill]:
    languages = Path(__file__).with_name("languages")
    questions = [Question("pet", reply="pets_ask", answer="pets_kind")]
    return [Skill("pets", languages, tools=[note_feeding, last_feeding], questions=questions, records=[FEEDINGS])]
