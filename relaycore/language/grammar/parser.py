"""The grammar of one language and the skills that run: from a sentence to its requests."""

from collections import ChainMap
from collections.abc import Mapping, Sequence
from datetime import datetime
from itertools import islice

from relaycore.language.classifier.ranking import Classifier
from relaycore.language.grammar.dictation import Request
from relaycore.language.grammar.forms import fill
from relaycore.language.grammar.parts import from_declarations, kind_of_tool
from relaycore.language.grammar.requests import spoken_requests
from relaycore.language.grammar.slots import parameters_of
from relaycore.language.grammar.timing import When, clauses, sets_a_time
from relaycore.language.grammar.understanding import Understanding
from relaycore.language.pack import Language
from relaycore.language.sentence import Sentence
from relaycore.skill import Effect, Question, Skill, declared
from relaycore.values import Prompt, ToolCall, Topics

_CLAUSES_TRIED = 3


class Grammar:
    def __init__(self, language: Language, skills: Mapping[str, Skill]) -> None:
        self.language = language
        self.tools = {each.name: each for skill in skills.values() for each in skill.tools}
        self._skills, self.skill_names = skills, tuple(skills)
        self._understanding: dict[str | None, Understanding] = {None: Understanding()} | {
            name: next(iter(declared([skill], Understanding)), None) or from_declarations(skill)
            for name, skill in skills.items()
        }
        self.intents = {name: steps for each in self._understanding.values() for name, steps in each.intents.items()}
        self._openings = [form for form in language.requests if form.skill in self._understanding]
        self._skill_of_tool = {each.name: name for name, skill in skills.items() for each in skill.tools}
        #: Each form with the `Understanding` of its tool's skill, which applies also to a form that a user has added.
        self._forms = [
            (form, self._understanding[self._skill_of_tool[form.tool] if form.tool else form.skill])
            for form in language.forms
            if form.skill in self._understanding and form.tool in (None, *self.tools)
        ]
        self._skill_of_intent = {intent: name for name, each in self._understanding.items() for intent in each.intents}
        #: For each kind of request that can be guessed: what finds its parts. Of two skills, the earlier has it.
        self.finders = dict(ChainMap(*(dict(each.find_parts) for each in self._understanding.values())))
        self._kind_of_intent = {
            intent: kind for each in self._understanding.values() for intent, kind in each.kinds.items()
        }
        kinds = (*self.finders, *self._kind_of_intent.values(), *(self.kind_of_call(ToolCall(x)) for x in self.tools))
        #: The kinds of request that the running skills serve.
        self.kinds = tuple(dict.fromkeys(kinds))
        self.classifier = Classifier(language, self.kinds)

    def requests_in(self, sentence: Sentence, now: datetime, topics: Topics = Topics()) -> list[Request]:
        # Several skills split at the same "and", and each asks what the rest is. That would double at every one.
        if (key := (self, now, id(topics.names), topics.members)) not in sentence.readings:
            sentence.readings[key] = topics, self._requests_in(sentence, now, topics)
        return [*sentence.readings[key][1]]

    def _requests_in(self, sentence: Sentence, now: datetime, topics: Topics) -> list[Request]:
        for understanding in (each for each in self._understanding.values() if len(sentence) <= each.most_words):
            if requests := understanding.read(sentence, now, topics, self):
                return requests
        if requests := self._calls(sentence, 0, now, topics) or spoken_requests(sentence, self._openings, now):
            return requests
        # "Oh no, I forgot. Add milk to the list."
        later = (found.start for found in islice(sentence.search_all("<pause> &<word>"), _CLAUSES_TRIED))
        tries = [*((at, False) for at in later if not sentence.search("<known> | <quoting>", 0, at)), (0, True)]
        return next(filter(None, (self._calls(sentence, start, now, topics, loose) for start, loose in tries)), [])

    def follow_ups_in(self, sentence: Sentence, prompt: Prompt) -> list[Request]:
        readings = (each.follow_up(sentence, prompt, self) for each in self._understanding.values())
        return next(filter(None, readings), [])

    def questions_about(self, request: Request) -> Sequence[Question]:
        """The follow-up questions that the request's skill declares."""
        skill = self._skill_of(request)
        return self._skills[skill].questions if skill else ()

    def about_what_is_missing(self, request: Request) -> Question | None:
        """The question to ask before a call is made: its tool requires an argument, or a slot named nothing."""
        assert request.call
        arguments, parameters = request.call.arguments, parameters_of(self.tools[request.call.name])
        missing = {name for name, is_required in parameters.items() if is_required and name not in arguments}
        missing |= {name for name, value in arguments.items() if value == []}
        return next((each for each in self.questions_about(request) if each.reply and each.fills in missing), None)

    def kind_of(self, request: Request) -> str:
        """Such as "timers.set". One that no skill has declared is named after its skill and its intent."""
        if kind := request.kind or self.declared_kind(request):
            return kind
        owners = (
            self._skill_of(request),
            *(form.skill for form in self._openings if form.intent == request.intent),
            *(form.skill for form, _ in self._forms if form.reply == request.intent),
        )
        return next((f"{skill}.{request.intent}" for skill in owners if skill), request.intent)

    def declared_kind(self, request: Request) -> str | None:
        return self.kind_of_call(request.call) if request.call else self._kind_of_intent.get(request.intent)

    def kind_of_call(self, call: ToolCall) -> str:
        return kind_of_tool(self.tools[call.name], self._skill_of_tool[call.name])

    def effects_of(self, kind: str | None) -> set[Effect]:
        """Those of the tools that serve this kind of request."""
        return {each.effect for name, each in self.tools.items() if self.kind_of_call(ToolCall(name)) == kind}

    def understanding_of(self, request: Request) -> Understanding:
        return self._understanding[self._skill_of(request)]

    def _skill_of(self, request: Request) -> str | None:
        return self._skill_of_tool.get(request.call.name) if request.call else self._skill_of_intent.get(request.intent)

    def _calls(
        self, sentence: Sentence, start: int, now: datetime, topics: Topics, loose: bool = False
    ) -> list[Request]:
        forms = (
            (form, way)
            for form, way in self._forms
            if form.is_loose == loose and (not form.needs or topics[form.needs])
        )
        if not (filled := fill(sentence, start, topics, forms)):
            return []
        before = (
            (sentence.skip("<courtesy> | <right_away>", first, last), last)
            for first, last in clauses(sentence, 0, start)
        )
        times = (sentence.said(*each) for each in before if each[0] < each[1] and sets_a_time(sentence, *each))
        if (unread := next(times, "") or filled.unread_time) and filled.call:
            return (
                [] if loose else [Request("unread_time", when=When(vague=unread), kind=self.kind_of_call(filled.call))]
            )
        instead = spoken_requests(sentence, self._openings, now) if filled.form.dictates else []
        request = Request(
            filled.form.reply or ("loose_call" if loose else "call"), call=filled.call, instead=tuple(instead)
        )
        has_more = filled.end < len(sentence)
        return [request, *(self.requests_in(sentence.after(filled.end), now, topics) if has_more else [])]
