"""Takes in one utterance: says whose it is, and whether it carries a conversation on."""

import secrets
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

from relaycore.household import contacts, people, preferences
from relaycore.household.callers import digest
from relaycore.household.home import Home, new_id
from relaycore.household.records import Observation, Utterance
from relaycore.household.signals import SpokenTo
from relaycore.household.speakers import learning, voice_counts
from relaycore.household.speakers.learning import Learned
from relaycore.values import Announces, CallerId, Identity, Voiceprint
from relaycore.voices.recognition import Reason, Verdict
from relaycore.voices.samples import Sample

OBSERVATION_LIFE = timedelta(minutes=5)
CONVERSATION_PAUSE = timedelta(minutes=2)
#: The least chance that two utterances share a voice, for them to share a conversation; and for "cancel that".
_SAME_VOICE, _NOT_PLAINLY_ANOTHER = 0.9, 0.05
#: An unconfirmed utterance resembles a person from this chance that it is in their voice.
_RESEMBLES = 0.25
#: Stands in for words from which no name may be learned.
_NO_CUES = "…"


@dataclass(frozen=True, repr=False)
class Trace:
    """What an utterance left in the records, and what was there before it."""

    sample: str | None
    #: The device's last utterances until then, by their keys.
    utterances: dict[str, Utterance | None]
    #: The sample of the utterance before, to which a "Thanks, Leo" adds a cue.
    answered: Sample | None


@dataclass(frozen=True)
class Heard:
    device: str
    words: str = field(default="", repr=False)
    voiceprint: Voiceprint | None = None
    overheard: bool = False
    typed: bool = False
    speaking_now: str | None = None
    #: Whether no voice may be learned from this microphone until the household has agreed.
    needs_consent: bool = False
    #: The channel and the address that it was written from.
    sender: tuple[str, str] | None = None
    announces: Announces = "here"
    #: That of its own first part, if that was taken for a whole utterance.
    replaces: Trace | None = None
    caller_id: CallerId | None = None


@dataclass(frozen=True)
class Observed:
    id: str = field(repr=False)
    speaker: Identity
    reason: Reason
    conversation: str
    expires_at: datetime
    trace: Trace


def observe(home: Home, heard: Heard) -> Observed:
    last_key, last_directed_key = f"{heard.device} heard", f"{heard.device} answered"
    if heard.replaces:
        _unlearn(home, heard.replaces)
    last = home.utterances.get(last_key)
    before = None if heard.overheard else home.utterances.get(last_directed_key)
    answered = home.samples.get(last.sample) if last and last.sample else None
    if before and before.drew_question and heard.words:
        # "Who is that for?" "It's Hannah." That says nothing of who is speaking.
        heard = replace(heard, words=_NO_CUES)
    if heard.caller_id:
        member = people.by_id(home, heard.caller_id.proven)
        learned = Learned(Verdict("confirmed", (member.id,), "pin") if member else Verdict(reason="no_pin"))
    elif heard.speaking_now:
        learned = Learned(Verdict("confirmed", (people.pretend(home, heard.speaking_now).id,), "switch"))
    elif heard.sender and (contact := contacts.at(home, *heard.sender)):
        learned = Learned(Verdict("confirmed", (contact.person,), "address"))
    elif heard.typed:
        learned = Learned()
    elif not preferences.may_learn(home, heard.needs_consent):
        learned = Learned(Verdict(reason="not_allowed"))
    else:
        words = preferences.without_wake_word(home, heard.words)
        learned = learning.learn(home, words, heard.voiceprint, not heard.overheard, last)
        if learned.verdict.reason in ("no_voice", "two_speakers"):
            voice_counts.count_discarded(home)
    verdict = learned.verdict
    # With no voice to go by, one request follows from the last as typed ones do.
    is_voiceless = heard.typed or verdict.reason in ("not_allowed", "pin", "no_pin")

    same = _same_speaker(before, is_voiceless, learned) if before else 0.0
    secret = secrets.token_urlsafe(24)
    conversation = before.conversation if before and same >= _SAME_VOICE else new_id()
    run = (last.run + 1 if last else 1) if heard.overheard else 0
    now = Utterance(
        home.now, digest(secret), conversation, verdict.people, learned.sample, is_voiceless, learned.calls, run
    )
    # Silence is nobody's turn, so it interrupts nothing.
    if heard.words or heard.voiceprint:
        home.utterances.put(last_key, now, home.now + CONVERSATION_PAUSE)
    if not heard.overheard:
        previous, follows = before.observation if before else None, same >= _NOT_PLAINLY_ANOTHER
        observation = Observation(
            heard.device,
            verdict.state,
            verdict.reason,
            verdict.people,
            learned.sample,
            previous,
            follows,
            learned.unnamed,
            heard.sender[0] if heard.sender else None,
            heard.typed,
            heard.announces,
            heard.caller_id.number_of if heard.caller_id else None,
        )
        home.observations.put(digest(secret), observation, home.now + OBSERVATION_LIFE)
        home.send(SpokenTo(digest(secret), observation, _resembled(home, learned)))
        if heard.words or heard.voiceprint:
            home.utterances.put(last_directed_key, now, home.now + CONVERSATION_PAUSE)
    name = people.name_of(home, verdict.people[0]) if verdict.people else None
    speaker = Identity(verdict.state, name)
    trace = Trace(learned.sample, {last_key: last, last_directed_key: before}, answered)
    return Observed(secret, speaker, verdict.reason, conversation, home.now + OBSERVATION_LIFE, trace)


