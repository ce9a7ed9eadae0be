"""Carries out spoken requests about reminders, as tool calls and questions."""

from collections.abc import Generator, Iterator
from dataclasses import replace
from typing import Any

from relaycore.language.grammar.dictation import Request
from relaycore.language.grammar.parser import Grammar
from relaycore.language.grammar.timing import When
from relaycore.language.grammar.understanding import Ask, LookUp, Step, Understanding
from relaycore.language.grammar.undo import undoing
from relaycore.language.names import written
from relaycore.language.pack import Language
from relaycore.language.schedules import read_schedule
from relaycore.language.sentence import Sentence
from relaycore.skills.reminders import answers, follow_ups, reading, searches
from relaycore.skills.reminders.drafts import REMIND, Draft, several_times
from relaycore.skills.reminders.listing import JUST_TOLD
from relaycore.values import Prompt, ToolCall

#: The tools whose work "cancel that reminder" undoes.
_LEAVING = ("set_reminder", "snooze_reminder", "leave_message")


def _remind(draft: Request, prompt: Prompt, grammar: Grammar) -> Iterator[Step]:
    assert isinstance(draft, Draft)
    language = grammar.language
    if draft.corrects:
        # Before any question, which may never be answered.
        yield LookUp(ToolCall("cancel_reminder", {"reminder_ids": [draft.corrects]}))
    if draft.is_for_speaker and prompt.speaker.state != "confirmed" and not draft.answers:
        yield language.say_unconfirmed("reminders_unknown_voice", prompt.is_typed, prompt.is_phoned)
        return
    if draft.is_for_us:
        yield Ask(language.say("reminders_ask_us"))
        return
    if (whom := (yield from _recipients(draft, prompt, grammar)) if draft.is_for_others else {}) is None:
        return
    to = language.series(
        [language.replies["reminders_you"]] * draft.is_for_speaker + [*map(written, whom.get("recipients", ()))]
    )
    times, problem = _times(draft, prompt, language)
    if problem == "too_far":
        yield language.say("reminders_time_too_far")
    elif not draft.message:
        yield Ask(language.say("reminders_ask_what", to=to))
    elif problem or (draft.event and not draft.time):
        why = language.say(f"reminders_why_{problem}", time=draft.unread or draft.time) if problem else ""
        yield Ask(f"{why} {language.say('reminders_ask_when', to=to)}".strip())
    else:
        flags = {"with_caller": draft.is_for_speaker and draft.is_for_others, "answers": draft.answers}
        for time in times:
            arguments = {"words": draft.message, "when": time, **whom, **flags}
            yield ToolCall("set_reminder", {name: value for name, value in arguments.items() if value})


def _recipients(draft: Draft, prompt: Prompt, grammar: Grammar) -> Generator[Step, None, dict[str, Any] | None]:
    """Takes the steps that a message for them would, short of leaving it. Gives None if those end in a question."""
    message = replace(draft, intent=reading.MESSAGE, message=draft.message or "…", when=When(hold=prompt.now))
    names, new_names = [], []
    for step in grammar.intents[reading.MESSAGE](message, prompt, grammar):
        if isinstance(step, ToolCall) and step.name == "leave_message":
            names.append(step.arguments["recipient"])
            new_names += names[-1:] if step.arguments.get("is_new") else []
        else:
            yield step
    return {"recipients": names, "new_names": new_names} if names else None


def _times(draft: Draft, prompt: Prompt, language: Language) -> tuple[list[str], str | None]:
    """The time of each reminder, as "at 8 am and 8 pm" makes two, and what is wrong with it."""
    if draft.unread or not draft.time:
        return [""], "unclear" if draft.unread else None
    if several := several_times(Sentence(draft.time, (), language), prompt.now):
        return several, None
    return [draft.time], read_schedule(draft.time, prompt.now, language).problem


def _cancel_that(request: Request, prompt: Prompt, grammar: Grammar) -> list[Step]:
    done = [each for exchange in prompt.history for each in exchange.results if not each.refusal]
    if done and done[-1].call.name in _LEAVING and (undo := undoing(prompt, grammar)):
        return [undo]
    named = [each["reminder_id"] for each in done[-1].data.get("reminders", ())] if done else []
    meant = (
        [done[-1].data["reminder_id"]] if done and "reminder_id" in done[-1].data else named or prompt.topics[JUST_TOLD]
    )
    return [ToolCall("cancel_reminder", {"reminder_ids": [*meant]} if len(meant) == 1 else {})]


UNDERSTANDING = Understanding(
    intents={REMIND: _remind, searches.CANCEL_THAT: _cancel_that},
    read=reading.read,
    read_answer=answers.read,
    read_choice=answers.read_choice,
    follow_up=follow_ups.read,
    kinds={REMIND: "reminders.set", searches.CANCEL_THAT: "reminders.cancel"},
    find_parts={
        "reminders.set": reading.find_parts,
        "reminders.read": searches.find_reading,
        "reminders.cancel": searches.find_cancelling,
    },
)
