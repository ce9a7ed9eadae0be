"""The stage that answers: it asks the grammar and then each model, and makes the tool calls that they ask for."""

import secrets
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import NamedTuple

import anyio

from relaycore.audio import Audio
from relaycore.hooks import Changes, Stage
from relaycore.household import callers, people, preferences
from relaycore.household.home import Home
from relaycore.household.homes import Homes
from relaycore.household.registry.declarations import Weaving
from relaycore.household.signals import JustHeardWanted
from relaycore.household.speakers import observing
from relaycore.household.speakers.observing import CONVERSATION_PAUSE, may_be_one_voice
from relaycore.language.grammar import guesses, kinds
from relaycore.language.grammar.dictation import Request
from relaycore.language.grammar.questions import requests_in
from relaycore.language.recipients.members import Member
from relaycore.language.sentence import Sentence
from relaycore.pipeline.conversations import Conversations
from relaycore.pipeline.grammar_provider import GRAMMAR
from relaycore.pipeline.providers import Loaded, Providers
from relaycore.pipeline.stages import home_control, late_requests, llm_guard
from relaycore.pipeline.stages.built_in import BuiltInStage
from relaycore.pipeline.stages.following_on import FollowingOn
from relaycore.pipeline.stages.home_control import Handover, HomeControl
from relaycore.pipeline.stages.naming import Naming
from relaycore.pipeline.stages.open_questions import OpenQuestions
from relaycore.pipeline.stages.repeating import Repeating, repeatable
from relaycore.pipeline.stages.speaking import RESPELLINGS
from relaycore.pipeline.stages.taking_back import TakenBack, TakingBack
from relaycore.pipeline.tools import Tools
from relaycore.turn import Turn
from relaycore.values import Exchange, Guessing, Prompt, Reply, ToolCall, ToolResult

_MOST_CALLS = 8


class _Answer(NamedTuple):
    """Each becomes the `Turn`'s field of the same name."""

    answer: str
    request: str | None
    public_answer: str | None = None
    repeated: Reply | None = None


