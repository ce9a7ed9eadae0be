"""Finds the list, the items and what to do with them in free wording, wherever they stand."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from relaycore.language import titles
from relaycore.language.grammar.dictation import Request
from relaycore.language.grammar.parser import Grammar
from relaycore.language.grammar.timing import When
from relaycore.language.sentence import Found, Sentence
from relaycore.skills.lists.sentences import listed, names_a_thread, title_in
from relaycore.skills.lists.threads import CHORES, THREAD
from relaycore.values import Prompt, ToolCall, Topics

#: The tool for each capture of the rule `lists_deed`.
_TOOLS = {"add": "add_to_list", "remove": "remove_from_list", "tick": "tick_off"}


@dataclass(frozen=True)
class _Words:
    """An utterance with "the list" in place of the list's name, so that one template fits any name."""

    sentence: Sentence
    #: Empty if no list was named.
    title: str = ""
    mentions_a_list: bool = False


def call(tool: str, **arguments: Any) -> Request:
    return Request("call", call=ToolCall(tool, arguments))


def of_a_question(sentence: Sentence, prompt: Prompt, grammar: Grammar) -> list[Request]:
    """For the kind "lists.read"."""
    if sentence.search("<lists_which_lists>"):
        return [call("list_threads")]
    original, words = sentence, _without_title(sentence, prompt.topics)
    sentence, replies, title = words.sentence, grammar.language.replies, words.title
    if words.mentions_a_list and sentence.match(
        "<courtesy>* (<lists_adds> | <lists_removes>) <word> | <lists_rearranges>"
    ):
        return of_a_change(original, prompt, grammar)
    if requests := _look_up(words):
        return requests
    if not title and sentence.search("<lists_of_shopping>"):
        title = replies["first_list"]
    elif not title and sentence.search("<lists_of_doing>"):
        title = _list_of_doing(sentence, prompt.topics)
    return [call("get_thread", thread=title)] if title or words.mentions_a_list else []


def of_a_change(sentence: Sentence, prompt: Prompt, grammar: Grammar) -> list[Request]:
    """For the kind "lists.change"."""
    if (repeat := sentence.search("<repeats> !<noun>")) and not sentence.match("<lists_of_a_title>", repeat.end):
        return [Request("unread_time", when=When(vague=sentence.said(repeat.start, repeat.end)))]
    words = _without_title(sentence, prompt.topics)
    if not words.mentions_a_list and sentence.search("<lists_elsewhere>"):
        return []
    if words.mentions_a_list and (timed := words.sentence.search("<lists_set_time>")):
        return [Request("unread_time", when=When(vague=words.sentence.said(*timed.slots["time"])))]
    if words.sentence.search("<lists_another_list> | <lists_forbids>"):
        return [Request("list_unclear")]
    return _rearranged(words) or _of_the_whole(words) or _changes(words) or _look_up(words) or _unfinished(words)


def several_changes(sentence: Sentence, now: datetime, topics: Topics, grammar: Grammar) -> list[Request]:
    """ "Take bread off the list and add milk": the second change names no list, so no form can read it alone."""
    if found := sentence.match("<lists_adds_to_two>"):
        return _to_two_lists(sentence, found, now, topics, grammar)
    if not sentence.match("<lists_two_changes> | <lists_rearranges>"):
        return []
    words = _without_title(sentence, topics)
    if not words.mentions_a_list or words.sentence.search("<lists_another_list> | <lists_goes_on> | <repeats>"):
        return []
    changes = _rearranged(words) or _changes(words)
    return changes if changes[1:] and all(each.call and each.call.arguments["items"] for each in changes) else []


def _to_two_lists(sentence: Sentence, found: Found, now: datetime, topics: Topics, grammar: Grammar) -> list[Request]:
    """ "Add jam to the shopping list and dusting to the chores list" is read as if its verb had been said twice."""
    verb, (joint, rest) = sentence.said(*found.slots["verb"]), found.slots["joint"]
    halves = sentence.said(0, joint), f"{verb} {sentence.said(rest, len(sentence))}"
    first, second = (grammar.requests_in(sentence.alone(each), now, topics) for each in halves)
    return first + second if first and second else []


def _without_title(sentence: Sentence, topics: Topics) -> _Words:
    named = (each for each in sentence.search_all("<lists_place>") if names_a_thread(sentence, *_span(each), topics))
    found = sentence.search("<lists_mention>")
    if not found or sentence.search("<lists_of_another_kind>", *_span(found)):
        found = next(named, None)
    if not found:
        return _Words(sentence)
    language, title = sentence.language, title_in(sentence, *_span(found), topics)
    plain = sentence.alone(sentence.replacing(*_span(found), language.replies["the_list"]))
    return _Words(plain, title if titles.gist(title, language) else "", mentions_a_list=True)


