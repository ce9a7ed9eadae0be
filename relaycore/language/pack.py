"""A language: its words, grammar and replies. loading.py reads one from its files."""

import re
from collections.abc import Callable, Mapping
from functools import cached_property
from itertools import permutations
from pathlib import Path
from string import Formatter
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ImportString

from relaycore.language import pronouncing
from relaycore.language.templates import Templates, fold, unmarked


def _split(text: object) -> list[str]:
    if not isinstance(text, str):
        raise ValueError("write the words in one string, with spaces between them")
    return text.split()


def _joined(choices: object) -> object:
    if isinstance(choices, list) and all(isinstance(each, str) for each in choices):
        return " | ".join(choices)
    return choices


def _usable(rewrite: tuple[re.Pattern[str], str]) -> tuple[re.Pattern[str], str]:
    try:
        rewrite[0].sub(rewrite[1], "")
    except (re.error, IndexError) as error:
        raise ValueError(f"the replacement does not fit its pattern: {error}") from error
    return rewrite


def _whole_day(parts: dict[str, int]) -> dict[str, int]:
    if parts.keys() != {"morning", "afternoon", "evening"}:
        raise ValueError("its keys name rules, and must be morning, afternoon and evening")
    return parts


Words = Annotated[frozenset[str], BeforeValidator(lambda text: [fold(word) for word in _split(text)])]
#: A template, which a file may write as a list of its alternatives.
Choices = Annotated[str, BeforeValidator(_joined)]
Phrases = Annotated[list[Annotated[str, Field(pattern=r"\S")]], Field(min_length=1)]
Rewrites = list[Annotated[tuple[re.Pattern[str], str], AfterValidator(_usable)]]
Gender = Literal["male", "female"]


class _Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Title(_Section):
    """A name that is a place in the family, such as Dad, with the other ways to say it."""

    name: str
    forms: Words
    gender: Gender
    parent: bool = False


class Vocabulary(_Section):
    wake_word: str
    #: Gives an ordinary word's lemmas by part of speech, and nothing for any other.
    dictionary: ImportString[Callable[[str], Mapping[str, tuple[str, ...]]]]
    never_names: Words
    never_names_like: re.Pattern[str]
    names_that_are_words: Words
    honorifics: Words
    auxiliaries: Words
    possessive: re.Pattern[str]
    gerund: re.Pattern[str]
    #: Read at start-up, so that the first real request need not wait for the lexicon and the templates.
    warm_up: list[str]
    titles: list[Title]
    spellings: Rewrites
    #: Each group is said alike, though no rule of `spellings` shows it.
    homophones: list[Annotated[list[str], BeforeValidator(_split)]]
    #: After two names in a row, these show that the two are one person's.
    after_a_name: Words
    #: The same, if the second is an ordinary word with a capital, such as Smith.
    after_a_surname: Words
    outlines: Rewrites
    pronouns: dict[str, Gender]
    #: The language's code in text2num.
    numbers_in: str
    #: What text2num does not read: "half", "a", "dozen".
    amounts: dict[str, float]
    #: The other mark groups thousands.
    decimal_mark: Literal[".", ","] = "."
    #: The places inside a word where it is read as two, as "Pizzatimer" is. A match is left out of both.
    compounds: re.Pattern[str] | None = None
    #: The full stops that end no sentence, as in "am 3. März".
    inner_stops: re.Pattern[str] | None = None

    def lemmas(self, word: str) -> Mapping[str, tuple[str, ...]]:
        """What the dictionary has of a word, however that is written. The lemmas are folded."""
        entries = (self.dictionary(each) for each in dict.fromkeys([unmarked(word), fold(word)]))
        return {part: tuple(map(fold, lemmas)) for part, lemmas in next(filter(None, entries), {}).items()}

    def parts_of(self, word: str) -> list[tuple[int, int]]:
        """The span of each part of a compound, or else of the whole word."""
        joints = self.compounds.finditer(word) if self.compounds else ()
        edges = [0, *(edge for joint in joints for edge in joint.span()), len(word)]
        return [(start, end) for start, end in zip(edges[::2], edges[1::2], strict=True) if start < end]


