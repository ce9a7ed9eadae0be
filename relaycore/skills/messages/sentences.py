"""Carries out spoken requests about messages, as tool calls and questions."""

from collections.abc import Iterable, Iterator

from relaycore.language.grammar.dictation import Request
from relaycore.language.grammar.parser import Grammar
from relaycore.language.grammar.understanding import Ask, LookUp, Step, Understanding
from relaycore.language.grammar.undo import undoing
from relaycore.language.names import fits, same_names, title, written
from relaycore.language.pack import Language
from relaycore.language.times import as_local_iso
from relaycore.skills.messages import answers
from relaycore.skills.messages.tools import WITHDRAW_LATEST
from relaycore.values import Prompt, ToolCall, ToolResult

#: The call that lists the caller's messages, with their ids.
_MEMORY = ToolCall("get_family_memory")


def _cancel(request: Request, prompt: Prompt, grammar: Grammar) -> Iterable[Step]:
    if request.recipients:
        return _cancel_by_name(request, prompt, grammar)
    return [ToolCall("cancel_message", {"all_waiting": True}) if request.intent == "cancel_all" else WITHDRAW_LATEST]


def _never_mind(request: Request, prompt: Prompt, grammar: Grammar) -> Iterator[Step]:
    """It drops the message that was being asked about. One that was saved in the same breath still stands."""
    language = grammar.language
    if request.message and (saved := _just_saved(prompt, request, language)):
        yield language.say("still_stands", to=language.series([each.data["recipient"] for each in saved]))
    else:
        yield language.say("never_mind")


def _withheld(request: Request, prompt: Prompt, grammar: Grammar) -> list[Step]:
    """ "Don't tell Leo" withdraws what was just saved for him."""
    saved = _just_saved(prompt, request, grammar.language)
    calls: list[Step] = [ToolCall("cancel_message", {"message_id": each.data["message_id"]}) for each in saved]
    return calls or [grammar.language.say("withheld")]


def _redirect(request: Request, prompt: Prompt, grammar: Grammar) -> Iterator[Step]:
    """ "No, I meant Hannah" withdraws the last message, and leaves it again for her."""
    if (undo := undoing(prompt, grammar)) not in (None, WITHDRAW_LATEST):
        yield undo if isinstance(undo, str) else grammar.language.say("cannot_undo")
        return
    yield WITHDRAW_LATEST
    if (saved := _just_saved(prompt, Request("any"), grammar.language)) and not answers.to_offer(request, prompt):
        arguments = {key: value for key, value in saved[-1].call.arguments.items() if key != "is_new"}
        if saved[-1].call.name == "reply_to_message":
            arguments = {"message": arguments["reply"]}
        yield ToolCall("leave_message", arguments | {"recipient": request.recipients[0]})
    else:
        yield from _write(request, prompt, grammar)


def _cancel_by_name(request: Request, prompt: Prompt, grammar: Grammar) -> Iterator[Step]:
    yield LookUp(_MEMORY)
    known = next(each for each in prompt.results if each.call.name == _MEMORY.name).data["messages"]
    sent = [each for each in known if each["receipts"] and request.may_mean(each["recipient"], grammar.language)]
    waiting = [each for each in sent if each["receipts"][0]["outcome"] in ("waiting", "held")]
    if sent:
        chosen = waiting if waiting and request.intent == "cancel_all" else sent[-1:]
        yield from (ToolCall("cancel_message", {"message_id": each["message_id"]}) for each in chosen)
    else:
        yield grammar.language.say("status_none", to=written(request.recipients[0]))


def _write(request: Request, prompt: Prompt, grammar: Grammar) -> Iterator[Step]:
    language = grammar.language
    role = prompt.speaker.name and title(prompt.speaker.name, language)
    # "My mom" is the household's Mom only if one of her children says it.
    if request.own_relative and request.recipients and (role or not prompt.speaker.name):
        yield Ask(language.say("ask_name"))
        return
    options = _options(request, prompt, grammar)
    if not request.recipients and len(options) != 1:
        names = [name or language.replies["someone"] for name, _ in options]
        yield Ask(language.say("ask_which", names=language.series(names, "or")) if names else language.say("ask_who"))
    elif offered := answers.to_offer(request, prompt):
        yield Ask(language.say("ask_which" if offered[1:] else "ask_meant", names=language.series(offered, "or")))
    elif not request.message or request.when.vague:
        to = language.series([written(name) if name else language.replies["them"] for name, _ in options])
        yield Ask(language.say("ask_when" if request.message else "ask_what", to=to, time=request.when.vague))
    else:
        yield from (_saving(request, name, heard) for name, heard in options)


def _options(request: Request, prompt: Prompt, grammar: Grammar) -> list[tuple[str | None, str | None]]:
    """Who may be meant, each with the id of their message if this would answer one."""
    # Only the latest message from each named sender can be meant.
    heard = {sender or id_: (sender, id_) for id_, sender in prompt.heard}

    def option(name: str) -> tuple[str | None, str | None]:
        senders = same_names(name, heard, grammar.language)
        return heard[senders[0]] if senders else (name, None)

    if request.recipients:
        return [option(name) if request.intent == "reply" else (name, None) for name in request.recipients]
    if request.needs_asking or (not request.pronoun and request.intent != "reply"):
        return []
    options = [*heard.values(), *map(option, [*request.mentioned, *_just_spoken_of(prompt)])]
    # A reply cannot be held, so one for a sender who has no name must be given one.
    if request.when.hold or request.when.condition:
        options = options if all(name for name, _ in options) else []
    fitting = [each for each in options if fits(request.pronoun or "", each[0], grammar.language)]
    return list({(name or id_ or "").casefold(): (name, id_) for name, id_ in fitting}.values())


def _saving(request: Request, name: str | None, original: str | None) -> ToolCall:
    when = request.when
    if original and not (name and (when.hold or when.condition)):
        return ToolCall("reply_to_message", {"reply": request.message, "message_id": original})
    extras = {
        "condition": when.condition,
        "deliver_after_local": when.hold and as_local_iso(when.hold),
        "is_new": name in request.outsiders,
    }
    given = {key: value for key, value in extras.items() if value}
    return ToolCall("leave_message", {"recipient": name, "message": request.message, **given})


def _just_saved(prompt: Prompt, request: Request, language: Language) -> list[ToolResult]:
    """What the last exchange saved, for the request's recipient if it names one."""
    results = prompt.history[-1].results if prompt.history else ()
    saved = [each for each in results if "fades_at" in each.data]
    return [each for each in saved if request.may_mean(each.data["recipient"], language)]


def _just_spoken_of(prompt: Prompt) -> list[str]:
    """ "Did Leo get my message?" "And tell him to hurry." """
    calls = [each.call for each in prompt.history[-1].results if not each.refusal] if prompt.history else []
    return [name for call in calls if (name := call.arguments.get("recipient") or call.arguments.get("about"))]


UNDERSTANDING = Understanding(
    intents={
        "message": _write,
        "reply": _write,
        "redirect": _redirect,
        "cancel": _cancel,
        "cancel_all": _cancel,
        "never_mind": _never_mind,
        "withheld": _withheld,
        "messages": lambda *_: [ToolCall("get_pending_messages")],
        "memory": lambda *_: [_MEMORY],
        "status": lambda request, *_: [ToolCall("ask_status", {"about": next(iter(request.recipients), "")})],
    },
    read_answer=answers.read,
)
