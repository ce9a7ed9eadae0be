"""What can go wrong at a shop."""

from relaycore.errors import Unavailable
from relaycore.language.phrases import Phrase


class ShopFault(Unavailable):
    """Its message is only the name of a reply. Whoever shows it to a person words its `phrase`."""

    def __init__(self, reply: str, /, **slots: object) -> None:
        super().__init__(reply)
        self.phrase = Phrase(reply, **slots)
