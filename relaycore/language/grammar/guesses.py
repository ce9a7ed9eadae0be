"""Words that fit no sentence: the classifier names their kind, and that kind's skill finds the parts."""

from dataclasses import replace

from relaycore.language.classifier.ranking import Confidence
from relaycore.language.grammar.dictation import Guess, Request
from relaycore.language.grammar.parser import Grammar
from relaycore.language.names import same_names
from relaycore.language.sentence import Sentence
from relaycore.values import Prompt

#: The kind of "What can you do?", which a refusal suggests if no other is near.
_HELP = "talk.help"


def guess(sentence: Sentence, prompt: Prompt, grammar: Grammar) -> list[Request]:
    """The requests that the words probably are, each marked as a guess."""
    if prompt.guessing == "never":
        return []
    least = Confidence.SURE if prompt.guessing == "if_sure" else Confidence.UNSURE
    for candidate in grammar.classifier.candidates(sentence):
        find_parts = grammar.finders.get(candidate.kind)
        if candidate.confidence >= least and find_parts and (requests := find_parts(sentence, prompt, grammar)):
            is_sure = candidate.confidence == Confidence.SURE and not _has_a_doubtful_name(requests, sentence, prompt)
            return [
                replace(each, kind=grammar.declared_kind(each) or candidate.kind, guess=_grade(each, is_sure))
                for each in requests
            ]
    return []


def refusal(prompt: Prompt, grammar: Grammar) -> str:
    """Says that it cannot, and suggests something that would work. No suggestion is made twice running."""
    language, cannot = grammar.language, grammar.language.say("cannot")
    if prompt.guessing == "never":
        return cannot
    near = (each.kind for each in grammar.classifier.candidates(Sentence(prompt.words, prompt.names, language)))
    kind = next((each for each in (*near, _HELP) if each in language.examples and each in grammar.kinds), None)
    if kind is None:
        return cannot
    suggestion = language.say("suggest_asking" if kind == _HELP else "suggest", example=language.examples[kind][0])
    return cannot if any(suggestion in each.answer for each in prompt.history) else f"{cannot} {suggestion}"


def _grade(request: Request, is_sure: bool) -> Guess:
    """A skill may mark a request as unsure itself, if it doubts the parts that it found."""
    return request.guess or ("sure" if is_sure else "unsure")


def _has_a_doubtful_name(requests: list[Request], sentence: Sentence, prompt: Prompt) -> bool:
    """Whether a message would go to somebody unknown, or the words name another member who may be the one meant."""
    language = sentence.language
    recipients = {name for each in requests if each.message for name in each.recipients}
    if not recipients:
        return False
    known = [*prompt.names, language.replies["everyone"]]
    named = (sentence.name(each.start) for each in sentence.search_all("<known>"))
    is_known = all(same_names(each, known, language) for each in recipients)
    return not is_known or not all(same_names(each, recipients, language) for each in named)
