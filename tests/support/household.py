"""A real home with made-up voices, whose members also sign in to the board."""

import numpy as np

from relaycore.household import access, people, preferences
from relaycore.household.callers import Caller
from tests.support.voices import timbre, voice

TIME = "What time is it?"


def like(name, likeness, other="a cold"):
    """A timbre with this cosine to the named one."""
    own, rest = timbre(name), timbre(other)
    rest = rest - (rest @ own) * own
    return likeness * own + np.sqrt(1 - likeness**2) * rest / np.linalg.norm(rest)


class Household:
    def __init__(self, family):
        self.family = family
        family.apply(preferences.set_consent, True)
        for name, role in {"Dad": "adult", "Hannah": "child", "Leo": "child", "Robin": "helper"}.items():
            family.apply(people.add, name, role)
        self.meet("Dad")

    def say(self, who, words=TIME, after=5, **options):
        self.family.wait(minutes=after)
        return self.family.say(None, words, audio=voice(who), **options)

    def meet(self, *names):
        for name in names:
            assert [self.say(name, words).name for words in (f"Hi, it's {name}.", TIME, TIME)] == [name] * 3

    def id_of(self, name):
        return name and self.family.apply(people.member, name).id

    def tap(self, tool, by="Dad", **arguments):
        def call(home):
            caller = Caller((people.member(home, by),), is_signed_in=True)
            return access.call_tool(home, caller, home.skills.tools[tool], arguments)

        return self.family.apply(call)

    def turns(self):
        return self.tap("get_board").voices.turns

    def vouch(self, turn, name, **options):
        return self.tap("vouch_for_voice", sample_id=turn.sample_id, member_id=self.id_of(name), **options)

    def samples(self):
        return self.family.apply(lambda home: dict(home.samples.items()))
