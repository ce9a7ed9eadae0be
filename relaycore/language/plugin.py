"""The built-in "sentences" LLM: a grammar that turns household requests into tool calls."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from relaycore.hooks import Provider, Setup, hookimpl
from relaycore.language import retelling
from relaycore.language.dictation import WRITES, Request
from relaycore.language.moments import clock_slots
from relaycore.language.names import fits, same_names, title, written
from relaycore.language.pack import Language, load_language
from relaycore.language.questions import doubtful_name, requests_in
from relaycore.language.requests import find_requests
from relaycore.language.sentence import Sentence
from relaycore.language.times import as_local_iso
from relaycore.values import Prompt, ToolCall, ToolResult

#: Intents that are one tool call.
_TOOLS = {
    "messages": ToolCall("get_pending_messages"),
    "cancel": ToolCall("cancel_message"),
    "cancel_all": ToolCall("cancel_message", {"all_waiting": True}),
    "memory": ToolCall("get_family_memory"),
    "voice_status": ToolCall("get_speaker_status"),
    "forget_voice": ToolCall("forget_my_voice"),
    "opt_out": ToolCall("forget_my_voice", {"learn_again": False}),
    "wrong_speaker": ToolCall("report_wrong_speaker"),
}
_OPPOSITES = {
    "add_to_list": "remove_from_list",
    "remove_from_list": "add_to_list",
    "clear_list": "add_to_list",
    "tick_off": "tick_off",
}
_REFUSALS = ("cannot_repeat", "too_far_off", "unread_time", "say_it_alone", "say_part_alone", "was_not_saved")
#: Finds a message's id. Its own text is not spoken.
_LOOK_UP = ToolCall("get_family_memory")


@dataclass(frozen=True)
class _Ask:
    """A question about a request, which is not carried out until it is answered."""

    text: str


class Sentences:
    def __init__(self, setup: Setup[Any]) -> None:
        self._language = load_language(setup.language)
        for words in self._language.vocabulary.warm_up:
            find_requests(Sentence(words, (), self._language), datetime.now(UTC))

    def respond(self, prompt: Prompt) -> str | ToolCall | None:
        """Goes through the steps from the start each time, taking each call's result from those made so far."""
        results, answers = iter(prompt.results), list[str]()
        requests, may_ask = requests_in(prompt, self._language), True
        while requests:
            request = requests.pop(0)
            for step in self._steps(request, prompt):
                if isinstance(step, _Ask):
                    # With two things open, an answer could be taken for the wrong one. So neither is asked about.
                    may_ask &= not requests
                    answers.append(self._question(step, request, may_ask, is_alone=not answers))
                    continue
                if isinstance(step, str):
                    answers.append(step)
                    continue
                if not (result := next(results, None)):
                    return step
                if request.instead and result.refusal in ("no_address", "not_confirmed"):
                    requests[:0] = request.instead
                    break
                if step is not _LOOK_UP or result.refusal:
                    answers.append(result.text)
                if result.refusal and request.intent not in WRITES:
                    break
        return " ".join(filter(None, dict.fromkeys(answers))) if answers else None

    def _question(self, ask: _Ask, request: Request, may_ask: bool, is_alone: bool) -> str:
        language, text = self._language, retelling.gist(request.message, self._language)
        if not may_ask:
            return language.say("say_it_alone", text=text) if text else language.say("say_part_alone")
        is_vague = text and not is_alone and ask.text == language.say("ask_who")
        return language.say("ask_who_for", text=text) if is_vague else ask.text

    def _steps(self, request: Request, prompt: Prompt) -> Iterator[str | _Ask | ToolCall]:
        language, name = self._language, prompt.speaker.name
        if request.intent in WRITES:
            yield from self._write(request, prompt)
        elif request.call and request.call.arguments.get("items") == []:
            yield _Ask(language.say("ask_items"))
        elif request.call:
            yield request.call
        elif (request.intent == "redirect" or request == Request("cancel")) and _was_refused(prompt, language):
            yield language.say("was_not_saved")
        elif request.intent == "never_mind" and request.message and (saved := _just_saved(prompt, request, language)):
            yield language.say("still_stands", to=language.series([each.data["recipient"] for each in saved]))
        elif request.intent == "cancel" and not request.recipients and (errand := _just_done(prompt)):
            yield _undoing(errand) or language.say("cannot_undo")
        elif request.intent == "redirect" and _just_done(prompt):
            yield language.say("cannot_undo")
        elif request.intent == "redirect":
            yield from self._redirect(request, prompt)
        elif request.intent in ("cancel", "cancel_all") and request.recipients:
            yield from self._cancel_by_name(request, prompt)
        elif request.intent == "withheld" and (saved := _just_saved(prompt, request, language)):
            yield from (ToolCall("cancel_message", {"message_id": each.data["message_id"]}) for each in saved)
        elif request.intent == "status":
            yield ToolCall("ask_status", {"about": next(iter(request.recipients), "")})
        elif request.intent == "wrong_speaker" and name and not _may_mean(request, name, language):
            yield language.say("voice_known", name=name)
        elif request.intent in _TOOLS:
            yield _TOOLS[request.intent]
        elif request.intent == "greeting" and name:
            yield language.say("greeting_by_name", name=name)
        else:
            yield language.say(request.intent, time=request.when.vague, **clock_slots(prompt.now, language))

    def _redirect(self, request: Request, prompt: Prompt) -> Iterator[str | _Ask | ToolCall]:
        """ "No, I meant Hannah"."""
        yield _TOOLS["cancel"]
        if saved := _just_saved(prompt, Request("any"), self._language):
            arguments = dict(saved[-1].call.arguments)
            if saved[-1].call.name == "reply_to_message":
                arguments = {"message": arguments["reply"]}
            yield ToolCall("leave_message", arguments | {"recipient": request.recipients[0]})
        else:
            yield from self._write(request, prompt)

    def _cancel_by_name(self, request: Request, prompt: Prompt) -> Iterator[str | ToolCall]:
        yield _LOOK_UP
        known = next(each for each in prompt.results if each.call.name == _LOOK_UP.name).data["messages"]
        sent = [each for each in known if each["receipts"] and _may_mean(request, each["recipient"], self._language)]
        waiting = [each for each in sent if each["receipts"][0]["outcome"] in ("waiting", "held")]
        if sent:
            chosen = waiting if waiting and request.intent == "cancel_all" else sent[-1:]
            yield from (ToolCall("cancel_message", {"message_id": each["message_id"]}) for each in chosen)
        else:
            yield self._language.say("status_none", to=written(request.recipients[0]))

    def _write(self, request: Request, prompt: Prompt) -> Iterator[_Ask | ToolCall]:
        language = self._language
        role = prompt.speaker.name and title(prompt.speaker.name, language)
        # "My mom" is the household's Mom only if one of her children says it.
        if request.own_relative and request.recipients and (role or not prompt.speaker.name):
            yield _Ask(language.say("ask_name"))
            return
        options = self._options(request, prompt)
        if not request.recipients and len(options) != 1:
            names = [name or language.replies["someone"] for name, _ in options]
            yield _Ask(
                language.say("ask_which", names=language.series(names, "or")) if names else language.say("ask_who")
            )
        elif doubt := doubtful_name(request, prompt, language):
            yield _Ask(
                language.say("ask_which" if doubt[1][1:] else "ask_meant", names=language.series(doubt[1], "or"))
            )
        elif not request.message or request.when.vague:
            to = language.series([written(name) if name else language.replies["them"] for name, _ in options])
            yield _Ask(language.say("ask_when" if request.message else "ask_what", to=to, time=request.when.vague))
        else:
            yield from (_saving(request, name, heard) for name, heard in options)

    def _options(self, request: Request, prompt: Prompt) -> list[tuple[str | None, str | None]]:
        """Who may be meant, each with the id of their message if this would answer one."""
        # Only the latest message from each named sender can be meant.
        heard = {sender or id_: (sender, id_) for id_, sender in prompt.heard}

        def option(name: str) -> tuple[str | None, str | None]:
            senders = same_names(name, heard, self._language)
            return heard[senders[0]] if senders else (name, None)

        if request.recipients:
            return [option(name) if request.intent == "reply" else (name, None) for name in request.recipients]
        if request.needs_asking or (not request.pronoun and request.intent != "reply"):
            return []
        options = [*heard.values(), *map(option, [*request.mentioned, *_just_spoken_of(prompt)])]
        # A reply cannot be held, so one for a sender who has no name must be given one.
        if request.when.hold or request.when.condition:
            options = options if all(name for name, _ in options) else []
        fitting = [each for each in options if fits(request.pronoun or "", each[0], self._language)]
        return list({(name or id_ or "").casefold(): (name, id_) for name, id_ in fitting}.values())


