"""What a built-in skill can add to the grammar, beyond sentences that are one tool call each."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import TYPE_CHECKING

from relaycore.language.grammar.dictation import Request
from relaycore.language.grammar.slots import Slot
from relaycore.language.sentence import Found, Sentence
from relaycore.skill import Question
from relaycore.values import Prompt, ToolCall, Topics

if TYPE_CHECKING:
    from relaycore.language.grammar.parser import Grammar

#: Wraps a template, so that it must be all that was said.
WHOLE = "<courtesy>* ({}) <courtesy>* <end>".format


@dataclass(frozen=True)
class Ask:
    """A question about a request, which is not carried out until it is answered."""

    text: str


@dataclass(frozen=True)
class LookUp:
    """A call whose result is needed for the next step, and is not spoken."""

    call: ToolCall


#: One step of carrying a request out. A plain string is said.
Step = str | Ask | ToolCall | LookUp


@dataclass(frozen=True)
class Answer:
    """What was said straight after a question."""

    question: Question
    #: The request that the question was about.
    about: Request
    #: The reply that asked it.
    asked: str
    sentence: Sentence
    #: What the words would be taken for, had nothing been asked.
    requests: list[Request]
    prompt: Prompt
    grammar: "Grammar"


#: Reads a whole utterance. It gives no request if the words are not its skill's.
Reading = Callable[[Sentence, Prompt, "Grammar"], list[Request]]


def _match(sentence: Sentence, template: str, start: int, end: int, topics: Topics) -> Found | None:
    return sentence.match(template, start, end)


@dataclass(frozen=True)
class Understanding:
    #: For each intent of its `[[requests]]` that is more than a fixed reply: the steps that carry it out.
    intents: Mapping[str, Callable[[Request, Prompt, "Grammar"], Iterable[Step]]] = field(default_factory=dict)
    #: How each slot of its `[[forms]]` is read. One that is not here gives its words.
    slots: Mapping[str, Slot] = field(default_factory=dict)
    #: Matches one of its forms, between two words. It can turn down a match that names nothing in this household.
    match: Callable[[Sentence, str, int, int, Topics], Found | None] = _match
    #: Reads a request whose parts may stand anywhere, so that no form can hold it. It goes first, and must be precise.
    read: Callable[[Sentence, datetime, Topics, "Grammar"], list[Request]] = lambda sentence, now, topics, grammar: []
    #: `read` is spared a longer utterance, since it may try each place where that could be split.
    most_words: float = 80
    #: Reads the answer to one of its questions about an intent.
    read_answer: Callable[[Answer], list[Request]] = lambda answer: answer.requests
    #: Reads the answer to "Do you mean this or that?", where it need not be among the question's own words.
    read_choice: Callable[[Answer], list[Request]] | None = None
    #: The kind of request that each intent is, such as "messages.leave". By default it is "SKILL.INTENT".
    kinds: Mapping[str, str] = field(default_factory=dict)
    #: For each kind of request: finds its parts in words that fit no form, and that the classifier takes for that kind.
    find_parts: Mapping[str, Reading] = field(default_factory=dict)
    #: Reads words that lean on the conversation, such as "And eggs". It is tried before the forms.
    follow_up: Reading = lambda sentence, prompt, grammar: []
