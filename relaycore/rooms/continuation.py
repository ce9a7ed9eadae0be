"""Speech that carries on a request which was taken for finished. The two are then answered again, as one."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from relaycore.audio import Audio
from relaycore.household import preferences
from relaycore.household.home import Home
from relaycore.inputs import limits
from relaycore.pipeline.host import Host, Said
from relaycore.pipeline.turn_ending import LONGEST_PAUSE
from relaycore.rooms.backlog import QueuedUtterance
from relaycore.turn import Turn
from relaycore.voices.sounds import are_two_voices

#: Seconds for which speech may go unnoticed after it has begun, while it is told from a reply's echo.
_UNNOTICED = 1.5


@dataclass(frozen=True, repr=False)
class Answered:
    """A hands-free request whose turn can still be taken back."""

    said: Said
    turn: Turn
    #: Seconds into the room's stream.
    end: float

    def may_go_on_at(self, moment: float) -> bool:
        return self.end <= moment <= self.end + LONGEST_PAUSE

    def is_over(self, now: float, onsets: Iterable[float]) -> bool:
        """`onsets` are those of the utterances that have not been judged yet."""
        return now > self.end + LONGEST_PAUSE + _UNNOTICED and not any(map(self.may_go_on_at, onsets))

    async def continued_by(self, rest: QueuedUtterance, host: Host) -> Said | None:
        """The whole request, if this is the rest of it."""
        first, utterance, heard = self.said.audio, rest.utterance, rest.heard and rest.heard.turn
        if not (first and heard and heard.words and self.may_go_on_at(utterance.start)) or await rest.wake_word():
            return None
        if (whole := Audio.join([first, utterance.audio])).seconds > limits.AUDIO_SECONDS:
            return None
        if utterance.over_playback and host.conversations.is_echo(heard, fewest_words=1):
            return None
        if are_two_voices(self.turn.voiceprint, heard.voiceprint):
            return None
        if await host.homes.run(heard.household, _stands_alone, heard.words, self.turn.answer.endswith("?")):
            return None
        return replace(self.said.unheard(), audio=whole, ended_at=rest.ended_at, continues=self.turn)


def _stands_alone(home: Home, words: str, was_asked: bool) -> bool:
    waking = preferences.waking(home)
    return waking.request_in(words) is not None or waking.hushes(words) or (was_asked and waking.is_yes_or_no(words))
