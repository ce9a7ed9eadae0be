"""The built-in "sentences" LLM: a grammar that turns household requests into tool calls."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from relaycore.hooks import Provider, Setup, hookimpl
from relaycore.language.dictation import EVERYONE, WRITES, Request
from relaycore.language.names import fits, same_names, title, written
from relaycore.language.pack import Language, load_language
from relaycore.language.requests import find_requests
from relaycore.language.sentence import Sentence
from relaycore.language.times import clock_slots
from relaycore.values import Exchange, Prompt, ToolCall

#: Intents that are one tool call.
_TOOLS = {
    "messages": ToolCall("get_pending_messages"),
    "cancel": ToolCall("cancel_message"),
    "memory": ToolCall("get_family_memory"),
    "voice_status": ToolCall("get_speaker_status"),
    "forget_voice": ToolCall("forget_my_voice"),
    "opt_out": ToolCall("forget_my_voice", {"learn_again": False}),
    "wrong_speaker": ToolCall("report_wrong_speaker"),
}


class Sentences:
    """Keeps no state: a question that it asked is found again by reading the conversation again."""

    def __init__(self, setup: Setup[Any]) -> None:
        self._language = load_language(setup.language)
        # The first sentence loads the dictionary and compiles the grammar.
        find_requests(Sentence(self._language.replies["help"], (), self._language), datetime.now(UTC))

    def respond(self, prompt: Prompt) -> str | ToolCall | None:
        steps = [step for request in self._requests(prompt) for step in self._steps(request, prompt)]
        if not steps:
            return None
        results, answers = iter(prompt.results), []
        for step in steps:
            if isinstance(step, str):
                answers.append(step)
            elif result := next(results, None):
                answers.append(result.text)
            else:
                return step
        return " ".join(filter(None, dict.fromkeys(answers)))

    def _requests(self, prompt: Prompt) -> list[Request]:
        unfinished = None
        for exchange in prompt.history:
            unfinished = self._unfinished(self._read(exchange.words, unfinished, prompt), exchange)
        return self._read(prompt.words, unfinished, prompt)

    def _read(self, words: str, unfinished: Request | None, prompt: Prompt) -> list[Request]:
        """The requests in these words, which may be the answer to a question about `unfinished`."""
        sentence = Sentence(words, prompt.names, self._language)
        requests = find_requests(sentence, prompt.now)
        if unfinished is None:
            return requests
        if sentence.match("<courtesy>* <drops_it> <courtesy>* <end>"):
            return [Request("never_mind")]
        named = sentence.match("<courtesy>* <names_a_recipient> <courtesy>* <end>")
        if named and (unfinished.message or not unfinished.recipients):
            name = EVERYONE if "everyone" in named.slots else sentence.name(named.slots["to"][0])
            return [replace(unfinished, recipients=(name,), pronoun=None, own_relative=False)]
        if unfinished.message:
            return requests
        if requests and requests[0].intent in WRITES and not requests[0].recipients:
            return [replace(requests[0], recipients=unfinished.recipients), *requests[1:]]
        if any(request.intent in (*WRITES, "time", "date", "messages") for request in requests):
            return requests
        start = sentence.skip("<hesitation> | <link>", 0)
        return [replace(unfinished, message=sentence.said(start, len(sentence)))]

    def _unfinished(self, requests: list[Request], exchange: Exchange) -> Request | None:
        """The message that the device asked about in this exchange, if it did."""
        if not requests or requests[-1].intent not in WRITES:
            return None
        last = exchange.results[-1] if exchange.results else None
        if last and last.refusal == "ambiguous_recipient":
            return replace(requests[-1], recipients=())
        return requests[-1] if exchange.answer.endswith("?") else None

    def _steps(self, request: Request, prompt: Prompt) -> Iterator[str | ToolCall]:
        language, name = self._language, prompt.speaker.name
        if request.intent in WRITES:
            yield from self._write(request, prompt)
        elif request.intent == "status":
            yield ToolCall("ask_status", {"about": next(iter(request.recipients), "")})
        elif request.intent == "wrong_speaker" and name and not _may_mean(request, name, language):
            yield language.say("voice_known", name=name)
        elif request.intent in _TOOLS:
            yield _TOOLS[request.intent]
        elif request.intent == "greeting" and name:
            yield language.say("greeting_by_name", name=name)
        else:
            yield language.say(request.intent, **clock_slots(prompt.now, language))

    def _write(self, request: Request, prompt: Prompt) -> Iterator[str | ToolCall]:
        language = self._language
        role = prompt.speaker.name and title(prompt.speaker.name, language)
        if request.own_relative and role and (role.parent or title(request.recipients[-1], language)):
            yield language.say("ask_name")
            return
        options = self._options(request, prompt)
        if not request.recipients and len(options) != 1:
            names = [name or language.replies["someone"] for name, _ in options]
            yield language.say("ask_which", names=language.series(names, "or")) if names else language.say("ask_who")
        elif not request.message:
            names = [written(name, language) if name else language.replies["them"] for name, _ in options]
            yield language.say("ask_what", to=language.series(names))
        else:
            for name, heard in options:
                if heard and not (name and (request.hold or request.condition)):
                    yield ToolCall("reply_to_message", {"reply": request.message, "message_id": heard})
                    continue
                hold = request.hold and request.hold.strftime("%Y-%m-%dT%H:%M")
                extras = {"condition": request.condition, "deliver_after_local": hold}
                given = {key: value for key, value in extras.items() if value}
                yield ToolCall("leave_message", {"recipient": name, "message": request.message, **given})

    def _options(self, request: Request, prompt: Prompt) -> list[tuple[str | None, str | None]]:
        """Who may be meant, each with the id of their message if this would answer one."""
        # Only the latest message from each named sender can be meant.
        heard = {sender or id_: (sender, id_) for id_, sender in prompt.heard}

        def option(name: str) -> tuple[str | None, str | None]:
            senders = same_names(name, heard, self._language)
            return heard[senders[0]] if senders else (name, None)

        if request.recipients:
            return [option(name) if request.intent == "reply" else (name, None) for name in request.recipients]
        if not request.pronoun and request.intent != "reply":
            return []
        options = [*heard.values(), *map(option, [*request.mentioned, *_just_written_to(prompt)])]
        fitting = [each for each in options if fits(request.pronoun or "", each[0], self._language)]
        return list({(name or id_ or "").casefold(): (name, id_) for name, id_ in fitting}.values())


def _may_mean(request: Request, name: str, language: Language) -> bool:
    return all(same_names(named, [name], language) for named in request.recipients)


def _just_written_to(prompt: Prompt) -> list[str]:
    """ "Tell Leo it's late." "And tell him to hurry." """
    results = prompt.history[-1].results if prompt.history else ()
    return [
        result.data["recipient"] for result in results if result.call.name == "leave_message" and not result.refusal
    ]


@hookimpl
def relay_providers() -> list[Provider]:
    return [Provider("llm", "sentences", Sentences)]
