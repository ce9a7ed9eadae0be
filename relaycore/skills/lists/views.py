"""Lists as the board shows them. Counts and activity are made only of what the caller may see."""

from collections.abc import Sequence

from relaycore.household import people
from relaycore.household.callers import Caller, say_unconfirmed
from relaycore.household.home import Home
from relaycore.household.texts import row_id
from relaycore.pipeline.stages.repeating import MayHear
from relaycore.skills.board import board
from relaycore.skills.board.board import Panel, PanelsWanted
from relaycore.skills.board.views import Access, Board, Happening, ItemView, ThreadView
from relaycore.skills.lists import threads, visibility
from relaycore.skills.lists.kinds import THREAD_STATES
from relaycore.skills.lists.records import Event, Thread
from relaycore.skills.lists.signals import ThreadShown


def panel(home: Home, signal: PanelsWanted) -> list[Panel]:
    caller, language = signal.caller, home.language
    live = threads.visible(home, caller)
    shown = every_list(home, caller)
    every = live + threads.visible(home, caller, closed=True)
    events = [(each, thread.name) for thread in every for each in _history_seen(home, caller, thread)[::-1]]
    none = language.say("no_threads") if caller.people else say_unconfirmed(home, caller)
    return [
        Panel(
            [language.say("board_threads", names=language.series([each.name for each in live])) if live else none],
            shown,
            activity=latest_activity(home, events),
            counts={"threads": len(live)},
        )
    ]


def every_list(home: Home, caller: Caller, most_events: int | None = None) -> list[ThreadView]:
    """All that the caller may see, the open ones first."""
    home[THREAD_STATES].read_whole()
    seen = (each for closed in (False, True) for each in threads.visible(home, caller, closed))
    return [_thread(home, caller, each, most_events) for each in seen]


def of_thread(home: Home, caller: Caller, thread: Thread, said: list[str]) -> Board:
    if not visibility.may_see(caller, thread):
        return board.showing(home, caller, said)
    return board.showing(home, caller, said, [_thread(home, caller, thread)], home.send(ThreadShown(caller, thread)))


def of_threads(home: Home, caller: Caller, shown: Sequence[Thread], said: list[str]) -> Board:
    return board.showing(home, caller, said, [_thread(home, caller, each) for each in shown])


def may_hear(home: Home, signal: MayHear) -> list[bool]:
    """What was said of lists alone may be repeated to anybody who can see them all."""
    data = signal.result.data
    if not data.get("threads") or data["tasks"] or data["is_whole"]:
        return []
    visible = {each.id for each in threads.visible(home, signal.caller)}
    return [all(each["id"] in visible for each in data["threads"])]


def as_it_stands(home: Home, caller: Caller, thread: Thread) -> ThreadView:
    """For `Board.before`, so it is taken ahead of a change."""
    return _thread(home, caller, thread, most_events=0)


def latest_activity(home: Home, events: list[tuple[Event, str]]) -> list[tuple[int, Happening]]:
    """A `Panel`'s activity. Each event comes with the title of what it happened to."""
    latest = sorted(events, key=lambda each: each[0].serial)[-board.ACTIVITY_SHOWN :]
    return [(event.serial, _happening(home, event, about)) for event, about in latest]


def audience_told(home: Home, rule: Access, named: Sequence[str]) -> str:
    """Who may use a list, in words: "the family, with Jordan and Robin"."""
    names = dict.fromkeys(home.name_of(each) for each in named)
    return home.language.replies[f"access_{rule}"].format(names=home.language.series([*names]))


def _thread(home: Home, caller: Caller, thread: Thread, most_events: int | None = None) -> ThreadView:
    state = home[THREAD_STATES][thread.id]
    return ThreadView(
        thread.id,
        thread.name,
        home.name_of(thread.owner),
        [name for each in thread.participants if (name := people.name_of(home, each))],
        thread.access,
        # A change of role can take a list from its holder.
        people.name_of(home, thread.holder) if visibility.is_seen_by(home, thread.holder, thread) else None,
        thread.is_closed,
        visibility.may_manage(caller, thread),
        [ItemView(row_id(each.text), each.text, each.is_done) for each in state.items],
        state.note,
        [_happening(home, each, thread.name) for each in _history_seen(home, caller, thread)[:most_events]],
        caller.is_person(thread.owner),
    )


def _happening(home: Home, event: Event, about: str) -> Happening:
    language, by = home.language, people.name_of(home, event.person)
    detail = event.detail
    if event.people:
        first = home.name_of(event.people[0])
        detail = audience_told(home, event.became, event.people) if event.became else first
    text = language.say(
        f"deed_{event.deed}", by=by or language.replies["someone" if event.via else "hub"], detail=detail
    )
    if event.via:
        text = f"{text} {language.replies.get(f'via_{event.via}', language.replies['via_other']).format(via=event.via)}"
    return Happening(event.at, text, by, event.via, about[:1].upper() + about[1:])


def _history_seen(home: Home, caller: Caller, thread: Thread) -> list[Event]:
    return visibility.history_seen(caller, thread, home[THREAD_STATES][thread.id])
