"""How `benchmarks.hands_free` decides what to time."""

import numpy as np
import pytest

from benchmarks.support.asking import judge
from benchmarks.support.clips import speech_span
from benchmarks.support.display import Message
from benchmarks.support.spread import median_ratio
from relaycore import Audio


def played(at, text):
    return [
        Message(at, "play", {"text": text}),
        Message(at + 0.1, "piece", {"audio": True, "goes_on": True}),
        Message(at + 0.2, "piece", {"audio": True, "goes_on": False}),
        Message(at + 0.3, "piece", {"audio": False}),
    ]


def turn(at, error=None):
    fields = {"reply": "It's six.", "transcript": "What time is it?", "error": error, "trace": None}
    return [Message(at, "turn", fields), *played(at, fields["reply"])]


def test_the_time_is_that_of_the_answers_first_whole_piece_and_not_a_chimes_or_a_fillers():
    log = [Message(10.1, "chime", {"audio": True}), *played(12.5, "One moment."), *turn(13)]
    answer = judge([[], log], ended=10)
    assert (answer.verdict, answer.seconds) == ("answered", pytest.approx(3.2))


@pytest.mark.parametrize(
    ("logs", "verdict"),
    [
        ([turn(9.9)], "cut off"),
        ([turn(10.1) + turn(11)], "cut off"),
        ([turn(11), turn(11)], "doubled"),
        ([played(11, "The timer is done.")], "missing"),
        ([turn(11, error="It broke.")], "failed"),
        ([turn(11)[:1]], "failed"),
    ],
)
def test_anything_but_one_whole_answer_is_counted_and_not_timed(logs, verdict):
    answer = judge(logs, ended=10)
    assert (answer.verdict, answer.seconds) == (verdict, None)


def test_a_soft_last_sound_is_a_word_and_a_breath_is_not():
    levels = np.repeat([0, 0.5, 0, 0.05, 0.005, 0], 8_000)
    assert speech_span(Audio((levels * np.sin(np.arange(len(levels)))).astype(np.float32))) == (0.5, 2.0)


def test_the_interval_of_a_ratio_is_of_pairs():
    times = np.linspace(0.2, 2, 30)
    assert median_ratio(3 * times, times) == pytest.approx((3, 3, 3))
    ratio, low, high = median_ratio(times + 1, times)
    assert low < ratio < high
