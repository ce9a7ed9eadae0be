"""Words that lean on what was just done to a list: "and eggs", "no, oat milk", "take it off again"."""

from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Any

from relaycore.language import titles
from relaycore.language.grammar.dictation import Request
from relaycore.language.grammar.parser import Grammar
from relaycore.language.grammar.undo import only_looks, reversing
from relaycore.language.sentence import Found, Sentence
from relaycore.skills.lists.parts import call, swapping
from relaycore.skills.lists.sentences import listed, match_title, title_in
from relaycore.skills.lists.threads import THREAD, is_of_chores
from relaycore.skills.lists.undoing import restore_items
from relaycore.values import Exchange, Prompt, ToolCall, ToolResult

_ADD, _REMOVE, _TICK, _FIND, _READ = "add_to_list", "remove_from_list", "tick_off", "find_on_list", "get_thread"
#: The tools that take `items`, and those that take only a `thread`.
_OF_ITEMS, _OF_A_LIST = (_ADD, _REMOVE, _TICK, _FIND), (_READ, "clear_list", "close_thread")
_TOOLS = (*_OF_ITEMS, *_OF_A_LIST, "start_thread", "restore_list")


def read(sentence: Sentence, prompt: Prompt, grammar: Grammar) -> list[Request]:
    exchanges = _about_lists(prompt, sentence)
    if not exchanges:
        return []
    after = _FollowUp(sentence, prompt, grammar, exchanges)
    readings = after.putting_back, after.other_list, after.same_list, after.other_items, after.same_items
    for reading in (*readings, after.more_items):
        if requests := reading():
            return requests
    return []


def _about_lists(prompt: Prompt, sentence: Sentence) -> list[Exchange]:
    """The exchanges about lists with which the conversation ends, the last first.

    Thanks do not interrupt them, and nor do words that were not understood.
    """
    found, cannot = [], (sentence.language.say("cannot"), sentence.language.say("list_unclear"))
    for exchange in reversed(prompt.history):
        if exchange.results and exchange.results[-1].call.name in _TOOLS:
            found.append(exchange)
        elif not (exchange.answer.startswith(cannot) or sentence.alone(exchange.words).match("<courtesy>* <end>")):
            break
    return found


