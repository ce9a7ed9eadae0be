"""Push notifications through Apprise."""

from pydantic import BaseModel, ConfigDict, SecretStr

from relay_channels.needs import require
from relaycore import BadInput, Letter, RelayError, Setup, Unavailable


class Options(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True)

    targets: dict[str, SecretStr] = {}
    """Apprise URLs by name, as in `targets.alex = "ntfys://…"`. The name is the address, so no key is stored."""


def check(setup: Setup[Options]) -> None:
    require("push", setup.options, ("targets",), "apprise")


class Push:
    def __init__(self, setup: Setup[Options]) -> None:
        from apprise import Apprise

        self._targets = {name.lower(): Apprise(url.get_secret_value()) for name, url in setup.options.targets.items()}
        if broken := [name for name, services in self._targets.items() if not services]:
            raise Unavailable(f"targets.{broken[0]} is not a URL that Apprise knows")

    def address(self, typed: str) -> str:
        if (name := typed.strip().lower()) not in self._targets:
            raise BadInput("it is not the name of one of options.push.targets")
        return name

    def send(self, letter: Letter) -> None:
        target = self._targets[self.address(letter.address)]
        if not target.notify(letter.text, letter.subject, body_format="text"):
            # Apprise does not say whether it was refused or only unanswered.
            raise RelayError("the push service did not confirm it")
