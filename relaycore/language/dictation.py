"""Reads one dictated message: who it is for, what it says, when, and on what condition."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime

from relaycore.language.names import fits
from relaycore.language.pack import Form
from relaycore.language.sentence import Found, Sentence
from relaycore.language.times import hold_until
from relaycore.values import ToolCall

EVERYONE = "everyone"
#: The intents that dictate a message.
WRITES = ("message", "reply")


@dataclass(frozen=True)
class Request:
    intent: str
    recipients: tuple[str, ...] = ()
    message: str = field(default="", repr=False)
    condition: str | None = field(default=None, repr=False)
    hold: datetime | None = None
    #: "him" or "her", when that is all that says who is meant.
    pronoun: str | None = None
    #: The people named before the pronoun, any of whom it could mean.
    mentioned: tuple[str, ...] = ()
    #: "my mom", which is not the household's Mom when a parent says it.
    own_relative: bool = False
    #: The words leave real doubt about who is meant, so no one is guessed.
    needs_asking: bool = False
    #: For the intents "call" and "loose_call".
    call: ToolCall | None = None
    #: How else the words can be taken, should there be no address to send them to.
    instead: tuple["Request", ...] = ()


def recipients_in(sentence: Sentence, slots: Mapping[str, tuple[int, int]]) -> tuple[str, ...]:
    if "everyone" in slots:
        return (EVERYONE,)
    others = _names_in(sentence, *slots["others"]) if "others" in slots else ()
    return (*others, sentence.name(slots["to"][0])) if "to" in slots else ()


def _names_in(sentence: Sentence, start: int, end: int) -> tuple[str, ...]:
    found = sentence.search_all("<likely_name> | <possessive>", start, end)
    return tuple(dict.fromkeys(sentence.name(each.start) for each in found))


class Draft:
    """The parts of a message, gathered from before, inside and after the words that open it."""

    def __init__(self, sentence: Sentence, form: Form, opening: Found, now: datetime) -> None:
        self._sentence, self._form, self._opening, self._now = sentence, form, opening, now
        self._slots = opening.slots
        self._condition: str | None = None
        self._hold: datetime | None = None
        self._named_in_condition: tuple[str, ...] = ()
        self._needs_asking = False

    def read(self, preface: tuple[int, int], end: int) -> Request:
        sentence = self._sentence
        if sentence.search("<never_mind> <sign_off>* <end>", self._opening.end, end):
            return Request("never_mind")
        if sentence.match("<far_off> <end>", *preface):
            return Request("too_far_off")
        context = self._read_preface(*preface)
        start = self._read_lead_in(self._read_exclusion(self._opening.end, end), end)
        message = self._message(start, self._read_tail(start, end), context)
        pronoun = sentence.words[self._slots["pronoun"][0]].folded if "pronoun" in self._slots else None
        recipients = recipients_in(sentence, self._slots)
        if pronoun and not recipients and len(possible := self._could_be(pronoun, self._named_in_condition)) == 1:
            recipients = possible
        # In "When my brother gets home, tell him", he is not whoever was spoken of before.
        self._needs_asking |= bool(pronoun and sentence.search("<relative> | (my | the) <somebodys>", *preface))
        return Request(
            self._form.intent,
            () if self._needs_asking else recipients,
            message,
            self._condition,
            self._hold,
            pronoun,
            self._could_be(pronoun, self._named_in_condition + _names_in(self._sentence, *context)) if pronoun else (),
            "own" in self._slots,
            self._needs_asking,
        )

    def _read_exclusion(self, start: int, end: int) -> int:
        """A message to everyone cannot leave somebody out, so the speaker is asked who it is for."""
        found = self._sentence.search("<exclusion>", start, end) if "everyone" in self._slots else None
        self._needs_asking |= found is not None
        return found.end if found and found.start == start else start

    def _read_preface(self, start: int, end: int) -> tuple[int, int]:
        """Take a time and a condition from what stands before the opening. The rest is context."""
        sentence = self._sentence
        if (hold := sentence.search("<hold> <end>", start, end)) and self._take_hold(hold, after=start):
            end = sentence.skip_back("<courtesy>", start, hold.start)
        elif (hold := sentence.match("<hold> &<condition_word>", start, end)) and self._take_hold(hold):
            start = hold.end
        clause = sentence.match("<condition_word>", start, end) or sentence.search(
            "<pause> <condition_word>", start, end
        )
        if clause:
            self._take_condition(clause.start, end)
            end = clause.start
        return start, end

    def _read_lead_in(self, start: int, end: int) -> int:
        """Step over "from me", "after six" and "when she gets home" to where the message itself starts."""
        sentence = self._sentence
        start = sentence.skip("<aside>", start, end)
        if (hold := sentence.match("<hold> &<message_follows>", start, end)) and self._take_hold(hold):
            start = hold.end
        if clause := sentence.match("<inner_condition> &<message_follows>", start, end):
            self._take_condition(start, clause.end)
            start = clause.end
        link = sentence.match("<link>", start, end)
        return link.end if link else start

    def _read_tail(self, start: int, end: int) -> int:
        """Take off what follows the message: a sign-off, a time, or a change of recipient."""
        sentence = self._sentence
        if start >= end:
            return end
        end = sentence.skip_back("<sign_off>", start + 1, end)
        if corrected := sentence.search("<late_correction> <end>", start + 1, end):
            # In "Tell Mom that Leo failed, I mean Hannah", either name may be the one that is corrected.
            if _names_in(self._sentence, start, corrected.start) and not sentence.search(
                "<names_the_new_one>", corrected.start, end
            ):
                self._needs_asking = True
            else:
                self._slots, end = corrected.slots, corrected.start
        if (hold := sentence.search("<late_hold> <end>", start + 1, end)) and self._take_hold(hold):
            return hold.start
        # "Remind Leo to call after six" waits until six, and keeps its words in case it meant the call.
        is_reminder = sentence.match("<reminds>", self._opening.start) and sentence.match("<command>", start)
        if is_reminder and (hold := sentence.search("<not_before> <end>", start + 1, end)):
            self._take_hold(hold)
        return end

    def _message(self, start: int, end: int, context: tuple[int, int]) -> str:
        sentence, form = self._sentence, self._form
        before = sentence.said(*context)
        says = sentence.said(*self._opening.slots["says"]) if "says" in self._opening.slots else form.says
        if sentence.match("<nothing_new> <end>", start, end) and not says:
            return before
        if before and sentence.search("<refers_back>", start, end):
            command = sentence.match("<command>", start, end)
            text = sentence.said(start + 1 if command else start, end)
            return f"{before.rstrip('?!')}. {text[:1].upper()}{text[1:]}"
        text = f"{says} {sentence.said(start, end)}".strip()
        if form.asks and sentence.match("<question>", start, end):
            return f"{text.rstrip('?!')}?"
        # The question mark in "Can you tell Leo it's late?" belongs to the request.
        return text if sentence.search("<start> <question>", start, end) else text.removesuffix("?")

    def _could_be(self, pronoun: str, names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(name for name in names if fits(pronoun, name, self._sentence.language))

    def _take_hold(self, found: Found, after: int | None = None) -> bool:
        # In "The bus comes at six, tell Leo" the time is part of the news.
        if after is not None and found.start > after and not self._sentence.match("<pause>", found.start):
            return False
        moment = hold_until(self._sentence, found, self._now)
        if moment and moment > self._now:
            self._hold = moment
        return moment is not None

    def _take_condition(self, start: int, end: int) -> None:
        self._named_in_condition += _names_in(self._sentence, start, end)
        if not self._sentence.match("<next_time_they_speak> <end>", start, end):
            text = self._sentence.said(start, end)
            self._condition = text[:1].lower() + text[1:]
