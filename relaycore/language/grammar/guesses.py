"""Words that fit no sentence: the classifier names their kind, and that kind's skill finds the parts."""

from dataclasses import replace

from relaycore.language.classifier.ranking import Candidate, Confidence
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
        if candidate.confidence < least or candidate.kind not in grammar.finders:
            continue
        requests = grammar.finders[candidate.kind](sentence, prompt, grammar)
        if requests and not _is_too_thin(candidate, requests, prompt, grammar):
            grade = _grade(candidate, requests, sentence, prompt)
            return [_marked(each, candidate.kind, grade, grammar) for each in requests]
    return []


def refusal(prompt: Prompt, grammar: Grammar) -> str:
    """Says that it cannot, and suggests something that would work. No suggestion is made twice running."""
    language, cannot = grammar.language, grammar.language.say("cannot")
    if prompt.guessing == "never":
        return cannot
    near = (each.kind for each in grammar.classifier.candidates(Sentence.of(prompt.words, prompt.names, language)))
    kind = next((each for each in (*near, _HELP) if _is_worth_suggesting(each, prompt, grammar)), None)
    if kind is None:
        return cannot
    suggestion = language.say(
        "refusal_suggests_help" if kind == _HELP else "refusal_suggests", example=language.examples[kind][0]
    )
    return cannot if any(suggestion in each.answer for each in prompt.history) else f"{cannot} {suggestion}"


def _is_too_thin(candidate: Candidate, requests: list[Request], prompt: Prompt, grammar: Grammar) -> bool:
    """Whether a weak guess has also found little, so that a refusal or a chat model would answer better."""
    if not candidate.is_fitted and prompt.guessing == "if_sure":
        # One rare word can make a likeness.
        return any(each.call and grammar.about_what_is_missing(each) for each in requests)
    only_declines = not any(each.call or each.intent in grammar.intents or each.when.vague for each in requests)
    return candidate.confidence < Confidence.SURE and only_declines and bool(grammar.effects_of(candidate.kind))


def _is_worth_suggesting(kind: str, prompt: Prompt, grammar: Grammar) -> bool:
    """Nobody needs to be told that they could say "hello"."""
    language = grammar.language
    if kind not in grammar.kinds or kind not in language.examples:
        return False
    requests = grammar.requests_in(Sentence(language.examples[kind][0], (), language), prompt.now)
    return not any(each.intent in language.small_talk_intents for each in requests)


def _grade(candidate: Candidate, requests: list[Request], sentence: Sentence, prompt: Prompt) -> Guess:
    """A bag of words hardly tells "I need an alarm" from "I won't need an alarm", and a few examples tell less."""
    is_sure = candidate.is_fitted and candidate.confidence == Confidence.SURE
    is_doubtful = sentence.match("<may_ask_nothing>") or _has_a_doubtful_name(requests, sentence, prompt)
    return "sure" if is_sure and not is_doubtful else "unsure"


def _marked(request: Request, kind: str, grade: Guess, grammar: Grammar) -> Request:
    """What the skill itself says of the request stands: it may doubt the parts that it found."""
    return replace(request, kind=request.kind or grammar.declared_kind(request) or kind, guess=request.guess or grade)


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
