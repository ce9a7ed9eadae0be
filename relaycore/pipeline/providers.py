"""The providers that a profile chose: checked at start-up, loaded once, and called off the event loop."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypeVar

import structlog

from relaycore.calibration import Calibration
from relaycore.call_queue import CallQueue
from relaycore.errors import DownloadRefused, NotSetUp, Unavailable, reason
from relaycore.hooks import Provider, Setup
from relaycore.inputs.files import choose_from
from relaycore.language.grammar.parser import Grammar
from relaycore.language.grammar.responder import Sentences
from relaycore.language.pack import Language
from relaycore.pipeline import refused_downloads
from relaycore.pipeline.grammar_provider import GRAMMAR
from relaycore.plugins import Plugins
from relaycore.protocols import KINDS, PROTOCOLS, Kind
from relaycore.settings import Settings

T = TypeVar("T")
log = structlog.get_logger()

#: A setting that lists providers.
Slot = Kind | Literal["local_stt"]

#: The reply that tells the family what they lose if no provider of a kind could be loaded.
_WITHOUT: dict[Slot, str] = {
    "vad": "without_vad",
    "stt": "without_stt",
    "speaker": "without_speaker",
    "tts": "without_tts",
}


@dataclass
class Loaded:
    """A provider that has loaded, with the queue for its calls."""

    name: str
    instance: Any
    cloud: bool = False
    takes_audio: bool = False
    acts: bool | None = None
    #: What `relay calibrate` made for this speaker model, if anything.
    own_calibration: Calibration | None = None
    controls_home: bool = False
    _queue: CallQueue = field(default_factory=CallQueue)

    async def call(self, work: Callable[[Any], T], rank: float = 0) -> T:
        """Do `work` on the instance in a worker thread, once no other call is in it. A lower rank goes first."""
        return await self._queue.run(lambda: work(self.instance), rank)


class Providers:
    def __init__(self, settings: Settings, plugins: Plugins, grammar: Grammar) -> None:
        self._settings, self._language = settings, grammar.language
        self._choices: dict[Slot, list[Provider]] = {
            kind: _choices(kind, kind, settings, plugins) for kind in PROTOCOLS
        }
        self._choices["llm"] = [
            replace(each, load=lambda setup: Sentences(grammar)) if each.name == GRAMMAR else each
            for each in self._choices["llm"]
        ]
        self._choices["local_stt"] = _choices("local_stt", "stt", settings, plugins)
        if cloud := [provider.name for provider in self._choices["local_stt"] if is_cloud(provider, settings)]:
            raise settings.error("local_stt", f"{cloud[0]} is not local")
        if unknown := settings.options.keys() - (names := {each.table for each in plugins.providers.values()}):
            raise settings.error(f"options.{min(unknown)}", f"there is no such provider. {choose_from(names)}")
        for provider in itertools.chain(*self._choices.values()):
            setup_for(provider, settings, self._language)
        if settings.llm_audio_input and not any(provider.takes_audio for provider in self._choices["llm"]):
            able = (provider.name for provider in plugins.providers.values() if provider.takes_audio)
            raise settings.error("llm_audio_input", f"no provider in llm takes audio. {choose_from(able)}")
        #: The speaker model that the stored voiceprints came from.
        self._kept: Provider | None = None
        self.loaded: dict[Slot, list[Loaded]] = {}
        #: Why each provider that was tried is not in use.
        self.passed_over: dict[Slot, dict[str, str]] = {}
        #: Those among them that nobody had set up.
        self.off: set[tuple[Slot, str]] = set()

    def keep_speaker_model(self, model: str) -> None:
        """Load this speaker model, which the stored voiceprints need, beside any better local one to move to."""
        choices = self._choices["speaker"]
        if kept := next((provider for provider in choices if provider.name == model), None):
            better = choices[: choices.index(kept)]
            cloud = [each for each in better if is_cloud(each, self._settings)]
            self.passed_over["speaker"] = {each.name: f"this home's voices were learned with {model}" for each in cloud}
            self._choices["speaker"], self._kept = [*(each for each in better if each not in cloud), kept], kept

    def load(self, kind: Slot) -> None:
        """Load the first that works or, for the LLM, all: each passes on what it does not handle."""
        if kind in self.loaded:
            return
        loaded, passed_over = self.loaded.setdefault(kind, []), self.passed_over.setdefault(kind, {})
        failed_local = None
        for provider in self._choices[kind]:
            if loaded and kind != "llm" and provider is not self._kept:
                continue
            cloud, path = is_cloud(provider, self._settings), self._settings.calibration_file(provider.name)
            try:
                if cloud and failed_local:
                    raise Unavailable(f"it would get what was meant for {failed_local}, which is local")
                has_fallback = provider is not self._choices[kind][-1]
                instance = load_provider(provider, self._settings, self._language, has_fallback)
                calibration = Calibration.load(path) if kind == "speaker" and path.exists() else None
            except Exception as error:
                passed_over[provider.name] = reason(error)
                if isinstance(error, NotSetUp):
                    self.off.add((kind, provider.name))
                elif not cloud:
                    failed_local = provider.name
                continue
            acts = provider.controls_home or provider.acts
            loaded.append(
                Loaded(provider.name, instance, cloud, provider.takes_audio, acts, calibration, provider.controls_home)
            )
        if kind == "speaker" and self._kept and self._kept.name in passed_over:
            # No other model can read the stored voiceprints, so it would recognise nobody.
            passed_over |= {each.name: f"this home's voices were learned with {self._kept.name}" for each in loaded}
            loaded.clear()
        for name, why in passed_over.items():
            report = log.debug if (kind, name) in self.off else log.warning
            report("provider_passed_over", kind=kind, provider=name, reason=why)
        for each in loaded:
            log.info("provider_ready", kind=kind, provider=each.name)
        if kind == "stt" and loaded and loaded[0].cloud:
            self.load("local_stt")

    def lack(self, slot: Slot) -> str | None:
        """If no provider could be loaded: what that costs the family, and what to do about it."""
        if slot not in _WITHOUT or self.loaded.get(slot) != []:
            return None
        return self._language.say("provider_missing", effect=self._language.say(_WITHOUT[slot]))

    @property
    def controlled_household(self) -> str | None:
        """The household whose home a provider controls, if one does."""
        is_controlled = any(each.controls_home for each in self.loaded.get("llm", ()))
        return self._settings.controlled_household if is_controlled else None

    def all(self, kind: Kind) -> list[Loaded]:
        if loaded := self.loaded.get(kind):
            return loaded
        reasons = "; ".join(f"{name}: {why}" for name, why in self.passed_over.get(kind, {}).items())
        raise Unavailable(f"no {kind} provider could be loaded ({reasons})")

    def one(self, kind: Kind) -> Loaded:
        return self.all(kind)[0]

    def optional(self, kind: Kind) -> Loaded | None:
        """For one of `OPTIONAL_KINDS`: None if the profile lists none, or none could be loaded."""
        return next(iter(self.loaded.get(kind, ())), None)

    def local_fallback(self, kind: Kind) -> Loaded:
        """The local provider that handles overheard talk in place of a cloud one."""
        if kind == "stt" and (loaded := self.loaded.get("local_stt")):
            return loaded[0]
        advice = "Set local_stt, or allow" if kind == "stt" else "Allow"
        raise Unavailable(f"talk between people may not go to {self.one(kind).name}. {advice} it in the settings")


def load_provider(provider: Provider, settings: Settings, language: Language, has_fallback: bool = False) -> Any:
    setup = setup_for(provider, settings, language)
    must_fetch = provider.check(setup)
    if must_fetch and has_fallback and (refused := refused_downloads.recall(provider, setup)):
        raise Unavailable(f"{refused}. It is tried again after a week, or by `relay models pull`")
    try:
        instance = provider.load(setup)
    except DownloadRefused as error:
        refused_downloads.note(provider, setup, str(error))
        raise
    if not isinstance(instance, KINDS[provider.kind]):
        raise Unavailable(f"it does not implement the {KINDS[provider.kind].__name__} protocol")
    return instance


def setup_for(provider: Provider, settings: Settings, language: Language | None = None) -> Setup[Any]:
    """With a `language`, its options stand in for those that the user has not set."""
    defaults = language.options.get(provider.table, {}) if language else {}
    options = settings.options_for(provider.table, provider.options, defaults)
    return Setup(options, settings.cache_dir, settings.local_models, settings.language)


def is_cloud(provider: Provider, settings: Settings) -> bool:
    return provider.cloud(setup_for(provider, settings)) if callable(provider.cloud) else provider.cloud


def _choices(slot: Slot, kind: Kind, settings: Settings, plugins: Plugins) -> list[Provider]:
    chosen = []
    for name in getattr(settings, slot):
        if (kind, name) not in plugins.providers:
            broken = "".join(f". The plugin {each} is broken ({why})" for each, why in plugins.broken.items())
            raise settings.error(
                slot, f"there is no {kind} provider {name!r}. {choose_from(plugins.names(kind))}{broken}"
            )
        chosen.append(plugins.providers[kind, name])
    for earlier, later in itertools.combinations(chosen, 2):
        if kind != "llm" and is_cloud(later, settings) and not is_cloud(earlier, settings):
            raise settings.error(
                slot, f"{earlier.name} is local, so it may not fall back to {later.name}, which is not"
            )
    return chosen
