"""Keeps a question open for an answer that is too short or unclear to be matched to the voice that was asked."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import takewhile

from relaycore.household.homes import Homes
from relaycore.household.speakers.observing import may_be_one_voice
from relaycore.language.grammar.offers import is_offer
from relaycore.language.grammar.understanding import WHOLE
from relaycore.language.recipients.members import doubts_in
from relaycore.language.sentence import Sentence
from relaycore.pipeline.conversations import Conversations
from relaycore.turn import Turn
from relaycore.values import Exchange, Identity, Prompt


@dataclass(frozen=True, repr=False)
class _Asked:
    """The turn that last drew a question at a device. It holds nothing that was said."""

    conversation: str | None
    observation: str | None
    speaker: Identity
    #: Whether the question was "Did you mean…?" or "Do you want me to…?", after which the request is complete.
    wants_yes_or_no: bool
    #: Whether it was 'Who do you mean by "my husband"?', which only its speaker's own answer settles for good.
    wants_a_name: bool


@dataclass(frozen=True)
class OpenQuestions:
    homes: Homes
    conversations: Conversations
    _asked: dict[tuple[str, str], _Asked] = field(default_factory=dict)

    def note_answer(self, turn: Turn, prompt: Prompt, answer: str, may_act: bool) -> None:
        """`may_act` is for a question from a model that acts, which a yes would set going."""
        if answer.endswith("?"):
            wants_yes_or_no = may_act or bool(doubts_in(prompt).offers) or is_offer(answer, self.homes.policy.language)
            wants_a_name = self.homes.policy.language.ends_with("ask_relation", answer) is not None
            asked = _Asked(turn.conversation, turn.observation, turn.speaker, wants_yes_or_no, wants_a_name)
            self._asked[turn.household, turn.device] = asked

    def checkpoint(self, turn: Turn) -> Callable[[], None]:
        """Gives what puts the question at the turn's device back as it is now."""
        asked = self._asked.get(place := (turn.household, turn.device))

        def restore() -> None:
            self._asked.pop(place, None)
            self._asked.update({place: asked} if asked else {})

        return restore

    def drop_ended(self) -> None:
        for place in [each for each in self._asked if not self.conversations.is_under_way(*each)]:
            del self._asked[place]

    async def hold_open(self, turn: Turn) -> None:
        """For a turn that only has the question repeated. It closes if the voice is plainly somebody else's."""
        asked = self._asked.get(place := (turn.household, turn.device))
        if not asked or asked.conversation == turn.conversation:
            return
        if not await self.homes.run(turn.household, may_be_one_voice, asked.observation, turn.observation):
            self._asked.pop(place, None)

    async def rejoin(self, turn: Turn, prompt: Prompt) -> Turn:
        """Let the words answer the open question, unless they are plainly somebody else's.

        This gives the turn as which to act. A bare yes, no or name leaves the request its first speaker's. Any
        other words may be a new request, so they get no more than their own voice does.
        """
        if not (asked := self._asked.pop((turn.household, turn.device), None)):
            return turn
        if asked.conversation != turn.conversation:
            if not await self.homes.run(turn.household, may_be_one_voice, asked.observation, turn.observation):
                return turn
            # Only the open questions: what else was said must not pass to a voice that is unsure.
            history = self.conversations.history(replace(turn, conversation=asked.conversation))
            for exchange in reversed([*takewhile(_is_open, reversed(history))]):
                self.conversations.add(turn, exchange)
        sentence = Sentence.of(prompt.words, prompt.names, self.homes.policy.language)
        is_a_verdict = asked.wants_yes_or_no and sentence.match(WHOLE("<affirms> | <none_of_them>"))
        is_a_name = asked.wants_a_name and sentence.match("<bare_names> <end>")
        if (is_a_verdict or is_a_name) and asked.speaker.state == "confirmed" != turn.speaker.state:
            return replace(turn, observation=asked.observation, speaker=asked.speaker)
        return turn


def _is_open(exchange: Exchange) -> bool:
    return exchange.answer.endswith("?") and (not exchange.is_chat or exchange.acted_in is not None)
