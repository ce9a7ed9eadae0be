"""Whether words are meant for the device: by its wake word, however that was misheard, or by what they ask."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime
from difflib import SequenceMatcher

from relaycore.language.fluency import fluent
from relaycore.language.grammar.parser import Grammar
from relaycore.language.grammar.understanding import WHOLE
from relaycore.language.names import outline, rough_likeness, same_names
from relaycore.language.sentence import Sentence
from relaycore.language.templates import fold
from relaycore.values import Exchange, Prompt, Topics

_WORD = re.compile(r"[^\W_]+(?:['’-][^\W_]+)*")
_PAUSE = " ,.:;!?…–—-"
#: "Oh, hey, Relay": the most words that may come before it.
_LEAD = 2
#: What a pause after some words, and sense in what follows, add to their likeness to it, which is from 0 to 1.
_PAUSE_WEIGHT, _SENSE_WEIGHT = 0.4, 0.2
#: The fit from which words are taken for the wake word.
_LEAST_FIT = 0.55


class Waking:
    """One household's wake word."""

    def __init__(
        self, wake_word: str, names: Iterable[str], now: datetime, grammar: Grammar, topics: Topics = Topics()
    ) -> None:
        self._grammar, self._topics = grammar, topics
        self._wake_word, self._names, self._now, self._language = wake_word, tuple(names), now, grammar.language

    @property
    def phrases(self) -> tuple[str, ...]:
        """The wake word alone and, unless it has a hail of its own, after one. The last is the one to teach."""
        hail = self._language.rules["hails"].partition("|")[0].strip()
        if not _WORD.fullmatch(hail) or self._sentence(self._wake_word).match("<hails>"):
            return (self._wake_word,)
        return self._wake_word, f"{hail.capitalize()} {self._wake_word}"

    def restored(self, words: str) -> str:
        """The transcript of speech that is known to begin with the wake word, with that in place of its mishearing."""
        if any(is_exact and self._is_lead(before) for before, is_exact, _ in self._candidates(words)):
            return words
        # A recogniser may write one word as three, as in "Come here, Peter", or leave it out.
        ends = [match.end() for match in _WORD.finditer(words)][: len(self.phrases[-1].split()) + 2]
        asked = self._meaning(words)
        # Nothing that was asked may be lost: "Tomorrow, tell Leo" has no wake word in it.
        ends = [end for end in ends if not asked or self._meaning(words[end:].lstrip(_PAUSE)) == asked]
        # Nor may an answer: only the first word of "Really? No" can be the wake word.
        ends = [end for end in ends if asked or end <= self._start_of_answer(words)]
        fit, end = max(((self._fit(words[:end], words[end:]), end) for end in ends), default=(0, 0))
        rest = words[end if fit >= _LEAST_FIT else 0 :].lstrip(_PAUSE)
        return f"{self._wake_word}{',' if rest[:1].islower() else '.'} {rest}".strip()

    def request_in(self, words: str) -> str | None:
        """The words without the wake word: empty if it stood alone, and None if they do not call on the device."""
        for before, is_exact, after in self._candidates(words):
            rest, lead = after.lstrip(_PAUSE), self._sentence(before)
            if self._is_lead(before):
                # "Relay race today", "Hey, relax" and "Really? Tell Leo to come down" are not for the device.
                is_set_off = after[:1] != " " or self._sentence(rest).match("<after_a_wake_word>")
                is_hailed = lead.search("<hails> <end>")
                if is_exact and (is_hailed or is_set_off):
                    return rest
                if (is_hailed or after[:1] != "?") and (self.asks(rest) or self.hushes(rest)):
                    return rest
                # People do not say "Really? It's Dad" to each other, unless it is as a question.
                if not rest.endswith("?") and self._introduces(rest):
                    return rest
            # Only after one sentence, since an earlier one may be somebody else's.
            elif not rest and not lead.search("<word> <start>"):
                # A mishearing counts only after a pause: "Has Leo replied?" does not end in "Relay".
                intents = self._intents(lead) if is_exact or not before.rstrip()[-1:].isalnum() else set()
                # In a message it may be the last word: "Tell Leo we won the relay".
                if (is_exact and before.rstrip().endswith(",")) or (
                    intents and intents.isdisjoint(self._language.dictated_intents)
                ):
                    return before.rstrip(_PAUSE)
        return None

    def asks(self, words: str, small_talk: bool = False) -> bool:
        """Whether the words ask for something that the device can do, and do not ask it of a person."""
        sentence = fluent(self._sentence(words))
        return bool(self._intents(sentence, small_talk)) and not sentence.match("<speaks_to_a_person>")

    def follows_on(self, words: str, history: tuple[Exchange, ...]) -> bool:
        """Whether the words carry the last request on, as "And eggs" does. A mere "okay" is left unanswered."""
        sentence = fluent(self._sentence(words))
        prompt = Prompt(sentence.text, self._now, names=self._names, topics=self._topics)
        requests = self._grammar.follow_ups_in(sentence, replace(prompt, history=history)) if history else []
        acts = any(each.call or each.intent in self._grammar.intents for each in requests)
        return acts and not sentence.match("<speaks_to_a_person>")

    def hushes(self, words: str) -> bool:
        return self._sentence(words).match("<hush>") is not None

    def is_yes_or_no(self, words: str) -> bool:
        return self._sentence(words).match(WHOLE("<affirms> | <disagrees>")) is not None

    def _candidates(self, words: str) -> Iterator[tuple[str, bool, str]]:
        """For all that sounds like the wake word, at either end: the text before, whether it is exact, and the rest."""
        spans = [match.span() for match in _WORD.finditer(words)]
        # A recogniser may write one word as two.
        sizes = range(1, len(self._wake_word.split()) + 2)
        places = [(first, first + size) for first in range(_LEAD + 1) for size in sizes]
        places += [(len(spans) - size, len(spans)) for size in sizes]
        found = []
        for first, end in places:
            if first >= 0 and end <= len(spans):
                start, stop = spans[first][0], spans[end - 1][1]
                if likeness := self._likeness(words[start:stop]):
                    found.append((first > _LEAD, -likeness, start, stop))
        for *_, start, stop in sorted(found):
            yield words[:start], fold(words[start:stop]) == fold(self._wake_word), words[stop:]

    def _introduces(self, words: str) -> bool:
        return self._sentence(words).match("(<introduces> | <announces>) <end>") is not None

    def _is_lead(self, before: str) -> bool:
        return self._sentence(before).match("<before_a_wake_word>* <end>") is not None

    def _meaning(self, words: str) -> list[object]:
        """What the words ask of the device, if anything."""
        if self.hushes(words):
            return ["hush"]
        sentence = fluent(self._sentence(words))
        return [*self._grammar.requests_in(sentence, self._now, self._topics)] if self.asks(words) else []

    def _start_of_answer(self, words: str) -> int:
        """Where a yes, a no or a hush begins, or else the end. "Okay" alone is as likely to be the wake word."""
        sentence = self._sentence(words)
        closing = sentence.search("<pause> (<affirms> | <disagrees>) <courtesy>* <end>")
        found = filter(None, [sentence.search("<yes_or_no> | <hush>"), closing])
        return min((sentence.words[each.start].start for each in found), default=len(words))

    def _fit(self, heard: str, after: str) -> float:
        """How well a transcript's first words stand for the wake word."""
        own, rest = self._outline(heard), after.lstrip(_PAUSE)
        likeness = max(SequenceMatcher(None, own, self._outline(each)).ratio() for each in self.phrases)
        leaves_sense = not rest or self.asks(rest, small_talk=True) or self._introduces(rest)
        return likeness + _PAUSE_WEIGHT * (after[:1] != " ") + _SENSE_WEIGHT * leaves_sense

    def _outline(self, words: str) -> str:
        return "".join(outline(each, self._language) for each in _WORD.findall(words))

    def _likeness(self, heard: str) -> float:
        if not (likeness := rough_likeness(heard, self._wake_word, self._language)):
            return 0
        is_member = any(same_names(word, self._names, self._language) for word in [heard, *heard.split()])
        return 0 if is_member else likeness

    def _intents(self, sentence: Sentence, small_talk: bool = False) -> set[str]:
        found = {each.intent for each in self._grammar.requests_in(sentence, self._now, self._topics)} - {"loose_call"}
        return found if small_talk else found.difference(self._language.small_talk_intents)

    def _sentence(self, words: str) -> Sentence:
        return Sentence.of(words, self._names, self._language)
