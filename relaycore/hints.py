"""For speech providers built on a language model, which may transcribe their prompt, or obey the text to say."""

import re
import textwrap
from collections.abc import Callable, Sequence

_PREAMBLE, _MOST_NAMES = "Household vocabulary", 32
#: About 20 s of speech. Such models drift when they are given much more.
_LONGEST_PART = 300
#: VoxCPM2 takes what is in brackets for a direction, and does not say it.
_BRACKETS = re.compile(r"\s*[()\[\]{}<>\uff08\uff09\0]\s*")


def with_names(hear: Callable[[str | None], str], names: Sequence[str]) -> str:
    """Transcribe with the names as a prompt, and again without it if the model has only repeated the prompt.

    `hear` is given the prompt, or None for no prompt, and returns the transcript. The first 32 names are used.
    """
    if not names:
        return hear(None)
    words = hear(f"{_PREAMBLE}: {', '.join(names[:_MOST_NAMES])}.")
    heard, known = (set(re.findall(r"\w+", text.casefold())) for text in (words, " ".join([_PREAMBLE, *names])))
    return hear(None) if heard and heard <= known else words


def speakable_parts(text: str) -> list[str]:
    """Split a text into sentences, and those into parts of at most 300 characters, to be spoken one at a time.

    Brackets become commas, since a model may take what is in them for a direction. Parts with no word are dropped.
    """
    sentences = (_BRACKETS.sub(", ", each) for each in re.split(r"(?<=[.!?])\s+", text))
    parts = (part.strip(", ") for sentence in sentences for part in textwrap.wrap(sentence, _LONGEST_PART))
    return [part for part in parts if any(map(str.isalnum, part))]
