"""Phoning the house, against a stand-in for Twilio's Media Streams."""

import re
import time
from contextlib import contextmanager

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from benchmarks.speech import spoken
from relaycore import Provider
from relaycore.errors import Refusal
from relaycore.household import contacts, erasure, people, pins, preferences
from relaycore.household.kinds import PINS
from relaycore.pipeline.turn_ending import TurnEnding
from relaycore.rooms import responder
from relaycore.rooms.call_room import CallRoom
from relaycore.server.calls import call
from relaycore.server.calls.connection import Connection
from relaycore.skills.messages.records import MESSAGES
from tests.server.channels.test_address_faults import fault_of, told, with_addresses
from tests.stand_ins.service import words_in
from tests.stand_ins.twilio_voice import VOICE_URL, dial, ring
from tests.support.processes import eventually, relay
from tests.support.rooms import HUMMED, hum, hummed, silence

GRANDMA, JORDAN = "+12025550101", "+12025550102"
FAMILY = {"Jordan": "adult", "Sam": "child", "Grandma": "adult", "Grandpa": "adult"}


@pytest.fixture(autouse=True)
def takes_calls(twilio, monkeypatch):
    monkeypatch.setenv("FR_OPTIONS__TWILIO__VOICE_URL", VOICE_URL)


class Home:
    """A hub whose models are stand-ins, with the text of all that it has begun to play on a call."""

    def __init__(self, hub, played):
        self.hub, self.played = hub, played

    def pin(self, name):
        return self.hub.apply(lambda home: pins.make(home, people.member(home, name)))

    def messages(self):
        return self.hub.apply(lambda home: list(home[MESSAGES].values()))

    def leave(self, recipient, message):
        self.hub.agent("Jordan")("leave_message", recipient=recipient, message=message)

    def hears(self, caller):
        caller.receive()
        text = self.played[-1]
        caller.play_out()
        return text

    def asks(self, caller, words):
        caller.say(silence(1.5), hum("Grandma", words, highest=3400), silence(2))
        return self.hears(caller)

    @contextmanager
    def call(self, pin=None):
        with dial(self.hub, GRANDMA) as caller:
            assert "I am an AI" in self.hears(caller)
            assert "key in your PIN" in self.hears(caller)
            if pin:
                caller.press(pin)
                assert "Thank you" in self.hears(caller)
            yield caller
            caller.hang_up()


class Undecided:
    def completeness(self, audio):
        return 0.5


@pytest.fixture
def end_of_turn():
    return "none"


@pytest.fixture
def home(make_hub, monkeypatch, end_of_turn):
    played, play = [], Connection.play
    monkeypatch.setattr(Connection, "play", lambda self, text, speech: played.append(text) or play(self, text, speech))
    monkeypatch.setattr(responder, "STALLS", {})
    monkeypatch.setattr(call, "QUIET_S", 60)
    models = hummed(Provider("end_of_turn", "undecided", lambda setup: Undecided()))
    hub = make_hub(models, profile="local", wake="none", end_of_turn=end_of_turn, overlap="none", **HUMMED)
    return Home(with_addresses(hub.add_family(family=FAMILY), "sms", Grandma=GRANDMA, Jordan=JORDAN), played)


