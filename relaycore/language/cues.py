"""What an utterance suggests about who is who."""

from dataclasses import dataclass
from typing import Literal

from relaycore.language.sentence import Sentence

CueKind = Literal["introduces", "announces", "thanks", "calls", "addresses", "refers"]

#: The kinds in which the name may be the speaker's own.
OWN_NAME: tuple[CueKind, ...] = ("introduces", "announces")
#: In order: a name that fits one kind is not tried for the next.
_KINDS: tuple[CueKind, ...] = ("introduces", "announces", "thanks", "calls", "addresses")


@dataclass(frozen=True)
class NameCue:
    """The speaker `introduces` themselves, `announces` a name that may be their own ("It's Dad"), `thanks` the
    previous speaker, `calls` the next, `addresses` one who may be either, or only `refers` to somebody."""

    kind: CueKind
    name: str


def find_cues(sentence: Sentence) -> list[NameCue]:
    # Inside "Tell Leo: thanks, Mom" nobody in the room is being thanked.
    dictated = sentence.search("<dictates>")
    kinds: dict[int, CueKind] = {}
    for kind in _KINDS:
        for found in sentence.search_all(f"<{kind}>"):
            position = found.slots["name"][0]
            if not dictated or position < dictated.start:
                kinds.setdefault(position, kind)
    for found in sentence.search_all("<known> | <possessive>"):
        kinds.setdefault(found.start, "refers")
    cues: dict[str, NameCue] = {}
    for position, kind in kinds.items():
        cues.setdefault(sentence.name(position).casefold(), NameCue(kind, sentence.name(position)))
    return list(cues.values())
