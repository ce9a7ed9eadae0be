"""Completes a half-understood message from the answer to a question about it."""

from dataclasses import replace

from relaycore.language.grammar.dictation import Request, addressed, read_alone
from relaycore.language.grammar.questions import WHOLE, put_off
from relaycore.language.grammar.understanding import Answer
from relaycore.language.names import confusable, fits, same_names
from relaycore.language.phonetics import distance
from relaycore.language.recipients.descriptions import description_in
from relaycore.language.recipients.members import doubts_in
from relaycore.language.sentence import Sentence
from relaycore.language.times import hold_until
from relaycore.skill import Question
from relaycore.skills.messages.understanding import corrections, recent, steps
from relaycore.values import Prompt

_MESSAGE, _REPLY, _RELATION = "message", "reply", "relation"
#: These take their words from the message before.
_CORRECTIONS = ("redirect", "bare_redirect", "copy")

QUESTIONS = (
    *(Question("who", reply=each) for each in ("ask_who", "ask_who_for")),
    Question("relation", reply="ask_relation"),
    *(Question("which", reply=each) for each in ("ask_which", "ask_meant")),
    Question("what", reply="ask_what"),
    Question("when", reply="ask_when"),
)


def read(answer: Answer) -> list[Request]:
    sentence, requests, prompt, part = answer.sentence, answer.requests, answer.prompt, answer.question.fills
    about = _as_a_message(answer) if answer.about.intent in _CORRECTIONS else answer.about
    if about.intent not in (_MESSAGE, _REPLY, _RELATION):
        return corrections.relation_for_a_tool(sentence, prompt) or requests
    about = steps.with_own_relative(replace(about, unanswered=()), prompt, sentence.language)
    if doubt := _asked_about(answer, about):
        if settled := _settled_name(answer, about, *doubt):
            return [settled]
        about = replace(about, unanswered=(doubt[0], *doubt[1]))
    if instead := put_off(replace(answer, about=about)):
        return instead
    named = sentence.match("<names_a_recipient>")
    if part == "relation" and (given := named or sentence.match("<states_a_relation> <end>")):
        return [_explained(about, addressed(_MESSAGE, sentence, given.slots), answer)]
    if named and (part in ("who", "which") or sentence.search("<changes_it>")):
        return [_readdressed(about, addressed(_MESSAGE, sentence, named.slots), answer)]
    if part == "when" and (timed := _with_time(sentence, about, requests, prompt)):
        return [timed]
    if part == "what":
        return _with_message(sentence, about, requests, prompt)
    if part != "when" and sentence.match(WHOLE("<names_only_a_relative> | <agrees>")):
        # An answer, though not one that helps.
        return [about]
    if part == "which" and not requests and sentence.match("<courtesy>* <yes_or_no>"):
        # What follows may change its sense, as in "Yes, at six", so it is asked again.
        return [about]
    # "Him" may be the very person who was just asked about, so it is not whoever was spoken of before.
    return [replace(each, needs_asking=True) if each.pronoun and not each.recipients else each for each in requests]


def _asked_about(answer: Answer, about: Request) -> tuple[str, list[str]] | None:
    """The recipient that "Did you mean Lori?" or "Is that for Lori or Lara?" was about, and those who were offered."""
    language, members = answer.sentence.language, answer.prompt.topics.members
    asked = language.ends_with(answer.question.reply or "", answer.asked)
    unsettled = [name for name in about.recipients if not about.has_settled(name)]
    if not (asked and unsettled and answer.question.fills == "which"):
        return None
    several = language.ends_with("or", asked["names"])
    offered = [*several["others"].split(", "), several["last"]] if several else [asked["names"]]

    def remoteness(name: str) -> tuple[bool, bool, float]:
        is_a_member = any(same_names(name, each, language) for each in members)
        nearest = min(distance(name, each, language) for each in offered)
        return not same_names(name, offered, language), is_a_member, nearest

    return min(unsettled, key=remoteness), offered


def _settled_name(answer: Answer, about: Request, name: str, offered: list[str]) -> Request | None:
    """The request, if the answer to "Did you mean Lori?" is a yes or a no."""
    sentence = answer.sentence
    if sentence.match(WHOLE("<none_of_them>")):
        if not same_names(name, offered, sentence.language):
            return replace(about, outsiders=(*about.outsiders, name))
        others = tuple(each for each in about.recipients if each != name)
        if about.intent == _RELATION:
            return replace(about, recipients=())
        return replace(about, recipients=(), described=(), needs_asking=True, also=(*others, *about.described))
    if len(offered) == 1 and _is_a_yes(answer, name, offered[0]):
        recipients = tuple(dict.fromkeys(offered[0] if each == name else each for each in about.recipients))
        return replace(about, recipients=recipients, confirmed=(*about.confirmed, (name, offered[0])))
    return None


def _is_a_yes(answer: Answer, heard: str, offered: str) -> bool:
    """In "Yes, Lori" the name may be misheard again."""
    sentence, language = answer.sentence, answer.sentence.language
    if not (found := sentence.match(WHOLE("<affirms> [{name:<name>}]"))) or "name" not in found.slots:
        return found is not None
    name = sentence.name(found.slots["name"][0])
    is_anothers = any(same_names(name, each, language) for each in answer.prompt.topics.members if offered not in each)
    return not is_anothers and confusable(name, [heard, offered], language)


