"""Puts a member's name in the words where it was surely meant, and notes the doubts that need a question."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from relaycore.language.fluency import fluent
from relaycore.language.grammar import questions
from relaycore.language.grammar.dictation import Request
from relaycore.language.grammar.parser import Grammar
from relaycore.language.names import CLOSE, NEAR, confusable, mistyped, same_names, sounds_near
from relaycore.language.recipients import guesses, listening
from relaycore.language.recipients.listening import Choice, Ear, Version
from relaycore.language.recipients.members import Doubts, Member, bearers, remembered
from relaycore.language.sentence import Sentence
from relaycore.values import Prompt

#: Distances between pronunciations. `python -m benchmarks.names --tuning` measures the effect. If the sound can be
#: asked, this is how far a guess may be from what was written, and from a member's name that was.
_WORTH_SCORING, _RIVAL = 0.7, 0.5
#: If it cannot, two members' names that are this near are always asked about.
_NEARLY_THE_SAME = 0.2
#: How many guesses are made from one reading, and how many are parsed to find those.
_GUESSES, _TRIES = 4, 8
#: "No, I meant Tom", in which a name that has been learned as a mishearing may be the very mistake.
_CORRECTION = "redirect"


class Resolver:
    """For one turn. `ear` is None if the words were typed, or if the recogniser only transcribes."""

    def __init__(
        self, prompt: Prompt, grammar: Grammar, members: Sequence[Member], is_spoken: bool, ear: Ear | None = None
    ) -> None:
        self._doubts = Doubts(prompt.topics.names, prompt.topics.members, is_spoken=is_spoken)
        self._prompt, self._grammar, self._language = replace(prompt, topics=self._doubts), grammar, grammar.language
        self._members, self._is_spoken, self._ear = members, is_spoken, ear
        self._parsed: dict[str, list[Request]] = {}

    def resolve(self) -> Prompt:
        """The words are also made fluent, but only afterwards: the sound that names are judged by has the pauses."""
        heard = self._resolved(self._prompt.words)
        words = fluent(self._sentence(heard.words)).text
        before, after = ({name for name, _ in self._addressed(each)} for each in (heard.words, words))
        if before == after:
            return replace(heard, words=words)
        if not before < after:
            # A pause that decides who is meant was a correction.
            return heard
        self._ear = None
        return self._resolved(fluent(self._sentence(self._prompt.words)).text)

    def _resolved(self, words: str) -> Prompt:
        offers = dict[str, tuple[str, ...]]()
        for place in range(max(len(self._addressed(words)), 1) if self._members else 0):
            choice = self._choose(self._version(words, place), place)
            version = self._with_own_spelling(choice.version)
            words = version.words
            if version.name and choice.offers:
                offers[version.name] = tuple(sorted(each.name for each in choice.offers))
        return replace(self._prompt, words=words, topics=replace(self._doubts, offers=offers))

    def _requests_in(self, words: str) -> list[Request]:
        """With the message that stands in for a text that cannot be sent."""
        if words not in self._parsed:
            found = questions.requests_in(replace(self._prompt, words=words), self._grammar)
            self._parsed[words] = [each for request in found for each in (request, *request.instead)]
        return self._parsed[words]

    def _choose(self, written: Version, place: int) -> Choice:
        """What to make of the utterance's recipient at this place, or of its having none."""
        if not written.name:
            return self._find_a_recipient(written)
        name, request = self._addressed(written.words)[place]
        named = bearers(name, self._members, self._language)
        if name in request.unanswered[:1]:
            offered = tuple(each for each in self._members if each.name in request.unanswered[1:])
            return Choice(replace(written, member=None), offered)
        if request.has_settled(name) or len(named) > 1:
            return Choice(replace(written, member=None))
        if written.member and not named and request.intent == _CORRECTION:
            return Choice(replace(written, member=None), (written.member,))
        if not self._places_of(written):
            # It is from an earlier turn, in which another name may have been asked about first.
            return Choice(written, () if written.member else self._alike(name, CLOSE))
        if self._ear:
            choice = self._listen(written, place, self._ear)
            return choice if choice.offers or choice.version.member else Choice(written, self._alike(name, CLOSE))
        if not written.member:
            return Choice(written, self._alike(name, NEAR))
        has_a_twin = self._is_spoken and self._has_a_twin(
            written.member, self._rivals(written, place), _NEARLY_THE_SAME
        )
        return Choice(written, (written.member,) if has_a_twin else ())

    def _find_a_recipient(self, written: Version) -> Choice:
        if self._ear and self._may_lack_a_name(written.words):
            return self._listen(written, 0, self._ear)
        if self._is_spoken and not written.is_understood:
            sentence = self._sentence(written.words)
            tries = guesses.as_a_message(sentence, self._members, CLOSE, then="<surely_told>")
            if (guess := next(self._to_members(tries, 0), None)) and guess.member:
                return Choice(guess, (guess.member,))
        return Choice(written)

    def _may_lack_a_name(self, words: str) -> bool:
        """ "Tell Jim" may have been written as "Tell him". What dictates nothing is left alone, as is an answer."""
        requests = self._requests_in(words)
        if any(not (each.message or each.intent in self._language.dictated_intents) for each in requests):
            return False
        return requests == questions.requests_in(replace(self._prompt, words=words, history=()), self._grammar)

    def _listen(self, written: Version, place: int, ear: Ear) -> Choice:
        choice = listening.choose(self._versions(written, place, ear), ear, self._language)
        if (member := choice.version.member) and not choice.offers and self._has_a_twin(member, self._members, CLOSE):
            # Of two who are this close, the scores favour the rarer name, so they may not choose by themselves.
            is_plain = all(_is_named(member, self._sentence(each)) for each in ear.readings)
            return choice if is_plain else replace(choice, offers=(member,))
        return choice

    def _rivals(self, written: Version, place: int) -> list[Member]:
        """Those who have not been told apart from this recipient, by an earlier no or by being named beside them."""
        if written.member and written.member.is_outsider:
            return []
        beside = self._other_recipients(written.words, place)
        named = [each for name in beside for each in bearers(name, self._members, self._language)]
        return [each for each in self._members if not each.is_outsider and each not in named]

    def _has_a_twin(self, member: Member, among: Sequence[Member], within: float) -> bool:
        others = [spelling for each in among if each != member for spelling in each.spellings]
        return any(sounds_near(each, others, self._language, within) for each in member.spellings)

    def _versions(self, written: Version, place: int, ear: Ear) -> list[Version]:
        """The transcript, what the recogniser's other readings have in its place, and guesses from each of those."""
        sentence, readings = self._sentence(written.words), [self._sentence(each) for each in ear.readings]
        stretches = dict.fromkeys(words for each in readings for words in guesses.from_reading(sentence, each))
        read = [written, *(self._version(words, place) for words in stretches)]
        found = [*read, *(guess for each in read for guess in self._guesses(each, place))]
        others = self._other_recipients(written.words, place)
        versions = (
            replace(each, is_read=any(_is_named(each.member, reading) for reading in readings))
            for each in found
            if each is written or (self._other_recipients(each.words, place) == others and each.name not in others)
        )
        return list(dict.fromkeys(versions))

    def _guesses(self, version: Version, place: int) -> Iterator[Version]:
        sentence, others = self._sentence(version.words), [each for each in self._members if each != version.member]
        if places := self._places_of(version):
            within = _RIVAL if version.member else _WORTH_SCORING
            return self._to_members(guesses.in_place_of(sentence, places[0], others, within), place)
        return self._to_members(guesses.as_a_message(sentence, others, _WORTH_SCORING), place)

    def _to_members(self, tries: Sequence[str], place: int) -> Iterator[Version]:
        versions = (self._version(words, place) for words in tries[:_TRIES])
        return islice((each for each in versions if each.member), _GUESSES)

    def _version(self, words: str, place: int) -> Version:
        if len(addressed := self._addressed(words)) <= place:
            return Version(words, is_understood=bool(self._requests_in(words)))
        name = addressed[place][0]
        if named := bearers(name, self._members, self._language):
            return Version(words, name, named[0])
        return Version(words, name, remembered(name, self._members, self._language))

    def _addressed(self, words: str) -> list[tuple[str, Request]]:
        everyone = self._language.replies["everyone"]
        return [(name, each) for each in self._requests_in(words) for name in each.recipients if name != everyone]

    def _other_recipients(self, words: str, place: int) -> list[str]:
        return [name for at, (name, _) in enumerate(self._addressed(words)) if at != place]

    def _alike(self, name: str, within: float) -> tuple[Member, ...]:
        """ "Cousin Hannah" may or may not be the Hannah who lives here."""
        first, _, rest = name.partition(" ")
        untitled = rest if first.casefold().rstrip(".") in self._language.vocabulary.honorifics else ""
        return tuple(
            each
            for each in self._members
            if mistyped(name, each.spellings, self._language)
            or (untitled and same_names(untitled, each.spellings, self._language))
            or (self._is_spoken and confusable(name, each.spellings, self._language, within))
        )

    def _with_own_spelling(self, version: Version) -> Version:
        """With a respelling, or a mishearing that has been learned, written as the member's name is."""
        name, member = version.name, version.member
        if not (name and member) or same_names(name, member.names, self._language):
            return version
        sentence = self._sentence(version.words)
        for index in reversed(self._places_of(version)):
            sentence = sentence.renaming(index, member.name)
        return replace(version, words=sentence.text, name=member.name)

    def _places_of(self, version: Version) -> list[int]:
        sentence = self._sentence(version.words)
        return [index for index in range(len(sentence)) if sentence.name(index) == version.name]

    def _sentence(self, words: str) -> Sentence:
        return Sentence.of(words, self._prompt.names, self._language)


def _is_named(member: Member | None, sentence: Sentence) -> bool:
    """Whether any word is their name, or has been learned for it."""
    own = (*member.spellings, *member.heard_as) if member else ()
    return any(same_names(sentence.name(index), own, sentence.language) for index in range(len(sentence)))
