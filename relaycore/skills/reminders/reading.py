"""Finds the requests about reminders in an utterance."""

from dataclasses import fields, replace
from datetime import datetime
from typing import Any

from relaycore.language.grammar.dictation import Request
from relaycore.language.grammar.parser import Grammar
from relaycore.language.grammar.timing import When
from relaycore.language.pack import Language
from relaycore.language.schedules import find_schedule, read_schedule
from relaycore.language.sentence import Found, Sentence
from relaycore.language.times import as_local_iso
from relaycore.skills.reminders import searches
from relaycore.skills.reminders.drafts import REMIND, Draft, Reader, Span
from relaycore.skills.reminders.listing import JUST_TOLD
from relaycore.values import Prompt, ToolCall, Topics

#: The intent of a message, whose grammar finds the recipients of a reminder too.
MESSAGE = "message"
#: The fields of a `Request` that do not say who it is for.
_NOT_WHO = ("intent", "message", "when")


def read(sentence: Sentence, now: datetime, topics: Topics, grammar: Grammar) -> list[Request]:
    if not sentence.search("<reminders_hint>"):
        return []
    if not (opening := sentence.search("<reminders_opens>")):
        return searches.read(sentence, now, topics, grammar)
    if twice := _with_a_second_time(sentence, opening, now, topics, grammar):
        return twice
    start, earlier = _requests_before(sentence, opening, now, topics, grammar)
    if not _is_asked_for(sentence, start, opening.start):
        return searches.read(sentence, now, topics, grammar)
    end, later = _requests_after(sentence, opening, now, topics, grammar)
    if sentence.search("<never_mind> <sign_off>* <end>", opening.end, end):
        return [*earlier, Request("never_mind"), *later] if "others" not in opening.slots else []
    request = _request(sentence, start, opening, end, now, topics, grammar)
    if request is None and "others" in opening.slots and any(isinstance(each, Draft) for each in later):
        # "Remind Leo to floss, and remind me at five to…": the first is a message.
        return [*earlier, *grammar.requests_in(sentence.alone(sentence.said(start, end)), now, topics), *later]
    return [*earlier, request, *later] if request else searches.read(sentence, now, topics, grammar)


def find_parts(sentence: Sentence, prompt: Prompt, grammar: Grammar) -> list[Request]:
    """For free wording that has been taken for setting a reminder."""
    opening = sentence.search("<reminders_opens>") or sentence.search("<reminders_loosely_opens>")
    start, end = (opening.start, opening.end) if opening else (0, 0)
    if sentence.search("<reminders_no_request> | <reminders_other_matter> | <start> <known> <pause>"):
        return []
    if opening and sentence.match("<reminders_asks_a_fact>", end):
        return []
    if sentence.search("<known>", start, end) or sentence.match("<reminders_may_be_for>", end):
        # The reminder may be for them, and is not to go to the speaker.
        draft = Draft(REMIND, is_for_speaker=False, is_for_others=True, needs_asking=True)
    else:
        draft = Draft(REMIND)
    first = sentence.skip("<courtesy>", end)
    last = sentence.skip_back("<reminders_sign_off>", first, len(sentence))
    return [Reader(sentence, prompt.now, draft).read(0, (start, first), last)]


def addressed_as(draft: Draft, message: Request) -> Draft:
    """The draft, for those whom the message is for."""
    who: dict[str, Any] = {each.name: getattr(message, each.name) for each in fields(Request)}
    return replace(draft, **{name: value for name, value in who.items() if name not in _NOT_WHO})