def note_question(home: Home, device: str) -> None:
    """Record that the device has asked a question. It is stored, since the answer may come to another server."""
    if asked := home.utterances.get(key := f"{device} answered"):
        home.utterances.put(key, replace(asked, drew_question=True), home.now + CONVERSATION_PAUSE)


def may_be_one_voice(home: Home, first: str | None, second: str | None) -> bool:
    """Whether an observation may be of the same speaker as an earlier one at its device."""
    earlier, later = (home.observations.get(digest(each or "")) for each in (first, second))
    if earlier is None or later is None:
        return False
    # Words with no voice to go by could be anybody's.
    return bool({*earlier.people} & {*later.people}) if later.people else later.follows and later.sample is not None


def _unlearn(home: Home, trace: Trace) -> None:
    """Or the same sound would count twice towards confirming a voice."""
    if trace.sample and trace.sample in home.samples:
        home.samples.delete(trace.sample)
    if trace.answered and (stored := home.samples.get(trace.answered.id)):
        cues = tuple(each for each in trace.answered.cues if each in stored.cues)
        home.samples.update(stored.id, replace(stored, cues=cues))
    for key, utterance in trace.utterances.items():
        if utterance:
            home.utterances.put(key, utterance, utterance.at + CONVERSATION_PAUSE)
        else:
            home.utterances.delete(key)


def _resembled(home: Home, learned: Learned) -> tuple[str, ...]:
    """Those whom an unconfirmed utterance sounds like, or whose name it gave or answered to. It grants them nothing."""
    sample, voices = home.samples.get(learned.sample or ""), learned.voices
    if learned.verdict.people or not (sample and voices):
        return ()
    shares = voices.shares[voices.rows[sample.id]]
    alike = [person for person, voice in voices.holders.items() if shares[voice] >= _RESEMBLES]
    named = [person for cue, person in sample.cues if cue in ("introduced", "announced", "contested", "answered")]
    return tuple(sorted({*sample.owners, *alike, *named}))


def _same_speaker(before: Utterance, is_voiceless: bool, learned: Learned) -> float:
    """The chance, from 0 to 1, that this is the speaker of the utterance before."""
    now = learned.verdict.people
    if before.people and now:
        return float(bool(set(before.people) & set(now)))
    if before.typed and is_voiceless and not before.people and not now:
        return 1.0
    chance = 0.5
    if learned.voices and learned.sample and before.sample:
        chance = learned.voices.same_voice(before.sample, learned.sample)
    # What a confirmed person was told must not pass to a voice that is only probably theirs.
    return min(chance, 0.5) if before.people else chance
