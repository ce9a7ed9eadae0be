"""Takes a member out of the errands and plans, or their name off what somebody else did."""

from collections.abc import Collection
from dataclasses import replace

from relaycore.household import access, letters, people, plans, routines, tasks
from relaycore.household.callers import Caller
from relaycore.household.errand_records import Event, Sending
from relaycore.household.home import Home
from relaycore.household.plan_records import DRAFT
from relaycore.household.records import Person


def erase_from_errands(home: Home, person: Person) -> None:
    """What they shared passes to a grown-up or, if private, a participant. What only they could see goes."""
    for key, contact in list(home.contacts.items()):
        if contact.person in person.ids:
            home.contacts.delete(key)
    letters.drop_about(home, person)
    for thread in list(home.threads.values()):
        others = tuple(each for each in thread.participants if each not in person.ids)
        if thread.owner in person.ids and thread.access == "private" and not others:
            home.threads.delete(thread.id)
            home.thread_states.delete(thread.id)
            continue
        grown_ups = [each.id for each in home.people.values() if each.role in access.GROWN_UPS and each != person]
        heirs = [*(each for each in others if each in grown_ups), *grown_ups * (thread.access != "private"), *others]
        owner = next(iter(heirs), thread.owner) if thread.owner in person.ids else thread.owner
        state, heir = home.thread_states[thread.id], people.by_id(home, owner)
        # An owner sees the whole history, and an heir is not to learn what was kept from them.
        seen = set(access.history_seen(home, Caller((heir,)), thread) if heir else state.history)
        history = tuple(_unnamed(each) if each in seen else replace(each, detail="…") for each in state.history)
        home.thread_states.update(thread.id, replace(state, history=history))
        home.threads.update(
            thread.id, replace(thread, owner=owner, participants=tuple(each for each in others if each != owner))
        )
    for table in (home.tasks, home.past_tasks):
        for task in list(table.values()):
            to = task.action.person if isinstance(task.action, Sending) else None
            involved = {task.requester, to, task.approval.given_by if task.approval else None}
            if involved & {*person.ids} or (task.thread and task.thread not in home.threads):
                for kept in (table, home.words, home.screenshots):
                    kept.delete(task.id)


def erase_from_plans(home: Home, person: Person) -> None:
    """A plan keeps only their id, and so shows their part as somebody's."""
    for key, routine in list(home.routines.items()):
        home.routines.update(key, routine.with_people(lambda id_: None if id_ in person.ids else id_))
        routines.revise(home)


def disown_errands(home: Home, turns: Collection[str]) -> None:
    """What was changed at these turns stays, under nobody's name. Requests and sharing are undone."""
    for id_, state in list(home.thread_states.items()):
        if was := next((each.was for each in state.history if each.turn in turns and each.was), None):
            home.threads.update(id_, replace(home.threads[id_], access=was[0], participants=was[1]))
        history = tuple(replace(each, person=None) if each.turn in turns else each for each in state.history)
        if history != state.history:
            home.thread_states.update(id_, replace(state, history=history))
    for task in list(home.tasks.values()):
        if task.history[0].turn in turns and task.state != "running":
            tasks.move(home, None, task, "cancelled", "cancelled")


def disown_plan(home: Home, turns: Collection[str]) -> None:
    """A plan that was confirmed under the wrong name is a draft again."""
    for key, plan in plans.confirmed(home).items():
        if plan.confirmed_at_turn in turns:
            plans.take_back_messages(home, plan)
            draft = replace(plan, confirmed_by=None, confirmed_at_turn=None, messages=())
            home.plans.put(DRAFT, draft, home.plans.expiry(key))
            home.plans.delete(key)


def _unnamed(event: Event) -> Event:
    """Older records of these deeds hold names, and any may be one that the person had before they were renamed."""
    return replace(event, detail="…") if event.deed in ("shared", "handed_off") and event.detail else event
