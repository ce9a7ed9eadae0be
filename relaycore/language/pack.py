"""A language's folder: its words, grammar and replies."""

import re
from collections.abc import Callable, Mapping
from functools import cache, cached_property
from pathlib import Path
from string import Formatter
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ImportString

from relaycore.errors import ConfigError
from relaycore.files import choose_from, read_toml
from relaycore.language import pronouncing
from relaycore.language.templates import compile_template, fold

Words = Annotated[frozenset[str], BeforeValidator(lambda text: [fold(word) for word in text.split()])]
Choices = Annotated[str, BeforeValidator(lambda value: value if isinstance(value, str) else " | ".join(value))]
Rewrites = list[tuple[re.Pattern[str], str]]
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
    #: Read at start-up, so that the first real request need not wait for the grammar to be compiled.
    warm_up: list[str]
    titles: list[Title]
    spellings: Rewrites
    #: Each group is said alike, though no rule of `spellings` shows it.
    homophones: list[Annotated[list[str], BeforeValidator(str.split)]]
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


class Form(_Section):
    """One way to open a request. For a message, what follows the opening is the message."""

    intent: str
    opens: Choices
    #: Words that the opening stands for: "thank Leo for the cake" says "thank you for the cake".
    says: str = ""
    asks: bool = False
    #: Tried only if no other form fits.
    last_resort: bool = False
    #: It is some other request if this is found in the clause before the opening, or in the rest of its own.
    unless: str | None = None


class CallForm(_Section):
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
    #: What the household must have, for the words to mean this.
    needs: Literal["thread", "routine", "plan"] | None = None


class Errands(_Section):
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
    weekdays: list[str]
    months: list[str]
    #: The hour at which each part of the day begins, by the rule that names it.
    day_parts: dict[str, int]
    named_hours: dict[str, int]
    #: In seconds.
    units: dict[str, int]


class Speech(_Section):
    """How a reply is rewritten for a voice. Captions keep the written form."""

    #: Applied first, since an address may hold anything.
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
    rules: dict[str, Choices]
    requests: list[Form]
    forms: list[CallForm]
    errands: Errands
    retelling: Retelling
    calendar: Calendar
    speech: Speech
    chat: Chat
    replies: dict[str, str]

    @cached_property
    def pattern(self) -> Callable[[str], re.Pattern[str]]:
        return cache(lambda template: compile_template(template, self.rules))

    @cached_property
    def homophone_of(self) -> dict[str, str]:
        """Each group's first spelling, by any of its spellings."""
        return {name: group[0] for group in self.vocabulary.homophones for name in group}

    def say(self, reply: str, /, **slots: object) -> str:
        text = self.replies[reply].format(**slots)
        return text[:1].upper() + text[1:]

    def ends_with(self, reply: str, text: str) -> re.Match[str] | None:
        """Whether the text ends with this reply. The match has its slots."""
        parts = Formatter().parse(self.replies[reply])
        pattern = "".join(re.escape(words) + (f"(?P<{slot}>.+)" if slot else "") for words, slot, *_ in parts)
        return re.search(f"{pattern}$", text)

    def series(self, items: list[str], joiner: Literal["and", "or"] = "and") -> str:
        """ "Dad, Mom and Leo"."""
        *others, last = items
        return self.replies[joiner].format(others=", ".join(others), last=last) if others else last

    def aside(self, news: str) -> str:
        """ "By the way, ...". A name keeps its capital, and any other first word loses it."""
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


@cache
def load_language(code: str) -> Language:
    files = sorted(Path(__file__).parent.glob("*/*.toml"))
    if code not in (codes := {path.parent.name for path in files}):
        raise ConfigError(f"language: there is no {code!r}. {choose_from(codes)}")
    sections: dict[str, Any] = {}
    for name, section in (each for path in files if path.parent.name == code for each in read_toml(path).items()):
        sections[name] = (
            sections.get(name, []) + section if isinstance(section, list) else sections.get(name, {}) | section
        )
    return Language.model_validate(sections)
