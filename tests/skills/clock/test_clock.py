"""The time and the date, here and elsewhere. An unknown place is never answered with the time at home."""

from datetime import datetime
from zoneinfo import ZoneInfo, available_timezones

import pytest

from relaycore import Prompt
from relaycore.language.grammar.responder import Sentences
from relaycore.skills.clock import places
from relaycore.values import Exchange

#: A Tuesday, before summer time.
NOW = datetime(2027, 3, 2, 7, 0, tzinfo=ZoneInfo("America/New_York"))


@pytest.fixture
def talk(shared_hub):
    """The reply to the last of some lines that are said one after another."""
    sentences = Sentences(shared_hub.host.skills.grammar)

    def last_reply(lines, now=NOW):
        history = ()
        for words in lines.split(" / "):
            reply = sentences.respond(Prompt(words, now, names=("Ben",), history=history))
            history += (Exchange(words, (), reply or ""),)
        return reply

    return last_reply


def test_other_days(talk):
    expected = {
        "what'll the date be in 9 days": "In 9 days it will be Thursday, March 11.",
        "And what's tomorrow's date then?": "Tomorrow is Wednesday, March 3.",
        "please tell us tomorrow's date": "Tomorrow is Wednesday, March 3.",
        "um what's the day today": "It's Tuesday, March 2.",
        "what day is March 20th": "March 20 is a Saturday.",
        "what day was July 4th 1776": "July 4, 1776 was a Thursday.",
        "what's the date on friday": "Friday is March 5.",
        "when's Mother's Day?": "Mother's Day is on Sunday, May 9. That's the US date.",
        "what day is February 30th": "I can't find that day on the calendar.",
        "is today Friday": "No. It's Tuesday, March 2.",
        "is Christmas on a Saturday": "Yes. Christmas is on Saturday, December 25.",
        "what month are we in": "It's March.",
        "how many days does February have": "February 2027 has 28 days.",
        "is it a leap year": "2027 isn't a leap year. The next is 2028.",
        "how many sleeps till Christmas": "It's 298 sleeps until Saturday, December 25.",
        "how many weeks until Easter": "It's 3 weeks and 5 days until Sunday, March 28.",
        "how long since New Year's Day": "It's been 60 days since Friday, January 1.",
        "how many days are left in the year": "It's 304 days until Friday, December 31.",
        "how many days from March 5 to April 10": "It's 36 days from March 5 to April 10.",
        "what's 20 minutes after 6:50": "20 minutes after 6:50 is 7:10.",
        "what time is 3 hours before 1 pm": "3 hours before 1:00 PM is 10:00 AM.",
        "when do the clocks change": "The clocks next go forward 1 hour, early on Sunday, March 14.",
        "when do the clocks go back": "The clocks next go back 1 hour, early on Sunday, November 7.",
        "how long until six": "That's in 11 hours, at 6:00 PM.",
        "how long until 7 am on March 15th": "That's in 12 days and 23 hours, on Monday, March 15 at 7:00 AM.",
        "what time will it be in 40 minutes": "In 40 minutes it will be 7:40 AM.",
        "what's the date / and the day after tomorrow?": "The day after tomorrow is Thursday, March 4.",
    }
    assert {words: talk(words) for words in expected} == expected
    assert talk("what's the date tomorrow", NOW.replace(hour=1)) == "Tomorrow is Wednesday, March 3."


def test_other_places(talk):
    expected = {
        "In Lima, what time is it?": "It's 7:00 AM in Lima.",
        "what's the time in Oslo and Lima": "It's 1:00 PM in Oslo. It's 7:00 AM in Lima.",
        "is it night time in Perth": "It's 8:00 PM in Perth.",
        "when do the clocks change in Japan": "The clocks in Japan don't change in the coming year.",
        "time in nepal": "It's 5:45 PM in Nepal.",
        "what's the time in Auckland": "It's 1:00 AM on Wednesday in Auckland.",
        "what day is it in Auckland": "It's Wednesday, March 3 in Auckland.",
        "what's the time pacific time": "It's 4:00 AM Pacific time.",
        "what's the time in Paris, Texas": "It's 6:00 AM in most of Texas.",
        "what's the time in El Paso Texas": "It's 5:00 AM in El Paso.",
        "what's the time in Seattle Washington": "It's 4:00 AM in Seattle.",
        "what's the time in New Mexico": "It's 5:00 AM in New Mexico.",
        "what's the time in Narnia": "I don't know the time zone of Narnia. "
        "Try a big city near it, or its state or country.",
        "what's the time in Australia": "Australia has more than one time zone. Which city?",
        "what's the time in Australia / Perth": "It's 8:00 PM in Perth.",
        "what's the time / and in Oslo?": "It's 1:00 PM in Oslo.",
        "how far ahead is Mumbai": "Mumbai is 10 hours and 30 minutes ahead of us.",
        "what's the time difference between Denver and Dublin": "Denver is 7 hours behind Dublin.",
        "what time zone is Omaha in": "Omaha is on Central time. It's 6:00 AM in Omaha.",
        "when it's 3 pm here what time is it in London": "When it's 3:00 PM here, it's 8:00 PM in London.",
        "what's 3 am London time": "When it's 3:00 AM in London, it's 10:00 PM the day before here.",
        "noon in Canada is what in Rome / Calgary": "When it's 12:00 PM in Calgary, it's 8:00 PM in Rome.",
    }
    assert {words: talk(words) for words in expected} == expected
    # For two weeks, summer time has begun on only one side.
    assert talk("how far ahead is London", NOW.replace(day=20)) == "London is 4 hours ahead of us."


def test_a_question_about_something_else_is_not_for_the_clock(talk):
    others = [
        "what time is dinner",
        "what time is the game tomorrow",
        "what day is my birthday",
        "what time",
        "dinner time",
    ]
    others += ["what time was it", "what's on tomorrow", "how long until dinner", "it's Friday", "I need time"]
    others += ["what's the time / and in the fridge", "what time is it at Ben's"]
    assert {words: talk(words) for words in others} == dict.fromkeys(others)


def test_every_listed_place_has_a_real_zone():
    assert {zone for place in places._places().values() for zone in place.zones} <= available_timezones()


def test_the_tools_answer_and_refuse(family):
    family.now = NOW
    converted = family.call("Ada", "get_time", place="Tokyo", at="15:00", at_place="London")
    assert converted.text == "When it's 3:00 PM in London, it's 12:00 AM the next day in Tokyo."
    assert family.call("Ada", "get_date", day="2027-03-20").text == "March 20 is a Saturday."
    assert family.call("Ada", "count_days", day="Easter").text == "It's 26 days until Sunday, March 28."
    refused = [
        family.call("Ada", "get_time", place="Narnia"),
        family.call("Ada", "get_time", place="Russia"),
        family.call("Ada", "get_time", place="Rome", at="25:00"),
        family.call("Ada", "count_days", day="in 99999 years"),
    ]
    assert [each.refusal for each in refused] == ["unknown_place", "ask_city", "unclear_time", "unclear_day"]
    assert family.say("Ada", "I left my watch upstairs what's the time in Oslo").reply == "It's 1:00 PM in Oslo."
