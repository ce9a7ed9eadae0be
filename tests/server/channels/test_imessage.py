"""iMessage, against a stand-in for BlueBubbles."""

import time
from datetime import UTC, datetime, timedelta

import pytest

from relay_channels.bluebubbles import IMessages, Options
from relaycore import Arrival, BadInput, Letter, RelayError, Report, Setup, Unavailable
from relaycore.inputs import limits
from relaycore.skills.messages.records import MESSAGES
from relaycore.testing import ChannelContract
from tests.server.channels.test_address_faults import fault_of, told, with_addresses
from tests.stand_ins.bluebubbles import GROUP, PASSWORD, bluebubbles_stand_in
from tests.support.processes import eventually, relay, serving

ALEX, SAM = "+12025550101", "sam@icloud.test"


@pytest.fixture(autouse=True)
def mac(monkeypatch):
    with bluebubbles_stand_in() as service:
        for key, value in service.options.items():
            monkeypatch.setenv(f"FR_OPTIONS__IMESSAGE__{key.upper()}", value)
        yield service


@pytest.fixture
def channel(mac, tmp_path):
    return lambda **options: IMessages(Setup(Options(**mac.options | options), tmp_path))


def posted(channel, guid, event="new-message"):
    return channel.receive({}, f'{{"type": "{event}", "data": {{"guid": "{guid}", "text": "Forged"}}}}'.encode())


class TestConformance(ChannelContract):
    name, address = "imessage", "(202) 555-0101"

    @pytest.fixture(autouse=True)
    def load_anew(self):
        yield
        if "_instance" in vars(type(self)):
            del type(self)._instance


@pytest.mark.slow
def test_through_relay_serve_nothing_is_done_twice_and_nothing_is_lost_while_it_is_off(mac):
    relay("members", "add", "Alex", "--role", "adult", "--profile", "demo")
    relay("members", "contact", "Alex", "imessage", "202 555 0101", "--profile", "demo")
    with serving() as server:
        first = mac.store(ALEX, "Add milk to the shopping list")
        assert [mac.post(server, first).status_code for _ in range(2)] == [200, 200]
        told(lambda: mac.to(ALEX), "added milk")
        assert mac.post(server, first | {"guid": "FORGED"}).status_code == 403
    mac.store("+12025550199", "Add gin to the shopping list")
    mac.store(ALEX, "What's on the shopping list?")
    with serving() as server:
        assert told(lambda: mac.to(ALEX), "Shopping list has") == ["Shopping list has milk."]
        log = server.log.read_text()
    assert len([each for each in mac.to(ALEX) if "milk" in each]) == 2
    assert not mac.to("+12025550199") and "milk" not in log and "ss w" not in log


def test_it_carries_receipts_and_errands_and_shows_a_fault(mac, make_hub):
    hub = with_addresses(make_hub().add_family(), "imessage", Alex=ALEX, Sam=SAM)
    mac.post(hub, mac.store(ALEX, "Tell Jordan about the marzipan"))
    told(lambda: mac.to(ALEX), "I'll remind Jordan")
    hub.hear("Jordan")
    told(lambda: mac.to(ALEX), "heard")
    hub.say("Jordan", "Send Sam an iMessage saying the bus is late")
    told(lambda: mac.to(SAM), "the bus is late")
    mac.post(hub, mac.store(SAM, "Hello", isFromMe=True, error=22), "message-send-error")
    eventually(lambda: fault_of(hub, SAM, "imessage"))


@pytest.fixture
def hub(make_hub):
    """Alex's address has been known for two days."""
    hub, now = make_hub().add_family(), datetime.now(UTC)
    hub.host.homes.set_clock("home", now - timedelta(days=2))
    with_addresses(hub, "imessage", Alex=ALEX)
    hub.host.homes.set_clock("home", now)
    return hub


def waiting(hub):
    return hub.apply(lambda home: sorted(home.words[key].text for key in home[MESSAGES]))


def replies_to(mac, hub, *texts, hours_ago=0, address=ALEX):
    """Only the last is posted."""

    def replies():
        return [each for each in mac.to(address) if "address for Family Relay" not in each]

    before, written = len(replies()), round(1000 * (time.time() - 3600 * hours_ago))
    mac.post(hub, [mac.store(address, each, dateCreated=written) for each in texts][-1])
    eventually(lambda: len(replies()) >= before + len(texts))
    return replies()[before:]


def test_a_post_does_not_overtake_a_message_whose_post_was_lost(mac, hub):
    replies_to(mac, hub, "Tell Jordan about the marzipan")
    assert "Sam" in replies_to(mac, hub, "Tell Sam that the party is off", "Cancel that")[1]
    mac.post(hub, next(each for each in mac.messages if each["text"] == "Cancel that"))
    assert "milk" in replies_to(mac, hub, "Add milk to the shopping list")[0]
    assert waiting(hub) == ["about the marzipan"]


def test_a_late_request_is_refused_if_it_depends_on_when_it_was_written(mac, hub):
    hub.agent("Alex")("leave_message", recipient="Jordan", message="the doctor is at ten")
    timely = (
        "Cancel my last message",
        "Remind Sam in 20 minutes to take the pizza out",
        "Remind Sam tomorrow at 8 am to take the pills",
        "Remind me tomorrow to call the bank",
        "Announce that dinner is ready",
        "Set a timer for ten minutes",
        "Tell Sam to come home, it's urgent",
        "Add milk to the shopping list and announce that dinner is ready",
        "Tell Sam at 5 pm to feed the cat",
    )
    *refused, undone = replies_to(mac, hub, *timely, "Cancel that", hours_ago=20)
    assert [
        text for text, reply in zip(timely, refused, strict=True) if not reply.startswith("That reached me late")
    ] == []
    assert "withdrawn" not in undone and waiting(hub) == ["the doctor is at ten"]


