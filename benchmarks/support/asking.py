"""Puts one request to the displays, and judges from their messages what came of it, and how soon."""

import itertools
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from benchmarks.support.clips import speech_span
from benchmarks.support.display import Display, Message, sleep_until
from relaycore.audio import Audio
from relaycore.rooms.echoes import TAIL

#: Seconds of quiet after a last word. Speech that comes sooner may be taken for more of the same request.
_QUIET_S = 2.0
#: Seconds after a reply in which the hub may take speech for its echo.
_ECHO_S = TAIL + 0.3
#: After this long with no sign of a turn, the request did not wake it.
_UNNOTICED_S = 4.0
#: Long enough that a slow answer counts as slow, and not as missing.
_PATIENCE_S = 30.0
#: Seconds from the decision to speak to the start of the clip.
_BREATH_S = 0.1
#: The other rooms hear a request at this share of its level.
_FARTHER = 0.5

Verdict = Literal["answered", "cut off", "doubled", "missing", "failed"]


@dataclass(frozen=True)
class Answer:
    verdict: Verdict
    #: From the end of the request to the first piece of its reply. Only an "answered" one has it.
    seconds: float | None = None
    transcript: str = ""
    reply: str = ""
    stages_ms: dict[str, int] = field(default_factory=dict)
    #: From the first word.
    chime_seconds: float | None = None


def judge(logs: Sequence[Sequence[Message]], ended: float) -> Answer:
    """`logs` has each display's messages since a request began. It was over at `ended`."""
    turns = [[each for each in log if each.type == "turn" and each.fields["reply"]] for log in logs]
    answering = [(log, own) for log, own in zip(logs, turns, strict=True) if own]
    if not answering:
        return Answer("missing")
    log, (turn, *later) = answering[0]
    told = Answer("answered", transcript=turn.fields["transcript"] or "", reply=turn.fields["reply"])
    if len(answering) > 1:
        return replace(told, verdict="doubled")
    # A second turn means that the first had only a part of the request, however late its reply came.
    if later or turn.at < ended:
        return replace(told, verdict="cut off")
    is_reply = False
    for each in log:
        if each.type == "play":
            is_reply = each.at >= turn.at and each.fields["text"] == told.reply
        # A page can play a piece only when its last fragment has come.
        elif each.type == "piece" and is_reply and each.fields["audio"] and not each.fields.get("goes_on"):
            if turn.fields["error"]:
                break
            return replace(told, seconds=each.at - ended, stages_ms=(turn.fields["trace"] or {}).get("timings_ms", {}))
    return replace(told, verdict="failed")


@dataclass(frozen=True)
class Asked:
    """A request that has been made. The first display is the one that it was put to."""

    displays: Sequence[Display]
    began: float
    ended: float

    def wait(self) -> Answer:
        """Until the reply is over, or none is coming. It may yet be doubled or cut off: `settle` has the last word."""
        while (now := time.perf_counter()) < self.ended + _PATIENCE_S:
            if now > self.ended and self._is_over(now):
                break
            time.sleep(0.05)
        return self._judge()

    def settle(self, quiet_s: float = _QUIET_S) -> Answer:
        """Wait out the quiet, and leave the house with no question open, no follow-up expected and nothing ringing."""
        self.wait()
        sleep_until(self.ended + quiet_s)
        answer = self.wait()
        for display in self.displays:
            turns = [each.fields for each in display.since(self.began) if each.type == "turn"]
            if turns and ("?" in turns[-1]["reply"] or turns[-1]["question"]):
                typed_at = time.perf_counter()
                display.send("text", text="Never mind")
                Asked([display], typed_at, typed_at).wait()
            display.send("hush")
        if quiet_s:
            sounds = (
                each.at for display in self.displays for each in display.since(self.began) if each.type == "piece"
            )
            sleep_until(max(sounds, default=0) + _ECHO_S)
        return answer

    def _is_over(self, now: float) -> bool:
        if any(each.activity in ("thinking", "speaking") for each in self.displays):
            return False
        messages = [each for display in self.displays for each in display.since(self.ended)]
        # A filler or an announcement ends too, but with no turn before it.
        replied = itertools.dropwhile(lambda each: each.type != "turn", messages)
        if any(each.type == "stop" or (each.type == "piece" and not each.fields["audio"]) for each in replied):
            return True
        return now > self.ended + _UNNOTICED_S and self.displays[0].activity == "resting"

    def _judge(self) -> Answer:
        logs = [each.since(self.began) for each in self.displays]
        chime = next((each.at - self.began for each in logs[0] if each.type == "chime"), None)
        return replace(judge(logs, self.ended), chime_seconds=chime)


def say(audio: Audio, displays: Sequence[Display], is_heard_by_all: bool = False) -> Asked:
    """Hands-free. It is timed from its last word, and not from the end of the clip."""
    at, (first_word, last_word) = time.perf_counter() + _BREATH_S, speech_span(audio)
    displays[0].hear(audio, at)
    for other in displays[1:] if is_heard_by_all else ():
        other.hear(Audio(audio.samples * _FARTHER), at)
    return Asked(displays, at + first_word, at + last_word)


def push_to_talk(audio: Audio, display: Display, is_live: bool) -> Asked:
    began = time.perf_counter()
    return Asked([display], began, display.hold_and_release(audio, is_live))