def _saving(request: Request, name: str | None, answers: str | None) -> ToolCall:
    when = request.when
    if answers and not (name and (when.hold or when.condition)):
        return ToolCall("reply_to_message", {"reply": request.message, "message_id": answers})
    extras = {
        "condition": when.condition,
        "deliver_after_local": when.hold and as_local_iso(when.hold),
        "is_new": name in request.outsiders,
    }
    given = {key: value for key, value in extras.items() if value}
    return ToolCall("leave_message", {"recipient": name, "message": request.message, **given})


def _may_mean(request: Request, name: str, language: Language) -> bool:
    return all(same_names(named, [name], language) for named in request.recipients)


def _just_saved(prompt: Prompt, request: Request, language: Language) -> list[ToolResult]:
    """What the last exchange saved, for the request's recipient if it names one."""
    results = prompt.history[-1].results if prompt.history else ()
    saved = [each for each in results if "fades_at" in each.data]
    return [each for each in saved if _may_mean(request, each.data["recipient"], language)]


def _was_refused(prompt: Prompt, language: Language) -> bool:
    """Whether the last request was turned down. "Cancel that" must not reach past it to an older message."""
    if not prompt.history or any(not each.refusal for each in prompt.history[-1].results):
        return False
    last = prompt.history[-1]
    return bool(last.results) or any(language.ends_with(reply, last.answer) for reply in _REFUSALS)


