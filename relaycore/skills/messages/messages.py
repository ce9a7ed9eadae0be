"""Leaving and answering a message."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, time, timedelta

from relaycore.errors import Refusal
from relaycore.household import erasure, people
from relaycore.household.callers import Caller, described
from relaycore.household.home import Home, new_id
from relaycore.household.records import Party, Person, Words
from relaycore.household.signals import JustHeardWanted, NewsPosted, PartiesWanted, RecipientsWanted
from relaycore.household.texts import cleaned
from relaycore.inputs import limits
from relaycore.language import retelling
from relaycore.language.sentence import Sentence
from relaycore.language.times import hold_until
from relaycore.skills.messages import addressees, senders, urgent, webhook_outbox
from relaycore.skills.messages.records import MESSAGES, Message, declined_key
from relaycore.skills.messages.wording import party_name, words_of

#: How long the sender can ask what became of a message after its words have faded.
REMEMBERED = timedelta(days=7)
#: How long after hearing a message "tell him" can still mean its sender.
_REPLY_WINDOW = timedelta(hours=1)


@dataclass(frozen=True, repr=False)
class Saved:
    text: str
    message_id: str
    recipient: str
    deliver_after: datetime | None
    fades_at: datetime
    sender: str | None
    message: str
    saved_at: datetime
    is_reply: bool
    #: Each one's name, where `recipient` is several people's.
    recipients: list[str]


def leave(
    home: Home,
    caller: Caller,
    recipient: str,
    text: str,
    condition: str | None = None,
    after: str | None = None,
    is_new: bool = False,
    is_urgent: bool = False,
    others: Sequence[str] = (),
) -> Saved:
    named = addressees.all_named(home, caller, [recipient, *others], is_new)
    if named is None and is_urgent:
        # Each is called by name, and has a channel of their own.
        named = addressees.everyone_else(home, caller)
    words = Words(_text(home, text), cleaned(home, condition or "", limits.CONDITION_CHARACTERS) or None)
    if caller.lacks_pin:
        words = replace(words, note=home.say("left_by_phone", who=described(home, caller)))
    not_before = _moment(home, after.strip()) if after and after.strip() else None
    parties = [Party(each.id) for each in named] if named else [None]
    message = replace(_new(home, caller, not_before), is_urgent=is_urgent and urgent.admit(home))
    saved = _save(home, caller, message, parties, words)
    if is_urgent and not message.is_urgent:
        return replace(saved, text=f"{saved.text} {home.say('urgent_too_many', limit=urgent.MOST_A_DAY)}")
    return saved


def leave_for(home: Home, caller: Caller, recipient: Person, text: str, until: datetime | None = None) -> Saved:
    """Leave a note that another skill has worded. It fades by `until`, if that is sooner than usual."""
    message = replace(_new(home, caller, until=until), is_verbatim=False, always_passes=True)
    return _save(home, caller, message, [Party(recipient.id)], Words(_text(home, text)))


def reply(home: Home, caller: Caller, text: str, message_id: str | None = None) -> Saved:
    if message_id:
        originals = [each for each in in_order(home) if each.id == message_id and has_heard(caller, each)]
    else:
        originals = last_heard(home, caller)
    if len({original.sender for original in originals}) > 1:
        names = dict.fromkeys(party_name(home, original.sender) for original in originals)
        raise Refusal("ambiguous_recipient", home.say("ask_which", names=home.language.series([*names], "or")))
    if not originals:
        raise Refusal("no_such_message", home.language.say("nothing_to_answer"))
    if originals[-1].sender == Party():
        raise Refusal("unknown_sender", home.language.say("unknown_sender"))
    message = replace(_new(home, caller), answers=originals[-1].id)
    return _save(home, caller, message, [originals[-1].sender], Words(_text(home, text)))


def store(home: Home, message: Message, words: Words) -> None:
    home[MESSAGES].put(message.id, message, message.fades_at + REMEMBERED)
    home.words.put(message.id, replace(words, is_held=message.not_before is not None), message.fades_at)
    webhook_outbox.expect_fading(home, message)
    if person := people.by_id(home, message.recipient.person if message.recipient else None):
        people.keep_until(home, person, message.fades_at + REMEMBERED)


def erase(home: Home, message: Message) -> None:
    erasure.erase(home, MESSAGES, message.id)
    webhook_outbox.forget_fading(home, message)
    urgent.stop(home, message)


def parties(home: Home, signal: PartiesWanted) -> Iterable[Party]:
    return (party for each in home[MESSAGES].values() for party in (each.sender, each.recipient) if party)


def recipients(home: Home, signal: RecipientsWanted) -> Iterable[Party]:
    wanted = (each for each in home[MESSAGES].values() if not (signal.only_unheard and each.hearings))
    return (each.recipient for each in wanted if each.recipient)


def answerable(home: Home, signal: JustHeardWanted) -> Iterable[tuple[str, str | None]]:
    recent = last_heard(home, signal.caller, _REPLY_WINDOW)
    return ((each.id, people.name_of(home, each.sender.person)) for each in recent)


def in_order(home: Home) -> list[Message]:
    return sorted(home[MESSAGES].values(), key=lambda message: (message.serial, message.id))


def sent_by(home: Home, caller: Caller) -> list[Message]:
    """Those of which the caller may learn what became, in order."""
    return [each for each in in_order(home) if caller.is_party(each.sender) and each.has_receipts]


def is_for_its_sender(home: Home, message: Message) -> bool:
    """Whether it is a reminder that somebody set for themselves."""
    sender = people.by_id(home, message.sender.person) if message.is_reminder else None
    return sender is not None and message.is_for_one_of(sender.ids)


def has_heard(caller: Caller, message: Message) -> bool:
    return any(caller.is_person(hearing.person) for hearing in message.hearings)


def last_heard(home: Home, caller: Caller, within: timedelta = timedelta(days=1)) -> list[Message]:
    """The messages that were played to the caller together, most recently."""
    heard = [
        (hearing.serial, message)
        for message in in_order(home)
        for hearing in message.hearings
        if caller.is_person(hearing.person) and home.now - hearing.at <= within and not is_for_its_sender(home, message)
    ]
    latest = max((serial for serial, _ in heard), default=None)
    return [message for serial, message in heard if serial == latest]


def _new(home: Home, caller: Caller, not_before: datetime | None = None, until: datetime | None = None) -> Message:
    """A message with no recipient yet."""
    if not_before and not_before > home.now + limits.LONGEST_HOLD:
        raise Refusal("too_late", home.say("held_too_long"))
    # In UTC, or the day on which the clocks change would have 23 or 25 hours.
    fades_at = min(filter(None, [(not_before or home.now).astimezone(UTC) + home.policy.message_life, until]))
    message = Message(new_id(), home.serial, caller.party, None, home.now, fades_at, not_before, turn=caller.turn)
    return replace(message, is_verbatim=caller.is_signed_in, call=caller.call)


def _save(home: Home, caller: Caller, message: Message, meant: Sequence[Party | None], words: Words) -> Saved:
    """Store a copy for each recipient, so that each is heard, withdrawn and forgotten on its own."""
    recipients, declining = _sort_out(home, caller, message, meant)
    _erase_twins(home, message, recipients, words)
    _require_room(home, caller, len(recipients))
    if recipients == [None]:
        # The read-back names those who decline it, so they need no receipt.
        message = replace(message, told=tuple(declined_key(each.id) for each in declining))
    for place, recipient in enumerate(recipients):
        copy = replace(message, id=f"{message.id}-{place:02}", batch=message.id) if recipients[1:] else message
        store(home, replace(copy, recipient=recipient), words)
        home.send(NewsPosted(copy.id, [copy.sender.person, *([recipient.person] if recipient else home.people)]))
    if message.is_urgent:
        urgent.begin(home, message.id, message, caller.room if caller.announces == "here" else None)

    names, text = [party_name(home, each) for each in recipients], _read_back(home, caller, message, recipients, words)
    return Saved(
        f"{text} {senders.refusal(home, caller.id, declining)}" if declining else text,
        message.id,
        home.language.series(names),
        message.not_before,
        message.fades_at,
        people.name_of(home, message.sender.person),
        words_of(home, copy),
        home.now,
        bool(message.answers),
        names,
    )


def _sort_out(
    home: Home, caller: Caller, message: Message, meant: Sequence[Party | None]
) -> tuple[list[Party | None], list[Person]]:
    """The recipients who take it, and the members who do not. It is refused if that leaves nobody."""
    copies = [replace(message, recipient=each) for each in meant]
    declining = [member for each in copies for member in senders.declined_by(home, each)]
    taking = [each.recipient for each in copies if not senders.is_declined(home, each)]
    if not taking or (taking == [None] and declining and declining == addressees.everyone_else(home, caller)):
        raise senders.refusal(home, caller.id, declining)
    return taking, declining


def _erase_twins(home: Home, message: Message, recipients: Sequence[Party | None], words: Words) -> None:
    """ "Tell Leo and the kids" is two calls in one turn. Whoever both of them mean is to hear it once."""

    def outline(each: Message, said: Words) -> tuple[object, ...]:
        return each.turn, each.not_before, each.is_urgent, said.text, said.condition

    for each in in_order(home) if message.turn else ():
        said = home.words.get(each.id) if each.recipient in recipients else None
        if said and outline(each, said) == outline(message, words):
            erase(home, each)


def _require_room(home: Home, caller: Caller, count: int) -> None:
    waiting = [each.sender for each in home[MESSAGES].values() if each.fades_at > home.now and not each.hearings]
    own = sum(caller.is_party(each) if caller.people else not each.person for each in waiting)
    if own + count > limits.WAITING_MESSAGES:
        raise Refusal("too_many", home.say("too_many", limit=limits.WAITING_MESSAGES))


def _read_back(home: Home, caller: Caller, message: Message, recipients: Sequence[Party | None], words: Words) -> str:
    language = home.language
    to = language.series([party_name(home, each) for each in recipients])
    # Whoever wrote it has the words before them.
    said = [home.say("written_saved", to=to) if message.is_verbatim else retelling.read_back(words.text, to, language)]
    if words.condition:
        said.append(language.say("condition", condition=words.condition))
    if message.not_before:
        said.append(language.say("saved_hold", moment=home.say_moment(message.not_before)))
    if message.is_urgent:
        has_phone = any(urgent.contact_of(home, each) for each in recipients)
        if caller.announces == "here":
            reply = "urgent_saved_with_phone" if has_phone else "urgent_saved"
            said.append(language.say("urgent_saved_held" if message.not_before else reply, to=to))
        else:
            said.append(language.say(f"urgent_calls_{caller.announces}", to=to))
            said.append(language.say("urgent_tries_phone" if has_phone else "urgent_no_channel", to=to))
    if caller.lacks_pin:
        said.append(language.say("saved_without_pin"))
    strangers = (each for each in recipients if each and each.person and home.people.expiry(each.person))
    return " ".join([*said, *(language.say("saved_for_later", to=party_name(home, each)) for each in strangers)])


def _text(home: Home, text: str) -> str:
    if text := cleaned(home, text, limits.MESSAGE_CHARACTERS):
        return text
    raise Refusal("empty_message", home.language.say("empty_message"))


def _moment(home: Home, text: str) -> datetime | None:
    """ "18:00", "6 pm" or "2027-03-02T18:00", in the household's zone. None if that has just passed."""
    now = home.local_now
    try:
        if re.match(r"\d{4}-", text):
            moment: datetime | None = datetime.fromisoformat(text)
        elif re.fullmatch(r"0\d:\d\d(:00)?|\d\d:\d\d:\d\d", text):
            # Written like this it is a 24-hour time, and not the afternoon that "six" would be.
            today = datetime.combine(now, time.fromisoformat(text), now.tzinfo)
            moment = today if now - today < timedelta(hours=3) else today + timedelta(1)
        else:
            sentence = Sentence(text[:100], (), home.language)
            found = sentence.match("(<hold> | <clock> [<day>]) <end>")
            moment = hold_until(sentence, found, now, is_lenient=True) if found else None
    except ValueError:
        moment = None
    if moment is None:
        raise Refusal("bad_time", home.language.say("bad_time"))
    moment = moment if moment.tzinfo else moment.replace(tzinfo=now.tzinfo)
    return moment if moment > home.now else None
