"""The app's panel of who spoke lately. It says who was home, so only a signed-in grown-up sees it."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from relaycore.household import access, people, preferences
from relaycore.household.callers import Caller
from relaycore.household.home import Home
from relaycore.household.records import Person
from relaycore.skills.identity.turns import TURNS, SpokenTurn
from relaycore.skills.identity.vouching import by_ids, is_wrong, mistaken_for

_SHOWN = 6
_JUST_NOW = timedelta(seconds=30)


@dataclass(frozen=True)
class WhoChoice:
    """One answer to "Who was that?"."""

    #: Both are None for nobody from here.
    member_id: str | None
    name: str | None
    #: The names of those whose voices this answer would erase, to be learned afresh.
    relearns: list[str]


@dataclass(frozen=True)
class TurnView:
    sample_id: str
    at: datetime
    #: Only ever true of the latest.
    is_just_now: bool
    #: The id of the device's token.
    device: str
    taken_for: str | None
    resembles: list[str]
    is_mixed: bool
    #: What an adult has said.
    answer: WhoChoice | None
    #: Empty once there is nothing left to learn from or to correct.
    choices: list[WhoChoice]


@dataclass(frozen=True)
class RecentVoices:
    #: The latest first.
    turns: list[TurnView]
    #: False if the household has said no, or has no voices and has not been asked.
    is_agreed: bool


def of(home: Home, caller: Caller) -> RecentVoices | None:
    if not (caller.is_signed_in and access.is_grown_up(caller)):
        return None
    if not preferences.may_learn(home, needs_consent=not home.samples):
        return RecentVoices([], is_agreed=False)
    members = sorted((each for each in people.expected(home) if each.learn_voice), key=lambda each: each.name)
    opted_out = {id_ for each in home.people.values() if not each.learn_voice for id_ in each.ids}
    keys = sorted(key for key, each in home[TURNS].items() if not (opted_out and opted_out & TURNS.people_in(each)))
    return RecentVoices([_view(home, key, home[TURNS][key], members) for key in keys[::-1][:_SHOWN]], is_agreed=True)


def _view(home: Home, key: str, spoken: SpokenTurn, members: list[Person]) -> TurnView:
    def names(ids: Iterable[str]) -> list[str]:
        return [each.name for each in by_ids(home, ids)]

    def choice(person: Person | None) -> WhoChoice:
        relearns = [each.name for each in mistaken_for(home, key, person)]
        return WhoChoice(person.id, person.name, relearns) if person else WhoChoice(None, None, relearns)

    return TurnView(
        sample_id=key,
        at=spoken.at,
        is_just_now=home.now - spoken.at < _JUST_NOW and key == max(home[TURNS]),
        device=spoken.device,
        taken_for=next(iter(names(spoken.taken_for)), None),
        resembles=names(spoken.resembles),
        is_mixed=spoken.is_mixed,
        answer=choice(people.by_id(home, spoken.vouching.person)) if spoken.vouching else None,
        choices=[choice(each) for each in (*members, None) if key in home.samples or is_wrong(home, spoken, each)],
    )