def test_a_late_request_that_means_the_same_at_any_time_is_carried_out(mac, hub):
    timeless = (
        "Tell Sam that the key is under the mat",
        "Tell Jordan that I was wrong",
        "Cancel that",
        "Add milk to the shopping list",
        "What's on the shopping list?",
        "Help, I've fallen and I can't get up",
    )
    replies = replies_to(mac, hub, *timeless, hours_ago=20)
    assert not any("reached me late" in each for each in replies) and replies[4] == "Shopping list has milk."
    assert "the key is under the mat" in waiting(hub) and "I was wrong" not in waiting(hub)


def test_what_was_written_before_its_address_was_added_is_not_carried_out(mac, hub):
    with_addresses(hub, "imessage", Sam=SAM)
    # As a restart finds it.
    mac.store(SAM, "Tell Jordan that the party is off", dateCreated=round(1000 * (time.time() - 60)))
    replies_to(mac, hub, "Tell Jordan that the party is on", address=SAM)
    assert waiting(hub) == ["the party is on"]


def test_what_was_over_the_days_limit_is_not_carried_out_when_it_is_read_again(mac, hub, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(limits, "ARRIVALS_A_DAY", 0)
        mac.post(hub, ignored := mac.store(ALEX, "Tell Jordan that the party is off"))
        eventually(lambda: fault_of(hub, ALEX, "imessage"))
    mac.post(hub, ignored)
    mac.post(hub, mac.store(ALEX, "Tell Jordan that the party is on"))
    told(lambda: mac.to(ALEX), "party is on")
    assert waiting(hub) == ["the party is on"]


def test_the_words_are_the_servers_and_never_the_posts(mac, channel):
    second = int(time.time())
    guid = mac.store(ALEX, "\ufffcHello ", dateCreated=1000 * second)["guid"]
    assert posted(channel(), guid) == Arrival(guid, ALEX, "Hello", written_at=datetime.fromtimestamp(second, UTC))


@pytest.mark.parametrize(
    "fields",
    [
        {"chats": [GROUP]},
        {"associatedMessageGuid": "p:0/ABC", "associatedMessageType": "love"},
        {"isFromMe": True},
        {"isAutoReply": True},
        {"itemType": 4},
        {"service": "SMS"},
        {"text": "\ufffc"},
        {"handle": None},
        {"originalROWID": 1, "isFromMe": None},
        {"dateCreated": round(1000 * (time.time() - 25 * 3600))},
    ],
    ids=lambda fields: "-".join(fields),
)
def test_what_no_member_typed_to_the_house_is_ignored(mac, channel, fields):
    ignored, wanted = mac.store(ALEX, **{"text": "Yes"} | fields), mac.store(ALEX, "Hello")
    assert posted(channel(), ignored["guid"]) is None
    assert [each.id for each in channel().collect()] == [wanted["guid"]]


@pytest.mark.parametrize("body", [b"", b"[]", b'{"type": "new-message", "data": {"guid": "../server/info"}}'])
def test_a_post_that_names_no_message_is_refused(channel, body):
    with pytest.raises(BadInput):
        channel().receive({}, body)
    assert channel().receive({}, b'{"type": "new-server", "data": "https://mac.test"}') is None


def test_polling_gives_each_once_but_again_if_it_was_not_dealt_with(mac, channel):
    polled = channel()
    mac.store(ALEX, "One")
    next(polled.collect())
    # The Mac was offline when this was written.
    mac.store(ALEX, "Two", dateCreated=round(1000 * (time.time() - 3600)))
    assert [[each.text for each in polled.collect()] for _ in range(2)] == [["One", "Two"], []]


def test_a_failure_that_comes_later_is_reported(mac, channel):
    failed = mac.store(SAM, "Hello", isFromMe=True, error=22)
    assert posted(channel(), failed["guid"], "message-send-error") == Report(SAM, "refused")


def test_it_writes_into_the_chat_that_a_newer_mac_has(mac, channel):
    mac.prefix = "any"
    for text in ("One", "Two"):
        channel().send(Letter(ALEX, "", text))
    assert mac.to(ALEX) == ["One", "Two"]


def test_a_failure_says_whether_anything_may_have_been_sent(mac, channel):
    def failure(**options):
        with pytest.raises(RelayError) as caught:
            channel(**options).send(Letter(SAM, "", "Hello"))
        assert PASSWORD not in str(caught.value)
        return type(caught.value), str(caught.value)

    assert failure(password="wrong") == (Unavailable, "BlueBubbles answered HTTP 401. Check its password")
    with bluebubbles_stand_in() as gone:
        pass
    assert failure(url=gone.options["url"]) == (Unavailable, "BlueBubbles cannot be reached")
    mac.without_imessage.add(SAM)
    assert failure()[0] is BadInput
    mac.fails_with = 500
    assert failure()[0] is RelayError


def test_an_address_cannot_reach_into_the_macs_script(channel):
    assert channel().address(" Sam@iCloud.test ") == SAM
    for typed in ('"a;b"@icloud.test', "911"):
        with pytest.raises(BadInput):
            channel().address(typed)
    with pytest.raises(BadInput, match="begins with"):
        channel(country=None).address("202 555 0101")


@pytest.mark.parametrize(
    ("key", "value", "state"),
    [("COUNTRY", "UK", "there is no country 'UK'"), ("PASSWORD", None, "FR_OPTIONS__IMESSAGE__PASSWORD")],
)
def test_relay_providers_says_what_is_wrong(monkeypatch, key, value, state):
    name = f"FR_OPTIONS__IMESSAGE__{key}"
    monkeypatch.setenv(name, value) if value else monkeypatch.delenv(name)
    assert state in " ".join(relay("providers").stdout.split())
