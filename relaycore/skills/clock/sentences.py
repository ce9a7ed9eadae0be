"""What the clock adds to the grammar: its questions, their follow-ups, and the answer to "Which city?"."""

from dataclasses import dataclass, replace
from datetime import datetime

from relaycore.errors import Refusal
from relaycore.language.grammar.dictation import Request
from relaycore.language.grammar.parser import Grammar
from relaycore.language.grammar.understanding import WHOLE, Answer, Ask, Step, Understanding
from relaycore.language.sentence import Sentence
from relaycore.skill import Question
from relaycore.skills.clock.answers import answer_to
from relaycore.skills.clock.query import Almanac, Query
from relaycore.skills.clock.questions import amended, query_in
from relaycore.values import Prompt, Topics

_KIND = "clock"
WHICH_CITY = Question("place", reply="clock_ask_city")
#: The intents of the skill's `[[requests]]`, which are about here and now.
_PLAIN = {"time": Query("time"), "date": Query("date")}


@dataclass(frozen=True)
class _Asked(Request):
    query: Query = _PLAIN["time"]


def _request(query: Query | None) -> list[Request]:
    plain = [Request(intent) for intent, each in _PLAIN.items() if each == query]
    return plain or ([_Asked(_KIND, query=query)] if query else [])


def _query_of(request: Request) -> Query | None:
    return request.query if isinstance(request, _Asked) else _PLAIN.get(request.intent)


def _read(sentence: Sentence, now: datetime, topics: Topics, grammar: Grammar) -> list[Request]:
    if not sentence.search("<clock_topic>"):
        return []
    if requests := _request(query_in(sentence, now)):
        return requests
    # "What's the time in Rome? And add milk to the list."
    another = sentence.search("<another_request>", 1)
    first = _request(query_in(sentence.alone(sentence.said(0, another.start)), now)) if another else []
    is_elsewhere = first and isinstance(first[0], _Asked)
    rest = grammar.requests_in(sentence.after(another.end), now, topics) if another and is_elsewhere else []
    return [*first, *rest] if rest else []


def _find_parts(sentence: Sentence, prompt: Prompt, grammar: Grammar) -> list[Request]:
    """Words that stand before or after the question are left out, unless they could be a part of it."""
    starts = [0, *(each.start for each in sentence.search_all("<pause> | <clock_question_opens>"))]
    ends = [len(sentence), *(each.start for each in sentence.search_all("<clock_aside_opens>"))]
    for start, end in ((start, end) for start in starts[:5] for end in ends[:3] if start < end):
        if sentence.search("<clock_is_a_part>", 0, start):
            break
        if query := query_in(sentence.alone(sentence.said(start, end)), prompt.now, is_sure=True):
            return _request(query)
    return []


def _follow_up(sentence: Sentence, prompt: Prompt, grammar: Grammar) -> list[Request]:
    if not prompt.history or not sentence.match("<filler>* <clock_follow_up>"):
        return []
    before = _last_query(prompt, grammar)
    return _request(amended(before, sentence, prompt.now)) if before else []


def _last_query(prompt: Prompt, grammar: Grammar) -> Query | None:
    """What the last exchange asked of the clock, which may itself lean on those before it."""
    query = None
    for exchange in prompt.history:
        sentence = Sentence.of(exchange.words, prompt.names, grammar.language)
        own = _find_parts(sentence, prompt, grammar) if not (exchange.is_chat or exchange.results) else []
        query = _query_of(own[0]) if own else query and amended(query, sentence, prompt.now)
    return query


def _read_answer(answer: Answer) -> list[Request]:
    query, now = _query_of(answer.about), answer.prompt.now
    if answer.sentence.match(WHOLE("<drops_it>")):
        return [Request("left_alone")]
    if answer.requests or not query:
        return answer.requests
    if not (found := answer.sentence.match("<courtesy>* [<clock_in>] <clock_a_place> <courtesy>* <end>")):
        return []
    city = answer.sentence.said(*found.slots["place"]).rstrip("?!")
    almanac = Almanac(now, answer.grammar.language)
    if not almanac.place(city) and not answer.sentence.match("<likely_name>", found.slots["place"][0]):
        return []
    asked_about = almanac.place(query.place)
    is_the_place = asked_about and len(asked_about.offsets(now)) > 1
    return _request(replace(query, place=city) if is_the_place else replace(query, origin=city))


def _tell(request: Request, prompt: Prompt, grammar: Grammar) -> list[Step]:
    query = _query_of(request)
    assert query
    try:
        return [answer_to(query, prompt.now, grammar.language)]
    except Refusal as refusal:
        return [Ask(str(refusal)) if refusal.code == "ask_city" else str(refusal)]


UNDERSTANDING = Understanding(
    intents=dict.fromkeys([*_PLAIN, _KIND], _tell),
    kinds=dict.fromkeys([*_PLAIN, _KIND], _KIND),
    read=_read,
    read_answer=_read_answer,
    find_parts={_KIND: _find_parts},
    follow_up=_follow_up,
)