def _span(found: Found) -> tuple[int, int]:
    return found.slots["thread"]


def _look_up(words: _Words) -> list[Request]:
    found = words.sentence.search("<lists_asks_after>")
    items = listed(words.sentence, *found.slots["items"]) if found else []
    return [call("find_on_list", items=items, thread=words.title)] if items else []


def _list_of_doing(sentence: Sentence, topics: Topics) -> str:
    """ "What do I have to do?" is about the to-do list, or else any that is like one."""
    language, usual = sentence.language, sentence.language.replies["to_do_list"]
    if found := sentence.search("<lists_of_chores>"):
        usual = sentence.said(found.start, found.end).rstrip("?!")
    return usual if titles.best(usual, dict(enumerate(topics[THREAD])), language) else next(iter(topics[CHORES]), usual)


def swapping(sentence: Sentence, thread: str) -> list[Request]:
    """ "Change milk to oat milk"."""
    if not (found := sentence.match("<lists_swaps>")):
        return []
    old, new = (listed(sentence, *found.slots[each]) for each in ("old", "new"))
    both = [call(_TOOLS["remove"], items=old, thread=thread), call(_TOOLS["add"], items=new, thread=thread)]
    return both if old and new else []


def _rearranged(words: _Words) -> list[Request]:
    """One item in place of another, or an item moved from whichever list it is on."""
    if found := words.title and words.sentence.match("<lists_moves>"):
        items = listed(words.sentence, *found.slots["items"])
        return [call(_TOOLS["remove"], items=items), call(_TOOLS["add"], items=items, thread=words.title)]
    return swapping(words.sentence, words.title) if words.mentions_a_list else []


def _of_the_whole(words: _Words) -> list[Request]:
    """Starting, emptying or deleting a list."""
    sentence, title = words.sentence, words.title
    if not words.mentions_a_list:
        return []
    if sentence.search("<lists_tidies>"):
        return [call("clear_list", thread=title, only_done=True)]
    if sentence.search("<lists_empties>"):
        return [call("clear_list", thread=title)]
    if sentence.search("<lists_deletes>"):
        return [call("close_thread", thread=title or [])]
    if found := sentence.search("<lists_starts>"):
        arguments: dict[str, Any] = {"name": title} if title else {}
        if "items" in found.slots:
            arguments["items"] = listed(sentence, *found.slots["items"])
        if sentence.search("<lists_in_private>") or titles.less_privacy(title, sentence.language) is not None:
            arguments["access"] = "private"
        return [call("start_thread", **arguments)]
    return []


def _changes(words: _Words) -> list[Request]:
    """A call for each deed. Its "it" is what the sentence spoke of before, as in "we're out of rice, so add it"."""
    sentence, requests = words.sentence, []
    for found in sentence.search_all("<lists_deed>"):
        deed = next(each for each in _TOOLS if each in found.slots)
        items = listed(sentence, *found.slots[deed])
        if not items and (topic := sentence.search("<lists_topic>", 0, found.start)):
            items = listed(sentence, *topic.slots["items"])
        requests.append(
            call(_TOOLS[deed], items=items, thread=words.title or (_implied(words) if deed == "add" else ""))
        )
    return [each for each in requests if each.call and each.call.arguments["items"]] or requests[-1:]


def _unfinished(words: _Words) -> list[Request]:
    """Words with no deed that could be read: a need, as in "we have no eggs", or only a wish to change the list."""
    sentence, title = words.sentence, words.title or _implied(words)
    if title and (topic := sentence.search("<lists_need>")) and (items := listed(sentence, *topic.slots["items"])):
        # "We're out of jam?" only asks.
        return [call("find_on_list" if sentence.text.endswith("?") else "add_to_list", items=items, thread=title)]
    if not words.mentions_a_list:
        return []
    for rule, tool in (("<lists_removes>", "remove_from_list"), ("<lists_adds>", "add_to_list")):
        if sentence.search(rule):
            return [call(tool, items=[], thread=words.title)]
    return [Request("list_unclear")]


def _implied(words: _Words) -> str:
    """The list that goes without saying."""
    sentence, replies = words.sentence, words.sentence.language.replies
    if sentence.search("<lists_of_shopping> | <lists_runs_out>"):
        return replies["first_list"]
    return replies["to_do_list"] if not words.mentions_a_list and sentence.search("<lists_of_doing>") else ""
