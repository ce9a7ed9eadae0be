"""The first part of answering: whom the words are meant for, and what the speaker's answers teach about names."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import Protocol, runtime_checkable

import anyio.to_thread

from relaycore.audio import Audio
from relaycore.household import people
from relaycore.household.homes import Homes
from relaycore.household.speakers.observing import may_be_one_voice
from relaycore.language.cues import find_cues
from relaycore.language.grammar.questions import WHOLE
from relaycore.language.recipients.listening import Ear
from relaycore.language.recipients.members import Member, doubts_in, remembered, without_respellings
from relaycore.language.recipients.resolving import Resolver
from relaycore.language.sentence import Sentence
from relaycore.pipeline.conversations import Conversations
from relaycore.pipeline.providers import Providers
from relaycore.turn import Turn
from relaycore.values import Identity, Prompt


@runtime_checkable
class Recalls(Protocol):
    """A recogniser that can be asked more about what it has transcribed. It is not part of the plugin API."""

    def recall(self, audio: Audio) -> Ear | None:
        """None unless it has just transcribed this. Neither this nor the `Ear` waits for its other calls."""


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
class _Asker:
    """The turn that was last asked "Did you mean…?" at a device. It holds nothing that was said."""

    conversation: str | None
    observation: str | None
    speaker: Identity


@dataclass(frozen=True)
class Naming:
    providers: Providers
    homes: Homes
    conversations: Conversations
    _askers: dict[tuple[str, str], _Asker] = field(default_factory=dict)

    async def rejoin(self, turn: Turn, words: str) -> Turn:
        """Take a bare yes or no as the answer to "Did you mean…?", unless it is plainly somebody else's.

        One word is too short to match a voice. This gives the turn as which to act: the message is its dictator's.
        """
        asker = self._askers.pop((turn.household, turn.device), None)
        if not (asker and Sentence(words, (), self.homes.policy.language).match(WHOLE("<affirms> | <none_of_them>"))):
            return turn
        if asker.conversation != turn.conversation:
            if not await self.homes.run(turn.household, may_be_one_voice, asker.observation, turn.observation):
                return turn
            # Only the open questions: what else the asker was told must not pass to a voice that is unsure.
            history = self.conversations.history(replace(turn, conversation=asker.conversation))
            for exchange in reversed([*takewhile(lambda each: each.answer.endswith("?"), reversed(history))]):
                self.conversations.add(turn, exchange)
        is_theirs = asker.speaker.state == "confirmed" and turn.speaker.state != "confirmed"
        return replace(turn, observation=asker.observation, speaker=asker.speaker) if is_theirs else turn

    def note_answer(self, turn: Turn, prompt: Prompt, answer: str) -> None:
        if doubts_in(prompt).offers and answer.endswith("?"):
            asker = _Asker(turn.conversation, turn.observation, turn.speaker)
            self._askers[turn.household, turn.device] = asker

    async def resolve(self, prompt: Prompt, members: Sequence[Member], turn: Turn) -> Prompt:
        """The prompt with its recipients' names put right, or noted as doubtful."""
        grammar, is_spoken = self.homes.policy.skills.grammar, turn.audio is not None
        resolver = Resolver(prompt, grammar, members, is_spoken, self._ear(prompt, turn))
        resolved = await anyio.to_thread.run_sync(resolver.resolve)
        sentence = Sentence(resolved.words, prompt.names, grammar.language)
        for request in resolver.requests_in(resolved.words):
            for heard, name in request.confirmed:
                await self.homes.run(turn.household, people.learn_mishearing, heard, name)
        for cue in find_cues(sentence) if any(each.heard_as for each in members) else ():
            taken_for = remembered(cue.name, members, grammar.language)
            if taken_for and cue.kind in ("introduces", "announces") and turn.speaker.name != taken_for.name:
                # It may be a newcomer's own name, and their messages must not go to somebody else.
                await self.homes.run(turn.household, people.unlearn_mishearing, cue.name)
        return replace(resolved, words=without_respellings(sentence, members))

    def _ear(self, prompt: Prompt, turn: Turn) -> Ear | None:
        recognisers = (each.instance for each in self.providers.loaded.get("stt", ()))
        ears = (each.recall(turn.audio) for each in recognisers if turn.audio and isinstance(each, Recalls))
        wake_word, found, _ = (turn.words or "").partition(prompt.words) if prompt.words else ("", "", "")
        return _AfterTheWakeWord(ear, wake_word) if found and (ear := next(ears, None)) else None
