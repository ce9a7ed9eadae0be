"""Reads the words that lean on what has just happened: "No, at six", and "What is it?" after a call."""

from dataclasses import replace

from relaycore.language.grammar.dictation import Request
from relaycore.language.grammar.parser import Grammar
from relaycore.language.grammar.understanding import WHOLE
from relaycore.language.grammar.undo import UNDO
from relaycore.language.schedules import find_schedule, read_schedule
from relaycore.language.sentence import Found, Sentence
from relaycore.skills.reminders.drafts import REMIND, Draft, Reader
from relaycore.skills.reminders.listing import CALLED, JUST_SET, JUST_TOLD
from relaycore.skills.reminders.reading import MESSAGE, addressed_as
from relaycore.values import Prompt, ToolCall, ToolResult

_SETTING = ("set_reminder", "move_reminder", "snooze_reminder")


def read(sentence: Sentence, prompt: Prompt, grammar: Grammar) -> list[Request]:
    if requests := _about_the_one_read_out(sentence, prompt) or _correction(sentence, prompt, grammar):
        return requests
    if prompt.topics[JUST_TOLD] and (requests := _about_the_one_told(sentence)):
        return requests
    if (called := prompt.topics[CALLED]) and sentence.match(
        WHOLE("<reminders_answers_a_call> [<reminders_endearment>]")
    ):
        is_theirs = prompt.speaker.state == "confirmed" and prompt.speaker.name in called
        return [_call("get_pending_messages" if is_theirs else "ask_who_is_called")]
    return []


def _about_the_one_told(sentence: Sentence) -> list[Request]:
    if found := sentence.match(WHOLE("<reminders_snoozes>")):
        return [_call("snooze_reminder", when=sentence.said(*found.slots.get("when", (0, 0))))]
    if found := sentence.match(WHOLE("<reminders_skips_it>")):
        return [_call("cancel_reminder", set_for=sentence.said(*found.slots["when"]), only_once=True)]
    return [Request("reminders_good", kind="talk.pleasantry")] if sentence.match(WHOLE("<reminders_is_done>")) else []


def _about_the_one_read_out(sentence: Sentence, prompt: Prompt) -> list[Request]:
    """After "When is my vet reminder?", "cancel it" is about that one, and not the one that was last set."""
    results = (each for exchange in prompt.history[-1:] for each in exchange.results[-1:])
    listed = [each["reminder_id"] for result in results for each in result.data.get("reminders", ())]
    if listed and sentence.match(WHOLE("<reminders_cancels_it>")):
        return [_call("cancel_reminder", reminder_ids=listed) if len(listed) == 1 else _call("cancel_reminder")]
    return _moved(sentence, listed[0], prompt) if len(listed) == 1 and sentence.search("<reminders_changes_it>") else []


def _correction(sentence: Sentence, prompt: Prompt, grammar: Grammar) -> list[Request]:
    if not prompt.history:
        # "No, at six" is too short to confirm a voice, and so comes with no history.
        return _moved(sentence, prompt.topics[JUST_SET][-1], prompt) if prompt.topics[JUST_SET] else []
    results = [each for exchange in prompt.history for each in exchange.results]
    # A time that was refused leaves the reminder in hand.
    done = [each for each in results if not (each.refusal and each.call.name == "move_reminder")]
    if not done or done[-1].call.name not in _SETTING or done[-1].refusal:
        return []
    # After other talk, "And tomorrow?" is about that, while "Make it six" can only be about the reminder.
    if not (prompt.history[-1].results or sentence.search("<reminders_changes_it>")):
        return []
    last = done[-1]
    if sentence.match(WHOLE("<reminders_takes_it_back>")):
        return [Request(UNDO)]
    return _moved(sentence, last.data["reminder_id"], prompt) or _set_again(sentence, last, prompt, grammar)


def _moved(sentence: Sentence, reminder: str, prompt: Prompt) -> list[Request]:
    """ "No, at six", "Make that Saturday", or a time for one that was given none."""
    start = sentence.skip("<reminders_corrects>", 0)
    words = sentence.said(start, sentence.skip_back("<reminders_sign_off> | <reminders_instead>", start, len(sentence)))
    if not words or not (start or sentence.match("<time_opener> | <clock_word> | <repeats> | <reminders_shift>")):
        return []
    problem = read_schedule(words, prompt.now, sentence.language, prefers_morning=True).problem
    is_a_time = problem != "unclear" or sentence.match("<reminders_shift>", start) is not None
    found = None if is_a_time else find_schedule(sentence, prompt.now, start)
    # One that is not understood is refused, so that nobody takes it for done.
    is_meant = is_a_time or (found and not sentence.alone(found.rest(sentence, start)).words)
    return [_call("move_reminder", reminder_id=reminder, when=words)] if is_meant else []


def _set_again(sentence: Sentence, done: ToolResult, prompt: Prompt, grammar: Grammar) -> list[Request]:
    """ "No, Hannah" and "No, to call the dentist" replace it. "And Dad too" and "And to buy milk" make another."""
    if not (former := done.data.get("again")):
        return []
    others, id_ = tuple(former["others"]), done.data["reminder_id"]
    same = Draft(REMIND, others, former["words"], time=former["when"], outsiders=others)
    same = replace(same, is_for_speaker=former["with_caller"], is_for_others=bool(others))
    for rule, corrects in (("<reminders_readdresses>", id_), ("<reminders_adds_people>", None)):
        if found := sentence.match(f"{rule} <courtesy>* <end>"):
            return _for_those_named(replace(same, corrects=corrects), sentence, found, prompt, grammar)
    for rule, corrects in (("<reminders_rewords>", id_), ("<reminders_adds_words>", None)):
        if found := sentence.match(rule):
            end = sentence.skip_back("<reminders_sign_off> | <afterthought>", found.end, len(sentence))
            draft = Reader(sentence, prompt.now, replace(same, time="")).read(found.end, (found.end, found.end), end)
            return [replace(draft, time=draft.time or same.time, corrects=corrects)]
    return []


def _for_those_named(draft: Draft, sentence: Sentence, found: Found, prompt: Prompt, grammar: Grammar) -> list[Request]:
    if "others" not in found.slots:
        return [replace(addressed_as(draft, Request(REMIND)), is_for_speaker=True, is_for_others=False)]
    words = sentence.language.fill("reminders_as_a_message", who=sentence.said(*found.slots["others"]))
    messages = [each for each in grammar.requests_in(sentence.alone(words), prompt.now) if each.intent == MESSAGE]
    return [replace(addressed_as(draft, each), is_for_speaker=False, is_for_others=True) for each in messages]


def _call(tool: str, **arguments: object) -> Request:
    return Request("call", call=ToolCall(tool, arguments))
