"""Takes a speaker's pauses out of a request: "Add cheese to the... um... shopping list"."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from relaycore.language.sentence import Sentence

_ELLIPSIS = re.compile(r"\.\.\.|…")
#: What recognisers write for a pause.
_MARKS = " ,.?…–—"
#: The most words before a pause that a rule may look at.
_LOOK_BACK = 5
#: A pause between two of a kind may set off a correction, so it stays as it was heard.
_TWO_OF_A_KIND = (
    ("<pause_person>", "<pause_another_person>"),
    ("<pause_quantity>", "<pause_another_quantity>"),
    ("<pause_day>", "<pause_another_day>"),
)
_HALVES_OF_A_NUMBER = (("<pause_some_tens>", "<pause_its_ones>"), ("<pause_hour>", "<pause_its_minutes>"))


def fluent(sentence: Sentence) -> Sentence:
    """As it would have been written with no hesitation, and no pause inside a phrase."""
    text, words = sentence.text, sentence.words
    pieces, position = list[str](), 0
    for gap in _gaps(sentence):
        before = text[position : words[gap.start - 1].end]
        if gap.end == len(sentence):
            pieces, position = [*pieces, before], words[-1].end
        elif (joint := gap.joint()) is not None:
            position = words[gap.end].start + 1
            is_mid_sentence = joint in (" ", ", ") and gap.marks.rstrip().endswith((".", "?", "…"))
            pieces += [before, joint, gap.initial() if is_mid_sentence else text[position - 1]]
    return sentence.alone("".join([*pieces, text[position:]])) if pieces else sentence


@dataclass(frozen=True, repr=False)
class _Gap:
    """A pause after a word, and the span of the hesitations in it, which may be empty."""

    sentence: Sentence
    start: int
    end: int

    @property
    def marks(self) -> str:
        return " ".join(map(self._marks_before, range(self.start, self.end + 1)))

    def joint(self) -> str | None:
        """What to write in its place. None leaves it as it is."""
        marks = self.marks
        is_hesitant = self.start < self.end or _ELLIPSIS.search(marks)
        stop = re.search(r"[.?]", _ELLIPSIS.sub("", marks))
        if not (is_hesitant or stop) or self._precedes("<pause_corrects_itself>"):
            return None
        if is_hesitant and self._parts(_HALVES_OF_A_NUMBER):
            return " "
        if self._parts(_TWO_OF_A_KIND):
            return None
        if marks.strip(_MARKS):
            # A colon, a quotation mark or a currency sign still belongs with its word.
            left, right = self._marks_before(self.start).rstrip(_MARKS), self._marks_before(self.end).lstrip(_MARKS)
            return f"{left} {right}" if self.start < self.end else None
        if self._follows("<pause_leads_on>") and not _is_in_capitals(self.sentence, self.start - 1):
            return " "
        if stop and not self._reads_on():
            return f"{stop[0]} " if is_hesitant else None
        parts_things = self._follows("<pause_thing>") and self._precedes("<pause_another_thing>")
        parts_clauses = (
            marks.strip() and self._precedes("<pause_opens_a_clause>") and not self._follows("<pause_needs_a_verb>")
        )
        return ", " if parts_things or parts_clauses else " "

    def initial(self) -> str:
        """The next word's first letter, less any capital that only the pause gave it."""
        letter = self.sentence.text[self.sentence.words[self.end].start]
        keeps = self._precedes("<pause_keeps_its_capital>") or _is_in_capitals(self.sentence, self.end)
        return letter if keeps else letter.lower()

    def _reads_on(self) -> bool:
        """Whether a full stop here is only a pause. Within a message's own words it seldom is."""
        if self.sentence.search("<dictates> <word>", 0, self.start):
            return self._precedes("<pause_carries_on_a_message>")
        return self._precedes("<pause_carries_on>") or (
            self._precedes("<pause_fragment>") and self._follows("<pause_may_lead_on>")
        )

    def _parts(self, pairs: Iterable[tuple[str, str]]) -> bool:
        return any(self._precedes(second) and self._follows(first) for first, second in pairs)

    def _follows(self, rule: str) -> bool:
        return self.sentence.search(f"{rule} <end>", max(self.start - _LOOK_BACK, 0), self.start) is not None

    def _precedes(self, rule: str) -> bool:
        return self.sentence.match(rule, self.end) is not None

    def _marks_before(self, index: int) -> str:
        return self.sentence.text[self.sentence.words[index - 1].end : self.sentence.words[index].start]


def _gaps(sentence: Sentence) -> Iterator[_Gap]:
    """Hesitations before the first word are left out, since every form allows for those."""
    found = sentence.search_all("<pause_filler>")
    hesitations = {each.start for each in found if not _is_in_capitals(sentence, each.start)}
    end = -1
    for start in sorted(hesitations | {each.start for each in sentence.search_all("<pause>")}):
        if start > end:
            end = start
            while end in hesitations:
                end += 1
            if start:
                yield _Gap(sentence, start, end)


def _is_in_capitals(sentence: Sentence, index: int) -> bool:
    """As are "the ER" and "vitamin A", which are no hesitation and no article."""
    word = sentence.words[index]
    return sentence.text[word.start : word.end].isupper() and not sentence.match("<first_person>", index)
