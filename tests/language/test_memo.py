"""A turn reads its words once, and nothing that it has worked out from them outlasts it."""

import contextvars
import gc
from collections import Counter

import pytest

from benchmarks.support.english import SKILLS
from relaycore.language import memo
from relaycore.language.grammar.parser import Grammar
from relaycore.language.pack import Form
from relaycore.language.sentence import Sentence
from relaycore.skills import measures


@pytest.fixture
def parsed(monkeypatch):
    counts, parse = Counter(), Grammar._requests_in

    def counting(self, sentence, *rest):
        counts[sentence.text] += 1
        return parse(self, sentence, *rest)

    monkeypatch.setattr(Grammar, "_requests_in", counting)
    return counts


def test_the_words_and_those_before_them_are_parsed_once_in_a_turn(family, parsed):
    family.say("Dad", "Add milk to the list")
    parsed.clear()
    assert family.say("Dad", "Hey Relay, tell Leo to feed the cat").request == "messages.leave"
    assert parsed["tell Leo to feed the cat"] == parsed["Add milk to the list"] == 1


def test_an_earlier_sum_is_not_read_again_for_each_exchange_after_it(family, monkeypatch):
    for words in ("What is 7 times 8?", "And plus 4?", "And divided by 2?"):
        family.say("Dad", words)
    read, problem_in = [], measures.problem_in
    monkeypatch.setattr(
        measures, "problem_in", lambda text, *rest, **how: read.append(text) or problem_in(text, *rest, **how)
    )
    assert family.say("Dad", "And minus 5?").reply.endswith(" 25.")
    # Once as a request, and once as what the others follow from.
    assert read.count("What is 7 times 8?") == 2


def test_many_messages_in_one_breath_are_not_each_compared_with_all_the_rest(family, parsed, monkeypatch):
    compared = []
    monkeypatch.setattr(Form, "__eq__", lambda self, other: compared.append(1) or self is other)
    assert family.say("Dad", "tell Leo and " * 150).request == "messages.leave"
    assert max(parsed.values()) == 1 and len(compared) < 150


def test_no_sentence_outlasts_its_turn(family):
    family.say("Dad", "Tell Leo that the quokka has escaped")
    family.say("Mom", "What time is it?")
    gc.collect()
    assert not [each for each in gc.get_objects() if type(each) is Sentence and "quokka" in each.text]


def test_a_task_that_outlives_the_turn_remembers_nothing():
    def is_shared():
        return Sentence.of("Hello", (), SKILLS.language) is Sentence.of("Hello", (), SKILLS.language)

    with memo.using({}):
        inherited = contextvars.copy_context()
        assert inherited.run(is_shared)
        assert Sentence.of("Hello", ("Leo",), SKILLS.language) is not Sentence.of("Hello", (), SKILLS.language)
    assert not inherited.run(is_shared) and not is_shared()
