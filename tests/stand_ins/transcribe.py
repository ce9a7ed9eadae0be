"""Transcribe streaming on loopback."""

import select
import socket

from tests.stand_ins.event_streams import EventStream, frame
from tests.stand_ins.service import Rejected, need, words_in


def result(id_, words, is_partial):
    found = {"ResultId": id_, "IsPartial": is_partial, "Alternatives": [{"Transcript": words, "Items": []}]}
    return frame("event", "TranscriptEvent", {"Transcript": {"Results": [found]}})


#: The service gives up on a stream that has had no audio for this long.
IDLE_S = 15
#: A partial result comes after each of these many chunks.
_PARTIAL_EVERY = 5


class Transcribe(EventStream):
    """Steps of its own: "cut early", "reset" and "unfinished".

    Scripted words come as partial results, one more each time. Otherwise Whisper gives one when the audio pauses.
    A request's `chunks` are those that have come.
    """

    signs_as, invalid = "transcribe", "BadRequestException"

    def receive(self):
        if self.given and not self.link.pending() and not select.select([self.link], [], [], IDLE_S)[0]:
            self.service.faults.append("no new audio was received for 15 seconds")
            self.end(frame("exception", "BadRequestException", {"Message": self.service.faults[-1]}))
            self.link.sendall(self.h2.data_to_send())
        return super().receive()

    def check(self, headers):
        given, self.chunks, self.guessed_at = self.given, [], 0
        given |= {name.removeprefix("x-amzn-transcribe-"): value for name, value in headers.items()}
        given["chunks"] = self.chunks
        need(given[":path"].rstrip("?") == "/stream-transcription", "no such path", "UnknownOperationException", 404)
        is_known = given["language-code"] in ("en-US", "en-GB") and given["media-encoding"] == "pcm"
        need(is_known and given["sample-rate"] == "16000", "bad media", "BadRequestException")
        need(given.get("vocabulary-name") in (None, "family"), "no such vocabulary", "BadRequestException")

    def hear(self, chunk):
        self.chunks.append(chunk.payload)
        need(chunk.headers[":event-type"] == "AudioEvent", "not audio", "BadRequestException")
        need(
            1_600 <= len(chunk.payload) == len(self.chunks[0]) <= 6_400,
            "chunks must be even, of 50 to 200 ms",
            "BadRequestException",
        )
        need(not self.chunks[0].startswith(b"RIFF"), "PCM has no header", "BadRequestException")
        if self.step == "cut early" and len(self.chunks) == 3:
            self.end(result("a", "Tell Hannah to go out.", False))
            list(self.buffer)
        elif len(self.chunks) % _PARTIAL_EVERY == 0:
            self.guess()

    def guess(self):
        """Each partial result holds the whole of its segment so far, and may be wrong. Some events hold no result."""
        self.h2.send_data(self.id, frame("event", "TranscriptEvent", {"Transcript": {"Results": []}}))
        if isinstance(self.step, str):
            self.h2.send_data(
                self.id, result("a", " ".join(self.step.split()[: len(self.chunks) // _PARTIAL_EVERY]), True)
            )
        elif not self.step and not any(self.chunks[-1]) and any(b"".join(self.chunks[self.guessed_at :])):
            self.guessed_at = len(self.chunks)
            self.h2.send_data(self.id, result("a", words_in(b"".join(self.chunks)), True))

    def finish_hearing(self):
        if self.step in ("cut", "reset", "unfinished") or isinstance(self.step, Rejected):
            self.h2.send_data(self.id, result("a", "Tell Hannah to go out.", False))
            self.link.sendall(self.h2.data_to_send())
        if isinstance(self.step, Rejected):
            raise self.step
        if self.step == "cut":
            self.link.shutdown(socket.SHUT_RDWR)
        elif self.step == "reset":
            self.h2.reset_stream(self.id, 2)
        elif self.step == "unfinished":
            self.end(result("b", "But not", True))
        else:
            self.given["words"] = words = self.step or words_in(b"".join(self.chunks))
            first, _, rest = words.partition(" ")
            self.end(result("a", "Hm", True) + result("a", first, False) + result("b", rest, False))