def _just_done(prompt: Prompt) -> ToolResult | None:
    """The errand or plan that the last exchange ended with. "Cancel that" must not reach past it to a message."""
    results = prompt.history[-1].results if prompt.history else ()
    is_errand = results and results[-1].data.keys() & {"viewer", "revision"} and results[-1].call.name != "send_plan"
    return results[-1] if is_errand else None


def _undoing(done: ToolResult) -> ToolCall | None:
    if done.call.name in ("order_list", "request_contact"):
        return ToolCall("cancel_task", {"task_id": done.data["tasks"][0]["id"]})
    if done.call.name == "create_handoff_plan":
        return ToolCall("withdraw_plan", {"plan_id": done.data["draft"]["id"]})
    if done.call.name == "mark_job_done":
        return ToolCall("mark_job_done", {**done.call.arguments, "done": not done.call.arguments.get("done", True)})
    if done.call.name not in _OPPOSITES or not done.data["changed"]:
        return None
    arguments = {"thread": done.data["threads"][0]["id"], "items": done.data["changed"]}
    if done.call.name == "tick_off":
        arguments["done"] = not done.call.arguments.get("done", True)
    return ToolCall(_OPPOSITES[done.call.name], arguments)


def _just_spoken_of(prompt: Prompt) -> list[str]:
    """ "Did Leo get my message?" "And tell him to hurry." """
    calls = [each.call for each in prompt.history[-1].results if not each.refusal] if prompt.history else []
    return [name for call in calls if (name := call.arguments.get("recipient") or call.arguments.get("about"))]


@hookimpl
def relay_providers() -> list[Provider]:
    return [Provider("llm", "sentences", Sentences)]
