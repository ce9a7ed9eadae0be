"""Raising the alarm, and calling it off. The speaker's own words are passed to nobody, and are not stored."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from relaycore.errors import Refusal
from relaycore.household import access, channel_outbox, contacts
from relaycore.household.callers import Caller, described
from relaycore.household.home import Home
from relaycore.household.kinds import Kind
from relaycore.household.people import contact_faults
from relaycore.household.records import Person
from relaycore.household.schedule import announcing
from relaycore.household.signals import Headline, HeadlineWanted, NewsPosted, TopicsWanted
from relaycore.skill import tool
from relaycore.skills.emergency.numbers import EmergencyNumber
from relaycore.skills.messages import messages
from relaycore.values import ToolCall

Trouble = Literal["fire", "gas", "intruder", "despair", "fall", "medical", "unspecified"]
#: Calling these out through the house could do harm.
_DISCREET: tuple[Trouble, ...] = ("intruder", "despair")
#: Somebody in trouble says it again and again. Within this time that alerts nobody anew.
_SAME_ALARM = timedelta(minutes=2)
#: How long an alarm can be called off.
_LIFE = timedelta(hours=1)
_KEY = "latest"
#: The topic that names the adults, for as long as an alarm stands.
ALERTED = "alerted"


@dataclass(frozen=True)
class Alarm:
    trouble: Trouble
    at: datetime
    by: str | None
    #: The id of the ringing, unless it was discreet.
    announcement: str | None
    #: Whether it was raised on a phone call, and so is not at home.
    is_phoned: bool = False

    @property
    def subject(self) -> str:
        """Its id as news. Each alarm has its own, so that a phone rings for each."""
        return f"alarm-{self.trouble}-{self.at.timestamp():.0f}"


ALARMS = Kind("emergency.alarm", Alarm, people=("by",), is_private=True, is_cached=True)


@tool(
    who="anyone",
    for_models=True,
    effect="reaches_out",
    undo=lambda done: ToolCall("call_off_alarm"),
    request="emergency",
)
def raise_alarm(home: Home, caller: Caller, trouble: Trouble = "unspecified") -> str:
    """Only for a real emergency that is happening now. Alerts the household's adults. It cannot call any service."""
    advice = [_what_to_call(home, "emergency_call"), home.language.replies.get(f"emergency_advice_{trouble}", "")]
    latest = home[ALARMS].get(_KEY)
    if latest and trouble in (latest.trouble, "unspecified") and abs(home.now - latest.at) < _SAME_ALARM:
        return " ".join(filter(None, [*advice, home.say("emergency_already_raised")]))
    if latest and latest.announcement:
        announcing.withdraw(home, latest.announcement)
    ringing = None if trouble in _DISCREET else _ring(home, caller)
    home[ALARMS].put(_KEY, alarm := Alarm(trouble, home.now, caller.id, ringing, caller.is_phoning), home.now + _LIFE)
    notified = home.send(NewsPosted(alarm.subject, [each.id for each in _other_adults(home, caller)]))
    alert = "emergency_phoned_alert" if caller.is_phoning else "emergency_alert"
    written_to = _tell(home, caller, alert, notified, trouble=home.language.fill(f"emergency_is_{trouble}"))
    done = home.say("emergency_sending", to=written_to) if written_to else home.say("emergency_no_phones")
    where = "emergency_ringing" if caller.announces == "here" else f"emergency_rings_{caller.announces}"
    return " ".join(filter(None, [*advice, ringing and home.say(where), done]))


@tool(who="anyone", effect="reaches_out", request="emergency.cancel")
def call_off_alarm(home: Home, caller: Caller) -> str:
    """Stop the last hour's alarm, and tell the adults who has called it off."""
    if not (alarm := home[ALARMS].get(_KEY)):
        raise Refusal("no_such_alarm", home.say("emergency_none"))
    home[ALARMS].delete(_KEY)
    if alarm.announcement:
        announcing.withdraw(home, alarm.announcement)
    written_to = _tell(home, caller, "emergency_all_clear")
    return home.say("emergency_called_off_to" if written_to else "emergency_called_off", to=written_to)


@tool(who="anyone", for_models=True, effect="reads", request="emergency.read")
def get_emergency_number(home: Home, caller: Caller) -> str:
    """The number to call in an emergency. It alerts nobody."""
    return _what_to_call(home, "emergency_number")


def topics(home: Home, signal: TopicsWanted) -> Iterator[tuple[str, list[str]]]:
    if _KEY in home[ALARMS]:
        yield ALERTED, [each.name for each in _other_adults(home, Caller())]


def headline(home: Home, signal: HeadlineWanted) -> Iterator[Headline]:
    """It does not say what the trouble is, since others may see the phone."""
    if (alarm := home[ALARMS].get(_KEY)) and alarm.subject == signal.subject:
        text = home.say(
            "emergency_phoned_headline" if alarm.is_phoned else "emergency_headline", who=home.name_of(alarm.by)
        )
        yield Headline(None, text, alarm.at, alarm.at + _LIFE, is_urgent=True)


def _what_to_call(home: Home, reply: str) -> str:
    number = home.policy.configuration(EmergencyNumber).digits
    return home.say(reply, number=number) if number else home.say(f"{reply}_unknown")


def _other_adults(home: Home, caller: Caller) -> list[Person]:
    adults = (each for each in home.people.values() if each.role in access.GROWN_UPS and not caller.is_person(each.id))
    return sorted(adults, key=lambda each: each.name)


def _tell(home: Home, caller: Caller, reply: str, notified: Collection[str] = (), **slots: str) -> str:
    """Write to each address of every other adult, and leave them a message. Names those written to or `notified`."""
    slots |= {"who": described(home, caller), "moment": home.say_moment(home.now)}
    written_to = []
    for adult in _other_adults(home, caller):
        addresses = [each for each in contacts.of(home, adult) if each.channel in home.policy.channels]
        for contact in addresses:
            channel_outbox.post_to(home, contact, home.say(reply, **slots))
        # One that is known to be blocked is still tried, but nobody must count on it.
        is_reached = any(each.fault not in contact_faults.SENDING for each in addresses)
        written_to += [adult.name] * (is_reached or adult.id in notified)
        if "messages" in home.skills.running:
            # A full inbox must not stop the alarm.
            with suppress(Refusal):
                messages.leave_for(home, caller, adult, home.say(f"{reply}_message", **slots))
    return home.language.series(written_to) if written_to else ""


def _ring(home: Home, caller: Caller) -> str:
    adults = [each.name for each in _other_adults(home, caller)]
    to = home.language.series(adults) if adults else home.language.replies["everyone"]
    id_ = home.announce(home.say("emergency_announcement", to=to, who=described(home, caller)), rings=True)
    # The speaker has a call to make.
    announcing.spare(home, id_, caller.room)
    return id_