def _request(
    sentence: Sentence, start: int, opening: Found, end: int, now: datetime, topics: Topics, grammar: Grammar
) -> Request | None:
    slots, end = opening.slots, sentence.skip_back("<reminders_sign_off>", opening.end, end)
    if sentence.match("<reminders_asks_a_fact>", opening.end, end):
        return None
    is_for_others = "others" in slots
    blank = Draft(REMIND, is_for_speaker="me" in slots or not is_for_others, is_for_us="us" in slots)
    reader = Reader(sentence, now, replace(blank, is_for_others=is_for_others and not blank.is_for_speaker))
    draft = reader.read(start, (opening.start, opening.end), end, slots.get("words"))
    if "all" in slots:
        return replace(draft, is_for_others=True, recipients=(sentence.language.replies["everyone"],))
    if is_for_others:
        if not (draft.is_for_speaker or _has_a_time(draft, sentence, now)):
            return None
        return _for_others(
            draft, _without(sentence, start, end, [*reader.times, slots.get("me")]), now, topics, grammar
        )
    again = "<reminders_again> | <reminders_of_that>" if topics[JUST_TOLD] else "<reminders_again>"
    if not draft.message and sentence.search(again, opening.start, end):
        is_vague = sentence.alone(draft.time).match("<reminders_later> <end>")
        return Request(
            "call", call=ToolCall("snooze_reminder", {"when": "" if is_vague else draft.time or draft.unread})
        )
    # People also say "tell me to stop" and "remind me of her name", and mean no reminder.
    needs_a_time = "timed" in slots or sentence.match("<reminders_may_ask_a_fact>", opening.end, end)
    return draft if not needs_a_time or draft.time or draft.event else None


def _with_a_second_time(
    sentence: Sentence, opening: Found, now: datetime, topics: Topics, grammar: Grammar
) -> list[Request]:
    """ "At two to take my pills, and again at eight" is the same reminder twice. "No, at eight" moves it."""
    joint = "<reminders_and_again> | <pause> {corrects:<correction> <correction>*} &<word>"
    if not (again := sentence.search(joint, opening.end)):
        return []
    rest = sentence.after(again.end)
    if not (time := find_schedule(rest, now)) or rest.alone(time.rest(rest)).search("!<reminders_sign_off> <word>"):
        return []
    requests = read(sentence.alone(sentence.said(0, again.start)), now, topics, grammar)
    if not (requests and isinstance(first := requests[-1], Draft) and first.time):
        return []
    if "corrects" in again.slots:
        return [*requests[:-1], replace(first, time=_corrected(first.time, time.words, now, sentence.language))]
    return [*requests, replace(first, time=_following(first.time, time.words, now, sentence.language))]


def _corrected(first: str, second: str, now: datetime, language: Language) -> str:
    """The second time, with what it lacks taken from the first."""
    moved = read_schedule(second, now, language, earlier=first, corrects=read_schedule(first, now, language).at)
    return second if moved.problem else moved.argument


def _following(first: str, second: str, now: datetime, language: Language) -> str:
    """The second time, which repeats as the first does, or else is counted from it."""
    earlier = read_schedule(first, now, language)
    if earlier.repeat or not earlier.at:
        later = read_schedule(second, now, language, earlier=first)
        return second if later.problem else later.argument
    later = read_schedule(second, earlier.at, language)
    return as_local_iso(later.at) if later.at and not (later.has_day or later.repeat) else second


def _has_a_time(draft: Draft, sentence: Sentence, now: datetime) -> bool:
    """One that is not understood is left to messages, which offer to pass the words on at once."""
    if not draft.time:
        return False
    problem = read_schedule(draft.time, now, sentence.language).problem
    repeats = sentence.alone(draft.time).search("<repeats>") is not None
    return repeats or problem == "too_far" or not (problem or draft.unread)


def _for_others(draft: Draft, timeless: Sentence, now: datetime, topics: Topics, grammar: Grammar) -> Draft | None:
    """Without its time it is a message, which is read with all the care that a recipient needs."""
    requests = grammar.requests_in(timeless, now, topics)
    if [each.intent for each in requests] != [MESSAGE]:
        return replace(draft, is_for_others=True, needs_asking=True) if requests else None
    message = requests[0]
    # It has taken off what was no part of the words, such as "…, I mean Hannah".
    is_trimmed = message.message in draft.message and message.message not in ("", draft.message.partition(" ")[2])
    text = message.message if is_trimmed and message.when == When() else draft.message
    return replace(addressed_as(draft, message), message=text, is_for_others=True)


