""" "What can you do?" and "How do I set a timer?", answered from the language files of the skills that run."""

from datetime import datetime
from itertools import chain

from relaycore.language.grammar.dictation import Request
from relaycore.language.grammar.parser import Grammar
from relaycore.language.grammar.understanding import Step
from relaycore.language.pack import Language
from relaycore.language.sentence import Sentence
from relaycore.language.templates import fold
from relaycore.values import Prompt, Topics

#: These are named first, in this order.
_MOST_USED = ("messages", "timers", "reminders", "lists")
#: People remember little of a longer list that they only hear.
_NAMED_IN_A_SENTENCE = 4
#: The rule that asks for each last word of a kind, as in "timers.cancel". Any other topic gets its skill's first kind.
_DEEDS = {"cancel": "<talk_to_cancel>", "read": "<talk_to_read>"}


def tell(request: Request, prompt: Prompt, grammar: Grammar) -> list[Step]:
    language, phrases = grammar.language, [*_abilities(grammar).values()]
    if not phrases:
        return [language.say("help_nothing")]
    first, more = phrases[:_NAMED_IN_A_SENTENCE], phrases[_NAMED_IN_A_SENTENCE:]
    also = language.fill("help_also", abilities=_listed(more, grammar)) if more else ""
    return [" ".join(language.say("help", abilities=_listed(first, grammar), also=also).split())]


def about_a_topic(sentence: Sentence, now: datetime, topics: Topics, grammar: Grammar) -> list[Request]:
    """Only if the words are about something that a skill does. "How do I poach an egg?" is left for a chat model."""
    if not (found := sentence.match("<talk_how_to>")):
        return []
    language, (first, last) = grammar.language, found.slots["topic"]
    # The verb of "set a timer" is in many requests that are about something else.
    subject = _lemmas(sentence.said(min(first + 1, last - 1), last), language)
    abilities = _abilities(grammar)
    named = (skill for skill in abilities if _lemmas(skill, language) & subject)
    described = (skill for skill, says in abilities.items() if _lemmas(_less_its_verb(says), language) & subject)
    skill = next(chain(named, described), None)
    examples = {kind: each for kind, each in language.examples.items() if kind.partition(".")[0] == skill}
    if not examples:
        return []
    wanted = (f"{skill}.{deed}" for deed, rule in _DEEDS.items() if sentence.search(rule, first, last))
    kind = next((each for each in wanted if each in examples), next(iter(examples)))
    # Only a kind's first example is sure to work, so another is given only if the grammar reads it.
    on_the_subject = (each for each in examples[kind] if subject & _lemmas(each, language))
    working = (each for each in on_the_subject if grammar.requests_in(sentence.alone(each), now, topics))
    return [Request("help_with", message=next(working, examples[kind][0]))]


def give_example(request: Request, prompt: Prompt, grammar: Grammar) -> list[Step]:
    return [grammar.language.say("help_with", example=request.message)]


def _abilities(grammar: Grammar) -> dict[str, str]:
    """What each skill says that it can do, by its name."""
    replies, skills = grammar.language.replies, dict.fromkeys([*_MOST_USED, *grammar.skill_names])
    return {
        each: replies[f"help_{each}"] for each in skills if each in grammar.skill_names and f"help_{each}" in replies
    }


def _less_its_verb(ability: str) -> str:
    """A phrase that begins with a capital, as "Listen führen" does, begins with its noun."""
    return ability if ability[:1].isupper() else ability.partition(" ")[2]


def _listed(phrases: list[str], grammar: Grammar) -> str:
    """With a pause before the last, since a phrase may have an "and" of its own."""
    *others, last = phrases
    return grammar.language.fill("help_series", others=", ".join(others), last=last) if others else last


def _lemmas(text: str, language: Language) -> set[str]:
    """The words that carry its meaning, each in its dictionary form."""
    vocabulary = language.vocabulary
    words = {each for each in text.split() if fold(each) not in vocabulary.never_names}
    return {lemma for word in words for lemmas in ([fold(word)], *vocabulary.lemmas(word).values()) for lemma in lemmas}
