"""The German dictionary, from the morphology of the Hanover Tagger. It can take a compound apart, and knows names."""

from functools import cache
from importlib.resources import files
from typing import Any

#: In nats. The tagger has a guess for any letters, and its guesses fall below this.
_LEAST_LIKELY = -27
#: A reading that is this much less likely than the best is left out.
_WITHIN = 3.5
#: A word is a name, and so no ordinary word, if every other reading is this much less likely.
_NAME_LEADS_BY = 2.5
#: No word of everyday talk is longer, and the tagger's time grows with the square of the length.
_MOST_LETTERS = 40
#: Its tags for names, foreign words and symbols.
_NO_WORD = ("NE", "FM", "XY")


def lemmas(word: str) -> dict[str, tuple[str, ...]]:
    """By part of speech. Nothing for a name, or for a word that it does not know."""
    if not word.isalpha() or len(word) > _MOST_LETTERS:
        return {}
    readings = [each for each in _tagger().tag_word(word, casesensitive=False) if each[1] > _LEAST_LIKELY]
    ordinary = [(tag, likelihood) for tag, likelihood in readings if tag not in _NO_WORD]
    if not ordinary or ordinary[0][1] < readings[0][1] - _NAME_LEADS_BY:
        return {}
    found: dict[str, tuple[str, ...]] = {}
    for tag, likelihood in ordinary:
        if likelihood > ordinary[0][1] - _WITHIN:
            part = {"N": "NOUN", "V": "VERB"}.get(tag[0], "OTHER")
            found.setdefault(part, (_tagger().analyze(word, pos=tag)[0],))
    return found


@cache
def _tagger() -> Any:
    from HanTa.HanoverTagger import HanoverTagger

    # By its whole path, since a bare name is first looked for in the working directory, and is unpickled.
    return HanoverTagger(str(files("HanTa") / "morphmodel_ger.pgz"))
