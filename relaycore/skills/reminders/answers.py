"""Reads the words that lean on the conversation: answers to questions, corrections, and "What is it?"."""

from dataclasses import replace

from relaycore.language.grammar.dictation import Request
from relaycore.language.grammar.parser import Grammar
from relaycore.language.grammar.questions import WHOLE, put_off
from relaycore.language.grammar.understanding import Answer
from relaycore.language.schedules import find_schedule, read_schedule
from relaycore.language.sentence import Sentence
from relaycore.skill import Question
from relaycore.skills.reminders import searches
from relaycore.skills.reminders.drafts import REMIND, Draft, Reader, before
from relaycore.skills.reminders.listing import CALLED, JUST_SET, JUST_TOLD
from relaycore.skills.reminders.reading import MESSAGE, addressed_as
from relaycore.values import Prompt, ToolCall, ToolResult

QUESTIONS = (
    # These three are asked, and their answers read, as for a message.
    *(Question("who", reply=each) for each in ("ask_who", "ask_who_for", "reminders_ask_us")),
    *(Question("which", reply=each) for each in ("ask_which", "ask_meant")),
    Question("relation", reply="ask_relation"),
    Question("words", reply="reminders_ask_what"),
    Question("time", reply="reminders_ask_when"),
    Question("when", reply="reminders_ask_new_time"),
)
_SETTING = ("set_reminder", "move_reminder", "snooze_reminder")


def read(answer: Answer) -> list[Request]:
    draft = answer.about
    if not isinstance(draft, Draft):
        return answer.requests
    answer = replace(answer, about=(draft := replace(draft, is_answer=True, corrects=None)))
    if answer.question.fills not in ("words", "time"):
        return _with_recipients(answer, draft)
    if answer.question.fills == "time" and (timed := _with_time(answer, draft)):
        return [timed]
    return put_off(answer) or (_with_words(answer, draft) if answer.question.fills == "words" else answer.requests)


def follow_up(sentence: Sentence, prompt: Prompt, grammar: Grammar) -> list[Request]:
    last = prompt.history[-1].results[-1] if prompt.history and prompt.history[-1].results else None
    if last and last.refusal == "ambiguous_reminder":
        return _chosen(sentence, last.call, prompt, grammar)
    if last and last.call.name in _SETTING and not last.refusal:
        if corrected := _moved(sentence, last.data["reminder_id"], prompt) or _readdressed(
            sentence, last, prompt, grammar
        ):
            return corrected
    elif not prompt.history and (ids := prompt.topics[JUST_SET]):
        # "No, at six" is too short to confirm a voice, and so comes with no history.
        return _moved(sentence, ids[-1], prompt)
    if prompt.topics[JUST_TOLD] and (snooze := sentence.match(WHOLE("<reminders_snoozes>"))):
        return [_call("snooze_reminder", when=sentence.said(*snooze.slots.get("when", (0, 0))))]
    if (called := prompt.topics[CALLED]) and sentence.match(WHOLE("<reminders_answers_a_call>")):
        is_theirs = prompt.speaker.state == "confirmed" and prompt.speaker.name in called
        return [_call("get_pending_messages" if is_theirs else "ask_who_is_called")]
    return []


def _with_recipients(answer: Answer, draft: Draft) -> list[Request]:
    sentence = answer.sentence
    if sentence.match(WHOLE("<reminders_only_me>")):
        return [
            replace(addressed_as(draft, Request(REMIND)), is_for_speaker=True, is_for_others=False, is_for_us=False)
        ]
    if me := sentence.search("<reminders_and_me>"):
        sentence, draft = sentence.alone(sentence.replacing(me.start, me.end, "")), replace(draft, is_for_speaker=True)
    # A message's own words are left out of it, so that one that comes back with none is this one.
    as_message = replace(answer, about=replace(draft, intent=MESSAGE, message=""), sentence=sentence)
    requests = answer.grammar.understanding_of(as_message.about).read_answer(as_message)
    return [
        replace(addressed_as(draft, each), is_for_others=True, is_for_us=False)
        if each.intent == MESSAGE and not each.message and each not in answer.requests
        else each
        for each in requests
    ]


def _with_words(answer: Answer, draft: Draft) -> list[Request]:
    """What follows "What should I remind you about?" is the reminder, unless it is plainly a request of its own."""
    sentence, first, others = answer.sentence, next(iter(answer.requests), None), answer.requests[1:]
    if isinstance(first, Draft):
        return [replace(first, time=first.time or draft.time), *others]
    small_talk = (*sentence.language.small_talk_intents, "loose_call")
    if first and (others or first.intent not in small_talk) and not sentence.match("<reminders_is_the_errand>"):
        return answer.requests
    start = sentence.skip("<filler> | <reminders_before_an_answer>", 0)
    end = sentence.skip_back("<reminders_sign_off>", start, len(sentence))
    return [Reader(sentence, answer.prompt.now, draft).read(start, (start, start), end)]


