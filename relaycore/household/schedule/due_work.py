"""Does work when it falls due. The records are the schedule, so a restart loses nothing."""

import math
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass
from datetime import datetime
from operator import attrgetter
from typing import Any, Generic, TypeVar

import anyio.to_thread

from relaycore.errors import RelayError
from relaycore.household.home import Home
from relaycore.household.homes import Homes
from relaycore.household.schedule.alarm import Alarm
from relaycore.settings import Settings
from relaycore.skill import RecordKind

T = TypeVar("T")


@dataclass(frozen=True)
class DueJob(Generic[T]):
    """Background work on the records of one kind."""

    name: str
    kind: RecordKind[T]
    #: When a record next needs the work.
    due_at: Callable[[T], datetime | None]
    #: Does all that is due in a household. It may be called when nothing is.
    work: Callable[[str], Awaitable[None]]
    #: Other kinds whose change may give it something to do.
    watches: tuple[RecordKind[Any], ...] = ()


@dataclass(frozen=True)
class DueWork:
    """A built-in skill's declaration of a job that needs no lasting server, so that Lambda and replay do it too."""

    #: None if the settings leave it nothing to do.
    make: Callable[[Settings, Homes], DueJob[Any] | None]


def declared_jobs(settings: Settings, homes: Homes) -> list[DueJob[Any]]:
    made = (each.make(settings, homes) for each in homes.policy.skills.declared(DueWork))
    return [*filter(None, made), *record_jobs(homes)]


def record_jobs(homes: Homes) -> list[DueJob[Any]]:
    """One for each kind of record that declares when it is `due`."""
    kinds = (kind for skill in homes.policy.skills.running.values() for kind in skill.records)
    return [_calling_on_due(homes, kind, kind.due) for kind in kinds if kind.due]


async def run_once(homes: Homes, job: DueJob[Any]) -> None:
    for household in await anyio.to_thread.run_sync(homes.store.households, job.kind.name):
        await job.work(household)


def next_due(home: Home, jobs: Iterable[DueJob[Any]], after: datetime) -> datetime | None:
    """What the work has left undone waits for the next change or sweep, or it would be tried without end."""
    moments = (job.due_at(each) for job in jobs for each in home[job.kind].values())
    return min((at for at in moments if at and at > after), default=None)


async def keep_up(homes: Homes, job: DueJob[Any]) -> None:
    """Until cancelled, do the work whenever a record falls due or changes."""
    watched = {each.name for each in (job.kind, *job.watches)}
    due: dict[str, datetime] = {}

    def seconds_left(household: str) -> float:
        return (due[household] - homes.now(household)).total_seconds()

    with Alarm.watching(homes, lambda changes: any(kind in watched for kind, _ in changes)) as alarm:
        while True:
            changed = await alarm.wait(min(map(seconds_left, due), default=math.inf))
            households = {each for each in due if seconds_left(each) <= 0} | (changed or set())
            if changed is None:
                with alarm.retrying(job.name):
                    households.update(await anyio.to_thread.run_sync(homes.store.households, job.kind.name))
            for household in households:
                due.pop(household, None)
                began = homes.now(household)
                with alarm.retrying(job.name):
                    await job.work(household)
                # Also after a failure, so that one record that fails makes no other late.
                with alarm.retrying(job.name):
                    if following := await homes.run(household, next_due, [job], began):
                        due[household] = following


def _calling_on_due(homes: Homes, kind: RecordKind[T], field: str) -> DueJob[T]:
    due_at: Callable[[T], datetime | None] = attrgetter(field)

    def is_due(home: Home, key: str) -> bool:
        return key in home[kind] and (at := due_at(home[kind][key])) is not None and at <= home.now

    def handle(home: Home, key: str) -> None:
        if kind.on_due and is_due(home, key):
            record = home[kind][key]
            home[kind].delete(key)
            kind.on_due(home, key, record)
            # Its own commit would otherwise wake it again at once, without end.
            if key in home[kind] and (again := due_at(home[kind][key])) and again <= (due_at(record) or again):
                raise RelayError(f"{kind.name}: on_due must save a record with a later `{field}`, or with None")

    async def work(household: str) -> None:
        # A commit each, so that a record whose handler fails holds up no other.
        failure = None
        for key in await homes.run(household, lambda home: [each for each in home[kind] if is_due(home, each)]):
            try:
                await homes.run(household, handle, key)
            except Exception as error:
                failure = error
        if failure:
            raise failure

    return DueJob(kind.name, kind, due_at, work)
