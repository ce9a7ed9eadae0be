"""What the classifier sees of a sentence. The model must be fitted again after any change here."""

from itertools import pairwise

from relaycore.language.sentence import Sentence, Word

#: More words than this are no single request, and would take long to read.
MOST_WORDS = 60
_LETTERS = 4
_START, _END, _NAME = "^", "$", "@name"


def tokens_of(sentence: Sentence) -> list[str]:
    """Its words, with a placeholder for each name, number, weekday and month."""
    calendar = sentence.language.calendar
    dates = {each.lower(): "@weekday" for each in calendar.weekdays}
    dates |= {each.lower(): "@month" for each in calendar.months}
    # A month may also be a word, as "may" is.
    dates = {word: token for word, token in dates.items() if word not in sentence.language.vocabulary.auxiliaries}
    return [dates.get(word.folded) or _token(word) for word in sentence.words]


def features_of(sentence: Sentence) -> list[str]:
    """Its words, its pairs of words, and runs of letters, which link "reminders" to "remind". Each is given once."""
    tokens = tokens_of(sentence)
    pairs = (f"{first} {second}" for first, second in pairwise([_START, *tokens, _END]))
    padded = (f"<{token}>" for token in tokens if not token.startswith("@"))
    letters = (f"#{word[at : at + _LETTERS]}" for word in padded for at in range(len(word) - _LETTERS + 1))
    return list(dict.fromkeys([*tokens, *pairs, *letters]))


def _token(word: Word) -> str:
    if "numeral" in word.classes:
        return "@time" if ":" in word.folded else "@number"
    if "possessive" in word.classes:
        return "@name's"
    return _NAME if "known" in word.classes else word.folded
