"""How the slots of the sentences about errands are read."""

from dataclasses import replace

from relaycore.language.grammar.slots import DICTATED, NAME, TEXT
from relaycore.language.grammar.understanding import Understanding
from relaycore.language.sentence import Found, Sentence
from relaycore.skill import Question
from relaycore.skills.errands import free_wording
from relaycore.skills.lists.sentences import match_title

QUESTIONS = (Question("thread", refusal="ambiguous_thread"), Question("shop", refusal="ambiguous_shop"))


def _time_for_a_shop(sentence: Sentence, first: int, last: int) -> Found | None:
    """Finds a time in the shop's place: in "order it at six", six is no shop."""
    return sentence.search("<clock_word> | <repeats> | <time_word> <end>", first - 1, last)


def _time_before_the_words(sentence: Sentence, first: int, last: int) -> Found | None:
    """Finds a time before the message, as in "Text Alex's phone at five saying…"."""
    return sentence.match("(<hold> | <vague_lead_in>) &<tells_them>", first)


UNDERSTANDING = Understanding(
    slots={
        "shop": replace(TEXT, hidden_time=_time_for_a_shop),
        "message": replace(DICTATED, hidden_time=_time_before_the_words),
        "to": NAME,
    },
    match=match_title,
    find_parts={"errands.request": free_wording.requesting, "errands.cancel": free_wording.cancelling},
)
