"""Finds the pieces of a time in a sentence: "on Friday", "at five", "every week". It gives them no meaning yet."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from relaycore.language.sentence import Found, Sentence

Kind = Literal[
    "date", "start", "part", "clock", "length", "every", "weekdays", "except", "ending", "hint", "shift", "vague"
]

#: Of two that are equally long, the first is taken.
_TEMPLATES: list[tuple[Kind, str]] = [
    ("date", "<on_a_date>"),
    ("start", "<starting> (<date> | <right_away>)"),
    ("part", "<day_part>"),
    ("every", "<every_so_often>"),
    ("weekdays", "<on_weekdays>"),
    ("length", "<time_from_now>"),
    ("clock", "[{sure:<a_time_at>} | {unsure:<a_time_for>}] {clock:<clock>}"),
    ("hint", "<around_a_time>"),
    ("shift", "<unread_shift>"),
    ("vague", "<vague_time>"),
]
#: These are pieces only once something repeats.
_OF_A_REPEAT: list[tuple[Kind, str]] = [("ending", "<an_ending>"), ("except", "<leaving_out>")]
_APOSTROPHES = "'’"


@dataclass(frozen=True)
class Piece:
    kind: Kind
    sentence: Sentence
    found: Found
    #: With the words that join it to the piece before.
    start: int
    #: Whether it takes the place of an earlier one of its kind: "at five, no, six".
    corrects: bool = False

    @property
    def end(self) -> int:
        return self.found.end

    def has(self, template: str) -> bool:
        return self.sentence.search(template, self.found.start, self.end) is not None


def phrases_in(sentence: Sentence, start: int, end: int, is_all_a_time: bool = False) -> list[list[Piece]]:
    """Each run of pieces that stand side by side."""
    finder = _Finder(sentence, start, end, is_all_a_time)
    phrases: list[list[Piece]] = []
    for piece in finder.pieces():
        if phrases and phrases[-1][-1].end == piece.start:
            phrases[-1].append(piece)
        else:
            phrases.append([piece])
    return [phrase for phrase in phrases if is_all_a_time or not finder.names_a_thing(phrase)]


def together(pieces: list[Piece]) -> Sentence:
    """The words of these pieces, and no others."""
    return pieces[0].sentence.alone(" ".join(each.sentence.said(each.found.start, each.end) for each in pieces))


def content_starts(sentence: Sentence, start: int, end: int) -> int:
    """Where the words begin that say what a reminder is about, or else the end."""
    found = sentence.search("<content_opener>", start, end)
    return found.start if found else end


class _Finder:
    def __init__(self, sentence: Sentence, start: int, end: int, is_all_a_time: bool) -> None:
        self._sentence, self._start, self._end, self._is_all_a_time = sentence, start, end, is_all_a_time
        self._content = content_starts(sentence, start, end)
        repeats = sentence.search("<every_so_often> | <recurs>", start, end)
        self._templates = [*_OF_A_REPEAT * bool(repeats), *_TEMPLATES]

    def pieces(self) -> Iterator[Piece]:
        position, last = self._start, None
        while position < self._end:
            adjoins = last is not None and last.end == position
            piece = (self._joined_to(last) if last and adjoins else None) or self._at(position, adjoins)
            if piece and (adjoins or not self._says_what_for(piece)):
                yield (last := piece)
            position = max(piece.end if piece else 0, position + 1)

    def names_a_thing(self, phrase: list[Piece]) -> bool:
        """Whether it describes something, as in "the Sunday paper" or "Monday's game", and says nothing of when."""
        sentence, start, end = self._sentence, phrase[0].start, phrase[-1].end
        if self._match("<names_a_ringer>", end):
            return False
        last = sentence.words[end - 1]
        is_owner = any(mark in sentence.text[last.start : last.end] for mark in _APOSTROPHES)
        if is_owner and phrase[-1].kind == "weekdays":
            return True
        if sentence.match("<time_opener> | <a_time_for> | <recurs> <word> | <today> | <condition_word>", start, end):
            return False
        is_set_off = start > self._start and self._match("<sets_off_a_thing> !<pause>", start - 1)
        is_a_plain_day = sentence.match("<tomorrow> | <named_day> <time_opener>", start, end)
        if is_set_off and not is_a_plain_day:
            return True
        # "Buy Christmas presents".
        is_in_content = start > self._content and phrase[-1].kind != "vague"
        return is_in_content and not is_a_plain_day and self._match("<thing_follows>", end) is not None

    def _joined_to(self, last: Piece) -> Piece | None:
        """A piece that leans on the one before: "at five or six", "on Monday, no, Tuesday"."""
        correction = self._match("<time_correction>", last.end)
        joint = correction or self._match("<goes_on_to_a_clock>", last.end)
        if not joint or not (piece := self._at(joint.end, adjoins=bool(correction) or last.kind == "clock")):
            return None
        return Piece(piece.kind, self._sentence, piece.found, last.end, corrects=bool(correction))

    def _at(self, position: int, adjoins: bool) -> Piece | None:
        pieces = (
            Piece(kind, self._sentence, found, position)
            for kind, template in self._templates
            if (found := self._match(template, position)) and found.end > position
        )
        meant = (each for each in pieces if each.kind != "clock" or self._is_a_clock(each, adjoins))
        if longest := max(meant, key=lambda each: each.end, default=None):
            return longest
        found = self._match("<repeats>", position)
        return Piece("vague", self._sentence, found, position) if found else None

    def _says_what_for(self, piece: Piece) -> bool:
        """ "To practise for ten minutes" and "to pack for Friday" do not say when."""
        is_in_content = piece.start > self._content and not self._is_all_a_time
        return is_in_content and piece.kind != "ending" and self._match("<a_time_for>", piece.start) is not None

    def _is_a_clock(self, piece: Piece, adjoins: bool) -> bool:
        """Whether it is no number of things, as in "a table for two" or "at 5 Elm Street"."""
        first, last = piece.found.slots["clock"]
        is_plain = (
            self._sentence.match("<a_plain_clock>", first, last) and ":" not in self._sentence.words[first].folded
        )
        is_unsure = "sure" not in piece.found.slots
        if self._match("!<pause> <length_follows>", last):
            return False
        if self._is_all_a_time:
            return True
        if not is_plain or self._match("<day_part> | <on_a_date> | <on_weekdays> | <every_so_often>", last):
            return not is_plain or first > piece.start or adjoins or piece.start <= self._content
        if self._match("<thing_follows> | <numeral>", last):
            # "At six walk the dog".
            return not is_unsure and self._match("<verb>", last) is not None and piece.start <= self._content
        return not is_unsure or adjoins or "unsure" in piece.found.slots or last - first > 1

    def _match(self, template: str, position: int) -> Found | None:
        return self._sentence.match(template, position, self._end)
