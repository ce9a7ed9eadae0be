"""Gathers what a message's words say of when to pass it on. An unclear time is asked about, and never dropped."""

from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import pairwise

from relaycore.language.names import same_names
from relaycore.language.schedules import is_too_far
from relaycore.language.sentence import Found, Sentence
from relaycore.language.times import hold_until

Span = tuple[int, int]

_WHOLE_HOLD = "!<lasting> <hold> &(<courtesy>* <end> | <clause_break> | <condition_word>)"


@dataclass(frozen=True)
class When:
    #: The message is held back until then.
    hold: datetime | None = None
    condition: str | None = field(default=None, repr=False)
    #: The words of a time that was not understood. The speaker is asked.
    vague: str | None = field(default=None, repr=False)
    #: The reply, if what was asked cannot be done at all.
    refusal: str | None = None
    #: Whether it stood before the opening, and so goes for the rest of its sentence.
    leads: bool = False


def clauses(sentence: Sentence, start: int, end: int) -> list[Span]:
    breaks = sentence.search_all("<clause_break>", min(start + 1, end), end)
    edges = sorted({start, *(found.start for found in breaks), end})
    return list(pairwise(edges))


def sets_a_time(sentence: Sentence, start: int, end: int) -> bool:
    """Whether a clause that stands before a request says when or where, as "after school" does, and is not news."""
    if sentence.match("<time_opener> | <repeats> | ... <determiner> <repeats> <end>", start, end):
        return True
    return bool(sentence.search("<hints_at_a_time>", start, end)) and not sentence.search(
        "<statement> | <for_a_meal>", start, end
    )


class Timing:
    def __init__(self, sentence: Sentence, now: datetime) -> None:
        self._sentence, self._now = sentence, now
        #: The times that the grammar understands (holds), and those that it does not (vague).
        self._holds: list[Span] = []
        self._vague: list[Span] = []
        self.conditions: list[Span] = []
        self._leads = False

    def read_preface(self, start: int, end: int) -> Span:
        """Take the times and conditions from what stands before the opening. Gives the rest, which is context."""
        sentence, context, is_in_condition = self._sentence, [], False
        while (start := sentence.skip("<courtesy>", start, end)) < end:
            stop = clauses(sentence, start, end)[0][1]
            span = start, sentence.skip_back("<courtesy>", start + 1, stop)
            if hold := sentence.match(_WHOLE_HOLD, start, end):
                stop, is_in_condition = hold.end, False
                self._holds.append((start, stop))
            elif sentence.match("<condition_word>", start, end):
                is_in_condition = True
                self.conditions.append(span)
            elif sets_a_time(sentence, start, stop):
                is_in_condition = False
                self._vague.append(span)
            elif is_in_condition:
                self.conditions[-1] = self.conditions[-1][0], span[1]
            else:
                context.append(span)
            start = stop
        self._leads = bool(self._holds or self._vague or self.conditions)
        return (context[0][0], context[-1][1]) if context else (end, end)

    def read_lead_in(self, start: int, end: int) -> int:
        """Step over "after six" and "when she gets home", to where the message itself starts."""
        kinds = {
            "!(<lasting> | <time_as_news>) <hold> &(<message_follows> | <inner_condition> | <repeats>)": self._holds,
            "<inner_condition> &(<message_follows> | <hold>)": self.conditions,
            "<vague_lead_in>": self._vague,
        }
        for template, spans in kinds.items():
            if (found := self._sentence.match(template, start, end)) and found.end > start:
                spans.append((start, found.end))
                return self.read_lead_in(found.end, end) if found.end < end else end
        return start

    def read_tail(self, start: int, end: int, is_timely: bool) -> int:
        """Where the message ends. A time that is part of it stays in it: "tell Leo to eat at six".

        A reminder or a greeting `is_timely`: a time at its end says when to pass it on.
        """

        def at_end(rule: str) -> Found | None:
            return self._sentence.search(f"{rule} <end>", start + 1, end)

        if found := at_end("<late_hold>") or (is_timely and at_end("<in_a_while>")):
            self._holds.append(found.slots.get("time", (found.start, end)))
            return found.start
        is_command = self._sentence.match("<command> | <negative_command> | <topic>", start)
        needs_notice = self._sentence.match("<needs_notice>", start) and not at_end("<onwards> <clock> ...")
        vague = ["<vague_tail>", *["<schedule_set_off>"] * bool(is_command), *["<repeats> !<noun> ..."] * is_timely]
        vague += ["<vague_reminder_time>"] * (is_timely and not needs_notice and not self._holds)
        if found := next(filter(None, map(at_end, vague)), None):
            self._vague.append(found.slots.get("time", (found.start, end)))
            return found.start
        # "Remind Leo to call at six" waits until six, and keeps its words in case it meant the call.
        has_clock = any(self._sentence.search("<hour> | <unit>", *each) for each in self._holds)
        if (
            is_timely
            and not (needs_notice or has_clock)
            and (found := at_end("{time:<reminder_time>} [<thanks_after>]"))
        ):
            # "At 400" may be for the oven.
            is_a_quantity = any(
                word.folded.isdecimal() and len(word.folded) > 2 for word in self._sentence.words[found.start : end]
            )
            (self._vague if is_a_quantity else self._holds).append(found.slots["time"])
        return end

    def result(self, recipients: tuple[str, ...]) -> When:
        return replace(self._result(recipients), leads=self._leads)

    def _result(self, recipients: tuple[str, ...]) -> When:
        sentence = self._sentence
        vague = [*self._vague, *(each for each in self.conditions if not self._can_be_spoken(each, recipients))]
        times = sentence.alone(" ".join(sentence.said(*each) for each in sorted([*self._holds, *vague])))
        spoken = [each for each in self.conditions if each not in vague]
        spoken = [each for each in spoken if not sentence.match("<next_time_they_speak> <end>", *each)]
        condition = _uncapitalised(", ".join(sentence.said(*each) for each in spoken)) or None
        if times.search("<repeats>"):
            return When(refusal="cannot_repeat")
        if times.search("<far_off>"):
            return When(refusal="too_far_off")
        if not times.text:
            return When(condition=condition)
        found = None if vague else times.match("<hold> <end>")
        if not (moment := found and hold_until(times, found, self._now)):
            return When(condition=condition, vague=_uncapitalised(times.text))
        if is_too_far(moment, self._now):
            return When(refusal="too_far_off")
        return When(None if moment is self._now else moment, condition)

    def _can_be_spoken(self, clause: Span, recipients: tuple[str, ...]) -> bool:
        """Whether a condition can simply be said with the message.

        "If it rains" is for the recipient to judge, and "when she gets home" is true once she speaks here.
        "When the film ends" is neither: passing the message on at once would be wrong.
        """
        sentence = self._sentence
        if sentence.match("<supposing>", *clause):
            return True
        found = sentence.match("<when_present>", *clause)
        if not found or sentence.search("<clock_word> | <repeats>", *clause):
            return False
        if "who" not in found.slots or not recipients:
            return True
        return bool(same_names(sentence.name(found.slots["who"][0]), recipients, sentence.language))


def _uncapitalised(text: str) -> str:
    return text[:1].lower() + text[1:]
