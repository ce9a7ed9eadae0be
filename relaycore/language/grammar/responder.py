"""The built-in "sentences" LLM: answers a prompt from the grammar, with no model."""

from collections.abc import Iterable
from datetime import UTC, datetime

from relaycore.language import retelling
from relaycore.language.grammar import offers, questions
from relaycore.language.grammar.dictation import Request
from relaycore.language.grammar.parser import Grammar
from relaycore.language.grammar.understanding import Ask, LookUp, Step
from relaycore.language.grammar.undo import UNDO, undo_steps
from relaycore.language.sentence import Sentence
from relaycore.values import Prompt, ToolCall

#: The codes of a tool's own faults. Their text is for its author, and means nothing to the speaker.
_FAULTS = ("failed", "unknown_tool")
#: The refusals after which a request's `instead` is carried out.
_UNSENT = ("no_address", "not_confirmed")


class Sentences:
    def __init__(self, grammar: Grammar) -> None:
        self._grammar, self._language = grammar, grammar.language
        for words in self._language.vocabulary.warm_up:
            grammar.requests_in(sentence := Sentence(words, (), self._language), datetime.now(UTC))
            grammar.classifier.candidates(sentence)

    def respond(self, prompt: Prompt) -> str | ToolCall | None:
        """Goes through the steps from the start each time, taking each call's result from those made so far."""
        results, answers = iter(prompt.results), list[str]()
        requests, may_ask = questions.requests_in(prompt, self._grammar), True
        guesses = offers.guessed(requests)
        offer = offers.offer(guesses, prompt, self._grammar)
        while requests:
            if offer and len(requests) == len(guesses):
                answers.append(offer)
                break
            request = requests.pop(0)
            for step in steps_of(request, prompt, self._grammar):
                if isinstance(step, Ask):
                    # With two things open, an answer could be taken for the wrong one. So neither is asked about.
                    may_ask &= not requests
                    answers.append(self._question(step, request, may_ask, is_alone=not answers))
                    continue
                if isinstance(step, str):
                    answers.append(step)
                    continue
                if not (result := next(results, None)):
                    return step.call if isinstance(step, LookUp) else step
                if request.instead and result.refusal in _UNSENT:
                    requests[:0] = request.instead
                    break
                if result.refusal in _FAULTS:
                    answers.append(self._language.say("failed"))
                elif not isinstance(step, LookUp) or result.refusal:
                    answers.append(result.text)
                # Words for several people still go to the others.
                if result.refusal and request.intent not in self._language.dictated_intents:
                    break
        return " ".join(filter(None, dict.fromkeys(answers))) if answers else None

    def _question(self, ask: Ask, request: Request, may_ask: bool, is_alone: bool) -> str:
        language, text = self._language, retelling.gist(request.message, self._language)
        if not may_ask:
            return language.say("say_it_alone", text=text) if text else language.say("say_part_alone")
        is_vague = text and not is_alone and ask.text == language.say("ask_who")
        return language.say("ask_who_for", text=text) if is_vague else ask.text


def steps_of(request: Request, prompt: Prompt, grammar: Grammar) -> Iterable[Step]:
    language = grammar.language
    if request.call:
        question = grammar.about_what_is_missing(request)
        return [Ask(language.say(question.reply)) if question and question.reply else request.call]
    if request == Request(UNDO) and (undone := undo_steps(prompt, grammar)):
        return undone
    if steps := grammar.intents.get(request.intent):
        return steps(request, prompt, grammar)
    return [language.say("cannot_undo" if request.intent == UNDO else request.intent, time=request.when.vague)]