def _without(sentence: Sentence, start: int, end: int, spans: list[Span | None]) -> Sentence:
    edges = [start, *(edge for each in sorted(filter(None, spans)) for edge in each), end]
    kept = (sentence.said(*each) for each in zip(edges[::2], edges[1::2], strict=True))
    return sentence.alone(" ".join(filter(None, kept)))


def _is_asked_for(sentence: Sentence, start: int, opening: int) -> bool:
    """Not so in "You always remind me of her", "Did I set a reminder?" or "Tell Leo to remind me"."""
    if opening and sentence.match("<reminders_other_matter>", start):
        return False
    start = sentence.skip("<courtesy>", start, opening)
    end = sentence.skip_back("<courtesy>", start, opening)
    if start >= end or sentence.match("<reminders_purpose>", start, end):
        return True
    if sentence.match("<addresses_a_person> <end>", start, end) or sentence.search("<quoting> <end>", start, end):
        return False
    if sentence.search("<reminders_in_a_message>", start, end):
        return False
    if sentence.match("<pause>", end) or sentence.search("<ends_a_clause> <end>", start, end):
        return True
    return not sentence.search("(<governs_a_verb> | <reminders_governs>) <end>", start, end)


def _requests_before(
    sentence: Sentence, opening: Found, now: datetime, topics: Topics, grammar: Grammar
) -> tuple[int, list[Request]]:
    """Where the reminder begins, and what was asked before it: "Add milk to the list, and at five remind me…"."""
    for joint in reversed([*sentence.search_all("<reminders_joint>", min(1, opening.start), opening.start)]):
        time = find_schedule(sentence, now, joint.end, opening.start) if joint.end < opening.start else None
        lead = sentence.alone(
            time.rest(sentence, joint.end, opening.start) if time else sentence.said(joint.end, opening.start)
        )
        if lead.skip("<courtesy>", 0) == len(lead):
            requests = grammar.requests_in(sentence.alone(sentence.said(0, joint.start)), now, topics)
            if _are_meant(requests, grammar):
                return joint.end, requests
    return 0, []


def _requests_after(
    sentence: Sentence, opening: Found, now: datetime, topics: Topics, grammar: Grammar
) -> tuple[int, list[Request]]:
    """Where the reminder ends, and what is asked after it. In "to phone home and tell Mom" it has not ended."""
    joints = sentence.search_all("<reminders_joint> &<reminders_next_request>", min(opening.end + 1, len(sentence)))
    more = sentence.search("<reminders_one_more>", opening.end)
    if more and sentence.search("<reminders_link>", opening.end, more.start):
        again = f"{sentence.said(opening.start, opening.end)} {sentence.said(more.end, len(sentence))}"
        requests = grammar.requests_in(sentence.alone(again), now, topics)
        if requests and isinstance(requests[0], Draft) and requests[0].time:
            return more.start, requests
    if joint := next(joints, None):
        rest = sentence.after(joint.end)
        # In "Tomorrow remind me to shop and remind Dad to cook", the day goes for both.
        lead = find_schedule(sentence, now, 0, opening.start) if opening.start and joint.end > joint.start else None
        if lead and rest.match("<reminders_shares_a_time>") and not find_schedule(rest, now):
            rest = rest.alone(f"{lead.words} {rest.text}")
        requests = grammar.requests_in(rest, now, topics)
        if _are_meant(requests, grammar):
            return joint.start, requests
    return len(sentence), []


def _are_meant(requests: list[Request], grammar: Grammar) -> bool:
    return any(each.intent not in (*grammar.language.small_talk_intents, "loose_call") for each in requests)
