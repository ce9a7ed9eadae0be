"""Withdrawing messages that have not been heard."""

from dataclasses import dataclass

from relaycore.errors import Refusal
from relaycore.household.callers import Caller, require_confirmed, say_unconfirmed
from relaycore.household.home import Home
from relaycore.skills.messages import addressees
from relaycore.skills.messages.messages import erase, in_order
from relaycore.skills.messages.records import PLAYBACKS, Message
from relaycore.skills.messages.wording import party_name, reply_for


@dataclass(frozen=True)
class Withdrawn:
    text: str
    message_ids: list[str]


def cancel(home: Home, caller: Caller, message_id: str | None = None, recipient: str | None = None) -> Withdrawn:
    """Withdraw one message, or all that the caller's last turn left.

    "Cancel that" is too short to confirm a voice. So the turn straight after may withdraw, unless it is
    plainly somebody else's. It learns nothing that the read-back did not just say aloud.

    On the phone, what was left in this call comes first, since it has no sender if that was before the PIN.
    """
    now = caller.observation
    turns = {caller.turn, now.previous if now.follows else caller.turn} if now else set()
    live = [each for each in _live(home, caller, recipient) if not message_id or message_id in (each.id, each.batch)]
    recent = [each for each in live if each.turn in turns or _is_from_this_call(caller, each)]
    if not (own := recent or [each for each in live if caller.is_party(each.sender)]):
        raise _none(home, caller, None if message_id else recipient)
    if not (recent or message_id or recipient) and _last_spoke_without_pin(home, caller):
        # "That" is what they said then, and it left no message.
        raise Refusal("no_such_message", home.say("phone_cancel_which"))
    return _withdraw(home, [each for each in own if each.was_left_with(own[-1])])


def cancel_all(home: Home, caller: Caller, recipient: str | None = None) -> Withdrawn:
    require_confirmed(home, caller)
    live = _live(home, caller, recipient)
    if own := [each for each in live if caller.is_party(each.sender) or _is_from_this_call(caller, each)]:
        return _withdraw(home, own)
    raise _none(home, caller, recipient)


def _is_from_this_call(caller: Caller, message: Message) -> bool:
    return caller.is_phoning and message.call == caller.call


def _last_spoke_without_pin(home: Home, caller: Caller) -> bool:
    before = home.observations.get(caller.observation.previous or "") if caller.observation else None
    if before and before.is_typed:
        # Nobody types on a call: the house has asked for their messages on their behalf.
        before = home.observations.get(before.previous or "")
    return before is not None and before.reason == "no_pin"


def _live(home: Home, caller: Caller, recipient: str | None) -> list[Message]:
    live = [each for each in in_order(home) if each.id in home.words and each.has_receipts]
    if not recipient:
        return live
    ids = addressees.ids_of(home, caller, recipient)
    return [each for each in live if (each.recipient is None if ids is None else each.is_for_one_of(ids))]


def _none(home: Home, caller: Caller, recipient: str | None) -> Refusal:
    if recipient and not caller.people:
        return Refusal("not_confirmed", say_unconfirmed(home, caller))
    text = home.say("status_none", to=addressees.spoken(home, caller, recipient)) if recipient else None
    return Refusal("no_such_message", text or home.say("nothing_to_cancel"))


def _withdraw(home: Home, wanted: list[Message]) -> Withdrawn:
    playing = {id_ for each in home[PLAYBACKS].values() if each.until > home.now for id_ in each.messages}
    unheard = [each for each in wanted if each.recipient is None or not (each.hearings or each.id in playing)]
    if not unheard:
        raise Refusal("already_heard", home.say("already_heard"))
    for message in unheard:
        erase(home, message)
    count = len({each.batch or each.id for each in unheard})
    reply = "cancelled_several" if count > 1 else reply_for(unheard[0], "cancelled")
    said = [home.say(reply, to=_names(home, unheard), count=count)]
    if too_late := [each for each in wanted if each not in unheard and any(map(each.was_left_with, unheard))]:
        said.append(home.say("cancelled_too_late", to=_names(home, too_late)))
    return Withdrawn(" ".join(said), [each.id for each in unheard])


def _names(home: Home, messages: list[Message]) -> str:
    return home.language.series([*dict.fromkeys(party_name(home, each.recipient) for each in messages)])
