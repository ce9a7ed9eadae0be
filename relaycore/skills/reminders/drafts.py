"""Reads what a reminder says and when it is for. A time may say when to remind, or be a part of what is said."""

from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

from relaycore.language.grammar.dictation import Request
from relaycore.language.grammar.timing import clauses
from relaycore.language.schedules import Schedule, find_length, find_schedule, find_schedules, read_schedule
from relaycore.language.sentence import Sentence
from relaycore.language.times import as_local_iso

#: The intent of a `Draft`.
REMIND = "remind"
Span = tuple[int, int]
#: A time that would be this soon before an event is taken to be on its day.
_JUST_BEFORE = timedelta(hours=6)


@dataclass(frozen=True)
class Draft(Request):
    """A reminder as far as it has been said. `message` is what follows "remind me"."""

    #: The words of its time, which may yet have to be asked about.
    time: str = field(default="", repr=False)
    #: A place or a condition that was said in place of a time: "when I get to the shop".
    unread: str = field(default="", repr=False)
    #: The time of something that it tells of, as in "that the bus leaves at 7". Then would be too late to remind.
    event: str = field(default="", repr=False)
    is_for_speaker: bool = True
    is_for_others: bool = False
    #: "Remind us" does not say who, and a guess may spoil a surprise.
    is_for_us: bool = False
    #: How many questions about it have been answered.
    answers: int = 0
    #: The id of the reminder that this one corrects.
    corrects: str | None = None


