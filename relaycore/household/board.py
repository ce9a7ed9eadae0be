"""The Family Board, as one caller may see it. Its counts and activity are made only of what they may see."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Literal

from relaycore.errors import Refusal
from relaycore.household import access, contacts, people, snapshot, tasks, threads
from relaycore.household.callers import Caller
from relaycore.household.errand_records import Access, Event, Order, Task, TaskState, Thread
from relaycore.household.home import Home
from relaycore.household.records import Role
from relaycore.household.texts import row_id

_ACTIVITY_SHOWN, _PAST_TASKS_SHOWN = 30, 10


@dataclass(frozen=True, repr=False)
class Happening:
    at: datetime
    text: str
    by: str | None
    via: str | None
    about: str


@dataclass(frozen=True, repr=False)
class ItemView:
    id: str
    text: str
    is_done: bool = False


@dataclass(frozen=True, repr=False)
class ThreadView:
    id: str
    name: str
    owner: str
    participants: list[str]
    access: Access
    holder: str | None
    is_closed: bool
    may_manage: bool
    items: list[ItemView]
    note: str
    history: list[Happening]


@dataclass(frozen=True, repr=False)
class TaskView:
    id: str
    kind: Literal["order", "sending"]
    title: str
    state: TaskState
    is_open: bool
    status: str
    requester: str
    #: Who first asked. It differs from `requester` after a handoff.
    asked_by: str
    thread_id: str | None
    #: The exact action: the shop's host and the items, or the address and the words until they fade.
    destination: str
    items: list[str]
    words: str | None
    #: These three are set while it waits for approval.
    approval_id: str | None
    reason: str | None
    expires_at: datetime | None
    may_approve: bool
    may_cancel: bool
    has_screenshot: bool
    #: Only ever for the approver, signed in.
    takeover_url: str | None


@dataclass(frozen=True)
class Viewer:
    name: str | None
    role: Role | None
    is_signed_in: bool
    channels: list[str]
    chosen_channel: str | None


@dataclass(frozen=True, repr=False)
class Board:
    text: str
    viewer: Viewer
    #: False if it holds only what one request was about, since anyone in the room can read a screen.
    is_whole: bool
    threads: list[ThreadView]
    tasks: list[TaskView]
    now: datetime
    #: Where a person signs in to approve.
    board_url: str | None
    members: list[str]
    shops: list[str]
    activity: list[Happening] = field(default_factory=list)
    counts: dict[str, int] = field(default_factory=dict)
    #: The items that this request added, removed or ticked.
    changed: list[str] = field(default_factory=list)
    #: Only on the whole board.
    plans: snapshot.Snapshot | None = None
    #: The id of each of `members`.
    member_ids: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True, repr=False)
class Screenshot:
    text: str
    jpeg_base64: str


def whole(home: Home, caller: Caller) -> Board:
    language, seen, live = home.language, tasks.visible(home, caller), threads.visible(home, caller)
    open_tasks = [each for each in seen if each.state in tasks.OPEN]
    shown = [each for each in seen if each not in open_tasks][-_PAST_TASKS_SHOWN:] + open_tasks
    every = live + threads.visible(home, caller, closed=True)
    events = [(each, thread.name) for thread in every for each in access.history_seen(home, caller, thread)[::-1]]
    events += [(each, tasks.summary(home, task)) for task in seen for each in task.history]
    latest = sorted(events, key=lambda pair: pair[0].serial)[: -_ACTIVITY_SHOWN - 1 : -1]
    names = language.series([each.name for each in live] or [""])
    said = [language.say("board_threads" if live else "no_threads" if caller.people else "not_confirmed", names=names)]
    said += [tasks.status(home, caller, each) for each in (open_tasks or shown[-1:])[-3:]]
    waiting = sum(each.state == "waiting" for each in open_tasks)
    counts = {"threads": len(live), "tasks": len(open_tasks), "approvals": waiting}
    board = _board(home, caller, said, every, shown, [_happening(home, *pair) for pair in latest], counts)
    return replace(board, plans=snapshot.whole(home, caller))


def of_thread(home: Home, caller: Caller, thread: Thread, said: list[str]) -> Board:
    if not access.may_see(caller, thread):
        return _board(home, caller, said, [], [])
    own = [each for each in tasks.visible(home, caller) if each.thread == thread.id and each.state in tasks.OPEN]
    return _board(home, caller, said, [thread], own)


def of_task(home: Home, caller: Caller, task: Task, *more: str) -> Board:
    return _board(home, caller, [tasks.status(home, caller, task), *more], [], [task])


def choose_channel(home: Home, caller: Caller, channel: str | None) -> Board:
    contacts.choose(home, access.require_human(home, caller), channel)
    return _board(home, caller, [home.language.say("channel_chosen" if channel else "channel_none")], [], [])


def audience_told(home: Home, rule: Access, named: Sequence[str]) -> str:
    """ "the family, with Jordan and Robin"."""
    names = dict.fromkeys(people.called_or_someone(home, each) for each in named)
    return home.language.replies[f"access_{rule}"].format(names=home.language.series([*names]))


def screenshot(home: Home, caller: Caller, task_id: str) -> Screenshot:
    for task in tasks.visible(home, caller):
        if task.id == task_id and _shows_screenshot(caller, task) and (picture := home.screenshots.get(task_id)):
            return Screenshot(tasks.status(home, caller, task), picture)
    raise Refusal("no_such_task", home.language.say("no_screenshot"))


def _shows_screenshot(caller: Caller, task: Task) -> bool:
    """It shows the approver's whole list at the shop, so it is for them alone, and never for the kitchen's screen."""
    is_approver = task.approval is not None and caller.is_person(task.approval.given_by) and not caller.observation
    return isinstance(task.action, Order) and task.state in ("done", "failed") and is_approver


def _board(
    home: Home,
    caller: Caller,
    said: list[str],
    shown: list[Thread],
    shown_tasks: list[Task],
    activity: list[Happening] | None = None,
    counts: dict[str, int] | None = None,
) -> Board:
    person, reach = next(iter(caller.people), None), home.policy.reach
    own = contacts.of(home, person) if person else []
    chosen = next((each.channel for each in own if each.is_chosen), None)
    members = {each.name: each.id for each in home.people.values() if person and not home.people.expiry(each.id)}
    return Board(
        " ".join(said),
        Viewer(
            person.name if person else None,
            access.role_of(caller),
            caller.is_signed_in,
            [each.channel for each in own],
            chosen,
        ),
        activity is not None,
        [_thread(home, caller, each) for each in shown],
        [_task(home, caller, each) for each in shown_tasks],
        home.now,
        reach.board_url,
        sorted(members),
        list(reach.shops) if person else [],
        activity or [],
        counts or {},
        member_ids=members,
    )


def _thread(home: Home, caller: Caller, thread: Thread) -> ThreadView:
    state = home.thread_states[thread.id]
    return ThreadView(
        thread.id,
        thread.name,
        people.called_or_someone(home, thread.owner),
        [name for each in thread.participants if (name := people.name_of(home, each))],
        thread.access,
        people.name_of(home, thread.holder),
        thread.is_closed,
        access.may_manage(caller, thread),
        [ItemView(row_id(each.text), each.text, each.is_done) for each in state.items],
        state.note,
        [_happening(home, each, thread.name) for each in access.history_seen(home, caller, thread)],
    )


def _task(home: Home, caller: Caller, task: Task) -> TaskView:
    action, words, is_grown_up = task.action, home.words.get(task.id), access.is_grown_up(caller)
    waiting = task.approval if task.state == "waiting" else None
    is_own_browser = task.state == "needs_person" and task.approval and caller.is_person(task.approval.given_by)
    title = tasks.summary(home, task)
    return TaskView(
        id=task.id,
        kind="order" if isinstance(action, Order) else "sending",
        title=title[:1].upper() + title[1:],
        state=task.state,
        is_open=task.state in tasks.OPEN,
        status=tasks.outcome(home, caller, task),
        requester=people.called_or_someone(home, task.requester),
        asked_by=people.called_or_someone(home, task.history[0].person),
        thread_id=task.thread,
        destination=_destination(home, caller, task),
        items=list(action.items) if isinstance(action, Order) else [],
        words=words.text if words else None,
        approval_id=waiting.id if waiting else None,
        reason=home.language.say(waiting.reason) if waiting else None,
        expires_at=task.expires_at if waiting else None,
        may_approve=bool(waiting) and is_grown_up and caller.is_signed_in,
        may_cancel=task.state in tasks.OPEN and access.may_cancel(caller, task),
        has_screenshot=_shows_screenshot(caller, task) and task.has_screenshot,
        takeover_url=f"/board/takeover/{task.id}" if is_own_browser and caller.is_signed_in else None,
    )


def _destination(home: Home, caller: Caller, task: Task) -> str:
    """A member's number or address is for grown-ups to see."""
    if isinstance(task.action, Order):
        return task.action.host
    return (not access.is_grown_up(caller) and people.name_of(home, task.action.person)) or task.action.address


def _happening(home: Home, event: Event, about: str) -> Happening:
    language, by = home.language, people.name_of(home, event.person)
    detail = event.detail
    if event.people:
        first = people.called_or_someone(home, event.people[0])
        detail = audience_told(home, event.became, event.people) if event.became else first
    text = language.say(
        f"deed_{event.deed}", by=by or language.replies["someone" if event.via else "hub"], detail=detail
    )
    if event.via:
        text = f"{text} {language.replies.get(f'via_{event.via}', language.replies['via_other']).format(via=event.via)}"
    return Happening(event.at, text, by, event.via, about[:1].upper() + about[1:])
