"""Reads one dictated message: who it is for, what it says, when, and on what condition."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Literal

from relaycore.language.grammar.timing import Timing, When
from relaycore.language.grammar.urgency import without_urgency
from relaycore.language.names import fits, same_names, title
from relaycore.language.pack import Form, Language
from relaycore.language.recipients.descriptions import AllBut, description_in
from relaycore.language.sentence import Found, Sentence
from relaycore.values import ToolCall

Guess = Literal["sure", "unsure"]


@dataclass(frozen=True)
class Request:
    """One thing that the speaker asked for. Most fields are for a dictated message."""

    intent: str
    recipients: tuple[str, ...] = ()
    message: str = field(default="", repr=False)
    when: When = When()
    #: "him" or "her", when that is all that says who is meant.
    pronoun: str | None = None
    #: The people named before the pronoun, any of whom it could mean.
    mentioned: tuple[str, ...] = ()
    #: The words for the last recipient if they are such as "my mom", who is not Mom when a parent says it.
    own_relative: str = ""
    #: Recipients who are described and not named: "the kids", "my husband".
    described: tuple[str, ...] = ()
    #: Each description that was asked about, with the names that the speaker gave for it.
    explained: tuple[tuple[str, tuple[str, ...]], ...] = ()
    #: Those whom a correction says that it was not for: "not Leo, Hannah".
    replaces: tuple[str, ...] = ()
    is_urgent: bool = False
    #: The words leave real doubt about who is meant, so no one is guessed.
    needs_asking: bool = False
    #: Those of the recipients who, the speaker has said, are not the member whom they sound like.
    outsiders: tuple[str, ...] = ()
    #: Each name that was asked about, with the member whom the speaker has said that it meant.
    confirmed: tuple[tuple[str, str], ...] = ()
    #: A recipient who has been asked about with no clear answer, and then the members who were offered.
    unanswered: tuple[str, ...] = ()
    #: The recipients who are certain, beside the one who has to be asked about.
    also: tuple[str, ...] = ()
    #: The tool call, for the intents "call" and "loose_call". The second comes from a form that `is_loose`.
    call: ToolCall | None = None
    #: What to do if the call finds no address to send to: a text becomes a message at home.
    instead: tuple["Request", ...] = ()
    #: Whether it cannot wait, and so is never taken for the answer to a question.
    is_pressing: bool = False
    #: The kind of request that the words were taken for, such as "timers.set", where the intent does not tell.
    kind: str | None = field(default=None, compare=False)
    #: How sure the classifier was, if this is its guess and the speaker has not yet agreed to it.
    guess: Guess | None = field(default=None, compare=False)

    @property
    def is_addressed(self) -> bool:
        return bool(self.recipients or self.described)

    def has_settled(self, name: str) -> bool:
        """Whether the speaker has already said who this recipient is, or is not."""
        return name in self.outsiders or any(name == member for _, member in self.confirmed)

    def may_mean(self, name: str, language: Language) -> bool:
        """Whether it names nobody but this person."""
        return all(same_names(named, [name], language) for named in self.recipients)


def addressed(intent: str, sentence: Sentence, slots: Mapping[str, tuple[int, int]]) -> Request:
    """A request for those whom a template's slots name or describe."""
    said = (sentence.said(*slots[slot]).rstrip("?!") for slot in ("relative", "and_relative") if slot in slots)
    described = (found.words if (found := description_in(each, sentence.language)) else each for each in said)
    own = slots["own"] if "own" in slots and "to" in slots else None
    is_own = own and own[1] == slots["to"][0] and title(sentence.name(own[1]), sentence.language)
    return Request(
        intent,
        recipients_in(sentence, slots),
        own_relative=sentence.said(own[0], own[1] + 1).lower() if own and is_own else "",
        described=tuple(described),
        replaces=_names_in(sentence, *slots["instead_of"]) if "instead_of" in slots else (),
    )


