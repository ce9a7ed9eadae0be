"""How long a pause ends a request, by how it sounds, what its words are, and whether a mistake could be put right.

`python -m benchmarks.turn_ends --tuning` measures the effect of each constant.
"""

import math
from dataclasses import dataclass

import anyio
import structlog

from relaycore.audio import Audio
from relaycore.errors import RelayError, TimedOut, safe_to_show
from relaycore.household import callers, people, preferences
from relaycore.household.home import Home
from relaycore.household.speakers import addressing
from relaycore.language import memo
from relaycore.language.grammar.completeness import Completeness, Reading, read_at_a_pause
from relaycore.pipeline.grammar_provider import GRAMMAR
from relaycore.pipeline.metrics import Metrics
from relaycore.pipeline.stages.hearing import Hearing
from relaycore.pipeline.stages.naming import ear_for
from relaycore.turn import Turn
from relaycore.values import Exchange, HandsFree, Prompt

log = structlog.get_logger()

#: Seconds of silence that end talk, and a request if there is no `end_of_turn` provider.
PAUSE = 1.0
#: Those that end any request. Somebody who goes on after 1.5 s has been noticed by then.
LONGEST_PAUSE = 1.6
#: Those that end a request whose log odds of being finished are at least `_SURE`. A wait of some length in between
#: would save little time, and cut off most of those who pause.
_SHORTEST_PAUSE, _SURE = 0.15, 1.3
#: What counts towards those odds: the grammar's view, and a share of the log odds from each of three models.
_GRAMMAR: dict[Completeness, float] = {"closed": 0.8, "open": 0.1, "unknown": -1.4, "unfinished": -math.inf}
_SOUND, _FULL_STOP = 0.3, 0.75
#: Where the grammar knows that a request can end, how often others did says less.
_LAST_WORDS: dict[Completeness, float] = {"closed": 0.4, "open": 1.0, "unknown": 1.0, "unfinished": 0.0}
#: Seconds. The words can decide without the provider.
_TIMEOUT = 2.0


@dataclass(frozen=True)
class TurnEnding:
    hearing: Hearing
    metrics: Metrics

    @property
    def is_on(self) -> bool:
        return self.hearing.providers.optional("end_of_turn") is not None

    async def by_sound(self, audio: Audio, household: str) -> float | None:
        """The `end_of_turn` provider's chance that a request is finished. None if it fails."""
        try:
            if not (model := await self.hearing.optional_provider("end_of_turn", household, overheard=False)):
                return None
            with anyio.move_on_after(_TIMEOUT):
                if not 0 <= (chance := float(await model.call(lambda each: each.completeness(audio)))) <= 1:
                    raise RelayError(f"{model.name} gave {chance}, which is no chance from 0 to 1")
                return chance
            raise TimedOut(f"no result after {_TIMEOUT:g} s")
        except Exception as error:
            failure = safe_to_show(error)
            self.metrics.count_failure("end_of_turn", failure)
            log.warning("stage_failed", stage="end_of_turn", code=failure.code, reason=str(failure), then="continue")
            return None

    async def by_words(self, heard: Turn, hands_free: HandsFree) -> Reading | None:
        """None unless the words ask something of the device. Nothing is stored."""
        history = self.hearing.conversations.latest(heard)
        grammar = self.hearing.homes.policy.skills.grammar
        # The turn that follows reads the same words, and so finds much of its work done.
        with memo.using(heard.memo):
            prompt = await self.hearing.homes.peek(heard.household, _prompt, heard, hands_free, history)
            return await anyio.to_thread.run_sync(read_at_a_pause, prompt, grammar) if prompt else None

    def pause_after(self, heard: Turn, reading: Reading, by_sound: float | None) -> float:
        """Only a request that can be taken back ends early, since its speaker may yet go on."""
        if reading.is_pressing:
            return PAUSE
        if not reading.is_reversible:
            return LONGEST_PAUSE
        ear = ear_for(heard, self.hearing.providers)
        odds = _GRAMMAR[reading.completeness] + _LAST_WORDS[reading.completeness] * reading.ending_odds
        odds += _SOUND * _log_odds(by_sound) + _FULL_STOP * _log_odds(ear.stop_chance if ear else None)
        pause = _SHORTEST_PAUSE if odds >= _SURE else LONGEST_PAUSE
        # What a model does may not be reversible, but nobody would wait the longest pause for a light.
        has_a_model = any(each.name != GRAMMAR for each in self.hearing.providers.all("llm"))
        may_act = has_a_model and reading.completeness == "unknown"
        return max(pause, PAUSE) if may_act or by_sound is None else pause


def _log_odds(chance: float | None) -> float:
    """No one model can be surer than a thousand to one. None says nothing either way."""
    return 0.0 if chance is None else math.log((chance + 1e-3) / (max(1 - chance, 0) + 1e-3))


def _prompt(home: Home, heard: Turn, hands_free: HandsFree, history: tuple[Exchange, ...]) -> Prompt | None:
    """As the `llm` stage would make it, but for nobody in particular: who is speaking is not known yet."""
    words = heard.words or ""
    words = addressing.with_wake_word(home, words, hands_free.wake_word) if hands_free.wake_word else words
    if addressing.address(home, words, heard.voiceprint, hands_free.invitation, history) != "request":
        return None
    request, topics = preferences.without_wake_word(home, words), callers.topics_for(home, None)
    names = people.all_names(home)
    return Prompt(request, home.local_now, names=names, history=history, topics=topics, guessing="freely")
