"""Finds the parts of a request in words that fit no sentence, once they have been taken for one about timers."""

from relaycore.language.grammar.dictation import Request
from relaycore.language.grammar.parser import Grammar
from relaycore.language.grammar.timing import When
from relaycore.language.schedules import find_length, find_schedule, find_schedules
from relaycore.language.sentence import Sentence
from relaycore.skills.timers import sentences
from relaycore.skills.timers.phrasing import sort_in, split_length, without
from relaycore.skills.timers.sentences import alarm_call, call, slots_of
from relaycore.values import Prompt

_SETTING = "timers.set"
#: The rules that show which change is wanted, wherever they stand.
_CHANGES = {
    "<timers_loose_resume>": "resume",
    "<timers_loose_pause>": "pause",
    "<timers_loose_restart>": "restart",
    "<timers_loose_take>": "take",
    "<timers_loose_add>": "add",
    "<timers_loose_set>": "set",
}


def find_setting(sentence: Sentence, prompt: Prompt, grammar: Grammar) -> list[Request]:
    if sentence.search("<timers_other_alarm> | <timers_declined>"):
        return []
    length, rest = split_length(sentences.trimmed(sentence))
    if sentence.search("<timers_loose_snooze>"):
        return [call("snooze", length=length)]
    if how := next((how for rule, how in _CHANGES.items() if sentence.search(rule)), None):
        return [_change(sentence, prompt, how)]
    schedules = find_schedules(sentence, prompt.now, prefers_morning=True)
    is_waking = sentence.search("<timers_loose_waking>")
    if not (length or schedules or is_waking or sort_in(sentence)):
        return []
    if sentence.search("<timers_elsewhere>"):
        return [Request("timers_own_room", kind=_SETTING)]
    has_clock = any(each.has_hour and each.seconds is None for each in schedules)
    sort = sort_in(sentence) or ("alarm" if is_waking or not length else "timer")
    if sort == "timer" and not has_clock:
        return [_new_timer(length, rest, prompt)]
    rest = without(sentence, *(span for each in schedules for span in each.spans))
    found = rest.search("<timers_waking>") or rest.search("<timers_loose_waking>")
    arguments = {**_name_in(rest), **(sentences.sleeper_in(rest, found) if found else {})}
    if not schedules or rest.search("<timers_unread>"):
        return [call("set_alarm", **arguments)]
    return [alarm_call(each, **arguments) for each in schedules]


def find_question(sentence: Sentence, prompt: Prompt, grammar: Grammar) -> list[Request]:
    is_ours = (
        sort_in(sentence) or prompt.topics[sentences.TIMER] or sentence.search("<timers_noun> | <timers_loose_left>")
    )
    if sentence.search("<timers_other_alarm>") or not is_ours:
        return []
    return [call("get_timers", which=_which(sentence, prompt))]


def find_cancelling(sentence: Sentence, prompt: Prompt, grammar: Grammar) -> list[Request]:
    if sentence.search("<timers_other_alarm> | <timers_keeps>"):
        return []
    if sentence.match("<timers_loose_wish>"):
        return find_setting(sentence, prompt, grammar)
    if sentence.search("<timers_loose_set>") and sort_in(sentence):
        return [_change(sentence, prompt, "set")]
    if which := _which(sentence, prompt):
        return [
            call("cancel_timer", which=which, **{"only_next": True} if sentence.search("<timers_loose_skip>") else {})
        ]
    if sentence.search("<timers_loose_snooze>"):
        return [call("snooze")]
    return [call("stop_ringing")] if prompt.topics[sentences.RINGING] and sentence.search("<timers_noise>") else []


def _new_timer(length: str, rest: Sentence, prompt: Prompt) -> Request:
    """A timer starts now, and runs once. So any other time is refused, and of two lengths neither is taken."""
    if rest.search("<timers_another_length>"):
        length = ""
    elif length and (other := find_schedule(rest, prompt.now)):
        return Request("unread_time", when=When(vague=other.words), kind=_SETTING)
    return call("set_timer", length=length, **_name_in(rest))


def _change(sentence: Sentence, prompt: Prompt, how: str) -> Request:
    """The new length or time is the one after "to", or else the only one."""
    if how in ("add", "take") and (length := find_length(sentence)):
        which, to = without(sentence, length.span), sentence.said(*length.span)
    elif how == "set" and (found := sentence.search("<timers_loose_to>")):
        which, to = without(sentence, (found.start, len(sentence))), sentences.trimmed(sentence.after(found.end)).text
    else:
        which, to = sentence, ""
    return call("change_timer", how=how, which=_which(which, prompt), to=to)


def _which(sentence: Sentence, prompt: Prompt) -> str:
    """The words that tell which timer is meant, gathered from wherever they stand."""
    spans = []
    if found := sentence.search("<timers_loose_which>"):
        spans.append(found.slots["which"])
    if schedule := find_schedule(sentence, prompt.now, prefers_morning=True):
        spans += schedule.spans
    named = sentence.search("<timers_loose_name>", found.end if found else 0)
    if named and (found or sentences.is_a_name(sentence.alone(sentence.said(*named.slots["name"])), prompt.topics)):
        spans.append((named.start, named.slots["name"][1]))
    others = [(index, index + 1) for index in range(len(sentence)) if not any(a <= index < b for a, b in spans)]
    return without(sentence, *others).text


def _name_in(words: Sentence) -> dict[str, str]:
    found = words.search("<timers_loose_name>")
    return slots_of(words, found, "name") if found else {}
