"""Reads words that lean on what was just said of a timer: "the egg one", "make it fifteen", "no, the bread"."""

from relaycore.language.grammar.dictation import Request
from relaycore.language.grammar.parser import Grammar
from relaycore.language.grammar.questions import put_off
from relaycore.language.grammar.understanding import WHOLE, Answer
from relaycore.language.grammar.undo import UNDO
from relaycore.language.schedules import find_schedule, read_schedule
from relaycore.language.sentence import Sentence
from relaycore.skills.timers import sentences
from relaycore.skills.timers.phrasing import sort_in, without
from relaycore.skills.timers.sentences import call, slots_of, whole
from relaycore.skills.timers.setting import NEEDS_HOUR
from relaycore.values import Prompt, ToolCall, ToolResult


def follow_up(sentence: Sentence, prompt: Prompt, grammar: Grammar) -> list[Request]:
    # "Thanks" or "What time is it?" in between does not change what "it" is.
    last = next((each.results[-1] for each in reversed(prompt.history) if each.results), None)
    if not (last and last.data.get("timers")):
        return []
    # A correction keeps its opening "no" or "actually", which other requests lose as a courtesy.
    correction = sentence.alone(sentence.said(0, sentence.skip_back("<timers_closing>", 0, len(sentence))))
    if requests := _other_one(correction, last, prompt) or _new_value(correction, last, prompt):
        return requests
    if prompt.history[-1].results and last.data["change_id"] and sentence.match(WHOLE("<timers_changes_mind>")):
        return [Request(UNDO)]
    words = sentences.trimmed(sentence)
    return _about_them(words, last) or _about_it(words, last, prompt) or _likewise(words, last, prompt)


def read_choice(answer: Answer) -> list[Request]:
    """The call again, with the answer to "Do you mean this one or that one?" added to its description."""
    sentence, asked = answer.sentence, answer.about.call
    language, words = sentence.language, sentences.trimmed(sentence)
    assert asked
    if answer.question.refusal == NEEDS_HOUR:
        return put_off(answer) or answer.requests or _with_its_hour(asked, words)
    if sentence.match(WHOLE("<drops_it> | <none_of_them>")):
        return [Request("left_alone")]
    if sentence.match(WHOLE("<affirms>")):
        offer = language.ends_with("ask_thread", answer.asked)
        is_one = offer and not language.ends_with("or", offer["names"])
        choice = language.fill("timers_first_one") if is_one else ""
    else:
        # "My alarm" is a question only when nothing has been asked. So is "the ten minute timer" a request.
        is_a_request = answer.requests and not whole(words, "<timers_only_points>")
        picks = words.search("<timers_picks>") or sentences.is_a_name(words, answer.prompt.topics)
        if is_a_request or not (picks and (found := whole(words, "<timers_choice>"))):
            return []
        choice = words.said(*found.slots["which"])
    which = f"{choice} {asked.arguments.get('which', '')}".strip()
    return [call(asked.name, **{**asked.arguments, "which": which})]


def _with_its_hour(asked: ToolCall, words: Sentence) -> list[Request]:
    """The day that was said before is kept."""
    if not whole(words, "<timers_a_time>"):
        return []
    before = asked.arguments
    if asked.name == "change_timer":
        return [call(asked.name, **{**before, "to": f"{before['to']} {words.text}"})]
    day = f"{before.get('day', '')} {before['time']}".strip()
    return [call(asked.name, **{**before, "day": day, "time": words.text})]


def _other_one(words: Sentence, last: ToolResult, prompt: Prompt) -> list[Request]:
    """ "No, the bread one" undoes the change, and makes it to that one."""
    found = whole(words, "<timers_instead>")
    if not (found and last.data["change_id"] and last.call.name in ("cancel_timer", "change_timer")):
        return []
    which = words.alone(words.said(*found.slots["which"]))
    return _done_again(last, which=which.text) if _points_at_one(which, prompt) else []


def _new_value(words: Sentence, last: ToolResult, prompt: Prompt) -> list[Request]:
    """ "No, fifteen" and "make it every weekday"."""
    found = whole(words, "<timers_new_value>") or whole(words := sentences.trimmed(words), "<timers_new_value>")
    if not found or not (timer := _the_one(last)) or last.call.name in ("cancel_timer", "stop_ringing"):
        return []
    to = words.alone(slots_of(words, found, "to")["to"])
    if sentences.is_a_length(to):
        if last.call.name == "snooze":
            return _done_again(last, which=timer["id"], length=to.text)
        # After "add two minutes", "no, five" is of what was added.
        if last.call.arguments.get("how") in ("add", "take") and not whole(words, "<timers_makes_it>"):
            return _done_again(last, which=timer["id"], to=to.text)
    fits = sentences.is_a_length(to) if timer["sort"] == "timer" else _is_a_time(to, prompt)
    return [call("change_timer", how="set", which=timer["id"], to=to.text)] if fits else []


