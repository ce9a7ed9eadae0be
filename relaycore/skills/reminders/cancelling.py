"""Cancelling reminders. Whoever set one cancels it for all, and an owner only for themselves."""

from dataclasses import dataclass, replace

from relaycore.errors import Refusal
from relaycore.household import people
from relaycore.household.callers import Caller, require_confirmed
from relaycore.household.home import Home
from relaycore.language.times import as_local_iso
from relaycore.skills.reminders import finding, keeping, setting, wording
from relaycore.skills.reminders.finding import Wanted
from relaycore.skills.reminders.records import REMINDER_WORDS, Reminder


@dataclass(frozen=True, repr=False)
class Former:
    """All that it takes to set a cancelled reminder again. The house keeps none of it."""

    words: str
    when: str
    #: Their ids.
    recipients: list[str]


@dataclass(frozen=True, repr=False)
class Cancelled:
    text: str
    reminder_ids: list[str]
    #: Those that were still to come. Empty for a voice that is not confirmed.
    former: list[Former]


@dataclass(frozen=True, repr=False)
class Restored:
    text: str
    reminder_ids: list[str]


def by_ids(home: Home, caller: Caller, ids: list[str]) -> Cancelled:
    return _cancel(home, caller, finding.by_ids(home, caller, ids), Wanted())


def described(home: Home, caller: Caller, wanted: Wanted, every: bool, position: int | None) -> Cancelled:
    require_confirmed(home, caller)
    # "All my reminders" leaves those for the children alone.
    wanted = replace(wanted, is_own=every and not (wanted.recipient or wanted.about))
    found = finding.open_ones(home, caller, wanted)
    kept = [each for each in finding.open_ones(home, caller, replace(wanted, is_own=False)) if each not in found]
    others = wording.whom(home, caller, tuple(owner for each in kept for owner in each.owners)) if kept else ""
    if not found:
        none = home.say("reminders_none_own", to=others) if kept else finding.none_such(home, wanted)
        raise Refusal("no_such_reminder", none)
    done = _cancel(home, caller, found if every else [finding.the_one(home, caller, found, position)], wanted)
    return replace(done, text=f"{done.text} {home.say('reminders_others_stand', to=others)}") if kept else done


def restore(home: Home, caller: Caller, former: list[Former]) -> Restored:
    done = []
    for each in former:
        owners = [people.member(home, id_) for id_ in each.recipients]
        done.append(setting.set_for(home, caller, each.words, each.when, owners))
    text = home.say("reminders_restored", count=len(done)) if done[1:] else done[0].text
    return Restored(text, [each.reminder_id for each in done])


def _cancel(home: Home, caller: Caller, found: list[Reminder], wanted: Wanted) -> Cancelled:
    shares = [finding.share_meant(home, caller, each, wanted) for each in found]
    if not caller.people:
        text = home.say("reminders_cancelled_unsaid")
    elif len(shares) == 1:
        text = home.say("reminders_cancelled", entry=wording.entry(home, caller, shares[0]))
    else:
        owners = tuple(owner for each in shares for owner in each.owners)
        text = home.say("reminders_cancelled_several", count=len(shares), to=wording.whom(home, caller, owners))
    former = [_former(home, each) for each in shares if caller.people and not each.is_spent]
    for reminder, share in zip(found, shares, strict=True):
        keeping.excuse(home, reminder, share.owners)
    return Cancelled(text, [each.id for each in found], former)


def _former(home: Home, reminder: Reminder) -> Former:
    when = reminder.repeat or (as_local_iso(reminder.at.astimezone(home.policy.zone)) if reminder.at else "")
    return Former(home[REMINDER_WORDS][reminder.id].text, when, [*reminder.owners])