def recipients_in(sentence: Sentence, slots: Mapping[str, tuple[int, int]]) -> tuple[str, ...]:
    if "everyone" in slots:
        return (sentence.language.replies["everyone"],)
    others = (name for slot in ("others", "with", "and") if slot in slots for name in _names_in(sentence, *slots[slot]))
    return (*others, sentence.name(slots["to"][0])) if "to" in slots else tuple(others)


def _names_in(sentence: Sentence, start: int, end: int) -> tuple[str, ...]:
    found = sentence.search_all("<likely_name> | <possessive>", start, end)
    return tuple(dict.fromkeys(sentence.name(each.start) for each in found))


def read_alone(sentence: Sentence, intent: str, now: datetime) -> Request:
    """Read a message that has no opening words, because it answers "What should I tell Hannah?"."""
    sentence, is_urgent = without_urgency(sentence)
    request = Draft(sentence, Form(intent=intent, opens=""), Found(0, 0, {}), now).read((0, 0), len(sentence))
    return replace(request, is_urgent=is_urgent)


class Draft:
    """The parts of a message, gathered from before, inside and after the words that open it."""

    def __init__(self, sentence: Sentence, form: Form, opening: Found, now: datetime) -> None:
        self._sentence, self._form, self._opening = sentence, form, opening
        self._slots = opening.slots
        self._timing = Timing(sentence, now)
        self._needs_asking = False
        self._also: tuple[str, ...] = ()
        self._left_out: tuple[str, ...] = ()

    def read(self, preface: tuple[int, int], end: int) -> Request:
        sentence = self._sentence
        if sentence.search("<never_mind> <sign_off>* <end>", self._opening.end, end):
            return Request("never_mind")
        context = self._timing.read_preface(*preface)
        start = self._read_possible_recipient(self._read_exclusion(self._read_owned(self._opening.end, end), end), end)
        start = self._read_lead_in(start, end)
        message = self._message(start, self._read_tail(start, end), context)
        pronoun = sentence.words[self._slots["pronoun"][0]].folded if "pronoun" in self._slots else None
        request = self._addressed()
        recipients = request.recipients
        in_condition = tuple(name for span in self._timing.conditions for name in _names_in(sentence, *span))
        if pronoun and not recipients and len(possible := self._could_be(pronoun, in_condition)) == 1:
            recipients = possible
        # In "When my brother gets home, tell him", he is not whoever was spoken of before.
        self._needs_asking |= bool(pronoun and sentence.search("<unnamed_person>", *preface))
        if (when := self._timing.result(recipients)).refusal:
            return Request(when.refusal, when=when)
        return replace(
            request,
            recipients=() if self._needs_asking else recipients,
            described=() if self._needs_asking else request.described,
            message=message,
            when=when,
            pronoun=pronoun,
            mentioned=self._could_be(pronoun, in_condition + _names_in(sentence, *context)) if pronoun else (),
            needs_asking=self._needs_asking,
            also=self._also,
        )

    def _read_owned(self, start: int, end: int) -> int:
        """Step over "teacher" in "the kids' teacher", who is the one meant."""
        first, last = self._slots.get("relative", (0, 0))
        if last == start < end and set("'’") & set(self._sentence.said(max(first, last - 1), last)):
            self._slots = {**self._slots, "relative": (first, last + 1)}
            return start + 1
        return start

    def _read_exclusion(self, start: int, end: int) -> int:
        """Step over "except Hannah" after a group. Unless it is plain whom it leaves out, the speaker is asked."""
        sentence = self._sentence
        if not ("everyone" in self._slots or sentence.search("(<children> | <grown_ups>) <end>", 0, start)):
            return start
        if len(self._addressees()) == 1 and (found := sentence.match("<plain_exclusion>", start, end)):
            self._left_out = _names_in(sentence, *found.slots["left_out"])
            return found.end
        found = sentence.search("<exclusion>", start, end)
        self._needs_asking |= found is not None
        return found.end if found and found.start == start else start

    def _read_possible_recipient(self, start: int, end: int) -> int:
        """Step over "and her friend", which must not become the message's first words. The speaker will be asked."""
        named = self._addressees()
        if not (named and (found := self._sentence.match("<possible_recipient>", start, end))):
            return start
        self._needs_asking, self._also = True, named if "as_well" in found.slots else ()
        return found.end

    def _read_lead_in(self, start: int, end: int) -> int:
        """Step over "from me", any time, and "that", to where the message itself starts."""
        sentence = self._sentence
        if sentence.search("<words_follow> <end>", self._opening.start, self._opening.end):
            return start
        if sentence.search("<note>", self._opening.start, self._opening.end):
            start = sentence.skip("<for_a_time>", start, end)
        start = self._timing.read_lead_in(sentence.skip("<aside>", start, end), end)
        link = sentence.match("<link>", start, end)
        return link.end if link else start

    def _read_tail(self, start: int, end: int) -> int:
        """Take off what follows the message: a sign-off, a time, or a change of recipient."""
        sentence = self._sentence
        if start >= end:
            return end
        end = sentence.skip_back("<sign_off>", start + 1, end)
        # The opening's verb may come last, as "sagen" does in "Kannst du Leo gute Nacht sagen?".
        if (closer := self._opening.slots.get("closer")) and closer[1] == end:
            end = max(closer[0], start)
        if corrected := sentence.search("<late_correction> <end>", start + 1, end):
            # In "Tell Mom that Leo failed, I mean Hannah", either name may be the one that is corrected.
            if _names_in(self._sentence, start, corrected.start) and not sentence.search(
                "<names_the_new_one>", corrected.start, end
            ):
                self._needs_asking = True
            else:
                self._slots, end = corrected.slots, corrected.start
        elif (doubt := sentence.search("<late_doubt> <end>", start + 1, end)) and self._names_another(doubt):
            self._needs_asking, end = True, doubt.start
        if more := sentence.search("<one_more_recipient> <end>", start + 1, end):
            # In "Tell Leo I love him, and Hannah too", she may be a recipient or part of the message.
            self._needs_asking, self._also, end = True, self._addressees(), more.start
        reminds = sentence.search("<reminds>", self._opening.start, self._opening.end)
        is_timely = sentence.match("<good_wishes>" + " | <command> | <topic>" * bool(reminds), start)
        return self._timing.read_tail(start, end, is_timely is not None)

    def _message(self, start: int, end: int, context: tuple[int, int]) -> str:
        sentence, form = self._sentence, self._form
        before = sentence.said(*context)
        says = sentence.said(*self._opening.slots["says"]) if "says" in self._opening.slots else form.says
        if sentence.match("<nothing_new> <end>", start, end) and not says:
            return before
        # In "The bus comes at six, tell Leo to hurry", the time must not be lost.
        if before and (
            sentence.search("<refers_back>", start, end) or sentence.search("<clock_word> | <repeats>", *context)
        ):
            command = sentence.match("<command>", start, end)
            text = sentence.said(start + 1 if command else start, end)
            return f"{before.rstrip('?!')}. {text[:1].upper()}{text[1:]}"
        text = f"{says} {sentence.said(start, end)}".strip()
        asks = form.asks or sentence.search("<before_a_question> <end>", self._opening.end, start)
        if asks and sentence.match("<question>", start, end):
            return f"{text.rstrip('?!')}?"
        # The question mark in "Can you tell Leo it's late?" belongs to the request.
        return text if sentence.search("<start> <question>", start, end) else text.removesuffix("?")

    def _addressed(self) -> Request:
        request = addressed(self._form.intent, self._sentence, self._slots)
        # A late correction of the recipient replaces the group, and its exception with it.
        if not self._left_out or self._slots is not self._opening.slots:
            return request
        group = AllBut([*request.recipients, *request.described][0], self._left_out)
        return replace(request, recipients=(), described=(group.in_words(self._sentence.language),))

    def _addressees(self) -> tuple[str, ...]:
        request = self._addressed()
        return (*request.recipients, *request.described)

    def _names_another(self, found: Found) -> bool:
        return not same_names(self._sentence.name(found.slots["to"][0]), self._addressees(), self._sentence.language)

    def _could_be(self, pronoun: str, names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(name for name in names if fits(pronoun, name, self._sentence.language))