class Sounds(_Section):
    #: Groups of letters, with spaces between the groups.
    sounds: Annotated[list[str], BeforeValidator(_split)]
    cost: float = Field(gt=0, le=1)


class Pronunciation(_Section):
    """How a name is said. A language that leaves this out has its names compared letter by letter."""

    #: They turn a word into one letter for each sound.
    letters: Rewrites = []
    vowels: str = ""
    #: The sounds that are easily taken for each other, and those that are easily missed.
    alike: list[Sounds] = []
    faint: list[Sounds] = []
    #: The words before a name that open a message, such as "Tell".
    openings: list[str] = []

    @cached_property
    def cost_of_changing(self) -> dict[tuple[str, str], float]:
        groups = ((group, each.cost) for each in reversed(self.alike) for group in each.sounds)
        return {pair: cost for group, cost in groups for pair in permutations(group, 2)}

    @cached_property
    def cost_of_missing(self) -> dict[str, float]:
        return {sound: each.cost for each in reversed(self.faint) for sound in "".join(each.sounds)}


class _Ordered(_Section):
    #: A higher one is tried earlier. Equals are tried as they were loaded: the core's, then each skill's.
    priority: int = 0
    #: The skill that it belongs to, or None for the core. The loader fills it in.
    skill: str | None = None


class Form(_Ordered):
    """One way to open a request. For a message, what follows the opening is the message."""

    intent: str
    opens: Choices
    #: Words that the opening stands for: "thank Leo for the cake" says "thank you for the cake".
    says: str = ""
    asks: bool = False
    #: Whether a message is dictated after the opening.
    dictates: bool = False
    #: Whether people say this to each other as often as to the device.
    is_small_talk: bool = False
    #: Tried only if no other form fits.
    last_resort: bool = False
    #: It is some other request if this is found in the clause before the opening, or in the rest of its own.
    unless: str | None = None


class CallForm(_Ordered):
    """A whole request that is one tool call, or one fixed reply."""

    says: Choices
    tool: str | None = None
    reply: str | None = None
    given: dict[str, Any] = Field({}, alias="with")
    #: Whether its last slot runs on to the end of the utterance.
    dictates: bool = False
    #: Whether people say this to each other too. It is tried last, and never wakes the device.
    is_loose: bool = False
    #: Whether a question mark, with no "could you" before it, makes this a question and no request: "Keys are done?"
    is_statement: bool = False
    #: Whether "for tomorrow" may be left out of it, as it may be of adding to a list.
    is_timeless: bool = False
    #: What the household must have, for the words to mean this, such as "thread" or "plan".
    needs: str | None = None


class Titles(_Section):
    """How the titles of lists, items and tasks are compared."""

    empty_words: Words
    private_words: Words
    synonyms: list[Words]
    #: Each is another thing than its singular.
    distinct_plurals: Words
    pairs: list[str]


class Retelling(_Section):
    second_person: dict[str, str]
    determiners: dict[str, str]
    verbs: dict[str, str]
    negative_command: str
    singular_ending: str


class Calendar(_Section):
    weekdays: list[str] = Field(min_length=7, max_length=7)
    months: list[str] = Field(min_length=12, max_length=12)
    #: The hour at which each part of the day begins, by the rule that names it.
    day_parts: Annotated[dict[str, int], AfterValidator(_whole_day)]
    named_hours: dict[str, int]
    #: In seconds.
    units: dict[str, int]
    #: Other words for a weekday or a month, each with the usual one. Both are folded.
    other_names: dict[str, str] = {}
    #: Whether "6:30" is in the morning, unless the words name another part of the day. "Half past six" may be either.
    has_24_hours: bool = False


class Speech(_Section):
    """How a reply is rewritten for a voice. Captions keep the written form."""

    #: For web and mail addresses. They are applied first, since an address may hold anything.
    addresses: Rewrites
    #: What is read one digit at a time.
    digit_strings: re.Pattern[str]
    #: After these words an emoji stands for a word, and is named.
    before_a_noun: re.Pattern[str]
    rewrites: Rewrites


