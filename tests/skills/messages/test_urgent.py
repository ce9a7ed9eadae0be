"""An urgent message calls its recipient, then tries their channel, and its sender is told what really happened."""

from dataclasses import replace

import pytest

from relaycore.household import channel_outbox, contacts, people
from relaycore.household.schedule import announcing
from relaycore.household.schedule.due_work import record_jobs
from relaycore.skills.messages import urgent
from tests.skills.messages.test_sentences import respond
from tests.support.processes import eventually

CALL = "Leo, I have an urgent message for you. Ask me for your messages."
LETTER = "Dad has left you an urgent message at home. Please get in touch, or ask for it there."


@pytest.mark.parametrize(
    ("words", "message", "is_urgent"),
    [
        ("Urgent: tell Leo to eat", "to eat", True),
        ("urgently tell leo to eat", "to eat", True),
        ("Send Leo an urgent message saying eat", "eat", True),
        ("tell leo to eat it's urgent", "to eat", True),
        ("Tell Leo to eat. It's important that he gets it now.", "to eat", True),
        ("Tell Leo to call urgently", "to call urgently", True),
        ("Tell Leo it's urgent", "it's urgent", True),
        ("Tell Leo it's not urgent", "it's not urgent", False),
        ("Tell Leo to call if it's urgent", "to call if it's urgent", False),
        ("Tell Leo urgent care is closed", "urgent care is closed", False),
        ("Tell Leo we urgently need milk", "we urgently need milk", False),
        ("Tell Leo it's nothing urgent", "it's nothing urgent", False),
    ],
)
def test_only_words_about_the_message_itself_make_it_urgent(words, message, is_urgent):
    arguments = respond(words).arguments
    assert (arguments["message"], arguments.get("urgent", False)) == (message, is_urgent)


class House:
    def __init__(self, family):
        self.family, self.say = family, family.say
        family.host.homes.policy = replace(family.host.homes.policy, channels={"sms": str})
        for name in ("Dad", "Leo", "Hannah"):
            family.apply(people.add, name, "adult" if name == "Dad" else "child")

    def give_phones(self, *names):
        for name in names:
            self.family.apply(contacts.set_address, self.family.apply(people.member, name), "sms", name)
        self.send()

    def wait(self, **duration):
        self.family.wait(**duration)
        for job in record_jobs(self.family.host.homes):
            self.family.portal.call(job.work, "home")

    def play(self):
        waiting = self.family.apply(announcing.waiting_for, "kitchen")
        for id_ in waiting:
            self.family.apply(announcing.note_played, id_, "kitchen")
        return [each.words for each in waiting.values()]

    def send(self, fails_for=None):
        tried = []
        while due := self.family.apply(channel_outbox.take_due):
            key, contact, text = due
            self.family.apply(channel_outbox.settle, key, contact.address != fails_for, contact.address == fails_for)
            tried.append((contact.address, text))
        return tried


@pytest.fixture
def house(make_family):
    return House(make_family(profile="demo", quiet_hours="08:00-10:00"))


def test_it_calls_in_quiet_hours_then_writes_and_the_sender_learns_each_step(house):
    house.give_phones("Dad", "Leo")
    house.say("Dad", "Tell Leo about the marzipan, it's urgent")
    assert house.send() == []
    assert (house.play(), house.send()) == ([CALL], [("Dad", "I called Leo aloud at 9:00 AM.")])
    house.wait(minutes=2)
    failed = "I tried Leo's phone at 9:02 AM, but the note didn't go through."
    assert (house.send(fails_for="Leo"), house.play()) == ([("Leo", LETTER), ("Dad", failed)], [failed])
    assert house.say("Dad", "Hello").reply.endswith(f"I called Leo aloud at 9:00 AM. {failed}")
    assert house.say("Dad", "Hello").passed_on == [] and "Leo" not in house.say("Dad", "Hello").reply
    house.wait(minutes=1)
    assert house.send()[1][1].startswith("I sent a note to Leo's phone at 9:03 AM")
    assert house.say("Hannah", "What is it?").reply == "I have an urgent message for Leo."
    assert house.say("Leo", "What is it?").reply == "This is urgent. Dad asked me to remind you about the marzipan."
    assert house.send() == [("Dad", "Leo heard your message at 9:03 AM.")]


def test_after_a_restart_with_no_room_and_no_channel_it_claims_neither(house, make_family):
    house.family.call("Dad", "leave_message", recipient="Leo", message="Come", urgent=True)
    again = House(make_family(profile="demo"))
    again.wait(minutes=3)
    assert again.say("Dad", "Did he get it?").reply == (
        "Leo hasn't heard your message yet. I couldn't call Leo aloud, because no room was connected. "
        "I have no phone or email for Leo, so you may want to try another way."
    )


@pytest.mark.parametrize("minutes", [0, 2])
@pytest.mark.parametrize(("who", "words"), [("Leo", "Hello"), ("Dad", "Cancel my message for Leo")])
def test_it_stops_when_it_is_heard_or_withdrawn(house, minutes, who, words):
    house.give_phones("Leo")
    house.say("Dad", "Tell Leo to come")
    house.say("Dad", "It's urgent")
    house.wait(minutes=minutes)
    house.say(who, words)
    assert CALL not in house.play()
    house.wait(minutes=5)
    assert (house.send(), house.family.apply(lambda home: len(home[urgent.ESCALATIONS]))) == ([], 0)


def test_a_held_one_calls_when_it_is_due_and_writes_only_to_those_who_have_not_heard(house):
    house.give_phones("Leo", "Hannah")
    house.say("Dad", "At noon, urgently tell the kids to come")
    assert house.play() == []
    house.wait(hours=3)
    assert house.play() == [f"Hannah and {CALL}"]
    house.say("Hannah", "Hello")
    house.wait(minutes=2)
    assert house.send() == [("Leo", LETTER)]


def test_past_the_days_limit_it_is_an_ordinary_message_and_says_so(house, monkeypatch):
    monkeypatch.setattr(urgent, "MOST_A_DAY", 0)
    assert house.say("Dad", "Urgently tell Leo to come").reply.endswith("and I won't call anybody.")
    assert (house.play(), house.say("Leo", "Hello").passed_on) == ([], [("Dad", "come")])


@pytest.mark.slow
def test_a_running_server_sends_the_note_and_only_then_says_so(twilio, make_hub):
    hub, numbers = make_hub().add_family(), {"Alex": "+12025550101", "Sam": "+12025550102"}
    for name, number in numbers.items():
        hub.apply(contacts.set_address, hub.apply(people.member, name), "sms", number)
    hub.say("Alex", "Tell Sam about the marzipan, it's urgent")
    hub.wait(minutes=2, seconds=1)
    eventually(lambda: any("I sent a note to Sam's phone" in each for each in twilio.to(numbers["Alex"])))
    assert twilio.to(numbers["Sam"])[-1] == LETTER.replace("Dad", "Alex")
    assert "no room was connected" in hub.say("Alex", "Hello")
