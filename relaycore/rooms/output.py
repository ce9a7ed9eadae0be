"""What a room needs of its screen and loudspeaker."""

from typing import Literal, Protocol

from relaycore.errors import RelayError
from relaycore.pipeline.host import Outcome
from relaycore.speech import Speech

#: "hearing" is speech that may not be for the device; "listening" is being ready for a request.
Activity = Literal["resting", "hearing", "listening", "thinking", "speaking"]


class Output(Protocol):
    """A display's socket and a satellite's connection each implement it."""

    async def show(self, activity: Activity) -> None: ...

    async def chime(self) -> None:
        """The wake word has been heard. Its speaker may still be talking."""

    async def caption(self, words: str) -> None:
        """The words so far of a request that is being spoken. Overheard talk never comes here."""

    async def present(self, outcome: Outcome) -> None:
        """A turn is over, whether it was answered or only overheard."""

    async def complain(self, error: RelayError) -> None:
        """Report an error that no reply will mention."""

    async def play(self, text: str, speech: Speech | None) -> bool:
        """Return when it has been played to its end, or False if it could not be. Cancelling stops it."""