@pytest.mark.models
@pytest.mark.slow
def test_through_relay_serve_a_grandparent_hears_a_message_and_leaves_one(serve, stand_in_models):
    for name, role in FAMILY.items():
        relay("members", "add", name, "--role", role, "--profile", "local")
    relay("members", "contact", "Grandma", "call", "202 555 0101", "--profile", "local")
    pin = relay("members", "pin", "Grandma", "--profile", "local").stdout.strip()
    server = serve("local")
    server.client().post("/turn", json={"text": "Tell Grandma that dinner is ready"})

    # Made before the call, since the house does not wait long for a quiet caller.
    request = spoken("kristin", "Tell Jordan that I will bring the cake.")

    def hears_until(*words):
        """Any one of them will do, since the recogniser misses some words that come down a telephone line."""
        heard = []
        for _ in range(4):
            heard.append(words_in(caller.listen().at_rate(16_000).to_pcm()).lower())
            if set(words) & set(re.findall(r"\w+", heard[-1])):
                return heard[-1]
        raise AssertionError(heard)

    with dial(server, GRANDMA) as caller:
        hears_until("ai", "person")
        caller.press(pin)
        hears_until("dinner", "ready")
        caller.say(silence(1.5), request, silence(2))
        assert "dinner" not in hears_until("bring", "cake")
        caller.hang_up()
    with server.client(server.token("--kind=agent", "--member=Jordan")) as jordan:
        news = jordan.post("/board/call", json={"name": "get_pending_messages", "arguments": {}}).json()
    assert [each["sender"] for each in news["structuredContent"]["messages"]] == ["Grandma"]
    assert not any(secret in server.log.read_text() for secret in (pin, "cake", GRANDMA))


def test_a_message_is_heard_only_when_its_mark_comes_back_uncleared(home):
    home.leave("Grandma", "the photos have come")
    pin = home.pin("Grandma")
    with home.call(pin) as caller:
        caller.receive()
        assert "photos" in home.played[-1]
        caller.say(silence(1), hum("Grandma", "Stop", highest=3400))
        caller.await_clear()
        caller.say(silence(2))
    with home.call(pin) as caller:
        caller.receive()
    assert not home.messages()[0].hearings
    with home.call(pin) as caller:
        assert "photos" in home.hears(caller)
        assert "Jordan" in home.asks(caller, "Reply that they are lovely")
    assert sorted(len(each.hearings) for each in home.messages()) == [0, 1]
    assert sum("photos" in each for each in home.played) == 3


def test_a_number_alone_can_leave_a_message_and_nothing_else(home):
    home.leave("Grandma", "the key is under the mat")
    home.hub.agent("Jordan")("add_to_list", items=["milk"])
    with home.call() as caller:
        for words in ("Do I have any messages?", "What's on the shopping list?", "Announce that the door is open",
                      "Set a timer for one minute", "Who am I?"):  # fmt: skip
            assert "I need your PIN" in home.asks(caller, words), words
        assert "came from this number" in home.asks(caller, "Hi, it's Grandma. Tell Sam to wait outside")
        assert "Sam" in home.asks(caller, "Tell Sam that I was wrong")
        assert "withdrawn" in home.asks(caller, "Cancel that")
    heard = home.hub.agent("Sam")("get_pending_messages")
    assert [each["sender"] for each in heard["messages"]] == [None]
    assert "someone who phoned from Grandma's number, and gave no PIN" in heard["text"]


@pytest.mark.parametrize("has_consent", [True, False])
def test_no_voice_is_learned_from_a_call(home, has_consent):
    home.hub.apply(preferences.set_consent, has_consent)
    with home.call(home.pin("Grandma")) as caller:
        home.hears(caller)
        assert "by your PIN" in home.asks(caller, "Hi, it's Grandma. Who am I?")
    assert not home.hub.apply(lambda home: list(home.samples))


def test_the_pin_says_who_is_calling_from_a_shared_phone(home):
    home.leave("Grandma", "the cake is a secret")
    home.leave("Grandpa", "the game is on")
    with home.call(home.pin("Grandpa")) as caller:
        assert "game" in (news := home.hears(caller)) and "cake" not in news


@pytest.mark.parametrize(
    ("end_of_turn", "pause", "saved"),
    [("none", 0.8, 1), ("none", 0.01, 0), ("undecided", 0.8, 1), ("undecided", 0.15, 0)],
)
def test_a_message_is_kept_if_its_caller_hangs_up_at_once_but_not_if_the_line_drops_in_it(home, pause, saved):
    with home.call() as caller:
        caller.say(silence(1.5), hum("Grandma", "Tell Sam to take the pills", highest=3400), silence(pause))
    assert len(home.messages()) == saved


