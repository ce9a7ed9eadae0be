"""The parts of a message that several replies put into words."""

from relaycore.household.home import Home
from relaycore.household.records import Party
from relaycore.skills.messages.records import Message, Step


def party_name(home: Home, party: Party | None) -> str:
    if party is None:
        return home.language.replies["everyone"]
    return home.name_of(party.person)


def say_step(home: Home, message: Message, step: Step) -> str:
    return home.say(f"urgent_{step.name}", to=party_name(home, message.recipient), moment=home.say_moment(step.at))
