"""Transcribe while somebody speaks, through its real SDK, over the wire."""

import sys
import threading
import time
from contextlib import closing

import pytest

from relay_aws import transcription
from relaycore import Audio, Unavailable
from relaycore.testing.recordings import recording
from tests.stand_ins.service import Rejected
from tests.support.providers import load

pytestmark = [
    pytest.mark.skipif(sys.version_info < (3, 12), reason="Transcribe's SDK needs Python 3.12"),
    pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning"),
    pytest.mark.filterwarnings("error::pytest.PytestUnhandledThreadExceptionWarning"),
]
SPEECH = Audio.join([recording("question")] * 2)
WORDS = "Tell Hannah to go out, but not yet."


def listen(**options):
    return closing(load("stt", "transcribe", **options).listen(()))


def until(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def has_let_go(service):
    threads = [each for each in threading.enumerate() if each.name == transcription.THREAD_NAME]
    return not threads and not any(each["is_open"] for each in service.requests)


def test_partial_results_replace_each_other_and_every_sample_arrives_once(aws):
    aws.transcribe.script.append(WORDS)
    with listen() as hearing:
        hearing.feed(SPEECH.between(0, 1.03))
        until(lambda: hearing.so_far() == "Tell Hannah")
        hearing.feed(SPEECH.between(1.03, 1.51))
        until(lambda: hearing.so_far() == "Tell Hannah to")
        hearing.feed(SPEECH.between(1.51, 1.55))
        assert hearing.finish() == WORDS
    (request,) = aws.transcribe.requests
    assert b"".join(request["chunks"]) == SPEECH.between(0, 1.55).to_pcm().ljust(16 * 3_200, b"\0")
    assert aws.transcribe.faults == []
    until(lambda: has_let_go(aws.transcribe))


def test_only_what_is_beyond_the_backlog_and_the_clock_is_held_back(aws, monkeypatch):
    monkeypatch.setattr(transcription, "time", type("Stopped", (), {"monotonic": lambda: 0}))
    waits, sleep = [], transcription.asyncio.sleep
    monkeypatch.setattr(transcription.asyncio, "sleep", lambda seconds: waits.append(seconds) or sleep(0))
    aws.transcribe.script += [WORDS] * 2
    with listen(speed=1) as hearing:
        hearing.feed(SPEECH.between(0, 3))
        hearing.finish()
    assert [each for each in waits if each > 0.01] == pytest.approx([0.1, 0.2, 0.3, 0.4])
    waits.clear()
    load("stt", "transcribe", speed=2).transcribe(SPEECH.between(0, 0.4), ())
    assert [each for each in waits if each > 0.01] == pytest.approx([0.05, 0.1, 0.15])


@pytest.mark.parametrize("mishap", ["cut", "reset", "unfinished", Rejected(200, "LimitExceededException")])
def test_a_live_stream_that_breaks_at_its_end_gives_no_words(aws, mishap):
    aws.transcribe.script.append(mishap)
    with listen() as hearing, pytest.raises(Unavailable, match=r"cut|limiting"):
        hearing.feed(SPEECH.between(0, 2))
        hearing.finish()
    until(lambda: has_let_go(aws.transcribe))


@pytest.mark.parametrize(
    ("mishap", "reason"),
    [("cut early", "cut"), (Rejected(429, "LimitExceededException"), "limiting"), (WORDS, "stopped")],
)
def test_a_stream_that_ends_or_idles_while_somebody_speaks_says_so_and_lets_go(aws, monkeypatch, mishap, reason):
    monkeypatch.setattr(transcription, "_IDLE_S", 0.2 if mishap == WORDS else 14)
    aws.transcribe.script.append(mishap)
    with listen() as hearing:
        hearing.feed(SPEECH.between(0, 0.3))
        until(lambda: aws.transcribe.requests and has_let_go(aws.transcribe))
        hearing.feed(SPEECH.between(0.3, 1))
        for ask in (hearing.so_far, hearing.finish):
            with pytest.raises(Unavailable, match=reason):
                ask()


@pytest.mark.parametrize("after_s", [0, 0.03, 0.1, 0.3])
def test_closing_at_any_moment_leaves_no_thread_or_connection(aws, after_s, caplog):
    aws.transcribe.script.append(WORDS)
    with listen(speed=1) as hearing:
        hearing.feed(SPEECH)
        time.sleep(after_s)
    until(lambda: has_let_go(aws.transcribe))
    assert not [each for each in caplog.records if each.levelname == "ERROR"]


def test_closing_does_not_wait_for_a_service_that_hangs(aws):
    aws.transcribe.script.append("hang")
    with listen() as hearing:
        hearing.feed(SPEECH)
        until(lambda: aws.transcribe.requests)
        assert hearing.so_far() == ""
    until(lambda: transcription.THREAD_NAME not in [each.name for each in threading.enumerate()])


def test_with_no_audio_nothing_is_sent(aws):
    with listen() as hearing:
        hearing.feed(SPEECH.between(0, 0))
        assert hearing.finish() == ""
    assert aws.transcribe.requests == []