def _done_again(last: ToolResult, **arguments: str) -> list[Request]:
    undo = call("undo_timer_change", change_id=last.data["change_id"])
    return [undo, call(last.call.name, **{**last.call.arguments, **arguments})]


def _about_them(words: Sentence, last: ToolResult) -> list[Request]:
    """ "Cancel them all" is about those that were just listed, or else about the countdowns."""
    sorts, were_listed = {each["sort"] for each in last.data["timers"]}, last.call.name == "get_timers"
    if not (whole(words, "<timers_cancel_them>") and (were_listed or sorts == {"timer"})):
        return []
    every = [words.language.fill(f"timers_every_{each}") for each in sorted(sorts)]
    asked_for = last.call.arguments.get("which", "") if were_listed else ""
    return [call("cancel_timer", which=" ".join([*every, asked_for]).strip())]


def _about_it(words: Sentence, last: ToolResult, prompt: Prompt) -> list[Request]:
    if last.call.name == "cancel_timer" and (change := last.data["change_id"]):
        return [call("undo_timer_change", change_id=change)] if whole(words, "<timers_put_back>") else []
    if not (timer := _the_one(last)):
        return []
    if (last.data["change_id"] and whole(words, "<timers_takes_back>")) or (
        prompt.topics[sentences.RINGING] and whole(words, "<timers_hush>")
    ):
        return []
    if (found := whole(words, "<timers_more>")) and timer["rings_at"] and not prompt.topics[sentences.RINGING]:
        return [call("change_timer", how="add", which=timer["id"], to=slots_of(words, found, "length")["length"])]
    request = sentences.about_one(words, prompt.topics, timer["id"])
    # Only a request that lacks its timer needs the conversation. The grammar reads the rest, with whatever follows.
    is_about_it = request and request.call and request.call.arguments.get("which") == timer["id"]
    return [request] if request and is_about_it else []


def _likewise(words: Sentence, last: ToolResult, prompt: Prompt) -> list[Request]:
    """The same again, for another: "and the bread?", "another one at seven"."""
    tool, arguments = last.call.name, last.call.arguments
    is_another, sort = words.search("<timers_the_one> | <timers_asks_for_another>"), last.data["timers"][0]["sort"]
    if is_another and sort == "timer" and (request := sentences.another_timer(words)):
        return [request]
    if is_another and sort == "alarm" and not whole(words, "<timers_also>"):
        schedule = find_schedule(words, prompt.now, prefers_morning=True)
        if not (schedule and (found := whole(rest := without(words, *schedule.spans), "<timers_another>"))):
            return []
        calls = (result.call for each in reversed(prompt.history) for result in reversed(each.results))
        first = next((each.arguments for each in calls if each.name == "set_alarm"), {})
        earlier = f"{first.get('day', '')} {first.get('time', '')}".strip()
        again = {"time": schedule.words, "day": earlier, "wakes": first.get("wakes", "")}
        return [call("set_alarm", **again, **slots_of(rest, found, "name"))]
    found = whole(words, "<timers_also>")
    if found and tool in ("get_timers", "cancel_timer", "change_timer") and _points_at_one(words, prompt):
        return [call(tool, **{**arguments, **slots_of(words, found, "which")})]
    return []


def _the_one(last: ToolResult) -> dict[str, str] | None:
    return last.data["timers"][0] if len(last.data["timers"]) == 1 else None


def _points_at_one(words: Sentence, prompt: Prompt) -> bool:
    is_a_phrase = sort_in(words) and words.search("<timers_noun> <end>")
    return bool(is_a_phrase) or sentences.points_at_one(words, prompt.topics)


def _is_a_time(words: Sentence, prompt: Prompt) -> bool:
    schedule = read_schedule(words.text, prompt.now, words.language, prefers_morning=True)
    return schedule.problem != "unclear" or bool(
        whole(words, "<timers_half_of_day>") or whole(words, "<timers_minutes_only>")
    )
