"""Words a message for its recipient: "her taxi is here" becomes "your taxi is here".

Wherever that could change the meaning, the sender is quoted instead.
"""

from collections.abc import Sequence
from datetime import datetime, timedelta

from relaycore.language.names import fits
from relaycore.language.pack import Language
from relaycore.language.sentence import Found, Sentence

_CLOSED = (".", "!", "?", "…")
#: The captures of `<verb_last_statement>`, in the order in which they are quoted.
_MAIN_CLAUSE = ("subject", "verb", "rest")
#: After this long, "in ten minutes" no longer means what it did.
_FRESH = timedelta(minutes=3)


def gist(text: str, language: Language) -> str:
    """The message on its own: "to eat dinner" is "eat dinner"."""
    sentence = Sentence(text, (), language)
    return text[sentence.words[1].start :] if sentence.match("<command>") and sentence.text == text else text


def closed(text: str) -> str:
    """With a full stop, unless it has a closing mark."""
    return text if text.endswith(_CLOSED) else f"{text}."


def read_back(text: str, recipient: str, language: Language) -> str:
    sentence = Sentence(text, (), language)
    if _can_be_reported(sentence):
        return language.say(f"will_{_kind(sentence)}", to=recipient, text=closed(text.removesuffix("?")))
    return language.say(f"saved_{_kind(sentence)}", to=recipient, text=_as_quoted(sentence))


def has_dated(text: str, left_at: datetime, meant_for: datetime, now: datetime, language: Language) -> bool:
    """Whether "tomorrow" or "in ten minutes" would now mislead, unless the recipient learns when it was said."""
    sentence = Sentence(text, (), language)
    if sentence.search("<by_the_minute>") and now.timestamp() - meant_for.timestamp() > _FRESH.total_seconds():
        return True
    if sentence.search("<tomorrow>"):
        meant_for = left_at.astimezone(now.tzinfo)
    return meant_for.date() != now.date() and sentence.search("<by_the_day>") is not None


def retell(text: str, sender: str, names: Sequence[str], is_reply: bool, language: Language) -> str:
    """The sentence that passes `text` on. `names` are the recipient's."""
    told = _to_second_person(Sentence(text, (), language), names)
    sentence = Sentence(told or text, (), language)
    kind = _kind(sentence)
    if told is None:
        return language.say(f"verbatim_{kind}", sender=sender, text=_as_quoted(sentence))
    if _can_be_reported(sentence):
        return language.say(f"reported_{kind}", sender=sender, text=closed(told.removesuffix("?")))
    frame = "quoted_reply" if is_reply else f"quoted_{kind}"
    return language.say(frame, sender=sender, text=_as_quoted(sentence))


def as_reminder(text: str, sender: str | None, names: Sequence[str], language: Language) -> str:
    """As `retell`, for a reminder. With no sender, the recipient set it themselves."""
    told = _to_second_person(Sentence(text, (), language), names) if sender else as_own(text, language)
    sentence = Sentence(told or text, (), language)
    is_reported = _is_indirect(sentence) and not sentence.search(
        "<first_person>" if sender else "<keeps_its_own_words>"
    )
    sender = sender or language.replies["own_sender"]
    if told is None:
        return language.say("verbatim_remind", sender=sender, text=_as_quoted(sentence))
    if is_reported:
        return language.say("reported_remind", sender=sender, text=closed(told))
    return language.say("quoted_remind", sender=sender, text=_as_quoted(sentence))


def as_own(text: str, language: Language) -> str:
    """Somebody's own words, said back to them: "to wrap my gift" is "to wrap your gift"."""
    sentence, forms, changes = Sentence(text, (), language), language.retelling, {}
    if sentence.search("<keeps_its_own_words>"):
        return text
    for found in sentence.search_all("<first_person>"):
        word = sentence.words[found.start]
        # "Ill" and "well" are folded as "I'll" and "we'll" are, so the spelling decides.
        spelt = sentence.text[word.start : word.end].lower().replace("’", "'")
        if spelt in forms.second_person:
            changes[found.start] = forms.second_person[spelt]
            if own := sentence.match("<own_verb>", found.start):
                verb = own.slots["verb"][0] if "verb" in own.slots else found.end
                changes[verb] = forms.verbs[sentence.words[verb].folded]
    return _changed(sentence, changes)