class Reader:
    """Gathers a draft from the words before, inside and after the opening, such as "remind me"."""

    def __init__(self, sentence: Sentence, now: datetime, draft: Draft) -> None:
        self._sentence, self._now, self._draft = sentence, now, draft
        #: The words that say when to remind.
        self.times: list[Span] = []
        self._unread: list[Span] = []

    def read(self, start: int, opening: Span, end: int, given: Span | None = None) -> Draft:
        """`given` is what it says, if that stands inside the opening: "put the vet on my reminders"."""
        sentence, context = self._sentence, self._read_preface(start, opening[0])
        if not given and (repeat := sentence.search("<reminders_how_often>", *opening)):
            self.times.append((repeat.start, repeat.end))
        first = self._read_lead_in(opening[1], end)
        first, end = given or (first, self._read_afterthought(first, end))
        is_bare = sentence.match("<reminders_nothing> <end>", first, end) is not None
        draft = self._with_content(*(context or (end, end)) if is_bare else (first, end))
        if context and (event := find_schedule(sentence, self._now, *context)):
            draft = replace(draft, time=self._on_its_day(draft.time, event, is_bare))
        if context and draft.message and not is_bare:
            draft = self._with_context(draft, context, (first, end))
        unread = " ".join(sentence.said(*each) for each in self._unread)
        return replace(draft, unread=unread or draft.unread)

    def _with_context(self, draft: Draft, context: Span, own: Span) -> Draft:
        """In "The bus comes at six, remind me to hurry", neither the bus nor its time may be lost."""
        sentence = self._sentence
        time = find_schedule(sentence, self._now, *context)
        if not (time or sentence.search("<refers_back> | <reminders_refers_back>", *own)):
            return draft
        text = sentence.language.fill("reminders_after_context", context=sentence.said(*context), text=draft.message)
        draft = replace(draft, message=text)
        return self._with_news(draft, time) if time and not (draft.time or draft.is_for_others) else draft

    def _on_its_day(self, time: str, event: Schedule, is_about_it: bool) -> str:
        """In "I have the dentist on Friday at three, remind me at two", that is Friday's two o'clock."""
        language = self._sentence.language
        said = read_schedule(time, self._now, language, prefers_morning=True)
        if not (event.at and event.has_day and said.has_hour) or said.has_day or said.seconds or said.repeat:
            return time
        merged = read_schedule(time, self._now, language, earlier=event.words)
        is_just_before = merged.at is not None and timedelta() <= event.at - merged.at <= _JUST_BEFORE
        return merged.argument if merged.at and (is_just_before if event.has_hour else is_about_it) else time

    def _read_preface(self, start: int, end: int) -> Span | None:
        """Take the times from what stands before the opening. Gives the rest: "I have the dentist at ten"."""
        sentence, context = self._sentence, list[Span]()
        if (whole := self._trimmed(start, end)) and self._past_times(*whole) == whole[1]:
            self.times.append(whole)
            return None
        for clause in filter(None, (self._trimmed(*each) for each in clauses(sentence, start, end))):
            past = self._past_times(*clause)
            if past == clause[1]:
                self.times.append(clause)
            elif sentence.match("<reminders_purpose>", *clause):
                time = find_schedule(sentence, self._now, clause[0], clause[1] - 1)
                self.times += time.spans if time else ()
            elif sentence.match("<reminders_when_or_where>", past, clause[1]):
                self.times += [(clause[0], past)] * (past > clause[0])
                self._unread.append((past, clause[1]))
            else:
                context.append(clause)
        return (context[0][0], context[-1][1]) if context else None

    def _read_lead_in(self, start: int, end: int) -> int:
        """Step over "on Friday at five" and "when I get home", to where its own words start."""
        sentence = self._sentence
        start = sentence.skip("<reminders_aside>", start, end)
        link = sentence.search("<reminders_link>", start, end)
        while link and link.start > start and sentence.match("<reminders_false_link>", link.start - 1, end):
            link = sentence.search("<reminders_link>", link.start + 1, end)
        stop = link.start if link else end
        if (past := self._past_times(start, stop)) > start:
            self.times.append((start, past))
            return self._read_lead_in(past, end)
        if start < stop and sentence.match("<reminders_when_or_where>", start, stop):
            stop = stop if link else clauses(sentence, start, end)[0][1]
            self._unread.append((start, stop))
            return stop
        return start

    def _read_afterthought(self, start: int, end: int) -> int:
        """ "…to call the vet. Do it at five." """
        found = self._sentence.search("<reminders_afterthought>", min(start + 1, end), end)
        if found and found.end < end and self._past_times(found.end, end) == end:
            self.times.append((found.end, end))
            return found.start
        return end

    def _with_content(self, start: int, end: int) -> Draft:
        sentence, draft = self._sentence, self._draft
        link, start = self._link(start, end)
        lead = " ".join(filter(None, [draft.time, *(sentence.said(*each) for each in sorted(self.times))]))
        draft = replace(draft, time=lead, message=self._text(link, sentence.said(start, end)))
        if not (inner := find_schedule(sentence, self._now, start, end) if start < end else None):
            return draft
        is_news = sentence.search("<reminders_own_clause>", start, inner.spans[0][0]) is not None
        is_news |= not (link or sentence.match("<reminders_own_link>", start, end))
        is_news |= sentence.search("<reminders_asks_when> <end>", start, inner.spans[0][0] + 1) is not None
        if lead and (earlier := before(sentence.alone(lead), inner)):
            return replace(draft, time=earlier)
        if lead and (is_news or not self._adds_to(lead, inner, start, end)):
            return draft
        if not lead and draft.is_for_others and not self._is_when_to_tell(inner, is_news, start):
            return draft
        if is_news and not inner.seconds:
            return self._with_news(draft, inner)
        if self._may_be_an_amount(inner):
            return replace(draft, unread=inner.words)
        self.times += inner.spans
        # "To ask when the shop opens" may hold no time at all, so its words stay.
        is_kept = inner.problem and sentence.alone(inner.words).match("<reminders_says_more>")
        text = draft.message if is_kept else self._text(link, inner.rest(sentence, start, end))
        unread = sentence.said(inner.spans[0][0], end) if is_kept else ""
        return replace(draft, time=f"{lead} {inner.words}".strip(), unread=unread, message=text)

    def _with_news(self, draft: Draft, inner: Schedule) -> Draft:
        """ "That Friday is trash day" is for that morning. When to tell of something at a set hour is asked."""
        if inner.at and inner.has_hour:
            return replace(draft, event=inner.words)
        is_to_come = inner.at and (inner.repeat or inner.has_part or inner.at.date() > self._now.date())
        return replace(draft, time=inner.words) if is_to_come else draft

    def _adds_to(self, lead: str, inner: Schedule, start: int, end: int) -> bool:
        """Whether "tomorrow, to call Bob at five" is one time. "Tonight, to pack for the trip at nine" may not be."""
        sentence, said = self._sentence, read_schedule(lead, self._now, self._sentence.language)
        if said.seconds or inner.seconds or inner.problem or inner.spans[-1][1] < end:
            return False
        if inner.repeat:
            return not (said.repeat or said.has_day)
        if inner.has_day:
            return not (said.has_day or (said.has_part and not said.repeat) or (inner.has_hour and said.has_hour))
        is_deadline = sentence.match("<needs_notice>", start) and not said.repeat
        return not said.has_hour and not is_deadline

    def _is_when_to_tell(self, inner: Schedule, is_news: bool, start: int) -> bool:
        """For somebody else, "to be home at six" and "to bring boots tomorrow" are messages, and are not held back."""
        if is_news or inner.repeat or inner.seconds:
            return not is_news
        if inner.at is None:
            return inner.problem == "too_far" or self._sentence.alone(inner.words).search("<repeats>") is not None
        is_far = inner.at.date() > self._now.date() + timedelta(1)
        needs_notice = self._sentence.match("<needs_notice>", start) is not None
        return not needs_notice if inner.has_hour else is_far or (inner.has_part and not needs_notice)

    def _may_be_an_amount(self, inner: Schedule) -> bool:
        """ "At 400" may be for the oven."""
        words = self._sentence.alone(inner.words)
        is_large = any(each.folded.isdecimal() and len(each.folded) == 3 for each in words.words)
        return is_large and words.match("<reminders_bare_number> <end>") is not None

    def _link(self, start: int, end: int) -> tuple[str, int]:
        """The word that the text needs in front, as "call Bob" needs "to", and where the rest of it starts."""
        sentence, replies = self._sentence, self._sentence.language.replies
        first, start = start, sentence.skip("<reminders_empty_link>", start, end)
        if sentence.search("<reminders_opens_news> <end>", first, start):
            return "", start
        if topic := sentence.match("<reminders_topic_link>", start, end):
            return replies["reminders_about"], topic.end
        if sentence.match("<reminders_own_link>", start, end):
            return "", start
        if sentence.match("<reminders_deed>", start, end):
            return replies["reminders_to"], start
        return "" if sentence.search("<reminders_statement>", start, end) else replies["reminders_about"], start

    def _text(self, link: str, words: str) -> str:
        rest = self._sentence.alone(words.rstrip("?!"))
        words = rest.said(0, rest.skip_back("<reminders_loose_end>", 0, len(rest)))
        if not words or rest.alone(f"{link} {words}").match("<reminders_nothing> <end>"):
            return ""
        keeps_its_capital = rest.match("<likely_name> | <possessive> | <pause_keeps_its_capital>")
        is_common = link and not keeps_its_capital and words[1:2].islower()
        return f"{link} {words[0].lower() + words[1:] if is_common else words}".strip()

    def _past_times(self, start: int, end: int) -> int:
        """The first word past the words of a time that begin here."""
        found = find_schedule(self._sentence, self._now, start, end) if start < end else None
        position = start
        if self._sentence.match("<reminders_an_occasion>", start, end):
            return start
        for first, last in found.spans if found else ():
            if self._sentence.skip("<reminders_before_a_time>", position, first) == first:
                position = last
        # A time that is not understood may run on: "when I get to the shop".
        runs_on = found and found.problem == "unclear" and self._sentence.match("<reminders_when_or_where>", start, end)
        return start if runs_on and position < end else position

    def _trimmed(self, start: int, end: int) -> Span | None:
        start = self._sentence.skip("<courtesy>", start, end)
        end = self._sentence.skip_back("<courtesy>", start, end)
        return (start, end) if start < end else None


def several_times(words: Sentence, now: datetime) -> list[str]:
    """The time of each reminder, if the words make more than one: "every day at 8 am and 8 pm"."""
    if often := words.search("<reminders_times_a_day>"):
        words = words.alone(words.replacing(often.start, often.end, words.language.replies["reminders_as_daily"]))
    found = find_schedules(words, now) if words.search("<reminders_two_times>") else []
    return [each.argument for each in found] if found[1:] and not any(each.problem for each in found) else []


def before(words: Sentence, event: Schedule) -> str | None:
    """The time that "an hour before" means, if that is what the words say."""
    length = find_length(words) if words.match("<reminders_beforehand>") else None
    if not (length and event.at and event.has_hour) or event.repeat:
        return None
    return as_local_iso(event.at - timedelta(seconds=length.seconds))
