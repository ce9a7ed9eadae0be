"""Conformance tests for a skill. They go through the entry point, the grammar, MCP and a store, as a server does."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from functools import cached_property
from typing import ClassVar

import anyio

from relaycore.household import erasure, moving, people
from relaycore.household.home import Home, Policy
from relaycore.household.homes import Homes
from relaycore.household.registry.skills import SkillRegistry
from relaycore.household.schedule.due_work import record_jobs
from relaycore.language.grammar.offers import is_offer
from relaycore.pipeline.grammar_provider import GRAMMAR
from relaycore.pipeline.host import Host, Said
from relaycore.plugins import Plugins
from relaycore.server.mcp_tools import tools_connected
from relaycore.settings import load_settings
from relaycore.store.sqlite import SQLiteStore
from relaycore.turn import Turn

_HOME = "home"
_START = datetime(2027, 3, 2, 9, tzinfo=UTC)
#: Says the examples. The name is rare, so that it can be looked for in what was stored.
_ADULT = "Ottoline"


class SkillContract:
    """Conformance tests for an installed skill, in English. Each test has a new household, at 9 AM UTC on a Tuesday.

    They check that the skill is available, that its examples and paraphrases reach its tools, that undo and due work
    do not fail, that it takes no message for somebody as a request of its own, and that its records can be exported and
    are erased with the member whom they name.
    """

    #: As `relay skills` lists it.
    name: ClassVar[str]
    #: Sentences that an adult says in turn, each with the name of the tool that it must call.
    examples: ClassVar[Sequence[tuple[str, str]]]
    #: The same for sentences that fit no form, and that the `[examples]` of its language file must lead to the tool.
    paraphrases: ClassVar[Sequence[tuple[str, str]]] = ()

    def say(self, speaker: str | None, words: str) -> str:
        """For your own tests: the reply to one turn. A `speaker` of None is a voice that is not recognised."""
        return self._turn(speaker, words).reply

    def wait(self, **duration: float) -> None:
        """For your own tests: let time pass, as in `wait(hours=2)`, and do what falls due."""
        homes = self._host.homes
        homes.set_clock(_HOME, homes.now(_HOME) + timedelta(**duration))
        for job in record_jobs(homes):
            anyio.run(job.work, _HOME)

    def test_it_is_available_and_its_tools_are_described(self) -> None:
        for each in self._host.skills.running[self.name].tools:
            assert each.function.__doc__, f"{each.name} needs a docstring, which describes it to other MCP hosts"

    def test_each_example_calls_its_tool(self) -> None:
        assert self.examples, "give at least one example"
        for words, tool in self.examples:
            turn = self._turn(_ADULT, words)
            assert [each.call.name for each in turn.results] == [tool], f"{words!r} got the reply {turn.reply!r}"
            assert not turn.results[0].refusal, f"{words!r} was refused: {turn.reply}"
            assert turn.reply, f"{words!r} got no reply"

    def test_each_paraphrase_calls_its_tool_and_changes_nothing_before_a_yes(self) -> None:
        skills = self._host.skills
        for words, tool in self.paraphrases:
            turn = self._turn(_ADULT, words)
            if skills.tools[tool].effect != "reads":
                assert not turn.results, f"{words!r} fits a form, so it belongs in `examples`"
                assert is_offer(turn.answer, skills.language), f"{words!r} got the reply {turn.reply!r}"
                turn = self._turn(_ADULT, "Yes")
            assert [each.call.name for each in turn.results] == [tool], f"{words!r} got the reply {turn.reply!r}"

    def test_what_a_refusal_may_suggest_is_understood(self) -> None:
        language = self._host.skills.language
        for kind in language.kinds_with_examples[self.name]:
            turn = self._turn(_ADULT, first := language.examples[kind][0])
            assert turn.request == kind, f"{first!r}, the first example of {kind}, got the reply {turn.reply!r}"

    def test_no_example_fails_for_a_voice_that_is_not_recognised(self) -> None:
        for words, _ in self.examples:
            refusals = [each.text for each in self._turn(None, words).results if each.refusal == "failed"]
            assert not refusals, f"{words!r} failed: {refusals[0]}"

    def test_each_example_that_can_be_undone_is(self) -> None:
        for words, tool in self.examples:
            done, undo = self._turn(_ADULT, words).results, self._host.skills.tools[tool].undo
            if undo and done and undo(done[-1]):
                turn = self._turn(_ADULT, "Cancel that")
                assert turn.results and not turn.results[0].refusal, f"{words!r} was not undone: {turn.results}"
                self.say(_ADULT, words)

    def test_what_falls_due_is_dealt_with(self) -> None:
        self._after_the_examples()
        for hours in (1, 6, 24, 24 * 365):
            self.wait(hours=hours)

    def test_a_message_for_somebody_stays_a_message(self) -> None:
        own = {each.name for each in self._host.skills.running[self.name].tools}
        for words in (f"{opening} {words}" for words, _ in self.examples for opening in ("Tell Sam", "Ask Sam,")):
            assert own.isdisjoint(each.name for each in self._turn(_ADULT, words).calls), f"it took {words!r}"

    def test_what_it_stores_can_be_exported_and_read_again(self) -> None:
        homes = self._after_the_examples()
        exported = homes.apply(_HOME, moving.pack, _HOME, True).model_dump_json()
        moving.check(Home(homes.policy, _START), moving.Parcel.model_validate_json(exported))

    def test_nothing_is_left_of_a_member_who_is_forgotten(self) -> None:
        homes = self._after_the_examples()
        member = homes.apply(_HOME, people.member, _ADULT)
        homes.apply(_HOME, erasure.forget_member, member)
        for kind in self._host.skills.running[self.name].records:
            left = repr({key: each.body for key, each in homes.store.read(_HOME, kind.name, 0).items()}).lower()
            assert member.id not in left, f"{kind.name} still holds their id. Name its field in `people`"
            assert _ADULT.lower() not in left, f"{kind.name} still holds their name. Store `caller.id` instead"

    @cached_property
    def _host(self) -> Host:
        skills = SkillRegistry(Plugins.installed())
        assert self.name in skills.plugins.skills, f"it is not installed. Broken plugins: {skills.plugins.broken}"
        assert self.name in skills.running, f"it is unavailable, because {skills.unavailable[self.name]}"
        settings = load_settings(profile="demo", llm=[GRAMMAR], typed_pipeline="typed")
        host = Host(settings, Homes(SQLiteStore(None), Policy(skills)))
        host.providers.load("llm")
        host.homes.set_clock(_HOME, _START)
        host.homes.apply(_HOME, people.add, _ADULT, "adult")
        return host

    def _turn(self, speaker: str | None, words: str) -> Turn:
        host = self._host

        async def take() -> Turn:
            async with tools_connected(host):
                turn = (await host.answer(Said(_HOME, "test", words=words, speaking_now=speaker), aloud=False)).turn
                await host.report_playback(_HOME, turn.observation, played=True)
                return turn

        return anyio.run(take)

    def _after_the_examples(self) -> Homes:
        for words, _ in self.examples:
            self.say(_ADULT, words)
        return self._host.homes
