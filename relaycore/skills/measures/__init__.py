"""Sums, and conversions between units."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from relaycore.errors import Refusal
from relaycore.hooks import hookimpl
from relaycore.household.callers import Caller
from relaycore.household.home import Home
from relaycore.household.texts import cleaned
from relaycore.language.grammar.dictation import Request
from relaycore.language.grammar.parser import Grammar
from relaycore.language.grammar.understanding import Step, Understanding
from relaycore.language.memo import per_turn
from relaycore.language.pack import Language
from relaycore.language.sentence import Sentence
from relaycore.skill import Skill, tool
from relaycore.skills.measures.arithmetic import Impossible
from relaycore.skills.measures.problems import CHARACTERS, Problem, answer_to, following, problem_in
from relaycore.values import Exchange, Prompt, Topics

_KIND = "measures"
#: In words.
_LONGEST_FOLLOW_UP = 12


@tool(who="anyone", effect="reads", visibility=("model", "app"), request=_KIND)
def calculate(home: Home, caller: Caller, question: str) -> str:
    """Work out a sum or a conversion of up to 200 characters: "(2 + 3) * 4", "15% of 80", "2 cups in ml"."""
    return _answer(problem_in(cleaned(home, question, CHARACTERS), home.language, is_asked=True), home.language)


def _answer(problem: Problem | None, language: Language) -> str:
    try:
        if problem is None:
            raise Impossible("measures_unread")
        return answer_to(problem, language)
    except Impossible as reason:
        raise Refusal(str(reason).removeprefix("measures_"), language.say(str(reason))) from None


@dataclass(frozen=True)
class _Asked(Request):
    problem: Problem | None = None


def _request(problem: Problem | None) -> list[Request]:
    return [_Asked(_KIND, problem=problem)] if problem else []


def _read(sentence: Sentence, now: datetime, topics: Topics, grammar: Grammar) -> list[Request]:
    if not sentence.search("<measures_topic>"):
        return []
    if problem := problem_in(sentence.text, grammar.language):
        return _request(problem)
    # "What's 7 times 8? And add milk to the list."
    another = sentence.search("<another_request>", 1)
    first = _request(problem_in(sentence.said(0, another.start), grammar.language)) if another else []
    rest = grammar.requests_in(sentence.after(another.end), now, topics) if another and first else []
    return [*first, *rest] if rest else []


def _find_parts(sentence: Sentence, prompt: Prompt, grammar: Grammar) -> list[Request]:
    if problem := problem_in(sentence.text, grammar.language, is_asked=True, may_be_amid_talk=True):
        return _request(problem)
    # A chat model, if there is one, can do more than this skill.
    is_last_resort = prompt.guessing == "freely" and sentence.search("<measures_subject>")
    return [_Asked(_KIND)] if is_last_resort else []


def _follow_up(sentence: Sentence, prompt: Prompt, grammar: Grammar) -> list[Request]:
    """ "And times three" may itself lean on the exchanges before, so they are read again in order."""
    if len(sentence) > _LONGEST_FOLLOW_UP:
        return []
    language, problem = grammar.language, None
    for exchange in prompt.history:
        leaning = following(problem, exchange.words, language) if problem else None
        problem = None if exchange.is_chat or exchange.results else leaning or _own_problem(exchange, language)
    return _request(following(problem, sentence.text, language)) if problem else []


def _own_problem(exchange: Exchange, language: Language) -> Problem | None:
    return _earlier_problem((exchange.words, exchange.guessing != "never"), language)


@per_turn
def _earlier_problem(said: tuple[str, bool], language: Language) -> Problem | None:
    """Remembered, since each exchange in the history is read in the light of all those before it."""
    words, may_be_guessed = said
    if not Sentence(words, (), language).search("<measures_topic>"):
        return None
    return problem_in(words, language, is_asked=may_be_guessed, may_be_amid_talk=may_be_guessed)


def _tell(request: Request, prompt: Prompt, grammar: Grammar) -> list[Step]:
    try:
        return [_answer(request.problem if isinstance(request, _Asked) else None, grammar.language)]
    except Refusal as refusal:
        return [str(refusal)]


@hookimpl
def relay_skills() -> list[Skill]:
    understanding = Understanding(
        intents={_KIND: _tell}, kinds={_KIND: _KIND}, read=_read, find_parts={_KIND: _find_parts}, follow_up=_follow_up
    )
    return [Skill("measures", Path(__file__).with_name("languages"), tools=[calculate], internal=[understanding])]
