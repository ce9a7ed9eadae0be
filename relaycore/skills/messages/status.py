"""Answers "Did Hannah get it?" and "What is waiting?", from the caller's own messages alone."""

from dataclasses import dataclass
from datetime import datetime

from relaycore.household import people
from relaycore.household.callers import Caller
from relaycore.household.home import Home
from relaycore.language import retelling
from relaycore.language.sentence import Sentence
from relaycore.skills.messages import delivery, progress, receipts
from relaycore.skills.messages.messages import has_heard, in_order, party_name, sent_by
from relaycore.skills.messages.progress import Progress
from relaycore.skills.messages.receipts import Receipt
from relaycore.skills.messages.records import Message

_MOST_SPOKEN = 3


@dataclass(frozen=True, repr=False)
class Status:
    text: str
    receipts: list[Receipt]
    #: Replies that are not about to be played anyway.
    replies: list[str]
    progress: list[Progress]


@dataclass(frozen=True, repr=False)
class Remembered:
    message_id: str
    sender: str | None
    recipient: str
    #: None once it has faded, and for a recipient until it has been passed on.
    text: str | None
    saved_at: datetime
    fades_at: datetime
    receipts: list[Receipt]


@dataclass(frozen=True, repr=False)
class Memory:
    text: str
    messages: list[Remembered]
    now: datetime


def ask(home: Home, caller: Caller, about: str) -> Status:
    """What became of the caller's latest messages to whoever `about` names, or to anyone if it names nobody."""
    language, name = home.language, _name_in(home, about)
    ids = {id_ for person in people.called(home, name) for id_ in person.ids} if name else set()
    sent = [
        each for each in sent_by(home, caller) if not name or each.recipient is None or each.recipient.person in ids
    ]
    if not sent:
        return Status(language.say("status_none", to=name) if name else language.say("status_none_at_all"), [], [], [])
    # Older ones are worth a word only if there is something new to say of them, or they still wait.
    latest = [each for each in sent[:-1] if receipts.is_open(home, each)][1 - _MOST_SPOKEN :] + sent[-1:]
    found = [receipt for message in latest for receipt in receipts.of(home, message, caller)]
    replies = [
        each
        for each in in_order(home)
        if each.answers in {message.id for message in latest}
        and each.id in home.words
        and delivery.is_for(caller, each)
        and not caller.channel
        and (caller.observation is None or has_heard(caller, each))
    ]
    quoted = [retelling.gist(home.words[each.id].text, language) for each in replies]
    said = [*dict.fromkeys(each.text for each in found)] + [
        language.say("quoted_reply", sender=party_name(home, each.sender), text=retelling.closed(text))
        for each, text in zip(replies, quoted, strict=True)
    ]
    delivery.reserve(home, caller, " ".join(said), [], [each for each in found if each.key])
    return Status(" ".join(said), found, quoted, progress.of(home, caller, replies, latest))


def memory(home: Home, caller: Caller) -> Memory:
    own = [each for each in in_order(home) if _is_the_callers(home, caller, each)]
    # All that still waits is told, however much has happened since.
    told = [each for each in own if each in own[-_MOST_SPOKEN:] or (not each.hearings and each.id in home.words)]
    said = dict.fromkeys(_summary(home, caller, each) for each in told)
    return Memory(
        " ".join(said) or home.language.say("status_none_at_all"), [_remembered(home, caller, m) for m in own], home.now
    )


def _is_the_callers(home: Home, caller: Caller, message: Message) -> bool:
    """Whether the caller left it, has heard it or is due to. One that is still held stays a surprise."""
    if caller.is_party(message.sender):
        return message.has_receipts
    return has_heard(caller, message) or delivery.is_due(home, caller, message)


def _remembered(home: Home, caller: Caller, message: Message) -> Remembered:
    is_sender, words = caller.is_party(message.sender), home.words.get(message.id)
    return Remembered(
        message.id,
        people.name_of(home, message.sender.person),
        party_name(home, message.recipient),
        retelling.gist(words.text, home.language) if words and (is_sender or has_heard(caller, message)) else None,
        message.saved_at,
        message.fades_at,
        receipts.of(home, message, caller) if is_sender else [],
    )


def _summary(home: Home, caller: Caller, message: Message) -> str:
    if caller.is_party(message.sender):
        return " ".join(each.text for each in receipts.of(home, message, caller))
    sender = party_name(home, message.sender)
    for hearing in message.hearings:
        if caller.is_person(hearing.person):
            moment = home.say_moment(hearing.at)
            return home.language.say("memory_received", sender=sender, moment=moment)
    return home.language.say("memory_waiting", sender=sender)


def _name_in(home: Home, about: str) -> str | None:
    """`about` may be a name, or a phrase such as "my message to Hannah"."""
    sentence = Sentence(about[:200], people.all_names(home), home.language)
    found = sentence.search("<known> | <possessive>") or sentence.search("<name>")
    return sentence.name(found.start) if found else None
