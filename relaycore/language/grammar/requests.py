"""Finds the requests that are known by their opening words, wherever they stand in an utterance."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime

from relaycore.language.grammar.dictation import Draft, Request, addressed
from relaycore.language.grammar.timing import When, clauses, sets_a_time
from relaycore.language.grammar.urgency import without_urgency
from relaycore.language.pack import Form
from relaycore.language.sentence import Found, Sentence

#: The slots that say who a message is for.
_ADDRESSEES = {"to", "pronoun", "relative", "everyone"}


def spoken_requests(sentence: Sentence, forms: Sequence[Form], now: datetime) -> list[Request]:
    plain, is_urgent = without_urgency(sentence)
    requests = _requests(plain, forms, now) if is_urgent else []
    if not (messages := [each for each in requests if each.intent in sentence.language.dictated_intents]):
        return _requests(sentence, forms, now)
    # Of several messages it is the one that says so, or else the nearest to the words that did.
    nearest = messages[0] if sentence.match("<courtesy>* <urgency>") else messages[-1]
    urgent = next((each for each in messages if without_urgency(plain.alone(each.message))[1]), nearest)
    return [replace(each, is_urgent=True) if each.message == urgent.message else each for each in requests]


def _requests(sentence: Sentence, forms: Sequence[Form], now: datetime) -> list[Request]:
    for last_resort in (False, True):
        if requests := list(_read(sentence, [form for form in forms if form.last_resort == last_resort], now)):
            return requests
    return []


def _read(sentence: Sentence, forms: list[Form], now: datetime) -> Iterator[Request]:
    openings = sorted(_openings(sentence, forms), key=lambda opening: opening[1].start)
    writing = [found for form, found in openings if form.dictates]
    position, previous = 0, None
    for form, found in openings:
        if found.start < position:
            continue
        if not form.dictates:
            request, position = addressed(form.intent, sentence, found.slots), found.end
        elif (preface := _preface(sentence, position, found.start)) is not None:
            later = writing[bisect_left(writing, found.end, key=lambda each: each.start) :]
            end, position, retracted = _end_of_message(sentence, found.end, later)
            request = Draft(sentence, form, found, now).read(preface, end)
            if request.pronoun and previous and not request.recipients and _names_somebody(previous):
                request = _for_the_same(request, previous)
            elif previous and (
                (previous.intent == "retracted" and not request.message)
                or sentence.match("<the_same> <end>", found.end, end)
            ):
                request = replace(request, message=previous.message)
            if previous and request.when == When():
                is_one_sentence = previous.when.leads and not sentence.search("<start>", preface[0], found.start)
                if is_one_sentence or sentence.match("<the_same> <end>", found.end, end):
                    request = replace(request, intent=previous.when.refusal or request.intent, when=previous.when)
            if retracted:
                previous = replace(request, intent="retracted")
                continue
        else:
            continue
        yield (previous := request)


def _names_somebody(request: Request) -> bool:
    return request.is_addressed or request.needs_asking


def _for_the_same(request: Request, previous: Request) -> Request:
    return replace(
        request,
        recipients=previous.recipients,
        described=previous.described,
        own_relative=previous.own_relative,
        needs_asking=previous.needs_asking,
    )


def _openings(sentence: Sentence, forms: list[Form]) -> Iterator[tuple[Form, Found]]:
    for form in forms:
        for found in sentence.search_all(form.opens):
            is_for_nobody = "to" in found.slots and sentence.match("<no_person>", found.slots["to"][0])
            if not (is_for_nobody or (form.unless and _is_qualified(sentence, found, form.unless))):
                yield form, found


def _is_qualified(sentence: Sentence, opening: Found, rule: str) -> bool:
    """Whether the rule is found around the opening, as in "In Tokyo, what time is it?" or "the date next Friday"."""
    before = clauses(sentence, 0, sentence.skip_back("<courtesy>", 0, opening.start))[-1:]
    after = sentence.search("<next_statement> | <end>", opening.end)
    spans = [each for each in before if sets_a_time(sentence, *each)]
    spans.append((opening.end, after.start if after else len(sentence)))
    return any(sentence.search(rule, *span) for span in spans)


def _preface(sentence: Sentence, start: int, opening: int) -> tuple[int, int] | None:
    """What stands before a message's opening. None if it shows that no request is being made."""
    start = sentence.skip("<courtesy>", start, opening)
    end = sentence.skip_back("<courtesy>", start, opening)
    if start >= end:
        return start, start
    if sentence.match("<addresses_a_person> <end>", start, end) or sentence.search("<quoting> <end>", start, end):
        return None
    if sentence.match("<pause>", end) or sentence.search("<ends_a_clause> <end>", start, end):
        return start, opening
    if sentence.search("<governs_a_verb> <end>", start, end):
        return None
    is_condition = sentence.match("<condition_word>", start, end) or sets_a_time(sentence, start, end)
    if not is_condition and (
        sentence.match("<conjunction>", end) or sentence.search("<ends_with_a_subject>", start, end)
    ):
        return None
    return start, opening


def _end_of_message(sentence: Sentence, start: int, later: Iterable[Found]) -> tuple[int, int, bool]:
    """Where the message ends, where to read on from, and whether the speaker took it back."""
    for opening in later:
        if "pronoun" in opening.slots and sentence.match("<only_a_time>", opening.end):
            continue
        if "pronoun" in opening.slots and sentence.match("<aside>* [<conjunction>] <end>", start, opening.start):
            continue
        hold = (
            sentence.search("<time_of_the_next> <courtesy>* <end>", start + 1, opening.start)
            if start < opening.start
            else None
        )
        end = sentence.skip_back("<courtesy> | <correction>", start, hold.start if hold else opening.start)
        if sentence.search("<sure_correction>", end, opening.start) or sentence.match("<readdresses>", end):
            return end, opening.start, True
        if end > start and opening.slots.keys() & _ADDRESSEES and _opens_another(sentence, start, end, opening):
            return sentence.skip_back("<conjunction>", start, end), end, False
    return len(sentence), len(sentence), False


def _opens_another(sentence: Sentence, start: int, end: int, opening: Found) -> bool:
    """Whether `opening` begins a second message, and is not part of the one from `start` to `end`."""
    if sentence.search("<start>", end, opening.start):
        return True
    if sentence.match("<opens_a_subclause>", start) or sentence.search("<does_it_alone> <stop>", opening.end):
        return False
    if not sentence.search("<conjunction>", end, opening.start):
        return sentence.search("<pause>", end, opening.start) is not None
    if sentence.search("<runs_on>", start, end):
        return False
    # "Tell Leo to eat and ask Grandma" is one errand; "and tell Grandma" is a second message.
    is_errand = sentence.match("<command>", start) and not sentence.search("<pause>", end, opening.start)
    return sentence.match("<relays>" if is_errand else "<also_relays>", opening.start) is not None
