"""Finds the items of a list that words or ids mean. Only a sure match changes anything."""

from collections.abc import Sequence
from functools import cached_property

from relaycore.errors import Refusal
from relaycore.household.texts import row_id
from relaycore.language import titles
from relaycore.language.pack import Language
from relaycore.skills.lists.records import Item

_MOST_OFFERED = 5


class ItemIndex:
    """Looks items up in one list. Each item's words are worked out once, however many are looked for."""

    def __init__(self, items: Sequence[Item], language: Language) -> None:
        self._items, self._language = items, language
        self._by_id = {row_id(item.text): item for item in items}
        self._by_text = {item.text: item for item in items}

    def same_as(self, text: str) -> Item | None:
        """The one that differs at most in case, number or a word like "the"."""
        return self._by_id.get(text) or self._by_text.get(text) or self._by_key.get(titles.key(text, self._language))

    def find(self, text: str) -> Item | None:
        """The item meant. "Flour" is "a kilo of flour", but "butter" may not be "peanut butter", so that is asked."""
        if item := self.same_as(text):
            return item
        wanted = set(titles.gist(text, self._language))
        # "Apples" are not "apple juice".
        near = [item for item, words in self._words if words and words[-1] in wanted and wanted.issubset(words)]
        language = self._language
        measured = [item for item in near if titles.same(text, titles.less_amount(item.text, language), language)]
        if len(measured) == 1:
            return measured[0]
        if offered := measured or near:
            names = language.series([item.text for item in offered[:_MOST_OFFERED]], "or")
            raise Refusal("ambiguous_item", language.say("ask_thread", names=names))
        return None

    @cached_property
    def _by_key(self) -> dict[str, Item]:
        return {titles.key(item.text, self._language): item for item in self._items}

    @cached_property
    def _words(self) -> list[tuple[Item, tuple[str, ...]]]:
        return [(item, titles.gist(item.text, self._language)) for item in self._items]
