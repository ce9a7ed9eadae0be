"""Answers "What are my reminders?", "Did Hannah get hers?", and "What is it?" after a call."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from relaycore.household import people
from relaycore.household.callers import Caller, say_unconfirmed
from relaycore.household.home import Home
from relaycore.household.signals import TopicsWanted
from relaycore.household.speakers.observing import CONVERSATION_PAUSE
from relaycore.skills.messages import reminding
from relaycore.skills.reminders import finding, keeping, wording
from relaycore.skills.reminders.finding import MOST_SPOKEN, Wanted
from relaycore.skills.reminders.records import REMINDER_WORDS, REMINDERS, TELLINGS, Reminder, Telling

#: The sorts of topic that the grammar is told of. They name those who have just been called, those for whom the
#: speaker has set a reminder, and the reminders that the speaker has just been told or has just set.
CALLED, REMINDED, JUST_TOLD, JUST_SET = "reminder_called", "reminded", "reminder_told", "reminder_set"
#: For this long, anybody's "What is it?" is about the call.
_FRESH = timedelta(minutes=10)


@dataclass(frozen=True, repr=False)
class Listed:
    reminder_id: str
    words: str
    setter: str
    recipients: list[str]
    #: Its next time, if it has one.
    at: datetime | None
    #: Its time or its repeat, as it is said. Empty if it has none to come.
    when: str


@dataclass(frozen=True, repr=False)
class Reminders:
    text: str
    reminders: list[Listed]


def read(home: Home, caller: Caller, wanted: Wanted, fallen_due: bool, only_next: bool) -> Reminders:
    known = finding.matching(home, caller, finding.known_to(home, caller), wanted)
    told = [each for each in known if keeping.tellings_of(home, each.id)]
    found = [each for each in known if finding.is_open(home, each)]
    if told and (fallen_due or (wanted.about and not found)):
        told.sort(key=lambda each: max(telling.at for telling in keeping.tellings_of(home, each.id).values()))
        latest = told[-MOST_SPOKEN if wanted.recipient else -1 :]
        shares = (finding.share_meant(home, caller, each, wanted) for each in latest)
        said = (line for each in shares for line in _what_became_of(home, caller, each))
        return Reminders(" ".join(dict.fromkeys(said)), [_listed(home, each) for each in told])
    if only_next:
        found = ([each for each in found if finding.is_for(caller, each) and each.at] or found)[:1]
    listed = [_listed(home, each) for each in found]
    if caller.is_conversing:
        found = _not_said_anyway(home, caller, found)
    if not found:
        return Reminders(home.say("reminders_only_due") if listed else finding.none_such(home, wanted), listed)
    if only_next:
        found = [replace(each, repeat=None) for each in found]
    entries = [wording.entry(home, caller, each) for each in found[:MOST_SPOKEN]]
    if len(found) == 1:
        reply = "reminders_not_yet" if fallen_due else "reminders_next" if only_next else "reminders_one"
        return Reminders(home.say(reply, entry=entries[0]), listed)
    said_all = [
        home.say("reminders_several", count=len(found)),
        *(home.say("reminders_item", entry=e) for e in entries),
    ]
    more = [home.say("reminders_more", count=len(found) - MOST_SPOKEN)] if found[MOST_SPOKEN:] else []
    return Reminders(" ".join(said_all + more), listed)


def answer_call(home: Home, caller: Caller) -> str:
    """What anybody but its owner is told of a call. It is no more than the call itself said."""
    if not (names := sorted({home.name_of(each.owner) for each in _just_called(home)})):
        return home.say("reminders_no_call")
    if not caller.people:
        return say_unconfirmed(home, caller, "reminders_is_for_unsure", names=home.language.series(names))
    return home.say("reminders_is_for", names=home.language.series(names))


def topics(home: Home, signal: TopicsWanted) -> Iterator[tuple[str, list[str]]]:
    states = {each: reminding.state(home, message) for message, each in home[TELLINGS].items()}
    waiting, called = (
        [each for each, state in states.items() if state and state.outcome == "waiting"],
        _just_called(home),
    )
    if (caller := signal.caller) is None:
        yield CALLED, [home.name_of(each.owner) for each in called]
        return
    own = [each for each in waiting if each.called_at and caller.is_person(each.owner)]
    yield CALLED, [home.name_of(each.owner) for each in own or called]
    told_at = {each: (state and state.heard_by and state.at) or each.called_at for each, state in states.items()}
    just_told = [each for each, at in told_at.items() if at and home.now - at < CONVERSATION_PAUSE]
    yield JUST_TOLD, [each.reminder for each in just_told if caller.is_person(each.owner)]
    reminders = home[REMINDERS].values()
    yield REMINDED, [home.name_of(owner) for each in reminders if caller.is_party(each.setter) for owner in each.owners]
    before = caller.observation.previous if caller.observation and caller.observation.follows else None
    yield JUST_SET, [each.id for each in reminders if before and each.turn == before and not caller.people]


def _just_called(home: Home) -> list[Telling]:
    unheard = (each for message, each in home[TELLINGS].items() if keeping.is_waiting(home, message))
    return [each for each in unheard if each.called_at and home.now - each.called_at < _FRESH]


def _not_said_anyway(home: Home, caller: Caller, found: list[Reminder]) -> list[Reminder]:
    """What has fallen due for the speaker is added to this very reply. For an untimed one, the list does instead."""
    for reminder in found[:MOST_SPOKEN]:
        if reminder.is_untimed and _waits_for(home, caller, reminder):
            keeping.withdraw_tellings(home, reminder.id, caller.person.ids)
    return [each for each in found if not (each.is_spent and _waits_for(home, caller, each))]


def _waits_for(home: Home, caller: Caller, reminder: Reminder) -> bool:
    tellings = keeping.tellings_of(home, reminder.id)
    return any(caller.is_person(each.owner) and keeping.is_waiting(home, key) for key, each in tellings.items())


def _what_became_of(home: Home, caller: Caller, reminder: Reminder) -> Iterator[str]:
    text = wording.what(home, caller, reminder)
    for message, telling in keeping.tellings_of(home, reminder.id).items():
        if not (owner := people.by_id(home, telling.owner)) or set(owner.ids).isdisjoint(reminder.owners):
            continue
        if caller.is_person(telling.owner):
            is_said_anyway = caller.is_conversing and keeping.is_waiting(home, message)
            reply = "reminders_only_due" if is_said_anyway else "reminders_was"
            yield home.say(reply, text=text, moment=home.say_moment(telling.at))
        else:
            reminding.note_told(home, caller, message)
            yield _receipt(home, message, telling, text)


def _receipt(home: Home, message: str, telling: Telling, text: str) -> str:
    state, to = reminding.state(home, message), home.name_of(telling.owner)
    if state and state.at and state.outcome in ("heard", "read", "collected"):
        reply = "reminders_unseen" if state.is_unseen else f"reminders_{state.outcome}"
        return home.say(reply, to=to, text=text, moment=home.say_moment(state.at))
    if state and state.outcome == "declined":
        return home.say("status_declined_reminder", to=to)
    return home.say("reminders_unheard", to=to, text=text, moment=home.say_moment(telling.at))


def _listed(home: Home, reminder: Reminder) -> Listed:
    return Listed(
        reminder.id,
        home[REMINDER_WORDS][reminder.id].text,
        home.name_of(reminder.setter.person),
        [home.name_of(each) for each in reminder.owners],
        reminder.at,
        wording.when(home, reminder),
    )
