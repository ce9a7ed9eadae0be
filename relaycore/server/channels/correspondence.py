"""Sends the queued receipts and approval requests over channels, and answers what members send in."""

from collections import defaultdict
from contextlib import suppress
from datetime import timedelta
from functools import partial

import anyio
import anyio.to_thread
import structlog

from relaycore.errors import BadInput, safe_to_show
from relaycore.household import channel_outbox, contacts
from relaycore.household.kinds import LETTERS
from relaycore.household.people import contact_faults
from relaycore.household.schedule.alarm import logging_failure, repeat
from relaycore.household.schedule.due_work import DueJob, keep_up
from relaycore.language.grammar.questions import WHOLE
from relaycore.language.pack import Language
from relaycore.language.sentence import Sentence
from relaycore.pipeline.channels import Channels, in_time
from relaycore.pipeline.host import Host, Said
from relaycore.protocols import Mailbox
from relaycore.turn import Turn
from relaycore.values import Arrival, Letter, Report

log = structlog.get_logger()

#: Seconds between two looks into a mailbox.
_COLLECT_S = 10
#: A request that is older has been held up. It allows for a few failed looks, and for clocks that differ a little.
_LATE = timedelta(minutes=5)


class Correspondence:
    def __init__(self, host: Host, channels: Channels) -> None:
        self.channels, self._host, self._homes = channels, host, host.homes
        self._collecting: defaultdict[str, anyio.Lock] = defaultdict(anyio.Lock)

    async def run(self) -> None:
        """Until cancelled."""
        async with anyio.create_task_group() as tasks:
            # Each on its own, so that one which is down holds up no other.
            for name, channel in self.channels.working.items():
                if isinstance(channel, Mailbox):
                    tasks.start_soon(repeat, f"{name} mailbox", partial(self._collect, name, channel), _COLLECT_S)
            if self.channels.working:
                await keep_up(self._homes, DueJob("letters", LETTERS, lambda letter: letter.due, self.send_due))

    async def send_due(self, household: str) -> None:
        subject = self._homes.policy.language.say("letter_subject")
        while due := await self._homes.run(household, channel_outbox.take_due):
            key, contact, text = due
            error = await self._try_to_send(household, contact.channel, Letter(contact.address, subject, text))
            may_retry = error is not None and not isinstance(error, BadInput)
            await self._homes.run(household, channel_outbox.settle, key, error is None, may_retry)

    async def _collect(self, name: str, mailbox: Mailbox) -> None:
        async with self._collecting[name]:
            arrivals = iter(await in_time(mailbox.collect))
            while arrival := await in_time(partial(next, arrivals, None)):
                if not await self.take(name, arrival) and hasattr(mailbox, "set_aside"):
                    await in_time(partial(mailbox.set_aside, arrival))

    async def take_posted(self, name: str, arrival: Arrival | Report) -> None:
        """An earlier post may have been lost, so a channel's mailbox is emptied first, in order."""
        channel = self.channels.working[name]
        if isinstance(arrival, Report) or not isinstance(channel, Mailbox):
            await self.take(name, arrival)
            return
        with logging_failure(f"{name} mailbox"):
            await self._collect(name, channel)
            # It is a repeat by now, unless the mailbox leaves out what was posted.
            async with self._collecting[name]:
                await self.take(name, arrival)

    async def take(self, channel: str, arrival: Arrival | Report) -> bool:
        """Deal with what a channel has received. False if it is a request that will get no answer."""
        address = arrival.address
        with suppress(BadInput):
            address = self.channels.working[channel].address(address)
        households = await anyio.to_thread.run_sync(self._households_with, channel, address)
        # If several know the address, it could be writing to any of them.
        household = households[0] if len(households) == 1 else None
        if isinstance(arrival, Report):
            log.warning("address_reported", channel=channel, state=arrival.state, is_a_members=bool(household))
            if household:
                fault = None if arrival.state == "resubscribed" else arrival.state
                await self._note(household, channel, address, fault)
            return True
        if not household:
            # A stranger gets nothing, since even a refusal would show that somebody is there.
            log.warning("arrival_ignored", channel=channel, reason="its address is not one member's")
            await self._pass_over(households, channel, arrival)
            return False
        if not self._offers_retries(channel) and await self._homes.run(
            household, contacts.was_unknown_at, channel, address, arrival.written_at
        ):
            log.info("arrival_ignored", channel=channel, reason="it was written before its address was added")
            return False
        verdict = await self._homes.run(household, contacts.admit, channel, address, arrival.id)
        if verdict == "new":
            await self._answer(household, channel, address, arrival)
            return True
        log.info("arrival_ignored", channel=channel, reason=verdict)
        if verdict == "too_many":
            await self._note(household, channel, address, verdict)
            await self._pass_over([household], channel, arrival)
        return verdict == "repeat"

    def _offers_retries(self, channel: str) -> bool:
        """Whether it sets aside what gets no answer, and so gives that again only if somebody asks it to."""
        return hasattr(self.channels.working[channel], "set_aside")

    async def _pass_over(self, households: list[str], channel: str, arrival: Arrival) -> None:
        """A mailbox may give it again after a restart, when the reason for ignoring it has gone."""
        if isinstance(self.channels.working[channel], Mailbox) and not self._offers_retries(channel):
            for each in households:
                await self._homes.run(each, contacts.pass_over, channel, arrival.id)

    async def _answer(self, household: str, channel: str, address: str, arrival: Arrival) -> None:
        language = self._homes.policy.language
        is_late = arrival.written_at is not None and self._homes.now(household) - arrival.written_at > _LATE
        device = channel_outbox.key_of(channel, address)
        said = Said(household, device, words=arrival.text, sender=(channel, address), is_late=is_late)
        try:
            turn = (await self._host.answer(said, aloud=False)).turn
            reply = turn.reply if _was_understood(turn, language) else language.say("letter_not_understood")
        except BadInput as error:
            reply = language.say("letter_refused", why=error)
        subject = arrival.subject.removeprefix(language.replies["letter_reply_prefix"])
        subject = language.say("letter_reply", subject=subject or language.say("letter_subject"))
        # It is not queued, since it may read a message back, and so must not be stored.
        await self._try_to_send(household, channel, Letter(address, subject, reply, arrival.id))

    def _households_with(self, channel: str, address: str) -> list[str]:
        homes = self._homes
        return [name for name in homes.store.households("contact") if homes.apply(name, contacts.at, channel, address)]

    async def _try_to_send(self, household: str, channel: str, letter: Letter) -> Exception | None:
        """Send a letter, and give the error if that failed."""
        # Asked first, since a success says nothing of a fault that is reported meanwhile.
        was_blocked = await self._homes.run(household, contact_faults.is_blocked, channel, letter.address)
        try:
            await self.channels.send(channel, letter)
        except Exception as error:
            log.warning("letter_not_sent", channel=channel, reason=str(safe_to_show(error)))
            if isinstance(error, BadInput):
                fault = error.code if error.code in contact_faults.SENDING else "refused"
                await self._note(household, channel, letter.address, fault)
            return error
        if was_blocked:
            await self._note(household, channel, letter.address, None)
        return None

    async def _note(self, household: str, channel: str, address: str, fault: str | None) -> None:
        """Record an address's fault or, for None, that it can be reached."""
        if fault:
            await self._homes.run(household, contact_faults.record, channel, address, fault)
        else:
            await self._homes.run(household, contact_faults.clear, channel, address)


def _was_understood(turn: Turn, language: Language) -> bool:
    """Not a yes that did nothing, since its sender may think that it has approved an errand."""
    is_a_yes = Sentence(turn.words or "", (), language).match(WHOLE("<affirms>"))
    is_idle = is_a_yes and not turn.results and not turn.answer.endswith("?")
    return bool(turn.reply) and not turn.reply.startswith(language.say("cannot")) and not is_idle
