"""The first part of answering: whom the words are meant for, and what the speaker's answers teach about names."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol, runtime_checkable

import anyio.to_thread

from relaycore.audio import Audio
from relaycore.household import people
from relaycore.household.homes import Homes
from relaycore.language.cues import OWN_NAME, find_cues
from relaycore.language.grammar.questions import requests_in
from relaycore.language.recipients.listening import Ear
from relaycore.language.recipients.members import Member, remembered, without_respellings
from relaycore.language.recipients.resolving import Resolver
from relaycore.language.sentence import Sentence
from relaycore.pipeline.conversations import Conversations
from relaycore.pipeline.providers import Providers
from relaycore.turn import Turn
from relaycore.values import Prompt


class Recalled(Ear, Protocol):
    @property
    def stop_chance(self) -> float | None:
        """The chance that a sentence ends with the last word. None if there are no words."""


@runtime_checkable
class Recalls(Protocol):
    """A recogniser that can be asked more about what it has transcribed. It is not part of the plugin API."""

    def recall(self, audio: Audio) -> Recalled | None:
        """None unless it has just transcribed this. Neither this nor the `Ear` waits for its other calls."""


def ear_for(turn: Turn, providers: Providers) -> Recalled | None:
    recognisers = (each.instance for each in providers.loaded.get("stt", ()))
    return next((each.recall(turn.audio) for each in recognisers if turn.audio and isinstance(each, Recalls)), None)


@dataclass(frozen=True, repr=False)
class _AfterTheWakeWord:
    """The recogniser heard the wake word, and the grammar is not given it."""

    ear: Ear
    wake_word: str

    @property
    def readings(self) -> Sequence[str]:
        return [" ".join(each.split()[len(self.wake_word.split()) :]) for each in self.ear.readings]

    def likelihoods(self, texts: Sequence[str], hint: str) -> Sequence[float]:
        return self.ear.likelihoods([f"{self.wake_word}{text}".strip() for text in texts], hint)


@dataclass(frozen=True, repr=False)
class _Lesson:
    """The mishearings that one turn taught, and the ids of the messages that it saved."""

    heard: list[str]
    messages: set[str]


@dataclass(frozen=True)
class Naming:
    providers: Providers
    homes: Homes
    conversations: Conversations
    #: By household and device, until the next thing is done there or its conversation ends.
    _lessons: dict[tuple[str, str], _Lesson] = field(default_factory=dict)

    async def resolve(self, prompt: Prompt, members: Sequence[Member], turn: Turn) -> Prompt:
        """The prompt with its recipients' names put right, or noted as doubtful."""
        grammar, is_spoken = self.homes.policy.skills.grammar, turn.audio is not None
        resolver = Resolver(prompt, grammar, members, is_spoken, self._ear(prompt, turn))
        resolved = await anyio.to_thread.run_sync(resolver.resolve)
        sentence = Sentence.of(resolved.words, prompt.names, grammar.language)
        for cue in find_cues(sentence) if any(each.heard_as for each in members) else ():
            taken_for = remembered(cue.name, members, grammar.language)
            if taken_for and cue.kind in OWN_NAME and turn.speaker.name != taken_for.name:
                # It may be a newcomer's own name, and their messages must not go to somebody else.
                await self.homes.run(turn.household, people.unlearn_mishearing, cue.name)
        return replace(resolved, words=without_respellings(sentence, members))

    async def learn(self, prompt: Prompt, turn: Turn) -> None:
        """Keep what a confirmed speaker's yes has taught, once their message is saved and unless it is taken back."""
        if not (done := [each.data for each in turn.results if not each.refusal]):
            return
        place, fields = (turn.household, turn.device), [pair for each in done for pair in each.items()]
        # A result names what it saved in a field such as `message_id`, and what it withdrew in `message_ids`.
        withdrawn = {id_ for name, ids in fields if name.endswith("_ids") for id_ in ids or ()}
        if (last := self._lessons.pop(place, None)) and last.messages & withdrawn:
            await self.homes.run(turn.household, people.unlearn_mishearing, *last.heard)
        saved = {id_ for name, id_ in fields if name.endswith("_id") and isinstance(id_, str)}
        if saved and prompt.history and turn.speaker.state == "confirmed":
            requests = await anyio.to_thread.run_sync(requests_in, prompt, self.homes.policy.skills.grammar)
            taught = [pair for request in requests for each in (request, *request.instead) for pair in each.confirmed]
            for heard, name in taught:
                await self.homes.run(turn.household, people.learn_mishearing, heard, name)
            self._lessons[place] = _Lesson([heard for heard, _ in taught], saved)

    def drop_ended(self) -> None:
        for place in [each for each in self._lessons if not self.conversations.is_under_way(*each)]:
            del self._lessons[place]

    def _ear(self, prompt: Prompt, turn: Turn) -> Ear | None:
        wake_word, found, _ = (turn.words or "").partition(prompt.words) if prompt.words else ("", "", "")
        return _AfterTheWakeWord(ear, wake_word) if found and (ear := ear_for(turn, self.providers)) else None