class Chat(_Section):
    """For a language model."""

    instructions: str
    adviser: str
    speaker_known: str
    speaker_unknown: str
    # These are matched in lower case.
    about_a_message: re.Pattern[str]
    never: list[re.Pattern[str]]
    claims: list[re.Pattern[str]]


class Language(_Section):
    vocabulary: Vocabulary
    pronunciation: Pronunciation
    rules: dict[str, Choices]
    requests: list[Form]
    forms: list[CallForm]
    titles: Titles
    retelling: Retelling
    calendar: Calendar
    speech: Speech
    chat: Chat
    #: By provider, the options that suit the language. The user's own settings override them.
    options: dict[str, dict[str, Any]] = {}
    replies: dict[str, str]
    #: By kind of request, some ways to ask for it. A refusal may suggest the first.
    examples: dict[str, list[str]] = {}
    #: By skill, the kinds that its files give examples of.
    kinds_with_examples: dict[str, list[str]] = {}
    #: By tool or intent, the phrases for "Do you want me to…?", from the most detailed.
    offers: dict[str, list[str]] = {}
    #: The fitted classifier, and the fitted model of where requests end, if the language has them.
    classifier: Path | None = None
    endings: Path | None = None
    #: Why each skill that was left out is "unavailable, because…".
    skill_faults: dict[str, str] = {}

    @cached_property
    def dictated_intents(self) -> frozenset[str]:
        return frozenset(form.intent for form in self.requests if form.dictates)

    @cached_property
    def small_talk_intents(self) -> frozenset[str]:
        return frozenset(form.intent for form in self.requests if form.is_small_talk)

    @cached_property
    def templates(self) -> Templates:
        return Templates(self.rules)

    @cached_property
    def homophone_of(self) -> dict[str, str]:
        """Each group's first spelling, by any of its spellings."""
        return {name: group[0] for group in self.vocabulary.homophones for name in group}

    def fill(self, reply: str, /, **slots: object) -> str:
        """A reply with its slots filled in, and no capital added: for a part of a sentence."""
        return self.replies[reply].format(**slots)

    def say(self, reply: str, /, **slots: object) -> str:
        text = self.fill(reply, **slots)
        return text[:1].upper() + text[1:]

    def say_unconfirmed(self, reply: str, is_typed: bool, is_phoned: bool, /, **slots: object) -> str:
        """A reply that blames an unsure voice or, for words that had no voice, its twin whose name ends in `_typed`.

        On the phone, what is missing is a PIN.
        """
        if is_phoned:
            return self.say("phone_needs_pin")
        return self.say(f"{reply}_typed" if is_typed else reply, **slots)

    def ends_with(self, reply: str, text: str) -> re.Match[str] | None:
        """Whether the text ends with this reply. The match has its slots."""
        pattern, written = "", self.replies[reply]
        if written[:1].islower():
            # `say` gives it a capital.
            pattern, written = f"(?i:{written[0]})", written[1:]
        for words, slot, *_ in Formatter().parse(written):
            pattern += re.escape(words)
            if slot:
                pattern += ".+" if f"(?P<{slot}>" in pattern else f"(?P<{slot}>.+)"
        return re.search(f"{pattern}$", text)

    def series(self, items: list[str], joiner: Literal["and", "or"] = "and") -> str:
        """The items joined, as in "Dad, Mom and Leo"."""
        *others, last = items
        return self.replies[joiner].format(others=", ".join(others), last=last) if others else last

    def aside(self, news: str) -> str:
        """The news after "By the way". A name keeps its capital, and any other first word loses it."""
        first = news.partition(" ")[0]
        return self.say(
            "by_the_way", news=news[:1].lower() + news[1:] if fold(first) in self.vocabulary.never_names else news
        )

    def speakable(self, text: str) -> str:
        """The text as a person would read it out. Every voice is given this."""
        text = rewrite(pronouncing.without_pictures(text, self.speech.before_a_noun), self.speech.addresses)
        return rewrite(self.speech.digit_strings.sub(pronouncing.digit_by_digit, text), self.speech.rewrites).strip()


def rewrite(text: str, rewrites: Rewrites) -> str:
    for pattern, replacement in rewrites:
        text = pattern.sub(replacement, text)
    return text
