from datetime import UTC, datetime, timedelta
from itertools import count

import pytest

from relaycore.household import people
from relaycore.household.schedule.due_work import next_due, record_jobs
from tests.support.family import open_family

ROLES = {"Ada": "adult", "Ben": "adult", "Cleo": "child", "Dev": "child"}
_numbers = count()


class House:
    """A household of its own on a hub that others may share. It begins on Tuesday 2 March 2027, at 7:20 AM."""

    def __init__(self, family, name=None):
        self.family, self.homes, self.name = family, family.host.homes, name or f"home{next(_numbers)}"
        self.now = datetime(2027, 3, 2, 7, 20, tzinfo=UTC)
        if not self.apply(people.all_names):
            self.apply(lambda home: [people.add(home, *each) for each in ROLES.items()])

    def apply(self, rule, *arguments):
        self.homes.clocks[self.name] = self.family.now = self.now
        return self.homes.apply(self.name, rule, *arguments)

    def say(self, turns, **options):
        """Takes turns split by " / ", and gives the last reply. Ada speaks unless one begins "Dev: " or "?: "."""
        for turn in turns.split(" / "):
            who, _, words = turn.rpartition(": ")
            self.family.now = self.now
            outcome = self.family.say(None if who == "?" else who or "Ada", words, household=self.name, **options)
            assert outcome.error is None
        return outcome.reply

    def call(self, who, tool, **arguments):
        self.family.now = self.now
        return self.family.call(who, tool, household=self.name, **arguments)

    def wait(self, until, *, is_off=False):
        """Until a day and a time, such as "05T17:00". Gives what was announced. If `is_off`, the hub starts then."""
        jobs, said = [each for each in record_jobs(self.homes) if each.name.startswith("reminder")], {}
        end = until if isinstance(until, datetime) else datetime.fromisoformat(f"2027-03-{until}Z")
        earlier = self.apply(lambda home: set(home.announcements))
        while self.now < end:
            self.now = end if is_off else min(self.apply(next_due, jobs, self.now) or end, end)
            self.apply(lambda home: None)
            for job in jobs:
                self.family.portal.call(job.work, self.name)
            said |= self.apply(lambda home: {key: each.words for key, each in home.announcements.items()})
        return [words for key, words in said.items() if key not in earlier]

    def later(self, **length):
        return self.wait(self.now + timedelta(**length))


@pytest.fixture(scope="package")
def hub(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reminders")
    with open_family(profile="demo", data_dir=folder, config_dir=folder, default_timezone="UTC") as family:
        yield family


@pytest.fixture
def house(hub):
    return House(hub)


@pytest.fixture
def house_on():
    """For a test that needs a hub of its own."""
    return lambda family: House(family, "home")
