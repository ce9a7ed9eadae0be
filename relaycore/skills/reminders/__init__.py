"""Reminders, for oneself or another: once, repeating, or with no time. One that falls due becomes a message."""

from dataclasses import replace
from pathlib import Path

from relaycore.hooks import hookimpl
from relaycore.household.registry.app_parts import AppPart
from relaycore.household.registry.declarations import WhenLate
from relaycore.household.signals import (
    ClockJumping,
    Disowned,
    HeadlineWanted,
    Listener,
    PartiesWanted,
    RecipientsWanted,
    SpokenTo,
    TopicsWanted,
    VoicesNamed,
)
from relaycore.skill import Skill, tools_of
from relaycore.skills.messages.reminding import DUE_KINDS, Heard
from relaycore.skills.reminders import answers, falling_due, listing, sentences, tools, upkeep, views
from relaycore.skills.reminders.records import REMINDER_WORDS, REMINDERS, TELLINGS

_APP = Path(__file__).with_name("app")


@hookimpl
def relay_skills() -> list[Skill]:
    return [
        Skill(
            "reminders",
            Path(__file__).with_name("languages"),
            tools=tools_of(tools),
            records=[
                replace(REMINDERS, due="due", on_due=falling_due.fall_due),
                replace(TELLINGS, due="call_at", on_due=falling_due.call_due),
                REMINDER_WORDS,
            ],
            questions=answers.QUESTIONS,
            needs=("messages",),
            internal=[
                sentences.UNDERSTANDING,
                WhenLate(("set_reminder",), unless=("when",), follow_ups=("cancel_reminder",)),
                AppPart("reminders-due", _APP / "fallen-due.js", views.fallen_due, DUE_KINDS),
                AppPart("reminders", _APP / "reminders.js", views.to_come, (REMINDERS, *DUE_KINDS)),
                Listener(TopicsWanted, listing.topics),
                Listener(SpokenTo, falling_due.tell_untimed),
                Listener(Heard, falling_due.stop_calling),
                Listener(HeadlineWanted, falling_due.headline),
                Listener(PartiesWanted, upkeep.parties),
                Listener(RecipientsWanted, upkeep.recipients),
                Listener(VoicesNamed, upkeep.name_voices),
                Listener(Disowned, upkeep.disown),
                Listener(ClockJumping, upkeep.follow_jump),
            ],
        )
    ]
