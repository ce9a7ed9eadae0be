"""Says something in every room, now."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from relaycore.errors import Refusal
from relaycore.hooks import hookimpl
from relaycore.household import access, channel_outbox
from relaycore.household.callers import Caller, require_confirmed
from relaycore.household.home import ANNOUNCEMENT_LIFE, Home
from relaycore.household.kinds import Kind
from relaycore.household.schedule import announcing
from relaycore.household.signals import Announced, Listener
from relaycore.household.texts import cleaned
from relaycore.language import retelling
from relaycore.language.grammar.dictation import Request
from relaycore.language.grammar.parser import Grammar
from relaycore.language.grammar.slots import DICTATED
from relaycore.language.grammar.understanding import Understanding
from relaycore.language.sentence import Sentence
from relaycore.skill import Question, Skill, tool
from relaycore.values import Topics

CHARACTERS, WAITING = 300, 3


@dataclass(frozen=True)
class Unplayed:
    """An announcement that no room has played yet, under its id."""

    by: str | None
    stale_at: datetime


def _tell_of_failure(home: Home, id_: str, unplayed: Unplayed) -> None:
    channel_outbox.post(home, unplayed.by, home.say("announcement_not_played"))


UNPLAYED = Kind("announcements.unplayed", Unplayed, people=("by",), due="stale_at", on_due=_tell_of_failure)


@tool(who="anyone", effect="reaches_out", visibility=("model", "app"), request="announcements.make")
def announce(home: Home, caller: Caller, words: str) -> str:
    """Say up to 300 characters aloud in every room, now. Whoever is there hears them, and they cannot be taken back."""
    if not caller.room:
        require_confirmed(home, caller)
    if caller.announces == "nowhere":
        raise Refusal("unreachable", home.say("announcement_nowhere"))
    if announcing.quiet_until(home) and not access.is_grown_up(caller):
        is_unknown_typist = caller.is_typing and not caller.people
        raise Refusal("quiet_hours", home.say(f"announcement_in_quiet_hours{'_typed' * is_unknown_typist}"))
    if not (words := cleaned(home, words, CHARACTERS)):
        raise Refusal("empty_message", home.say("announcement_ask_words"))
    if len(home[UNPLAYED]) >= WAITING:
        raise Refusal("too_many", home.say("announcement_too_many"))
    words = retelling.closed(words)
    frame = "announcement_from" if caller.id else "announcement"
    id_ = home.announce(home.say(frame, name=home.name_of(caller.id), words=words))
    stale_at = home.now + ANNOUNCEMENT_LIFE
    home[UNPLAYED].put(id_, Unplayed(caller.id, stale_at), stale_at + home.policy.message_life)
    if caller.announces == "elsewhere":
        return home.say("announcement_elsewhere")
    # Somebody in a room is about to hear it there.
    return home.say("announcement_here" if caller.room else "announcement_from_afar", words=words)


def _played(home: Home, signal: Announced) -> None:
    if signal.id in home[UNPLAYED]:
        home[UNPLAYED].delete(signal.id)


def _with_another_request(sentence: Sentence, now: datetime, topics: Topics, grammar: Grammar) -> list[Request]:
    """In "Announce that we're leaving, and set a timer for five minutes", the timer is not announced but set."""
    opening = sentence.match("<courtesy>* <announcement_opens> <word>")
    if not (opening and (joint := sentence.search("<announcement_then>", opening.end))):
        return []
    first, rest = (
        grammar.requests_in(each, now, topics)
        for each in (sentence.alone(sentence.said(0, joint.start)), sentence.after(joint.end))
    )
    return first + rest if first and rest else []


@hookimpl
def relay_skills() -> list[Skill]:
    return [
        Skill(
            "announcements",
            Path(__file__).with_name("languages"),
            tools=[announce],
            records=[UNPLAYED],
            questions=[Question("words", reply="announcement_ask_words")],
            internal=[
                Understanding(slots={"words": DICTATED}, read=_with_another_request),
                Listener(Announced, _played),
            ],
        )
    ]
