"""Carries out spoken requests about messages, as tool calls and questions."""

from collections.abc import Iterator
from dataclasses import replace

from relaycore.language import retelling
from relaycore.language.grammar.dictation import Request
from relaycore.language.grammar.parser import Grammar
from relaycore.language.grammar.understanding import Ask, Step
from relaycore.language.names import fits, same_names, title, written
from relaycore.language.pack import Language
from relaycore.language.recipients.descriptions import all_but_in, description_in
from relaycore.language.recipients.members import doubts_in
from relaycore.language.times import as_local_iso
from relaycore.skills.messages import relations, urgent
from relaycore.skills.messages.understanding import recent
from relaycore.values import Prompt, ToolCall


def write(request: Request, prompt: Prompt, grammar: Grammar) -> Iterator[Step]:
    language = grammar.language
    request = with_own_relative(request, prompt, language)
    options = _options(request, prompt, grammar)
    if not request.is_addressed and len(options) != 1:
        names = [name or language.replies["someone"] for name, _ in options]
        yield Ask(language.say("ask_which", names=language.series(names, "or")) if names else language.say("ask_who"))
    elif offered := to_offer(request, prompt):
        yield ask_about(offered, language)
    elif unknown := [each for each in request.described if not _is_known(each, prompt, language)]:
        yield Ask(language.say("ask_relation", relation=unknown[0]))
    elif not request.message or request.when.vague:
        to = language.series([_as_spoken(name, language) for name, _ in options])
        yield Ask(language.say("ask_when" if request.message else "ask_what", to=to, time=request.when.vague))
    else:
        yield from _remembering(request, prompt, language)
        yield from (saving(request, name, heard) for name, heard in options)


def status(request: Request, prompt: Prompt, grammar: Grammar) -> Iterator[Step]:
    for about in (*request.recipients, *request.described) or [""]:
        yield ToolCall("ask_status", {"about": about})


def answer_call(request: Request, prompt: Prompt, grammar: Grammar) -> Iterator[Step]:
    """ "What is it?" after an urgent call. Anybody else learns only what the call has said aloud."""
    called = [*prompt.topics[urgent.TOPIC]]
    if prompt.speaker.name in (None, *called):
        yield ToolCall("get_pending_messages")
    else:
        yield grammar.language.say("urgent_is_anothers", to=grammar.language.series(called))


def cancel(request: Request, prompt: Prompt, grammar: Grammar) -> Iterator[Step]:
    every = {"all_waiting": True} if request.intent == "cancel_all" else {}
    for each in [{"recipient": name} for name in (*request.recipients, *request.described)] or [{}]:
        yield ToolCall("cancel_message", {**every, **each})


def forget_relation(request: Request, prompt: Prompt, grammar: Grammar) -> Iterator[Step]:
    for each in request.described:
        yield ToolCall("set_relation", {"relation": each, "names": []})


def tell_relation(request: Request, prompt: Prompt, grammar: Grammar) -> Iterator[Step]:
    """ "Who is my husband?" """
    language, words = grammar.language, request.described[0]
    found = description_in(words, language)
    if prompt.speaker.state != "confirmed":
        yield language.say_unconfirmed("not_confirmed", prompt.is_typed, prompt.is_phoned)
    elif found and (names := [*prompt.topics[relations.topic_of(found.key)]]):
        yield language.say("relation_is", relation=words, names=language.series(names))
    else:
        yield language.say("relation_unknown", relation=words)


def with_own_relative(request: Request, prompt: Prompt, language: Language) -> Request:
    """ "My mom" is the household's Mom only if one of her children says it. From anybody else it is a relation."""
    speaker = prompt.speaker.name
    own_names = next((each for each in prompt.topics.members if speaker in each), (speaker,) if speaker else ())
    is_a_child = own_names and not any(title(each, language) for each in own_names)
    if not (request.own_relative and request.recipients) or is_a_child:
        return request
    described = (*request.described, request.own_relative)
    return replace(request, recipients=request.recipients[:-1], described=described, own_relative="")


def to_offer(request: Request, prompt: Prompt) -> list[str]:
    """The members to ask about, for the first recipient who is in doubt."""
    offers = doubts_in(prompt).offers
    doubted = [name for name in request.recipients if name in offers and not request.has_settled(name)]
    # Whether a member was heard rightly can be told only now. A stranger's name is still strange after the answer.
    return [*offers[min(doubted, key=lambda name: name not in offers[name])]] if doubted else []


def ask_about(offered: list[str], language: Language) -> Ask:
    return Ask(language.say("ask_which" if offered[1:] else "ask_meant", names=language.series(offered, "or")))


def _is_known(words: str, prompt: Prompt, language: Language) -> bool:
    """Whether the tool can tell who is meant, by the roles or by what this speaker has said before."""
    if all_but := all_but_in(words, language):
        return all_but.group == language.replies["everyone"] or _is_known(all_but.group, prompt, language)
    found = description_in(words, language)
    return found is not None and (
        bool(prompt.topics[relations.topic_of(found.key)]) or found.is_plain_for(prompt.speaker.name, language)
    )


def _remembering(request: Request, prompt: Prompt, language: Language) -> Iterator[ToolCall]:
    for words, said in request.explained if prompt.speaker.state == "confirmed" else ():
        names = [dict(request.confirmed).get(each, each) for each in said]
        # A name that has since been changed for another is not learned.
        is_kept = set(names) <= set(request.recipients) - {language.replies["everyone"]}
        if is_kept and (found := description_in(words, language)) and found.key:
            yield ToolCall("set_relation", {"relation": words, "names": names})


def _as_spoken(name: str | None, language: Language) -> str:
    if name is None:
        return language.replies["them"]
    is_described = description_in(name, language) or all_but_in(name, language)
    return retelling.as_own(name, language) if is_described else written(name)


def _options(request: Request, prompt: Prompt, grammar: Grammar) -> list[tuple[str | None, str | None]]:
    """Who may be meant, each with the id of their message if this would answer one."""
    # Only the latest message from each named sender can be meant.
    heard = {sender or id_: (sender, id_) for id_, sender in prompt.heard}

    def option(name: str) -> tuple[str | None, str | None]:
        senders = same_names(name, heard, grammar.language)
        return heard[senders[0]] if senders else (name, None)

    if request.is_addressed:
        named = [option(name) if request.intent == "reply" else (name, None) for name in request.recipients]
        return [*named, *((each, None) for each in request.described)]
    if request.needs_asking or (not request.pronoun and request.intent != "reply"):
        return []
    options = [*heard.values(), *map(option, [*request.mentioned, *recent.spoken_of(prompt)])]
    if _needs_a_name(request):
        options = options if all(name for name, _ in options) else []
    fitting = [each for each in options if fits(request.pronoun or "", each[0], grammar.language)]
    return list({(name or id_ or "").casefold(): (name, id_) for name, id_ in fitting}.values())


def _needs_a_name(request: Request) -> bool:
    """A reply cannot be held or be urgent, so it is left as a message, and its recipient must have a name."""
    return bool(request.when.hold or request.when.condition or request.is_urgent)


def saving(request: Request, name: str | None, original: str | None) -> ToolCall:
    if original and not (name and _needs_a_name(request)):
        return ToolCall("reply_to_message", {"reply": request.message, "message_id": original})
    extras = {
        "condition": request.when.condition,
        "deliver_after_local": request.when.hold and as_local_iso(request.when.hold),
        "is_new": name in request.outsiders,
        "urgent": request.is_urgent,
    }
    given = {key: value for key, value in extras.items() if value}
    return ToolCall("leave_message", {"recipient": name, "message": request.message, **given})