@dataclass(frozen=True)
class Answering:
    providers: Providers
    homes: Homes
    audio_input: bool = False
    tools: Tools = field(default_factory=Tools)
    conversations: Conversations = field(default_factory=Conversations)

    @cached_property
    def _naming(self) -> Naming:
        return Naming(self.providers, self.homes, self.conversations)

    @cached_property
    def _questions(self) -> OpenQuestions:
        return OpenQuestions(self.homes, self.conversations)

    @cached_property
    def _following_on(self) -> FollowingOn:
        return FollowingOn(self.homes, self.conversations)

    @cached_property
    def _home_control(self) -> HomeControl:
        return HomeControl(self.providers, self.homes, self.conversations)

    @cached_property
    def taking_back(self) -> TakingBack:
        return TakingBack(self.homes.policy.skills.grammar, self.tools, self.conversations, self._questions)

    @cached_property
    def _repeating(self) -> Repeating | None:
        return next(iter(self.homes.policy.skills.declared(Repeating)), None)

    def stages(self) -> list[Stage]:
        needs = ("observation",) if self.audio_input else ("words", "observation")
        return [
            BuiltInStage(
                "llm",
                self.llm,
                needs=needs,
                follows=("words",),
                gives=(*_Answer._fields, RESPELLINGS),
                instead=self.apologise,
                provider="llm",
            )
        ]

    def drop_ended(self) -> None:
        self.conversations.drop_ended(self.homes.now)
        self.tools.drop_questions(self.homes.now, CONVERSATION_PAUSE)
        self._questions.drop_ended()
        self._naming.drop_ended()
        self.taking_back.drop_ended(self.homes.now)

    async def llm(self, turn: Turn) -> Changes:
        audio = turn.audio if self.audio_input and turn.audio and turn.audio.seconds else None
        prompt, members = await self.homes.run(turn.household, _prompt, turn)
        changes: dict[str, object] = {RESPELLINGS: {each.name: each.said_as for each in members if each.said_as}}
        if turn.words == "" or not (turn.words or audio):
            return changes
        taken_back = await self.taking_back.take_back(turn.continues) if turn.continues else TakenBack()
        if turn.hands_free:
            self.taking_back.begin(turn, taken_back)
        result = await self._answer(prompt, members, audio, turn)
        return changes | result._asdict() | {"answer": self.taking_back.told(taken_back, turn, result.answer)}

    async def _answer(self, prompt: Prompt, members: list[Member], audio: Audio | None, turn: Turn) -> _Answer:
        sentence = Sentence.of(prompt.words, prompt.names, self.homes.policy.language)
        if self._repeating and self._repeating.is_asked(sentence):
            return await self._repeat(self._repeating, turn)
        acting = await self._questions.rejoin(turn, prompt)
        history = self.conversations.history(turn)
        prompt = replace(prompt, speaker=acting.speaker, tools=self.tools.offered, history=history)
        language, grammar = self.homes.policy.language, self.homes.policy.skills.grammar
        if (answer := await self._settle_question(prompt, turn)) is not None:
            return _Answer(answer, kinds.of_results(turn.results, grammar))
        prompt, requests = await self._understand(prompt, members, turn)
        if self._repeating and [each.intent for each in requests] == [self._repeating.intent]:
            return await self._repeat(self._repeating, turn)
        if not (leaning := await self._following_on.with_history(prompt, requests, turn)):
            answer = language.say_unconfirmed("say_it_in_full", prompt.is_typed, prompt.is_phoned)
            return _Answer(answer, None, answer)
        if leaning.history != prompt.history:
            prompt, requests = leaning, await anyio.to_thread.run_sync(requests_in, leaning, grammar)
        if turn.is_late and (refused := late_requests.refuse_all(requests, prompt.history, self.homes.policy.skills)):
            # Noted as a refusal, so that "cancel that" does not reach past it.
            self.conversations.add(turn, Exchange(prompt.words, (refused,), refused.text))
            return _Answer(refused.text, kinds.of_turn(requests, (), grammar))
        prompt = replace(prompt, conversation=_conversation_id(prompt, turn))
        model, answer = await self._ask_models(prompt, requests, audio, acting)
        requests = requests if model and model.name == GRAMMAR else []
        by_itself = model if model and model.name != GRAMMAR and not turn.results else None
        is_chat = by_itself is not None and answer not in map(language.say, ("nothing_done", "nothing_saved"))
        acted_in = prompt.conversation if by_itself and by_itself.acts else None
        if answer.endswith("?") or (is_chat and "?" in answer):
            await self.homes.run(turn.household, observing.note_question, turn.device)
        await self._naming.learn(prompt, acting)
        self._questions.note_answer(acting, prompt, answer, may_act=acted_in is not None)
        exchange = Exchange(prompt.words, tuple(turn.results), answer, is_chat, prompt.guessing, acted_in)
        self.conversations.add(turn, exchange)
        if by_itself and by_itself.controls_home:
            return _Answer(answer, home_control.KIND)
        kind = kinds.CHAT if is_chat else kinds.of_turn(requests, turn.results, grammar)
        return _Answer(answer, kind, answer if not is_chat and self._is_public(answer, requests, turn) else None)

    async def _ask_models(
        self, prompt: Prompt, requests: list[Request], audio: Audio | None, turn: Turn
    ) -> tuple[Loaded | None, str]:
        """The first model that answers, and its answer. If none does, a refusal."""
        handover = Handover(self._home_control, prompt, requests, turn)
        for model in handover.models():
            heard = audio if model.takes_audio else None
            # If a plugin's stage has answered, no model is asked for a second opinion.
            if not (turn.words or heard) or (turn.answer and model.name != GRAMMAR):
                continue
            converse = partial(self._converse, model, replace(prompt, audio=heard), turn)
            if (answer := await (handover.ask(model, converse) if model.controls_home else converse())) is not None:
                return model, answer
        return handover.obstacle or (None, turn.answer or self._refusal(prompt))

    def _refusal(self, prompt: Prompt) -> str:
        language = self.homes.policy.language
        if prompt.is_phoned:
            # A caller is most likely trying to leave a message, and may need a PIN for anything else.
            return f"{language.say('cannot')} {language.say('phone_leave_one')}"
        return guesses.refusal(prompt, self.homes.policy.skills.grammar)

    async def _repeat(self, repeating: Repeating, turn: Turn) -> _Answer:
        await self._questions.hold_open(turn)
        await self._guard_taps(turn)
        self.conversations.carry_on(turn)
        again = await self.homes.run(turn.household, repeatable, self.conversations.last_reply(turn), turn)
        if again.answer.endswith("?"):
            await self.homes.run(turn.household, observing.note_question, turn.device)
        kind = self.homes.policy.skills.grammar.kind_of(Request(repeating.intent))
        return _Answer(again.answer, kind, again.answer if again.is_public else None, again)

    def _is_public(self, answer: str, requests: list[Request], turn: Turn) -> bool:
        """Whether it is of a kind that is the same for anybody, or is words of the language file with nothing added."""
        language, grammar = self.homes.policy.language, self.homes.policy.skills.grammar
        if self._repeating and requests and self._repeating.are_public([*map(grammar.kind_of, requests)]):
            return True
        is_refusal = not requests and answer.startswith(language.say("cannot"))
        return not turn.results and (is_refusal or answer in language.replies.values())

    async def _guard_taps(self, turn: Turn) -> None:
        """A tap answers a tool's question as whoever was asked, so it may not once somebody else has spoken."""
        question, homes = self.tools.question_at(turn.household, turn.device), self.homes
        if question and not await homes.run(turn.household, may_be_one_voice, question.observation, turn.observation):
            self.tools.refuse_taps(question)

    async def _understand(self, prompt: Prompt, members: list[Member], turn: Turn) -> tuple[Prompt, list[Request]]:
        """The prompt with its names put right, and what the grammar or a guess takes its words for."""
        guessing = self._guessing(prompt, turn)
        # A misheard name is looked for first, since a guess would hide that the words were not understood.
        resolved = replace(await self._naming.resolve(prompt, members, turn), guessing=guessing)
        read = partial(anyio.to_thread.run_sync, partial(requests_in, grammar=self.homes.policy.skills.grammar))
        requests = await read(resolved)
        if any(each.guess and each.recipients for each in requests):
            resolved = await self._naming.resolve(replace(prompt, guessing=guessing), members, turn)
            requests = await read(resolved)
        return resolved, requests

    def _guessing(self, prompt: Prompt, turn: Turn) -> Guessing:
        """Only at words that were surely meant for the device. What is unsure is left to any chat model."""
        has_wake_word = prompt.words != turn.words
        if turn.answer or (turn.hands_free and not (turn.hands_free.is_summoned or has_wake_word)):
            return "never"
        others = [each for each in self.providers.all("llm") if not each.controls_home]
        return "if_sure" if any(each.name != GRAMMAR for each in others[-1:]) else "freely"

    def apologise(self, turn: Turn) -> Changes:
        """What was done is read back, and can still be cancelled. What was asked before is closed."""
        answer = self._cut_short(turn, "failed")
        self.conversations.add(turn, Exchange("", tuple(each for each in turn.results if not each.refusal), answer))
        return {"answer": answer}

    async def _settle_question(self, prompt: Prompt, turn: Turn) -> str | None:
        """If a tool awaits confirmation at this device, take the words as yes or no, or else cancel its question.

        Returns the reply, or None if the words are a new request. No model is asked, so none can confirm anything.
        """
        if not (question := self.tools.question_at(turn.household, turn.device)):
            return None
        await self._guard_taps(turn)
        sentence = Sentence.of(prompt.words, prompt.names, self.homes.policy.language)
        is_yes, is_no, is_half = (sentence.match(f"<{rule}> <end>") for rule in ("agrees", "disagrees", "half_agrees"))
        if prompt.words.endswith("?") if is_yes else is_half:
            return sentence.language.say("review_needs_yes")
        with anyio.CancelScope(shield=True):
            if not (is_yes or is_no):
                await self.tools.answer(question, "cancel", question.blank_turn())
                return None
            turn.calls.append(question.call)
            turn.results.append(result := await self.tools.answer(question, "accept" if is_yes else "decline", turn))
        self.conversations.add(turn, Exchange(prompt.words, (result,), result.text))
        return result.text

    async def _converse(self, model: Loaded, prompt: Prompt, turn: Turn) -> str | None:
        """Make the calls that the model asks for, until it answers or passes."""
        language, is_grammar = self.homes.policy.language, model.name == GRAMMAR
        prompt = replace(prompt, results=tuple(turn.results))
        shown = prompt if is_grammar else llm_guard.shown(prompt, language, self.homes.policy.skills.tools, model.acts)
        step = await model.call(lambda llm: llm.respond(shown))
        # A model that repeats a call is going round in circles, and would save one message twice.
        if not is_grammar and isinstance(step, ToolCall) and llm_guard.repeats(step, turn.results):
            step = None
        if not isinstance(step, ToolCall):
            return step if is_grammar else llm_guard.spoken(step, prompt, language, model.acts)
        if len(turn.results) >= _MOST_CALLS:
            return self._cut_short(turn, "too_much")
        # Shielded from the time limit: a call that has begun may be committed, and then the speaker must be told.
        with anyio.CancelScope(shield=True):
            turn.results.append(llm_guard.malformed(step, shown.tools) or await self._call(step, turn))
        return await self._converse(model, prompt, turn)

    async def _call(self, call: ToolCall, turn: Turn) -> ToolResult:
        turn.calls.append(call)
        is_news = any(call.name == each.tool for each in self.homes.policy.skills.declared(Weaving))
        if is_news and turn.speaker.state == "confirmed":
            # The `weave` stage makes this call, and adds the messages to the reply.
            return ToolResult(call, "")
        history, skills = self.conversations.history(turn), self.homes.policy.skills
        if turn.is_late and (refused := late_requests.refuse_call(call, history, skills)):
            return refused
        return await self.tools.call(call, turn)

    def _cut_short(self, turn: Turn, reply: str) -> str:
        """The answer for a turn that stops early: what its calls did, followed by this reply."""
        done = llm_guard.read_back(turn.results, self.tools.offered) or turn.answer
        return f"{done} {self.homes.policy.language.say(reply)}".strip()


def _conversation_id(prompt: Prompt, turn: Turn) -> str:
    """An answer that is too short to be matched to its speaker still belongs with the question."""
    last = prompt.history[-1].acted_in if prompt.history else None
    return last or callers.digest(turn.conversation or secrets.token_hex())[:32]


def _prompt(home: Home, turn: Turn) -> tuple[Prompt, list[Member]]:
    caller = callers.identify(home, callers.Credentials(turn.household, observation=turn.observation))
    heard = tuple(home.send(JustHeardWanted(caller)))
    words = preferences.without_wake_word(home, turn.words or "")
    usable = callers.topics_for(home, caller)
    names = people.all_names(home)
    prompt = Prompt(words, home.local_now, turn.speaker, names, heard=heard, topics=usable, is_typed=caller.is_typing)
    return replace(prompt, is_phoned=caller.is_phoning), people.addressable(home)
