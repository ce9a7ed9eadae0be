"""Answers words of an emergency plainly, and alerts the adults. The house cannot call for help, and says so."""

from pathlib import Path

from relaycore.hooks import hookimpl
from relaycore.household.registry.declarations import Configuration, WhenLate, WithoutPin
from relaycore.household.signals import HeadlineWanted, Listener, TopicsWanted
from relaycore.skill import Skill, tools_of
from relaycore.skills.emergency import alarms, sentences
from relaycore.skills.emergency.numbers import EmergencyNumber


@hookimpl
def relay_skills() -> list[Skill]:
    return [
        Skill(
            "emergency",
            Path(__file__).with_name("languages"),
            tools=tools_of(alarms),
            records=[alarms.ALARMS],
            questions=[sentences.QUESTION],
            internal=[
                sentences.UNDERSTANDING,
                WithoutPin(("raise_alarm", "get_emergency_number")),
                # Whoever called for help may still be waiting for it.
                WhenLate(("raise_alarm",), follow_ups=("call_off_alarm",)),
                Listener(TopicsWanted, alarms.topics),
                Listener(HeadlineWanted, alarms.headline),
                Configuration(lambda settings, _: EmergencyNumber.of(settings)),
            ],
        )
    ]