@pytest.mark.parametrize("end_of_turn", ["undecided"])
def test_a_first_part_is_taken_back_if_the_line_drops_in_the_rest(home, monkeypatch):
    monkeypatch.setattr(TurnEnding, "pause_after", lambda *_: 0.15)
    with home.call() as caller:
        caller.say(silence(1.5), hum("Grandma", "Tell Sam to take the pills", highest=3400), silence(1.1))
        assert "pills" in home.hears(caller)
        caller.say(hum("Grandma", "but not the", highest=3400))
    assert not home.messages()


@pytest.mark.parametrize(("first", "reply"), [("Tell Sam to wait outside", "Sam"), ("Tell Sam", "withdrawn nothing")])
def test_cancel_that_after_the_pin_is_about_what_was_said_before_it(home, first, reply):
    home.hub.agent("Grandma")("leave_message", recipient="Jordan", message="the doctor is at ten")
    older, pin = home.messages(), home.pin("Grandma")
    with home.call() as caller:
        home.asks(caller, first)
        caller.press(pin)
        home.hears(caller), home.hears(caller)
        assert reply in home.asks(caller, "Cancel that")
        assert home.messages() == older
        assert "Jordan" in home.asks(caller, "Cancel my message to Jordan")
    assert not home.messages()


def test_a_number_alone_cannot_withdraw_what_another_call_left(home):
    with home.call() as caller:
        home.asks(caller, "Tell Sam to come home, it's urgent")
    with home.call() as caller:
        home.asks(caller, "Cancel that")
    assert [each.is_urgent for each in home.messages()] == [True]


def test_a_caller_who_is_not_understood_is_told_how_to_leave_a_message(home):
    with home.call() as caller:
        assert "say tell, then a name" in home.asks(caller, "Hi, it's Grandma, please call me back")


def test_a_hash_after_a_wrong_pin_does_not_cut_off_the_reply(home, monkeypatch):
    pin, hushes, hush = home.pin("Grandma"), [], CallRoom.hush
    monkeypatch.setattr(CallRoom, "hush", lambda room: hushes.append(room) or hush(room))
    with home.call() as caller:
        caller.press(f"{(int(pin) + 1) % 10**6:06}")
        caller.receive()
        hushes.clear()
        caller.press("#")
    assert "wrong" in home.played[-1] and not hushes


def test_wrong_pins_end_the_calls_tries_and_then_lock_the_number(home, twilio):
    pin = home.pin("Grandma")
    wrong = f"{(int(pin) + 1) % 10**6:06}"

    def replies_to(*typed):
        with home.call() as caller:
            return [caller.press(each) or home.hears(caller) for each in typed]

    first, _, last = replies_to(f"12*{wrong}", wrong, wrong + pin)
    assert "again" in first and "last try" in last and "Thank you" not in " ".join(home.played)
    assert "too many" in replies_to(wrong, wrong, pin)[-1]
    assert "faking" in fault_of(home.hub, GRANDMA, "sms") and told(lambda: twilio.to(JORDAN), "wrong PINs")
    assert "Thank you" in replies_to(home.pin("Grandma"))[0]


def test_guessing_a_little_each_day_is_stopped_too(home):
    pin, number = home.pin("Grandma"), home.hub.apply(contacts.with_address, GRANDMA)
    for _ in range(5):
        assert home.hub.apply(pins.holder, number, pin)
        assert not any(home.hub.apply(pins.holder, number, "wrong") for _ in range(3))
        home.hub.wait(days=2)
    with pytest.raises(Refusal):
        home.hub.apply(pins.holder, number, pin)


def test_a_pin_follows_a_merge_and_goes_with_its_member(home):
    pin, number = home.pin("Grandpa"), home.hub.apply(contacts.with_address, JORDAN)
    home.hub.apply(people.merge, "Grandma", "Grandpa")
    assert home.hub.apply(pins.holder, number, pin).name == "Grandma"
    home.hub.apply(lambda home: erasure.forget_member(home, people.member(home, "Grandma")))
    assert not home.hub.apply(lambda home: list(home[PINS]))


