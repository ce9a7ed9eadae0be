"""How the slots of the sentences about lists are read."""

from dataclasses import replace

from relaycore.language import titles
from relaycore.language.grammar.slots import DICTATED, NAME, NAMES, SERIES
from relaycore.language.grammar.understanding import Understanding
from relaycore.language.sentence import Found, Sentence
from relaycore.skill import Question
from relaycore.skills.lists.threads import THREAD
from relaycore.values import Topics

QUESTIONS = (
    Question("items", reply="ask_items"),
    Question("items", refusal="ambiguous_item"),
    Question("thread", refusal="ambiguous_thread"),
)


def match_title(sentence: Sentence, template: str, start: int, end: int, topics: Topics) -> Found | None:
    """`<title>` is any words that name one of the household's lists, or else words that end in "list"."""
    found = sentence.match(template.replace("<title>", "<any_title>"), start, end)
    if found is None or "<title>" not in template or _names_a_thread(sentence, found, topics):
        return found
    return sentence.match(template.replace("<title>", "<list_title>"), start, end)


def _names_a_thread(sentence: Sentence, found: Found, topics: Topics) -> bool:
    # "Add a note to Leo" is a message, even where there is a list called "Leo's birthday".
    if sentence.match("(<known> | <possessive>) <end>", *found.slots["thread"]):
        return False
    spoken = sentence.said(*found.slots["thread"])
    return bool(titles.best(spoken, dict(enumerate(topics[THREAD])), sentence.language))


_ITEMS = replace(SERIES, hidden_time=lambda sentence, first, last: sentence.search("<repeats> !<noun>", first, last))

UNDERSTANDING = Understanding(
    slots={"items": _ITEMS, "note": DICTATED, "member": NAME, "add": NAMES, "remove": NAMES}, match=match_title
)