def to_each(text: str, language: Language) -> str:
    """Words for several people, as one of them hears them: "to brush their teeth" is "to brush your teeth"."""
    sentence = Sentence(text, (), language)
    if not (first := sentence.match("<about_the_listeners>")):
        return text
    places = [each.slots["them"][0] for each in (first, *sentence.search_all("<more_of_theirs>", first.end))]
    return _changed(sentence, {at: language.retelling.second_person[sentence.words[at].folded] for at in places})


def _can_be_reported(sentence: Sentence) -> bool:
    """Whether it can go into reported speech. In "Dad asked me to tell you to call me", "me" would be the device."""
    return _is_indirect(sentence) and not sentence.search("<first_person>")


def _is_indirect(sentence: Sentence) -> bool:
    return sentence.match("<command> | <negative_command> | <topic> | <indirect>") is not None


def _as_quoted(sentence: Sentence) -> str:
    """ "to call me" as "call me.", and "not to wait" as "don't wait."."""
    if parts := sentence.match("<verb_last_statement> <end>"):
        # "dass ich später komme" as "ich komme später."
        return closed(" ".join(filter(None, (sentence.said(*parts.slots[each]) for each in _MAIN_CLAUSE))))
    if negative := sentence.match("<negative_command>"):
        return closed(f"{sentence.language.retelling.negative_command} {sentence.said(negative.end, len(sentence))}")
    return closed(gist(sentence.text, sentence.language))


def _kind(sentence: Sentence) -> str:
    return "ask" if sentence.text.endswith("?") else "remind" if sentence.match("<topic>") else "tell"


def _to_second_person(sentence: Sentence, names: Sequence[str]) -> str | None:
    """The text with "you" for each "he" or "her". None unless every one can only be the recipient."""
    genders = sentence.language.vocabulary.pronouns
    found = sentence.search_all("<third_person>")
    if not (places := [each.start for each in found if sentence.words[each.start].folded in genders]):
        return sentence.text
    pronouns = [sentence.words[index].folded for index in places]
    if (
        len({genders[pronoun] for pronoun in pronouns}) > 1
        or not all(fits(pronouns[0], name, sentence.language) for name in names)
        or not sentence.match("<nobody_else_leads>")
        or sentence.search("<somebody_else>", 0, places[-1])
    ):
        return None
    changes: dict[int, str] = {}
    for index in places:
        if (change := _change(sentence, index)) is None:
            return None
        changes |= change
    return _changed(sentence, changes)


def _changed(sentence: Sentence, changes: dict[int, str]) -> str:
    text = sentence.text
    for index in sorted(changes, reverse=True):
        text = text[: sentence.words[index].start] + changes[index] + text[sentence.words[index].end :]
    return text


def _change(sentence: Sentence, index: int) -> dict[int, str] | None:
    """New words for the pronoun at `index`, and for the verb that agrees with it."""
    forms, pronoun = sentence.language.retelling, sentence.words[index].folded
    is_command = sentence.match("<command> | <negative_command>")
    if sentence.match("<reflexive>", index):
        return {index: forms.second_person[pronoun]}
    if subject := sentence.match("<subject>", index):
        return _agreement(sentence, subject)
    if sentence.match("<object>", index):
        # In "tell Leo to call him", Leo would be "himself".
        return None if is_command else {index: forms.second_person[pronoun]}
    after_a_verb = (
        index > 0 and sentence.match("<verb> | <finite>", index - 1) and not sentence.match("<copula>", index - 1)
    )
    # "I saw her duck".
    unclear = after_a_verb and not is_command and sentence.match("<object_or_owner> <verb>", index)
    return None if unclear or pronoun not in forms.determiners else {index: forms.determiners[pronoun]}


def _agreement(sentence: Sentence, subject: Found) -> dict[int, str] | None:
    """The rule may capture the `verb`, for a language in which that stands far off."""
    language, words, index = sentence.language, sentence.words, subject.start
    # "Tell Hannah he called" is about somebody else. A question, or a duty, is about the one who is told.
    if not (sentence.text.endswith("?") or sentence.match("<about_the_listener>", index)):
        return None
    change = {index: language.retelling.second_person[words[index].folded]}
    inverted = index > 0 and words[index - 1].folded in language.vocabulary.auxiliaries
    place = index - 1 if inverted else sentence.skip("<adverb>", index + 1)
    place = subject.slots["verb"][0] if "verb" in subject.slots else place
    if place < len(words):
        verb = words[place].folded
        if verb in language.retelling.verbs:
            change[place] = language.retelling.verbs[verb]
        elif sentence.match("<finite>", place) and verb.endswith(language.retelling.singular_ending):
            change[place] = language.vocabulary.lemmas(sentence.said(place, place + 1))["VERB"][0]
    return change