def _readdressed(about: Request, given: Request, answer: Answer) -> Request:
    sentence, language, outsiders, named = answer.sentence, answer.sentence.language, about.outsiders, given.recipients
    if about.unanswered:
        name, *offered = about.unanswered
        known = [language.replies["everyone"], *answer.prompt.names]
        is_strange = not all(same_names(each, known, language) for each in named)
        if is_strange and doubts_in(answer.prompt).is_spoken and not sentence.search("<changes_it>"):
            # A strange word alone is likelier a misheard answer than somebody new.
            return about
        if not same_names(name, offered, language):
            # Saying the name again means that it is somebody else.
            outsiders += tuple(same_names(name, named, language))
        # Only that one name was asked about.
        named = tuple(dict.fromkeys(new for old in about.recipients for new in (named if old == name else (old,))))
    kept = about.described if about.unanswered else ()
    also = tuple(each for each in about.also if description_in(each, language))
    return Request(
        about.intent,
        tuple(dict.fromkeys([*(each for each in about.also if each not in also), *named])),
        about.message,
        about.when,
        own_relative=given.own_relative,
        described=tuple(dict.fromkeys([*kept, *also, *given.described])),
        is_urgent=about.is_urgent,
        outsiders=outsiders,
        confirmed=about.confirmed,
    )


def _explained(about: Request, given: Request, answer: Answer) -> Request:
    """The request, with the answer to 'Who do you mean by "my husband"?' in the place of those words."""
    asked = answer.sentence.language.ends_with("ask_relation", answer.asked)
    words = asked["relation"] if asked else ""
    # "My husband is Tom" names him, and "the kids" describes somebody else.
    instead = () if given.recipients else given.described
    return replace(
        about,
        recipients=tuple(dict.fromkeys([*about.recipients, *given.recipients])),
        described=(*(each for each in about.described if each != words), *instead),
        explained=(*about.explained, (words, given.recipients)) if given.recipients else about.explained,
    )


def _as_a_message(answer: Answer) -> Request:
    """ "No, I meant Lori" as a message, with the words and the time of the one that it withdrew."""
    history = answer.prompt.history
    asking = next((at for at, each in enumerate(history) if each.answer == answer.asked), 0)
    saved = recent.saved(replace(answer.prompt, history=history[:asking]), answer.sentence.language)
    about = replace(answer.about, intent=_MESSAGE)
    return recent.as_dictated(about, saved[-1], answer.prompt) if saved else about


def _with_time(sentence: Sentence, about: Request, requests: list[Request], prompt: Prompt) -> Request | None:
    when = about.when
    if sentence.match(WHOLE("<right_away>")):
        # Its words are then said with the message.
        condition = ", ".join(filter(None, [when.condition, when.vague]))
        return replace(about, when=replace(when, vague=None, condition=condition))
    asked = sentence.alone(when.vague or "")
    clock = asked.match("<hold> <end>")
    if clock and "hour" in clock.slots and sentence.match("<hesitation>* <part_of_day> <courtesy>* <end>"):
        # "At six", and then "in the morning".
        moment = hold_until(asked, clock, prompt.now, context=sentence)
    elif found := sentence.match(WHOLE("[<tells_them_then>] {time:<hold> | <clock> [<day>]}")):
        # "Before school tomorrow", and then "half past seven".
        moment = hold_until(sentence, found, prompt.now, context=None if clock else asked)
    else:
        is_another_try = sentence.match("<courtesy>* (<time_opener> | <time_word>) !(... <statement>)")
        return about if is_another_try and not requests else None
    if moment is None:
        return about
    return replace(about, when=replace(when, vague=None, hold=None if moment is prompt.now else moment))


def _with_message(sentence: Sentence, about: Request, requests: list[Request], prompt: Prompt) -> list[Request]:
    """What follows "What should I tell Hannah?" is the message, unless it is plainly a request of its own."""
    first = next(iter(requests), None)
    if first and first.intent in sentence.language.dictated_intents and first.pronoun and not first.recipients:
        is_same = all(fits(first.pronoun, name, sentence.language) for name in about.recipients)
        return [_completed(about, first) if is_same else replace(first, needs_asking=True), *requests[1:]]
    is_news = sentence.match("<hesitation>* <first_person>") and all(each.intent == "call" for each in requests)
    if not is_news and any(
        each.intent not in (*sentence.language.small_talk_intents, "loose_call") for each in requests
    ):
        return requests
    return [_completed(about, read_alone(sentence, _MESSAGE, prompt.now))]


def _completed(about: Request, dictated: Request) -> Request:
    if dictated.intent not in (_MESSAGE, _REPLY):
        return dictated
    old, new = about.when, dictated.when
    when = replace(
        old, hold=new.hold or old.hold, condition=new.condition or old.condition, vague=new.vague or old.vague
    )
    return replace(about, message=dictated.message, when=when, is_urgent=about.is_urgent or dictated.is_urgent)
