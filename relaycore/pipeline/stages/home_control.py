"""Which words, and whose, are handed to a model that controls the home, and what is said if it cannot serve them."""

from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import anyio
import structlog

from relaycore.errors import Refusal, Unavailable, safe_to_show
from relaycore.household import access, callers
from relaycore.household.home import Home
from relaycore.household.homes import Homes
from relaycore.language.grammar.dictation import Request
from relaycore.language.pack import Language
from relaycore.language.sentence import Sentence
from relaycore.language.templates import fold
from relaycore.pipeline.conversations import Conversations
from relaycore.pipeline.grammar_provider import GRAMMAR
from relaycore.pipeline.providers import Loaded, Providers
from relaycore.pipeline.stages import llm_guard
from relaycore.turn import Turn
from relaycore.values import Exchange, Prompt

log = structlog.get_logger()

#: The kind of request that such a model has taken.
KIND = "home.control"
#: Commands of which such a model would carry out a part and pass over the rest, each with its refusal.
_HALF_UNDERSTOOD = {"<home_request_for_later>": "home_not_later", "<home_request_with_exception>": "home_no_exception"}


@dataclass(frozen=True)
class HomeControl:
    providers: Providers
    homes: Homes
    conversations: Conversations
    #: The words that are with a model now. If they come back as a new request, they are going round in a circle.
    under_way: set[str] = field(default_factory=set, repr=False)


@dataclass(repr=False)
class Handover:
    """One turn's dealings with such models. `requests` is what the grammar takes the words for."""

    control: HomeControl
    prompt: Prompt
    requests: Sequence[Request]
    turn: Turn
    #: The model that did not serve a request plainly meant for it, and the reason to say.
    obstacle: tuple[Loaded, str] | None = None
    _has_failed_locally: bool = False

    def models(self) -> Iterator[Loaded]:
        """The models to ask. Each is chosen in the light of what came of those before it."""
        models, is_offered = self.control.providers.all("llm"), self._is_offered()
        if goes_first := is_offered and self._outranks_the_grammar():
            models = sorted(models, key=lambda each: not each.controls_home)
        for model in models:
            if self.obstacle and (goes_first or model.name != GRAMMAR):
                continue
            if (is_offered or not model.controls_home) and not (model.cloud and self._has_failed_locally):
                yield model

    async def ask(self, model: Loaded, converse: Callable[[], Awaitable[str | None]]) -> str | None:
        """The model's answer, or None if it has surely done nothing."""
        words, under_way = fold(self.prompt.words), self.control.under_way
        if words in under_way:
            return None
        if refusal := await self.control.homes.run(self.turn.household, _refusal, self.turn):
            self._note_obstacle(model, refusal)
            return None
        for rule, reply in _HALF_UNDERSTOOD.items():
            if self._may_work_a_device() and self._opens_with(rule):
                self._note_obstacle(model, self._language.say(reply))
                return None
        under_way.add(words)
        try:
            return await converse()
        except Refusal as declined:
            self._note_obstacle(model, llm_guard.spoken(str(declined), self.prompt, self._language, acts=True))
        except anyio.get_cancelled_exc_class():
            # The stage is out of time, but the deed may stand, and "cancel that" must not reach past it.
            self.control.conversations.add(self.turn, Exchange("", (), "", acted_in=self.prompt.conversation))
            raise
        except Exception as error:
            failure = safe_to_show(error)
            log.warning("provider_failed", provider=model.name, code=failure.code, reason=str(failure))
            if not isinstance(failure, Unavailable):
                return self._language.say("home_outcome_unknown")
            self._has_failed_locally |= not model.cloud
            self._note_obstacle(model, self._language.say("home_unreachable"))
        finally:
            under_way.discard(words)
        return None

    def _is_offered(self) -> bool:
        """Only words that were said here, surely to the device, and that are no part of a message."""
        is_here = self.turn.household == self.control.providers.controlled_household and not self.turn.sender
        if not is_here or self._may_be_a_message():
            return False
        if self._may_work_a_device() and self._opens_with("<no_home_request>"):
            return False
        if self._answers_its_question() or self._refers_to_its_deed():
            return True
        # Whoever was asked: "What should I tell Hannah?" may be answered by a voice that is not matched to theirs.
        last = self.control.conversations.last_reply(self.turn)
        answers_another = last is not None and last.answer.endswith("?")
        return self.prompt.guessing != "never" and (not answers_another or self._is_about_the_home())

    def _may_be_a_message(self) -> bool:
        """As "Hannah must turn off the lights" may be, though no skill has understood it."""
        prompt, language = self.prompt, self._language
        if any(each.message for each in self.requests) or language.chat.about_a_message.search(prompt.words.lower()):
            return True
        names_another = llm_guard.names_another(prompt.words, prompt, language)
        return names_another and not self._opens_with("<opens_a_home_request>")

    def _outranks_the_grammar(self) -> bool:
        """Whether the grammar has only a weak claim to the words. It still gets them if the model passes."""
        if self._answers_its_question():
            return not any(map(self._is_a_new_request, self.requests))
        is_plain = self._opens_with("<opens_a_home_request>") and self._is_about_the_home()
        small_talk = self._language.small_talk_intents
        is_weak = all(each.guess == "unsure" or each.intent in small_talk for each in self.requests)
        return (is_plain and is_weak) or self._refers_to_its_deed()

    def _is_a_new_request(self, request: Request) -> bool:
        """A bare yes or no is not."""
        does_something = bool(request.call) or request.intent in self.control.homes.policy.skills.grammar.intents
        is_small_talk = request.intent in self._language.small_talk_intents
        return request.is_pressing or (does_something and not is_small_talk and not request.guess)

    def _answers_its_question(self) -> bool:
        return any(each.acted_in and each.answer.endswith("?") for each in self.prompt.history[-1:])

    def _refers_to_its_deed(self) -> bool:
        """Straight after "turn on the lights", "turn it off" is not about a timer that is running."""
        return any(each.acted_in for each in self.prompt.history[-1:]) and self._opens_with("<about_the_last_device>")

    def _is_about_the_home(self) -> bool:
        return self._sentence.search("<about_the_home>") is not None or self._answers_its_question()

    def _may_work_a_device(self) -> bool:
        """A device may have any name, as in "pause the dishwasher"."""
        return self._is_about_the_home() or self._sentence.search("<works_a_device>") is not None

    def _opens_with(self, template: str) -> bool:
        return self._sentence.match(template) is not None

    def _note_obstacle(self, model: Loaded, reply: str | None) -> None:
        """Other words may be a question for a chat model, and have nothing to do with the home."""
        if reply and self._is_about_the_home():
            self.obstacle = model, reply

    @cached_property
    def _sentence(self) -> Sentence:
        return Sentence.of(self.prompt.words, self.prompt.names, self._language)

    @property
    def _language(self) -> Language:
        return self.control.homes.policy.language


def _refusal(home: Home, turn: Turn) -> str | None:
    caller = callers.identify(home, callers.Credentials(turn.household, observation=turn.observation))
    if access.may_control_home(home, caller):
        return None
    return (
        home.say("home_not_allowed") if caller.people else callers.say_unconfirmed(home, caller, "home_not_confirmed")
    )
