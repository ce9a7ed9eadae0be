"""iMessage, against a stand-in for BlueBubbles."""

import time

import pytest

from relay_channels.bluebubbles import IMessages, Options
from relaycore import Arrival, BadInput, Letter, RelayError, Report, Setup, Unavailable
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


def test_the_words_are_the_servers_and_never_the_posts(mac, channel):
    guid = mac.store(ALEX, "\ufffcHello ")["guid"]
    assert posted(channel(), guid) == Arrival(guid, ALEX, "Hello")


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