def test_an_emergency_on_the_phone_is_not_said_to_be_at_home(home, twilio):
    with home.call() as caller:
        assert "sending an alert" in home.asks(caller, "Help, I've fallen and I can't get up")
    [alert] = told(lambda: twilio.to(JORDAN), "Emergency")
    assert "phoned from Grandma's number" in alert and "at home" not in alert


def test_a_silent_caller_is_prompted_and_then_left(home, monkeypatch):
    monkeypatch.setattr(call, "QUIET_S", 0.1)
    with dial(home.hub, GRANDMA) as caller:
        assert ["Goodbye" in home.hears(caller) for _ in range(4)] == [False, False, False, True]
        with pytest.raises(ConnectionClosed):
            caller.receive()


def test_nothing_cuts_the_disclosure_short(home):
    with dial(home.hub, GRANDMA) as caller:
        caller.say(hum("Grandma", "What time is it?", highest=3400), silence(2))
        caller.press(home.pin("Grandma"))
        assert caller.listen().seconds == pytest.approx(1, abs=0.01)
        home.hears(caller)
        assert home.played[:2] == ["This is Family Relay. I am an AI, not a person.", "Thank you, Grandma."]


@pytest.mark.parametrize("number", ["+12025550199", "anonymous", '"><Say>'])
def test_a_stranger_is_told_why_and_is_not_listened_to(home, number):
    with dial(home.hub, number, suffix="/") as caller:
        caller.say(hum("Dad", "Tell Sam to come outside", highest=3400), silence(2))
        assert "an AI" in home.hears(caller) and "only take calls" in home.hears(caller)
    assert not home.messages()


def test_a_third_call_at_once_is_asked_to_try_again(home):
    with home.call(), home.call(), dial(home.hub, JORDAN) as caller:
        assert [home.hears(caller) for _ in range(2)][-1].startswith("I can't take your call")


def test_what_twilio_has_not_signed_is_refused(home, monkeypatch):
    assert ring(home.hub, GRANDMA, token="another").status_code == 403
    with pytest.raises(InvalidStatus), dial(home.hub, GRANDMA, token="another"):
        pass
    now = time.time()
    for forged in ({"number": GRANDMA}, {"until": str(round(now + 999))}, {"seal": "é"}):
        with pytest.raises(ConnectionClosed), dial(home.hub, JORDAN, **forged) as caller:
            caller.receive()
    monkeypatch.setattr("relay_channels.twilio_streams._TICKET_LIFE", -5)
    with pytest.raises(ConnectionClosed), dial(home.hub, JORDAN) as caller:
        caller.receive()


def test_a_message_that_cannot_be_read_ends_the_call_and_loses_nothing(home):
    home.leave("Grandma", "the photos have come")
    pin = home.pin("Grandma")
    with pytest.raises(ConnectionClosed), home.call(pin) as caller:
        caller.receive()
        caller.socket.send('{"event": "media", "media": null}')
        caller.receive()
    with home.call(pin) as caller:
        assert "photos" in home.hears(caller)
    eventually(lambda: home.messages()[0].hearings)


def test_a_hub_without_models_says_so(make_hub):
    response = ring(make_hub(), GRANDMA)
    assert response.status_code == 503 and "no models" in response.text


@pytest.mark.parametrize(
    ("url", "state"),
    [
        (VOICE_URL, "telephone twilio yes"),
        ("", "it needs FR_OPTIONS__TWILIO__VOICE_URL"),
        ("http://relay.test/calls/twilio", "must begin with https://"),
        ("https://relay.test/channels/sms", "end in /calls/twilio"),
    ],
)
def test_relay_providers_gives_its_state(monkeypatch, url, state):
    monkeypatch.setenv("FR_OPTIONS__TWILIO__VOICE_URL", url)
    assert state in " ".join(relay("providers").stdout.split())
