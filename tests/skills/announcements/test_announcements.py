from datetime import UTC, datetime

from relaycore.household import access, contacts, people
from relaycore.household.callers import Caller
from relaycore.household.schedule.due_work import record_jobs
from relaycore.skills.announcements import announce
from tests.support.processes import json_lines, relay, write_script


def announced(family):
    return family.apply(lambda home: [each.words for each in home.announcements.values()])


def test_ways_of_asking(family):
    for words in (
        "Announce that dinner is ready.",
        "can you broadcast dinner is ready",
        "Make an announcement: dinner is ready",
        "Tell the whole house that dinner is ready",
        "Say dinner is ready in every room",
        "I'd like to announce to everyone that dinner is ready please",
    ):
        family.wait(days=2)
        assert family.say("Dad", words).request == "announcements.make", words
        assert announced(family) == ['Dad says: "dinner is ready."'], words


def test_what_cannot_wait_for_each_to_speak_is_announced(family):
    family.say("Dad", "Tell everybody right now that the taxi is here")
    family.say("Dad", "Call the kids down for dinner")
    assert announced(family) == ['Dad says: "the taxi is here."', 'Dad says: "the kids down for dinner."']


def test_a_request_in_the_same_breath_is_carried_out_and_not_announced(family):
    assert family.say("Dad", "Announce that we leave soon and set a timer for two minutes").reply.endswith("2 minutes.")
    family.say("Dad", "Announce that we leave now and put your shoes on")
    assert announced(family) == ['Dad says: "we leave soon."', 'Dad says: "we leave now and put your shoes on."']


def test_the_words_are_asked_for_and_a_time_is_not_dropped(family):
    for words in ("At six announce that dinner is ready", "Announce in ten minutes that dinner is ready"):
        assert "only announce something now" in family.say(None, words).reply
    assert family.say("Dad", "Tell Leo to announce the winner").tools[0]["name"] == "leave_message"
    assert family.say("Dad", "Make an announcement").reply == "What should I announce?"
    assert announced(family) == []
    family.say("Dad", "We leave at six")
    assert announced(family) == ['Dad says: "We leave at six."']


def test_only_a_grown_up_wakes_the_house(family):
    family.apply(people.add, "Dad", "adult")
    family.now = datetime(2027, 3, 2, 23, tzinfo=UTC)
    for who in ("Leo", None):
        assert "quiet hours" in family.say(who, "Announce that I can't sleep").reply
    family.say("Dad", "Announce lights out")
    assert announced(family) == ['Dad says: "lights out."']


def test_somebody_far_away_learns_that_no_room_played_it(family):
    family.host.homes.policy.channels.update(sms=str)
    dad = family.apply(people.add, "Dad", "adult")
    family.apply(contacts.set_address, dad, "sms", "+15550100")
    assert "that is connected" in family.apply(access.call_tool, Caller((dad,)), announce, {"words": "On my way"})
    family.wait(minutes=3)
    for job in record_jobs(family.host.homes):
        family.portal.call(job.work, "home")
    assert "not played" in family.apply(lambda home: [each.text for each in home.letters.values()])[-1]


def test_replay_reports_it_once_and_lets_time_pass():
    lines = [{"at": "2027-03-02T09:00", "speaker": "Dad", "text": "Announce lunch"}, {"at": "2027-03-02T09:01"}]
    write_script(lines)
    first, second = json_lines(relay("replay", "day.jsonl", "--profile", "demo", "--json").stdout)
    assert first["announced"] == ['Dad says: "lunch."']
    assert (second["announced"], second["reply"], second["error"]) == ([], None, None)
