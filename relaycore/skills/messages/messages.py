"""Leaving, answering and withdrawing a message."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, time, timedelta

from relaycore.errors import Refusal
from relaycore.household import erasure, people
from relaycore.household.callers import Caller, require_confirmed
from relaycore.household.home import Home, new_id
from relaycore.household.records import Party, Person, Words
from relaycore.household.signals import JustHeardWanted, PartiesWanted, RecipientsWanted
from relaycore.household.texts import cleaned
from relaycore.inputs import limits
from relaycore.language import retelling
from relaycore.language.sentence import Sentence
from relaycore.language.times import hold_until
from relaycore.skills.messages import webhook_outbox
from relaycore.skills.messages.records import MESSAGES, PLAYBACKS, Message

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


@dataclass(frozen=True)
class Withdrawn:
    text: str
    message_ids: list[str]


def leave(
    home: Home,
    caller: Caller,
    recipient: str,
    text: str,
    condition: str | None = None,
    after: str | None = None,
    is_new: bool = False,
) -> Saved:
    party = None
    if not people.means_everyone(home, recipient):
        party = Party(people.recipient(home, recipient, is_new, was_heard=caller.via == "display").id)
    words = Words(_text(home, text), cleaned(home, condition or "", limits.CONDITION_CHARACTERS) or None)
    return _save(
        home, caller, party, words, not_before=_moment(home, after.strip()) if after and after.strip() else None
    )


def leave_for(home: Home, caller: Caller, recipient: Person, text: str, until: datetime | None = None) -> Saved:
    """Leave a message for another skill. It fades by `until`, if that is sooner than usual."""
    return _save(home, caller, Party(recipient.id), Words(_text(home, text)), until=until)


def reply(home: Home, caller: Caller, text: str, message_id: str | None = None) -> Saved:
    if message_id:
        originals = [each for each in in_order(home) if each.id == message_id and has_heard(caller, each)]
    else:
        originals = last_heard(home, caller)
    if len({original.sender for original in originals}) > 1:
        senders = dict.fromkeys(party_name(home, original.sender) for original in originals)
        raise Refusal(
            "ambiguous_recipient", home.language.say("ask_which", names=home.language.series([*senders], "or"))
        )
    if not originals:
        raise Refusal("no_such_message", home.language.say("nothing_to_answer"))
    if originals[-1].sender == Party():
        raise Refusal("unknown_sender", home.language.say("unknown_sender"))
    return _save(home, caller, originals[-1].sender, Words(_text(home, text)), answers=originals[-1].id)


def cancel(home: Home, caller: Caller, message_id: str | None = None) -> Withdrawn:
    """Withdraw one message, or all that the caller's last turn left.

    "Cancel that" is too short to confirm a voice. So the turn straight after may withdraw, unless it is
    plainly somebody else's. It learns nothing that the read-back did not just say aloud.
    """
    now = caller.observation
    turns = {caller.turn, now.previous if now.follows else caller.turn} if now else set()
    live = [each for each in in_order(home) if each.id in home.words and message_id in (None, "", each.id)]
    own = [each for each in live if each.turn in turns] or [each for each in live if caller.is_party(each.sender)]
    if not own:
        raise Refusal("no_such_message", home.language.say("nothing_to_cancel"))
    latest = [each for each in own if each is own[-1] or (each.turn and each.turn == own[-1].turn)]
    return _withdraw(home, latest)


def cancel_all(home: Home, caller: Caller) -> Withdrawn:
    require_confirmed(home, caller)
    if own := [each for each in in_order(home) if each.id in home.words and caller.is_party(each.sender)]:
        return _withdraw(home, own)
    raise Refusal("no_such_message", home.language.say("nothing_to_cancel"))


def _withdraw(home: Home, wanted: list[Message]) -> Withdrawn:
    playing = {id_ for each in home[PLAYBACKS].values() if each.until > home.now for id_ in each.messages}
    unheard = [each for each in wanted if each.recipient is None or not (each.hearings or each.id in playing)]
    if not unheard:
        raise Refusal("already_heard", home.language.say("already_heard"))
    for message in unheard:
        erase(home, message)
    recipients = home.language.series([*dict.fromkeys(party_name(home, each.recipient) for each in unheard)])
    reply = "cancelled_several" if len(unheard) > 1 else "cancelled"
    return Withdrawn(home.language.say(reply, to=recipients, count=len(unheard)), [each.id for each in unheard])


def erase(home: Home, message: Message) -> None:
    erasure.erase(home, MESSAGES, message.id)
    webhook_outbox.forget_fading(home, message)


def parties(home: Home, signal: PartiesWanted) -> Iterable[Party]:
    return (party for each in home[MESSAGES].values() for party in (each.sender, each.recipient) if party)


def recipients(home: Home, signal: RecipientsWanted) -> Iterable[Party]:
    wanted = (each for each in home[MESSAGES].values() if not (signal.only_unheard and each.hearings))
    return (each.recipient for each in wanted if each.recipient)


def answerable(home: Home, signal: JustHeardWanted) -> Iterable[tuple[str, str | None]]:
    recent = last_heard(home, signal.caller, _REPLY_WINDOW)
    return ((each.id, people.name_of(home, each.sender.person)) for each in recent)


def in_order(home: Home) -> list[Message]:
    return sorted(home[MESSAGES].values(), key=lambda message: message.serial)


def has_heard(caller: Caller, message: Message) -> bool:
    return any(caller.is_person(hearing.person) for hearing in message.hearings)


def last_heard(home: Home, caller: Caller, within: timedelta = timedelta(days=1)) -> list[Message]:
    """The messages that were played to the caller together, most recently."""
    heard = [
        (hearing.serial, message)
        for message in in_order(home)
        for hearing in message.hearings
        if caller.is_person(hearing.person) and home.now - hearing.at <= within
    ]
    latest = max((serial for serial, _ in heard), default=None)
    return [message for serial, message in heard if serial == latest]


def party_name(home: Home, party: Party | None) -> str:
    if party is None:
        return home.language.replies["everyone"]
    return home.name_of(party.person)


def _save(
    home: Home,
    caller: Caller,
    recipient: Party | None,
    words: Words,
    not_before: datetime | None = None,
    answers: str | None = None,
    until: datetime | None = None,
) -> Saved:
    language, fades_at = home.language, min(filter(None, [home.now + home.policy.message_life, until]))
    if not_before and not_before >= fades_at:
        raise Refusal("too_late", language.say("too_late", hours=home.policy.message_life / timedelta(hours=1)))
    waiting = [each.sender for each in home[MESSAGES].values() if each.fades_at > home.now and not each.hearings]
    if sum(caller.is_party(each) if caller.people else not each.person for each in waiting) >= limits.WAITING_MESSAGES:
        raise Refusal("too_many", language.say("too_many", limit=limits.WAITING_MESSAGES))
    message = Message(
        new_id(), home.serial, caller.party, recipient, home.now, fades_at, not_before, answers, caller.turn
    )
    home[MESSAGES].put(message.id, message, fades_at + REMEMBERED)
    home.words.put(message.id, words, fades_at)
    webhook_outbox.expect_fading(home, message)

    name = party_name(home, recipient)
    said = [retelling.read_back(words.text, name, language)]
    if words.condition:
        said.append(language.say("condition", condition=words.condition))
    if not_before:
        said.append(language.say("saved_hold", moment=home.say_moment(not_before)))
    if recipient and recipient.person and home.people.expiry(recipient.person):
        said.append(language.say("saved_for_later", to=name))
    sender, gist = people.name_of(home, message.sender.person), retelling.gist(words.text, language)
    return Saved(" ".join(said), message.id, name, not_before, fades_at, sender, gist, home.now, bool(answers))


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
