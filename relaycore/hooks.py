"""How a plugin offers providers, pipeline stages, skills and languages."""

from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import KW_ONLY, dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Generic, TypeVar

import pluggy
from pydantic import BaseModel

from relaycore.errors import Unavailable
from relaycore.protocols import ProviderKind
from relaycore.skill import Skill
from relaycore.turn import Turn

hookimpl = pluggy.HookimplMarker("relay")
hookspec = pluggy.HookspecMarker("relay")

Options = TypeVar("Options", bound=BaseModel)
Changes = Mapping[str, Any]


class NoOptions(BaseModel):
    pass


@dataclass(frozen=True)
class Setup(Generic[Options]):
    """What a provider is given to check or load itself."""

    #: The profile's `[options.NAME]` table, validated by the provider's own model.
    options: Options
    #: A folder for what can be fetched or built again.
    cache_dir: Path
    #: A folder to search before any download.
    local_models: Path | None = None
    language: str = "en"


@dataclass(frozen=True)
class Provider:
    """One way to do one stage's work. A speaker provider's name is its model's id: new weights need a new name."""

    kind: ProviderKind
    name: str
    #: Imports the SDK and loads the model. Called once, in a worker thread. Raises `Unavailable` with the reason.
    load: Callable[[Setup[Any]], object]
    _: KW_ONLY
    #: A quick look, with no network and no model. Raises `Unavailable`, or returns what `load` must still fetch.
    check: Callable[[Setup[Any]], str | None] = lambda setup: None
    options: type[BaseModel] = NoOptions
    #: Whether audio or words leave the house. A function, if that depends on the options.
    cloud: bool | Callable[[Setup[Any]], bool] = False
    #: For an LLM: whether it can answer from `Prompt.audio`.
    takes_audio: bool = False
    #: For an LLM: whether it acts on the world itself, such as by working the lights, and so may say that it has.
    #: If this is left unsaid, such a claim is neither repeated nor denied.
    acts: bool | None = None
    #: The name of its options' table, for providers that share one. By default its own name.
    options_table: str | None = None

    @property
    def table(self) -> str:
        return self.options_table or self.name


@dataclass(frozen=True)
class Stage:
    """A step that a pipeline file can name. `run` may be async; if it is not, it runs in a worker thread."""

    name: str
    #: Returns new values for some of `gives`, or None.
    run: Callable[[Turn], Changes | Awaitable[Changes | None] | None]
    _: KW_ONLY
    #: What the utterance itself or an earlier step must give.
    needs: tuple[str, ...] = ()
    #: What the stage can do without, but must not run before.
    follows: tuple[str, ...] = ()
    gives: tuple[str, ...] = ()
    #: What to give instead, if `run` fails or runs out of time.
    instead: Callable[[Turn], Changes] = lambda turn: {}


def require_modules(*modules: str, install: str) -> None:
    """For a provider's `check`. Raises `Unavailable`, with the command `install`, unless all could be imported."""
    if missing := [module for module in modules if find_spec(module) is None]:
        raise Unavailable(f"{', '.join(missing)} {'are' if missing[1:] else 'is'} not installed. Run {install}")


class Hooks:
    @hookspec
    def relay_providers(self) -> Iterable[Provider]:
        """The plugin's providers. Import no SDK here."""
        return ()

    @hookspec
    def relay_stages(self) -> Iterable[Stage]:
        """The plugin's pipeline stages."""
        return ()

    @hookspec
    def relay_skills(self) -> Iterable[Skill]:
        """The plugin's skills. Every command imports them, so import nothing slow here."""
        return ()

    @hookspec
    def relay_languages(self) -> Iterable[Path]:
        """Folders that each hold one folder for a language, as in FOLDER/de/."""
        return ()
