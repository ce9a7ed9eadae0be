"""Messages: left by voice or in the app, and passed on when their recipient next speaks, or reads them there."""

from pathlib import Path
from typing import TYPE_CHECKING

from relaycore.hooks import hookimpl
from relaycore.household.channel_outbox import LetterTried
from relaycore.household.homes import Homes
from relaycore.household.kinds import PREFERENCES, SAMPLES
from relaycore.household.registry.app_parts import AppPart
from relaycore.household.registry.declarations import Weaving, WhenLate, WithoutPin
from relaycore.household.schedule.due_work import DueJob, DueWork
from relaycore.household.signals import (
    Announced,
    ClockJumping,
    ClockMayBeBehind,
    Disowned,
    HeadlineWanted,
    JustHeardWanted,
    Listener,
    PartiesWanted,
    PlaybackEnded,
    RecipientsWanted,
    Silenced,
    SpokenTo,
    TopicsWanted,
    VoicesNamed,
    Vouched,
    WordsFaded,
)
from relaycore.pipeline.services import Service, WhileServing
from relaycore.settings import Settings
from relaycore.skill import Skill, tools_of
from relaycore.skills.messages import delays, delivery, relations, tools, upkeep, urgent
from relaycore.skills.messages.messages import answerable, parties, recipients
from relaycore.skills.messages.phone import blocking, headlines, views
from relaycore.skills.messages.records import BLOCKLISTS, MESSAGES, MISSES, NOTICES, PLAYBACKS, RELATIONS, Notice
from relaycore.skills.messages.signals import Heard
from relaycore.skills.messages.understanding import QUESTIONS, UNDERSTANDING

if TYPE_CHECKING:
    from relaycore.pipeline.channels import Channels
    from relaycore.pipeline.host import Host

_APP = Path(__file__).with_name("app")
#: The last two are among the reasons for which a message waits.
_SHOWN = (MESSAGES, MISSES, PLAYBACKS, BLOCKLISTS, PREFERENCES, SAMPLES)


def _posting_receipts(settings: Settings, homes: Homes) -> DueJob[Notice] | None:
    if not settings.notify_webhook_url:
        return None
    # Its HTTP client is slow to import, and most commands post nothing.
    from relaycore.skills.messages.webhook import Webhook

    return DueJob("webhook", NOTICES, lambda notice: notice.due, Webhook(settings, homes).post_due)


def _taking_dictation(host: "Host", channels: "Channels") -> Service:
    # It imports the web server, which only `relay serve` needs.
    from relaycore.skills.messages.phone import dictation

    return dictation.start(host)


@hookimpl
def relay_skills() -> list[Skill]:
    return [
        Skill(
            "messages",
            Path(__file__).with_name("languages"),
            tools=tools_of(tools),
            records=[MESSAGES, PLAYBACKS, MISSES, NOTICES, RELATIONS, BLOCKLISTS, urgent.ESCALATIONS],
            questions=QUESTIONS,
            internal=[
                UNDERSTANDING,
                Weaving("get_pending_messages", follows_on=("ask_status",)),
                WithoutPin(("leave_message", "cancel_message")),
                WhenLate(
                    ("leave_message", "reply_to_message", "get_pending_messages", "set_relation"),
                    unless=("deliver_after_local", "urgent"),
                    follow_ups=("cancel_message",),
                ),
                AppPart("messages", _APP / "messages.js", views.view, _SHOWN),
                AppPart("senders", _APP / "senders.js", blocking.view, (BLOCKLISTS,)),
                WhileServing(_taking_dictation),
                DueWork(_posting_receipts),
                Listener(PartiesWanted, parties),
                Listener(RecipientsWanted, recipients),
                Listener(JustHeardWanted, answerable),
                Listener(HeadlineWanted, headlines.of),
                Listener(SpokenTo, delivery.release),
                Listener(SpokenTo, delays.note_misses),
                Listener(Vouched, delays.end_doubt),
                Listener(PlaybackEnded, delivery.settle_playback),
                Listener(VoicesNamed, upkeep.name_voices),
                Listener(Disowned, upkeep.disown),
                Listener(Disowned, relations.disown),
                Listener(TopicsWanted, relations.topics),
                Listener(ClockJumping, upkeep.follow_jump),
                Listener(ClockMayBeBehind, upkeep.stop_waiting),
                Listener(WordsFaded, upkeep.mark_faded),
                Listener(Heard, urgent.on_heard),
                Listener(Announced, urgent.on_announced),
                Listener(Silenced, urgent.on_silenced),
                Listener(LetterTried, urgent.on_letter_tried),
                Listener(TopicsWanted, urgent.topics),
            ],
        )
    ]
