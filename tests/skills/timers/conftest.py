from datetime import timedelta

import pytest

from relaycore.household import people
from relaycore.household.schedule import due_work
from relaycore.skills.timers import storing
from tests.support.family import MORNING

_FAMILY = {"Mom": "adult", "Dad": "adult", "Leo": "child", "Hannah": "child"}


class Kitchen:
    """A household at nine on a Tuesday morning."""

    def __init__(self, hub, house):
        self.hub, self.homes, self.name, self.call, self._play = hub, hub.host.homes, house.name, house.call, house.play
        hub.now = self.homes.clocks[self.name] = MORNING
        self.apply(lambda home: [people.add(home, name, role) for name, role in _FAMILY.items()])

    def apply(self, rule, *arguments):
        return self.homes.apply(self.name, rule, *arguments)

    def play(self, script, **options):
        """As `house.play`, where "+5" lets five minutes pass. Gives the last reply, or what was then announced."""
        for step in script.split(" / "):
            said = self.wait(minutes=float(step)) if step[0] == "+" else self._play(step, **options).reply
        return said

    def wait(self, **duration):
        before = self.announcements()
        self.hub.now = self.homes.clocks[self.name] = self.hub.now + timedelta(**duration)
        job = next(each for each in due_work.record_jobs(self.homes) if each.name == storing.TIMERS.name)
        self.hub.portal.call(job.work, self.name)
        return " ".join(each.words for id_, each in self.announcements().items() if id_ not in before)

    def announcements(self):
        return self.apply(lambda home: dict(home.announcements.items()))

    def pending(self):
        return self.apply(storing.pending)


@pytest.fixture
def kitchen(shared_hub, house):
    return Kitchen(shared_hub, house)
