"""Finds a list from its items, and answers whether they are on one. Only lists that the caller may see are searched."""

from collections.abc import Sequence

from relaycore.errors import Refusal
from relaycore.household.callers import Caller
from relaycore.household.home import Home
from relaycore.language import titles
from relaycore.language.sentence import Sentence
from relaycore.skills.board.views import Board
from relaycore.skills.lists import threads, views
from relaycore.skills.lists.items import ItemIndex, checked
from relaycore.skills.lists.kinds import THREAD_STATES
from relaycore.skills.lists.records import Item, Thread


def holding(home: Home, caller: Caller, name: str, texts: Sequence[str], is_done: bool = False) -> Thread:
    """The list of this name or, if none is named, the one that has the items.

    Where two have an item, one on which it `is_done` or not, as given, comes first, and then the one in use.
    """
    every = threads.visible(home, caller)
    if threads.is_named(home, name) or len(every) < 2:
        return threads.find(home, caller, name)

    def fit(thread: Thread) -> tuple[int, int, int]:
        index = _index(home, thread)
        sure = [item for text in texts if (item := index.surely(text))]
        likely = sum(bool(index.surely(text) or index.perhaps(text)) for text in texts)
        return len(sure), likely, sum(item.is_done == is_done for item in sure)

    fits = {each: fit(each) for each in every}
    if not any(best := max(fits.values())):
        raise Refusal("no_such_item", home.say("lists_lack", items=home.language.series([*texts], "or")))
    found = [each for each in every if fits[each] == best]
    return threads.only_one(home, [each for each in threads.in_use(home, caller, every) if each in found] or found)


def implied(home: Home, caller: Caller, name: str, texts: Sequence[str]) -> str:
    """The name to add items under. Groceries go to the shopping list, unless another list of things is in use."""
    language, every = home.language, threads.visible(home, caller)
    if threads.is_named(home, name) or len(every) < 2:
        return name
    if any(not threads.is_of_chores(each.name, language) for each in threads.in_use(home, caller, every)):
        return name
    shopping = language.replies["first_list"]
    are_groceries = all(Sentence(each, (), language).match("<lists_groceries> <end>") for each in texts)
    return shopping if are_groceries and titles.best(shopping, {each: each.name for each in every}, language) else name


def look_up(home: Home, caller: Caller, name: str, texts: Sequence[str]) -> Board:
    """Say whether the items are on the list of this name or, if none is named, on any."""
    texts, language, searched = checked(home, texts), home.language, threads.visible(home, caller)
    if threads.is_named(home, name) or not (searched or caller.people):
        searched = [threads.find(home, caller, name)]
    indexes = {each: _index(home, each) for each in searched}
    found = {(thread, text): index.mentioning(text) for thread, index in indexes.items() for text in texts}
    on = {thread: [*dict.fromkeys(item for text in texts for item in found[thread, text])] for thread in searched}
    said = [each for thread in searched for each in _told(home, thread, on[thread])]
    if absent := [text for text in texts if not any(found[thread, text] for thread in searched)]:
        items = language.series(absent, "or")
        is_one = len(searched) == 1
        said.append(
            home.say("list_is_without", name=searched[0].name, items=items)
            if is_one
            else home.say("lists_lack", items=items)
        )
    wanted = [any(not item.is_done for thread in searched for item in found[thread, text]) for text in texts]
    if all(wanted) or not any(wanted):
        said.insert(0, language.say("list_yes" if all(wanted) else "list_no"))
    shown = [each for each in searched if on[each] or not searched[1:]]
    return views.of_threads(home, caller, shown, said)


def overview(home: Home, caller: Caller) -> Board:
    """Name the caller's lists, each with how much is left on it."""
    every = threads.visible(home, caller) or [threads.find(home, caller, "")]
    names = []
    for thread, name in zip(every, threads.told_apart(home, every), strict=True):
        left = sum(not item.is_done for item in home[THREAD_STATES][thread.id].items)
        reply = "list_with_several" if left > 1 else "list_with_one" if left else "list_with_none"
        names.append(home.language.fill(reply, name=name, count=left))
    said = home.say("lists_are" if every[1:] else "lists_is", names=home.language.series(names), count=len(every))
    # Anyone in the room can read a screen, and only the names were asked for.
    return views.of_threads(home, caller, [], [said])


def _index(home: Home, thread: Thread) -> ItemIndex:
    return ItemIndex(home[THREAD_STATES][thread.id].items, home.language)


def _told(home: Home, thread: Thread, items: Sequence[Item]) -> list[str]:
    parts = {
        "list_read": [item.text for item in items if not item.is_done],
        "list_had": [item.text for item in items if item.is_done],
    }
    return [
        home.say(reply, name=thread.name, items=home.language.series(each)) for reply, each in parts.items() if each
    ]
