"""The tests of a recogniser that works while somebody speaks."""

import itertools
import re
import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from typing import ClassVar

import numpy as np

from relaycore.audio import RATE, Audio
from relaycore.protocols import StreamingSTT, Transcription
from relaycore.testing.contracts import _NAMES, STTContract, _silence
from relaycore.testing.recordings import recording

#: Words from the start and the end of each recording. None is in the other.
_KEY_WORDS = {"question": ["could", "time"], "same_voice": ["bus", "morning"]}
_HALF_SECOND = RATE // 2


def _pieces(audio: Audio, sizes: Sequence[int] = (_HALF_SECOND,)) -> Iterator[Audio]:
    """Views of the audio, of each of these numbers of samples in turn."""
    start, lengths = 0, itertools.cycle(sizes)
    while start < len(audio.samples):
        yield Audio(audio.samples[start : (start := start + next(lengths))])


def _check(words: str, *said: str) -> None:
    """Each recording that was `said` must be in the words once, in order, and no other."""
    assert isinstance(words, str), f"it gave a {type(words).__name__}"
    known, wanted = [*itertools.chain(*_KEY_WORDS.values())], [word for name in said for word in _KEY_WORDS[name]]
    found = [word for word in re.findall(r"\w+", words.lower()) if word in known]
    assert found == wanted, f"it heard {words!r}, which should have the key words {wanted}"


class StreamingSTTContract(STTContract):
    """The tests of a `StreamingSTT`, on recordings in English. They include those of an `STT`."""

    #: Seconds by which `so_far` may lag behind what was fed, as a network service's does.
    lag_s: ClassVar[float] = 10

    def _listen(self, names: Sequence[str] = ()) -> closing[Transcription]:
        return closing(self.instance.listen(names))

    def _hear(self, audio: Audio, sizes: Sequence[int] = (_HALF_SECOND,), names: Sequence[str] = ()) -> str:
        with self._listen(names) as transcription:
            for piece in _pieces(audio, sizes):
                transcription.feed(piece)
            return transcription.finish()

    def test_it_listens(self) -> None:
        """`listen` returns an object with the methods of a `Transcription`."""
        assert isinstance(self.instance, StreamingSTT), "it must implement StreamingSTT"
        with self._listen() as transcription:
            assert isinstance(transcription, Transcription), "`listen` must return a Transcription"

    def test_pieces_of_any_length_give_all_the_words(self) -> None:
        """They range from no samples to the whole clip. `so_far` is never asked."""
        for sizes in ((0, 1, 159, 641, 333), (10 * RATE,)):
            _check(self._hear(recording("same_voice"), sizes), "same_voice")

    def test_names_are_only_a_hint_while_it_listens(self) -> None:
        _check(words := self._hear(recording("question"), names=_NAMES), "question")
        assert "hannah" not in words.lower(), "a name that was only a hint is in the transcript"

    def test_it_gives_words_before_the_end_and_all_of_them_after_it(self) -> None:
        """Silence follows one sentence, in real time, until `so_far` has it. `finish` must add a second sentence."""
        with self._listen() as transcription:
            for piece in _pieces(recording("question"), (2 * RATE, _HALF_SECOND)):
                transcription.feed(piece)
                assert isinstance(transcription.so_far(), str), "`so_far` must give text"
            deadline = time.monotonic() + self.lag_s
            while "time" not in (words := transcription.so_far()).lower() and time.monotonic() < deadline:
                transcription.feed(_silence(0.1))
                time.sleep(0.1)
            _check(words, "question")
            for piece in _pieces(recording("same_voice")):
                transcription.feed(piece)
            _check(transcription.finish(), "question", "same_voice")

    def test_two_open_utterances_and_a_whole_one_are_kept_apart(self) -> None:
        """As when two rooms are spoken to, and a third overhears talk."""
        with self._listen() as first, self._listen() as second:
            for pair in itertools.zip_longest(_pieces(recording("question")), _pieces(recording("same_voice"))):
                for transcription, piece in zip((first, second), pair, strict=True):
                    transcription.feed(piece or _silence(0))
            _check(self.instance.transcribe(recording("question"), ()), "question")
            _check(second.finish(), "same_voice")
            _check(first.finish(), "question")

    def test_an_utterance_that_is_closed_unfinished_leaves_nothing_in_the_next(self) -> None:
        with self._listen() as transcription:
            transcription.feed(recording("question"))
            transcription.so_far()
        _check(self._hear(recording("same_voice")), "same_voice")

    def test_with_nothing_fed_there_are_no_words(self) -> None:
        """It comes straight after a finished utterance, which must leave nothing behind."""
        self._hear(recording("question"))
        with self._listen(_NAMES) as transcription:
            words = transcription.so_far(), transcription.finish()
        assert words == ("", ""), f"it heard {words} in nothing"

    def test_the_pieces_are_left_alone(self) -> None:
        """Their samples are not changed in place."""
        self._hear(audio := recording("question"))
        assert np.array_equal(audio.samples, recording("question").samples), "the voiceprint is made from them"
