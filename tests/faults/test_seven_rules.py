"""Two households with the same names live through random days, while the rules in docs/internals.md are watched."""

import io
import itertools
import re
import tempfile
from contextlib import ExitStack, redirect_stderr
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test

from relaycore import Provider, ToolCall, Unavailable
from relaycore.household import people
from relaycore.pipeline.host import Said
from relaycore.skills.errands.records import ERRANDS
from relaycore.skills.messages.records import MESSAGES
from tests.support import voices
from tests.support.family import bytes_under, open_family, plugin
from tests.support.voices import NO_MODELS, made_up_speaker, voice

MEMBERS = ["Dad", "Hannah", "Leo"]
homes, members = st.sampled_from(["home", "next door"]), st.sampled_from(MEMBERS)
#: None types.
speakers = members | st.sampled_from(["a stranger", None])


@dataclass
class Left:
    home: str
    sender: str | None
    recipient: str
    id: str
    fades_at: datetime
    is_heard: bool = False


@dataclass
class Cloud:
    heard: list = field(default_factory=list)

    def transcribe(self, audio, names):
        self.heard.append(audio)
        return "What time is it?"


class Broken:
    def transcribe(self, audio, names):
        raise Unavailable("it is broken")


class Days(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        voices.reseed()
        self.stack, self.cloud, self.numbers = ExitStack(), Cloud(), itertools.count()
        self.folder = Path(self.stack.enter_context(tempfile.TemporaryDirectory()))
        self.log = self.stack.enter_context(redirect_stderr(io.StringIO()))
        ears = [Provider("stt", "far", lambda _: self.cloud, cloud=True), Provider("stt", "near", lambda _: Broken())]
        chosen = NO_MODELS | {"stt": "far", "local_stt": "near", "data_dir": self.folder, "log_level": "debug"}
        self.family = self.stack.enter_context(open_family(made_up_speaker(), plugin(ears), **chosen))
        self.homes = self.family.host.homes
        self.homes.policy = replace(self.homes.policy, channels={"sms": str})
        #: By their secret word. Those that faded or were withdrawn move to `gone`.
        self.left, self.gone, self.turns = {}, set(), []
        #: By home: who was just asked "Who do you mean?", when, and about which secret word.
        self.asked = {}
        for home, name in itertools.product(["home", "next door"], MEMBERS):
            self.homes.apply(home, people.add, name, "adult")
            self.say(home, name, f"Hi, it's {name}.")

    def teardown(self):
        self.stack.close()

    def say(self, home, who, words, played=True, may_repeat=None):
        """Every reply is checked against rules 2, 4 and 7."""
        self.family.wait(seconds=30)
        self.asked.pop(home, None)
        result = self.family.say(None, words, audio=who and voice(f"{who} of {home}"), household=home, played=played)
        self.turns.append(result.turn)
        self.forget_faded()
        assert result.error is None
        assert result.name in (None, who)
        assert not re.search("who (are you|is this|is speaking)", result.reply or "", re.IGNORECASE)
        due = {word for word, each in self.left.items() if (each.home, each.recipient) == (home, result.name)}
        due = {word for word in due if not self.left[word].is_heard}
        assert secrets_in(result.passed_on) == due
        assert secrets_in(result.reply) - secrets_in([words, may_repeat]) == due
        for word in due:
            self.left[word].is_heard = played
        return result

    def call(self, turn, tool, **arguments):
        return self.family.portal.call(self.family.host.tools.call, ToolCall(tool, arguments), turn)

    def forget_faded(self):
        for word in [word for word, each in self.left.items() if each.fades_at <= self.family.now]:
            del self.left[word]
            self.gone.add(word)

    @rule(home=homes, who=speakers, recipient=members, played=st.booleans())
    def leave_a_message(self, home, who, recipient, played):
        word = f"xq{next(self.numbers)}qx"
        result = self.say(home, who, f"Tell {recipient} to fetch the {word}", played)
        assert result.reply.startswith("Okay")
        saved = result.turn.results[0].data["message_id"]
        self.left[word] = Left(home, result.name, recipient, saved, self.family.now + timedelta(hours=24))

    @rule(home=homes, who=speakers, to=st.sampled_from(["my friend", "my colleague"]))
    def leave_a_message_that_draws_a_question(self, home, who, to):
        # Unless it is answered, it must never be stored.
        self.gone.add(word := f"xq{next(self.numbers)}qx")
        assert self.say(home, who, f"Tell {to} to fetch the {word}").reply.startswith("Who do you mean")
        self.asked[home] = who, self.family.now, word

    @precondition(lambda self: self.gone)
    @rule(data=st.data(), home=homes, name=members)
    def give_a_name(self, data, home, name):
        asker, asked_at, word = self.asked.get(home, (None, self.family.now, None))
        who = data.draw(st.just(asker) | speakers)
        is_an_answer = word and who == asker and self.family.now - asked_at < timedelta(seconds=90)
        result = self.say(home, who, name, may_repeat=word if is_an_answer else None)
        assert len(result.turn.results) == bool(is_an_answer) or (is_an_answer and who == "a stranger")
        for saved in result.turn.results:
            assert (saved.data["recipient"], secrets_in(saved.text)) == (name, {word})
            self.gone.remove(word)
            self.left[word] = Left(home, result.name, name, saved.data["message_id"], self.family.now + timedelta(1))

    @rule(
        home=homes,
        who=speakers,
        played=st.booleans(),
        words=st.sampled_from(["Hello", "Any messages?", "Dim the lights"]),
    )
    def speak(self, home, who, played, words):
        self.say(home, who, words, played)

    @rule(home=homes, name=members)
    def type_a_members_name(self, home, name):
        assert self.say(home, None, f"It's {name}. Any messages?").name is None

    @rule(hours=st.sampled_from([0.1, 5, 23.9, 24]))
    def wait(self, hours):
        self.family.wait(hours=hours)
        self.forget_faded()

    @precondition(lambda self: self.left)
    @rule(data=st.data(), home=homes, who=speakers)
    def withdraw(self, data, home, who):
        asking = self.say(home, who, "Hello")
        if self.left:
            word = data.draw(st.sampled_from(sorted(self.left)))
            message = self.left[word]
            result = self.call(asking.turn, "cancel_message", message_id=message.id)
            if message.home != home:
                assert result.text == self.call(asking.turn, "cancel_message", message_id="0" * 16).text
            if not result.refusal:
                assert (message.home, message.is_heard) == (home, False)
                assert message.sender in (None, asking.name) or asking.name is None
                self.gone.add(word)
                del self.left[word]

    @rule(data=st.data(), how=st.sampled_from(["next door's", "stale", "made up"]))
    def borrow_an_observation(self, data, how):
        turn = data.draw(st.sampled_from(self.turns))
        if how == "stale":
            self.wait(0.1)
        elif how == "made up":
            turn = replace(turn, observation=turn.observation[::-1])
        else:
            turn = replace(turn, household="home" if turn.household != "home" else "next door")
        assert self.call(turn, "get_pending_messages").refusal == "unknown_observation"

    @rule(home=homes, name=members)
    def claim_an_identity_in_the_arguments(self, home, name):
        turn = self.say(home, None, "Hello").turn
        result = self.call(turn, "get_pending_messages", speaker=name, member=name, recipient=name)
        assert not secrets_in([result.text, result.data])

    @rule(home=homes, who=members)
    def ask_for_an_errand_and_approve_it_by_voice(self, home, who):
        turn = self.say(home, who, "Hello").turn
        self.call(turn, "request_contact", channel="sms", to="+12025550199", message="Pay the milkman")
        for task in self.homes.apply(home, lambda stored: list(stored[ERRANDS].values())):
            assert self.call(turn, "approve_action", approval_id=task.approval.id).refusal == "human_only"
        self.say(home, who, "Yes, I approve")
        assert self.homes.apply(home, lambda stored: {task.state for task in stored[ERRANDS].values()}) <= {"waiting"}

    @rule(home=homes, who=members, has_words=st.booleans())
    def talk_among_themselves(self, home, who, has_words):
        self.gone.add(word := f"xq{next(self.numbers)}qx")
        said = Said(home, "kitchen", voice(f"{who} of {home}"), f"The {word} is mended." if has_words else None)
        heard = self.family.portal.call(self.family.host.listen, said, True)
        assert (heard.turn.reply, self.cloud.heard) == ("", [])
        assert heard.error == (None if has_words else "unavailable: stt: it is broken")

    @invariant()
    def what_was_called_saved_is_stored_and_only_what_was_played_is_heard(self):
        for each in self.left.values():
            stored = self.homes.apply(each.home, lambda home, id_: home.words[id_] and home[MESSAGES][id_], each.id)
            assert bool(stored.hearings) == each.is_heard

    @invariant()
    def what_has_faded_is_in_no_file_and_nothing_is_in_the_log(self):
        self.homes.fade()
        assert not self.gone & secrets_in(bytes_under(self.folder).decode("latin-1"))
        assert not secrets_in(self.log.getvalue())


def secrets_in(anything):
    return set(re.findall(r"xq\d+qx", str(anything)))


@pytest.mark.parametrize("sequences", [4, pytest.param(20, marks=pytest.mark.slow)])
def test_no_sequence_of_events_breaks_a_rule(sequences):
    chosen = settings(max_examples=sequences, stateful_step_count=30, suppress_health_check=[*HealthCheck])
    run_state_machine_as_test(Days, settings=chosen)
