"""Words that lean on an exchange which is not in their own conversation, since voices take turns in a kitchen."""

from dataclasses import dataclass, replace

from relaycore.household.homes import Homes
from relaycore.language.grammar.dictation import Request
from relaycore.language.grammar.parser import Grammar
from relaycore.language.grammar.undo import UNDO, undoing
from relaycore.language.sentence import Sentence
from relaycore.pipeline.conversations import Conversations
from relaycore.pipeline.stages.repeating import may_know_of
from relaycore.turn import Turn
from relaycore.values import Prompt, ToolCall


@dataclass(frozen=True)
class FollowingOn:
    homes: Homes
    conversations: Conversations

    async def with_history(self, prompt: Prompt, requests: list[Request], turn: Turn) -> Prompt | None:
        """The prompt, with any such exchanges that its speaker may lean on.

        None if they may not, and only because their voice is unsure. A follow-up is often too short to confirm one.
        """
        is_undo, is_confirmed = requests == [Request(UNDO)], turn.speaker.state == "confirmed"
        if prompt.history or not (is_undo or all(each.guess for each in requests)):
            return prompt
        if is_undo and is_confirmed:
            # They take back what they did themselves, whoever has spoken since.
            return replace(prompt, history=self.conversations.resume(turn))
        last, latest = self.conversations.last_reply(turn), self.conversations.latest(turn)[-1:]
        if not (last and latest) or last.answer != latest[0].answer or last.answer.endswith("?"):
            return prompt
        joined, grammar = replace(prompt, history=latest), self.homes.policy.skills.grammar
        if is_undo and latest[0].acted_in:
            # It cannot be undone, and a message from before it is not what is meant.
            return joined
        if not (_undoes_a_skills_deed if is_undo else _adds_to_it)(joined, grammar):
            return prompt
        if await self.homes.run(turn.household, may_know_of, last, turn):
            return joined
        return prompt if is_confirmed else None


def _adds_to_it(prompt: Prompt, grammar: Grammar) -> bool:
    """Another person may join in with "And eggs", but may not correct or erase what they did not ask for."""
    following = grammar.follow_ups_in(Sentence.of(prompt.words, prompt.names, grammar.language), prompt)
    effects = {grammar.tools[each.call.name].effect if each.call else None for each in following}
    return bool(effects) and effects <= {"reads", "writes"}


def _undoes_a_skills_deed(prompt: Prompt, grammar: Grammar) -> bool:
    """False for a message, whose own skill decides whether an unsure voice may withdraw it."""
    if not isinstance(call := undoing(prompt, grammar), ToolCall):
        return False
    return grammar.understanding_of(Request("call", call=call)) is not grammar.understanding_of(Request(UNDO))
