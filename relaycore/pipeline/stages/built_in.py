"""What the host knows of a built-in stage, beyond what any stage needs and gives."""

from dataclasses import dataclass

from relaycore.hooks import Stage
from relaycore.protocols import Kind


@dataclass(frozen=True, kw_only=True)
class BuiltInStage(Stage):
    #: The kind of provider that it calls. That kind is loaded only if a pipeline has the stage.
    provider: Kind | None = None
    #: Optional kinds that it calls as well.
    beside: tuple[Kind, ...] = ()
    #: Whether it changes nothing but the turn, and so may run on speech that turns out to be unfinished.
    may_run_ahead: bool = False
