"""How the slots of the sentences about lists are read."""

from dataclasses import replace
from itertools import pairwise

from relaycore.language import titles
from relaycore.language.grammar.slots import DICTATED, NAME, NAMES, SERIES, Slot, items_in
from relaycore.language.sentence import Found, Sentence
from relaycore.skill import Question
from relaycore.skills.lists.threads import THREAD
from relaycore.values import Topics

QUESTIONS = (
    Question("items", reply="ask_items"),
    Question("thread", reply="ask_list"),
    Question("name", reply="ask_list_name"),
    Question("items", refusal="ambiguous_item"),
    Question("thread", refusal="ambiguous_thread"),
)


def match_title(sentence: Sentence, template: str, start: int, end: int, topics: Topics) -> Found | None:
    """`<title>` is any words that name one of the household's lists, or else words that say that they are a list's."""
    if start and sentence.match("<lists_asks_if>", start - 1):
        return None
    found = sentence.match(template.replace("<title>", "<any_title>"), start, end)
    if found is None or "<title>" not in template or names_a_thread(sentence, *found.slots["thread"], topics):
        return found
    found = sentence.match(template.replace("<title>", "(<list_title> | <lists_long_title>)"), start, end)
    return None if found and sentence.search("<lists_of_another_kind>", *found.slots["thread"]) else found


def names_a_thread(sentence: Sentence, first: int, last: int, topics: Topics) -> bool:
    # "Add a note to Leo" is a message, even where there is a list called "Leo's birthday".
    if not topics[THREAD] or sentence.match("(<known> | <possessive>) <end>", first, last):
        return False
    return bool(
        titles.best(title_in(sentence, first, last, topics), dict(enumerate(topics[THREAD])), sentence.language)
    )


def title_in(sentence: Sentence, first: int, last: int, topics: Topics) -> str:
    """The list's name in its usual form: "my To-do list" for "my whole list of things to do"."""
    language, whole = sentence.language, sentence.said(first, last).rstrip("?!")
    if any(titles.same(whole, each, language) for each in topics[THREAD]):
        return whole
    # "The camping one" answers "Which list?".
    last = sentence.skip_back("<after_a_choice>", first + 1, last)
    start, said = sentence.skip("<lists_before_a_title>", first, last), sentence.said(first, last).rstrip("?!")
    if start >= last:
        return said
    if sentence.match("<lists_to_do_title> <end>", start, last):
        title = language.replies["to_do_list"]
    elif sentence.match("<lists_shopping_title> <end>", start, last):
        title = language.replies["first_list"]
    elif found := sentence.match("<lists_title_after> <end>", start, last):
        title = language.fill("list_titled", name=sentence.said(*found.slots["name"]).rstrip("?!"))
    elif sentence.search("<lists_empty_adjective>", first, start):
        title = sentence.said(start, last).rstrip("?!")
    else:
        return said
    return f"{sentence.said(first, first + 1).lower()} {title}" if sentence.match("<ones_own>", first) else title


def new_title_in(sentence: Sentence, first: int, last: int, topics: Topics) -> str | None:
    """None for "a new list", so that its name is asked for."""
    title = title_in(sentence, first, last, topics)
    return title if titles.gist(title, sentence.language) else None


def listed(sentence: Sentence, first: int, last: int) -> list[str]:
    """The items in these words, without those around them: "milk" for "some more milk as well"."""
    if (slip := sentence.search("<sure_correction>", first + 1, last) if first < last else None) and slip.end < last:
        # "Jam and milk, no wait, oat milk".
        return [*listed(sentence, first, slip.start)[:-1], *listed(sentence, slip.end, last)]
    first = sentence.skip("<lists_before_items>", first, last)
    last = sentence.skip_back("<lists_after_items>", first, last)
    cuts = [first, *(each.end for each in sentence.search_all("<lists_missing_comma>", first, last)), last]
    items = (item for start, end in pairwise(cuts) for item in items_in(sentence, start, end))
    return [each for each in items if not sentence.alone(each).match("<lists_no_item> <end>")]


_ITEMS = replace(
    SERIES,
    read=lambda sentence, first, last, topics: listed(sentence, first, last),
    hidden_time=lambda sentence, first, last: sentence.search("<repeats> !<noun>", first, last),
)

SLOTS = {
    "items": _ITEMS,
    "thread": Slot(title_in),
    "name": Slot(new_title_in),
    # A private list has a name to fall back on.
    "any_name": Slot(title_in, argument="name"),
    # Running out of something says which list is meant.
    "needed": Slot(lambda sentence, first, last, topics: sentence.language.replies["first_list"], argument="thread"),
    "note": DICTATED,
    "member": NAME,
    "add": NAMES,
    "remove": NAMES,
}
