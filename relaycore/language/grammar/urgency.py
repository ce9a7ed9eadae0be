"""Whether a message is urgent: "Urgent, tell Leo…", "…and it's important that he gets it now"."""

from relaycore.language.sentence import Sentence


def without_urgency(sentence: Sentence) -> tuple[Sentence, bool]:
    """The sentence without the words that only say that it is urgent, and whether any words say so."""
    if not (sentence.search("<hints_at_urgency>") and (found := sentence.search("<urgency>"))):
        return sentence, False
    if "cut" not in found.slots:
        return sentence, True
    return without_urgency(sentence.alone(sentence.replacing(*found.slots["cut"], "")))[0], True
