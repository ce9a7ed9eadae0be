"""What the skills that build on lists can listen for. A `Signal[str]` asks for sentences to add to the reply."""

from dataclasses import dataclass

from relaycore.household.callers import Caller
from relaycore.household.records import Person
from relaycore.household.signals import Signal
from relaycore.skills.board.views import TaskView
from relaycore.skills.lists.records import Thread


@dataclass(frozen=True)
class ThreadChanged(Signal[str]):
    """Its items or its audience have changed, or it has been closed."""

    thread: Thread


@dataclass(frozen=True)
class ThreadRead(Signal[str]):
    caller: Caller
    thread: Thread


@dataclass(frozen=True)
class ThreadHandedOn(Signal[str]):
    caller: Caller
    thread: Thread
    taker: Person


@dataclass(frozen=True)
class ThreadShown(Signal[TaskView]):
    """Asks for the tasks to show with it."""

    caller: Caller
    thread: Thread