def _with_time(answer: Answer, draft: Draft) -> Draft | None:
    sentence, now, language = answer.sentence, answer.prompt.now, answer.sentence.language
    if sentence.match(WHOLE("<reminders_no_time>")):
        # What was not understood is then said with it.
        unread = draft.unread or draft.time
        is_missing = unread and unread not in draft.message and sentence.alone(unread).search("<reminders_says_more>")
        text = f"{draft.message} {unread[:1].lower()}{unread[1:]}" if is_missing else draft.message
        return replace(draft, message=text, time="", unread="", event="")
    if draft.event and sentence.match(WHOLE("<reminders_at_the_time>")):
        return replace(draft, time=draft.event, event="")
    words = (
        sentence.after(start)
        if (start := sentence.skip("<reminders_before_an_answer>", 0)) < len(sentence)
        else sentence
    )
    if draft.event and (earlier := before(words, read_schedule(draft.event, now, language))):
        return replace(draft, time=earlier, event="")
    alone = read_schedule(words.text, now, language)
    # "Tonight" has nothing to learn from "tomorrow at ten", though "at nine" has.
    leans_on = draft.event if alone.has_hour and not alone.has_day else ""
    schedule = read_schedule(words.text, now, language, earlier=", ".join([draft.time, draft.unread, leans_on]))
    if schedule.problem != "unclear":
        return replace(draft, time=schedule.words, unread="", event="")
    is_another_try = find_schedule(words, now) or sentence.match("<courtesy>* <reminders_when_or_where>")
    return replace(draft, unread=words.said(0, len(words))) if is_another_try and not answer.requests else None


def _moved(sentence: Sentence, reminder: str, prompt: Prompt) -> list[Request]:
    """ "No, at six", "Make that Saturday", or a time for one that was given none."""
    start = sentence.skip("<reminders_corrects>", 0)
    words = sentence.said(start, sentence.skip_back("<reminders_sign_off> | <reminders_instead>", start, len(sentence)))
    if not words or not (start or sentence.match("<time_opener> | <clock_word> | <repeats>")):
        return []
    is_a_time = read_schedule(words, prompt.now, sentence.language).problem != "unclear"
    found = None if is_a_time else find_schedule(sentence, prompt.now, start)
    # One that is not understood is refused, so that nobody takes it for done.
    is_meant = is_a_time or (found and not sentence.alone(found.rest(sentence, start)).words)
    return [_call("move_reminder", reminder_id=reminder, when=words)] if is_meant else []


def _readdressed(sentence: Sentence, done: ToolResult, prompt: Prompt, grammar: Grammar) -> list[Request]:
    """ "No, Hannah" cancels the reminder that was just set, and sets it again for her."""
    given, found = done.call.arguments, sentence.match("<reminders_readdresses> <courtesy>* <end>")
    if not found or done.call.name != "set_reminder":
        return []
    draft = Draft(REMIND, message=given["words"], time=given.get("when", ""), corrects=done.data["reminder_id"])
    if "others" not in found.slots:
        return [draft]
    words = sentence.language.fill("reminders_as_a_message", who=sentence.said(*found.slots["others"]))
    messages = [each for each in grammar.requests_in(sentence.alone(words), prompt.now) if each.intent == MESSAGE]
    return [replace(addressed_as(draft, each), is_for_speaker=False, is_for_others=True) for each in messages]


def _chosen(sentence: Sentence, refused: ToolCall, prompt: Prompt, grammar: Grammar) -> list[Request]:
    """The refused call again, with the answer to "Which one?"."""
    if sentence.match(WHOLE("<drops_it> | <none_of_them>")):
        return [Request("left_alone")]
    if sentence.match(WHOLE("<reminders_all_of_them>")) and refused.name == "cancel_reminder":
        return [_call(refused.name, **{**refused.arguments, "every": True})]
    if found := sentence.match(WHOLE("[<determiner>] {which:<reminders_ordinal>} [<reminders_one>]")):
        position = searches.position_in(sentence, found.slots["which"][0])
        return [_call(refused.name, **{**refused.arguments, "position": position})]
    if grammar.requests_in(sentence, prompt.now, prompt.topics) or sentence.match("<reminders_no_choice>"):
        return []
    start = sentence.skip("<before_a_choice> | <reminders_before_a_choice>", 0)
    words = sentence.said(start, sentence.skip_back("<after_a_choice> | <reminders_one>", start, len(sentence)))
    described = searches.described(
        sentence.alone(sentence.language.fill("reminders_as_a_search", words=words)), prompt.now
    )
    return [_call(refused.name, **{**refused.arguments, **described})] if described else []


def _call(tool: str, **arguments: object) -> Request:
    return Request("call", call=ToolCall(tool, arguments))