@dataclass(frozen=True, repr=False)
class _FollowUp:
    sentence: Sentence
    prompt: Prompt
    grammar: Grammar
    exchanges: list[Exchange]

    @property
    def last(self) -> ToolResult:
        return self.exchanges[0].results[-1]

    def putting_back(self) -> list[Request]:
        """ "Put it all back", also after hearing what is left."""
        if not self._says("<lists_puts_back>"):
            return []
        changes = (each for each in self.exchanges if not only_looks(each.results[-1], self.grammar))
        if self.last.call.name == _FIND:
            return [call(_ADD, items=self.last.call.arguments["items"], thread=self._thread())]
        undo = reversing(change, self.grammar) if (change := next(changes, None)) else []
        restores = any(each.arguments.get("put_back") or each.arguments.get("reopen") for each in undo)
        return _requests(undo) if restores else []

    def other_list(self) -> list[Request]:
        """ "No, the chores list" moves the change there, and "on the chores list too" makes it there as well."""
        last = self.last.call
        # After a choice, "the other one" is the other that was offered, which is read alike for every skill.
        was_chosen = any(self.sentence.language.ends_with("ask_thread", each.answer) for each in self.exchanges[1:2])
        if last.name not in (*_OF_ITEMS, *_OF_A_LIST) or (was_chosen and self._says("<lists_the_other>")):
            return []
        if found := self._names_a_list("<lists_instead>", "<lists_instead_after>"):
            thread = self._title(found)
        elif found := self._names_a_list("<lists_as_well>", "<lists_as_well_after>"):
            return [self._again(thread=self._title(found))]
        elif self._says("<lists_the_other>") and len(others := self._other_lists()) == 1:
            thread = others[0]
        elif self._says("<lists_wrong_list>"):
            thread = ""
        else:
            return []
        return [*_requests(reversing(self.exchanges[0], self.grammar)), self._again(thread=thread or [])]

    def same_list(self) -> list[Request]:
        """ "Read it back", "tick everything off", "change milk to oat milk"."""
        shown, thread = self.last.data.get("threads", []), self._thread()
        if len(shown) != 1 or shown[0]["is_closed"]:
            return []
        if self._says("<lists_reads_that>"):
            return [call(_READ, thread=thread)]
        if self._says("<lists_clears_that>"):
            return [call("clear_list", thread=thread)]
        left = [each["text"] for each in shown[0]["items"] if not each["is_done"]]
        if self._says("<lists_ticks_all>"):
            return [call(_TICK, items=left, thread=thread) if left else call(_READ, thread=thread)]
        if left and self._says("<lists_removes_last>"):
            return [call(_REMOVE, items=left[-1:], thread=thread)]
        # "Change the timer to ten minutes" has the same shape, so what is to go must be on the list.
        swap = [] if self.sentence.search("<lists_mention>") else swapping(self.sentence, thread)
        old = swap[0].call.arguments["items"] if swap and swap[0].call else []
        return swap if all(titles.best(each, dict(enumerate(left)), self.sentence.language) for each in old) else []

    def same_items(self) -> list[Request]:
        """ "Add it", "tick them off": the items that were just spoken of."""
        items = self.last.data.get("changed") or self.last.call.arguments.get("items", [])
        if found := self._says("<lists_adds_that>"):
            if "items" in found.slots:
                return self._add_what_ran_out(listed(self.sentence, *found.slots["items"]))
            thread = (
                self._title(found) if "thread" in found.slots else self._thread() or self._implied_by_the_question()
            )
            # Straight after adding, "that" is something that the device cannot see.
            is_unseen = self.last.call.name == _ADD and "thread" not in found.slots
            return [call(_ADD, items=[] if is_unseen else items, thread=thread)]
        if self.last.call.name in (_ADD, _FIND, _TICK):
            if self._says("<lists_ticks_that>"):
                return [call(_TICK, items=items, thread=self._thread())]
            if found := self._says("<lists_removes_that>"):
                return self._removing(found, items)
        return []

    def other_items(self) -> list[Request]:
        """ "No, oat milk" takes the place of the item that it resembles, or else of the last."""
        found = self._says("<lists_corrects>")
        if not (found and self.last.call.name in _OF_ITEMS and (items := self._plain_items(found))):
            return []
        language, changed = self.sentence.language, self.last.data.get("changed", [])
        hints = listed(self.sentence, *found.slots["wrong"]) if "wrong" in found.slots else items
        words = {word for each in hints for word in titles.gist(each, language)}
        wrong = [each for each in changed if words.intersection(titles.gist(each, language))]
        if not wrong and "wrong" in found.slots:
            is_earlier = self.last.call.name == _ADD
            return [call(_REMOVE, items=hints, thread=self._thread()), self._again(items=items)] if is_earlier else []
        undo = restore_items(self.last, wrong or changed[-len(items) :]) if changed else None
        return [*_requests([undo] if undo else []), self._again(items=items)]

    def more_items(self) -> list[Request]:
        """ "And eggs" does to eggs what was just done."""
        found, name = self._says("<lists_more>"), self.last.call.name
        if not (found and name != "close_thread" and (items := self._plain_items(found))):
            return []
        is_a_question = self.sentence.text.endswith("?") or self.sentence.search("<lists_what_about>")
        if name in _OF_ITEMS:
            return [self._again(items=items)]
        if name == _READ and is_a_question:
            return [call(_FIND, items=items, thread=self._thread())]
        return [call(_ADD, items=items, thread=self._thread())] if name in (_READ, "start_thread") else []

    def _says(self, rule: str) -> Found | None:
        return self.sentence.match(f"<lists_lead> {rule} <lists_trail>")

    def _names_a_list(self, before: str, after: str) -> Found | None:
        """A list's name, with words before it or after it that say why it is named."""
        sentence, topics = self.sentence, self.prompt.topics
        for start, end in (before, f"[{after}]"), ("<lists_before_a_list>", after):
            template = f"<lists_lead> {start} {{thread:<title>}} {end} <lists_trail>"
            found = match_title(sentence, template, 0, len(sentence), topics)
            if found and not sentence.search("<lists_not_a_title>", *found.slots["thread"]):
                return found
        return None

    def _plain_items(self, found: Found) -> list[str]:
        """The items, unless the words may as well be other talk or another request."""
        sentence, span = self.sentence, found.slots["items"]
        if sentence.search("<lists_not_items>", *span):
            return []
        if sentence.match("<lists_a_chore>", *span) and not self._is_of_chores():
            return []
        requests = self.grammar.requests_in(sentence, self.prompt.now, self.prompt.topics)
        return [] if requests else listed(sentence, *span)

    def _removing(self, found: Found, items: list[str]) -> list[Request]:
        """The items, or else what "not the jam" picks out of all that has just been added."""
        if "items" in found.slots:
            named = self.sentence.said(*found.slots["items"])
            results = (each.results[-1] for each in self.exchanges)
            adding = takewhile(lambda each: each.call.name == _ADD, results)
            added = {item: item for each in adding for item in each.data.get("changed", ())}
            items = titles.best(named, added, self.sentence.language)
        return [call(_REMOVE, items=items, thread=self._thread())] if items else []

    def _add_what_ran_out(self, items: list[str]) -> list[Request]:
        return [call(_ADD, items=items, thread=self._thread())] if self._thread() and not self._is_of_chores() else []

    def _is_of_chores(self) -> bool:
        names = (each["name"] for each in self.last.data.get("threads", ()))
        return any(is_of_chores(each, self.sentence.language) for each in names)

    def _implied_by_the_question(self) -> str:
        """What is added after "Do we need eggs?" is to be bought."""
        asked = self.sentence.alone(self.exchanges[0].words)
        return asked.language.replies["first_list"] if asked.search("<lists_runs_out>") else ""

    def _thread(self) -> str:
        """The list that the last call was about, by its id if it found just one."""
        shown = self.last.data.get("threads", [])
        return str(shown[0]["id"] if len(shown) == 1 else self.last.call.arguments.get("thread", ""))

    def _other_lists(self) -> list[str]:
        used = [each["name"] for each in self.last.data.get("threads", ())]
        return [each for each in self.prompt.topics[THREAD] if each not in used]

    def _title(self, found: Found) -> str:
        return title_in(self.sentence, *found.slots["thread"], self.prompt.topics)

    def _again(self, **changes: Any) -> Request:
        last = self.last.call
        # Only adding needs the list that was found: any other item may be on another list.
        arguments = {**last.arguments, "thread": self._thread()} if last.name == _ADD else last.arguments
        return Request("call", call=replace(last, arguments={**arguments, **changes}))


def _requests(calls: list[ToolCall]) -> list[Request]:
    return [Request("call", call=each) for each in calls]
