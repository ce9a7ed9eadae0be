"""Whether speech at an open microphone is meant for the device: by its sound first, and then by its words."""

import math
from dataclasses import dataclass

import anyio
import structlog

from relaycore.audio import Audio
from relaycore.errors import TimedOut, safe_to_show
from relaycore.hooks import Changes, Stage
from relaycore.household import people, preferences
from relaycore.household.home import Home
from relaycore.household.speakers import addressing
from relaycore.pipeline.metrics import Metrics
from relaycore.pipeline.stages.built_in import BuiltInStage
from relaycore.pipeline.stages.hearing import Hearing
from relaycore.turn import Turn

log = structlog.get_logger()

#: Seconds. A request may be waiting for the provider, and the transcript can decide without it.
_TIMEOUT = 5.0


@dataclass(frozen=True)
class WakeStage:
    hearing: Hearing
    metrics: Metrics

    def stages(self) -> list[Stage]:
        return [
            BuiltInStage(
                "wake",
                self.wake,
                needs=("words",),
                follows=("voiceprint",),
                gives=("address", "finished"),
                provider="wake",
                beside=("end_of_turn",),
            )
        ]

    async def wake_word_in(self, opening: Audio, household: str, candidate: str | None = None) -> str | None:
        """The wake word, if the `wake` provider hears it in an utterance's opening. `candidate` is another to try.

        A room asks this ahead of the stage, while its speaker is still talking. If there is no provider, or it fails,
        the answer is None, and the stage has only the transcript to go by.
        """
        try:
            if not (model := await self.hearing.optional_provider("wake", household, overheard=True)):
                return None
            phrases, names = await self.hearing.homes.run(household, _listened_for, candidate)
            with anyio.move_on_after(_TIMEOUT):
                return phrases[0] if await model.call(lambda wake: wake.is_called(opening, phrases, names)) else None
            raise TimedOut(f"no result after {_TIMEOUT:g} s")
        except Exception as error:
            failure = safe_to_show(error)
            self.metrics.count_failure("wake", failure)
            log.warning("stage_failed", stage="wake", code=failure.code, reason=str(failure), then="continue")
            return None

    async def wake(self, turn: Turn) -> Changes | None:
        """Ends the run if the device is being spoken to, or if another device has heard the same."""
        homes, conversations = self.hearing.homes, self.hearing.conversations
        if not (turn.hands_free and turn.words) or conversations.is_echo(
            turn, 1 if turn.hands_free.over_playback else math.inf
        ):
            return None
        invitation = turn.hands_free.invitation
        heard = turn.words, turn.voiceprint, invitation, conversations.latest(turn)
        address = await homes.peek(turn.household, addressing.address, *heard)
        if not conversations.is_first_to_hear(turn, address != "none") and address != "hush":
            return {"finished": True}
        return {"address": address, "finished": address != "none"}


def _listened_for(home: Home, candidate: str | None) -> tuple[tuple[str, ...], tuple[str, ...]]:
    return preferences.waking(home, candidate).phrases, people.all_names(home)
