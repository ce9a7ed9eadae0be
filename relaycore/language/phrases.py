"""Replies that are chosen where no language is at hand, and put into words later."""

from collections.abc import Mapping

from relaycore.errors import Refusal


class Phrase:
    """The name of a reply, with the values of its slots. A value may be another phrase."""

    def __init__(self, reply: str, /, **slots: object) -> None:
        self._reply, self._slots = reply, slots

    def worded(self, replies: Mapping[str, str]) -> str:
        slots = {name: each.worded(replies) if isinstance(each, Phrase) else each for name, each in self._slots.items()}
        return replies[self._reply].format(**slots)


class PhrasedRefusal(Refusal):
    """A refusal that is worded again, in the household's language, if a tool raises it."""

    def __init__(self, code: str, phrase: Phrase, replies: Mapping[str, str]) -> None:
        super().__init__(code, phrase.worded(replies))
        self.phrase = phrase
