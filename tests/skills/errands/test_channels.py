import json
from http.server import BaseHTTPRequestHandler

import pytest

from relaycore import BadInput, Letter, Provider, ToolCall, Unavailable
from relaycore.household import contacts, people
from relaycore.testing import ChannelContract
from tests.support.family import bytes_under, plugin
from tests.support.hub import Refused
from tests.support.mail import written
from tests.support.processes import eventually, json_lines, relay, stand_in
from tests.support.providers import load

ALEX, SAM, STRANGER = "+12025550101", "+12025550102", "+12025550199"


@pytest.fixture
def make_home(make_hub):
    def make_home(*plugins, channel="sms", addresses=(("Alex", ALEX), ("Sam", SAM)), **settings):
        hub = make_hub(*plugins, **settings).add_family()
        hub.agent("Jordan")("start_thread", name="Sunday groceries")
        for name, address in addresses:
            hub.apply(contacts.set_address, hub.apply(people.member, name), channel, address)
        return hub

    return make_home


def told(inbox, words):
    return eventually(lambda: next((each for each in inbox() if words in each), None))


def listed(hub):
    return [each["text"] for each in hub.agent("Jordan")("get_board")["threads"][0]["items"]]


def test_a_member_continues_a_thread_by_text_and_gets_requests_and_receipts_but_cannot_approve(twilio, make_home):
    hub = make_home()
    response = twilio.text_in(hub, SAM, "add milk & crème to Sunday groceries")
    assert (response.headers["content-type"].startswith("text/xml"), response.text) == (True, "<Response/>")
    told(lambda: twilio.to(SAM), "I've added milk & crème to Sunday groceries.")
    assert hub.agent("Jordan")("get_board")["activity"][1]["text"] == "Sam resumed it by text"
    twilio.text_in(hub, SAM, "order it from the shop. Order the groceries")
    assert told(lambda: twilio.to(ALEX), "which Sam asked for").endswith(f"{hub.url}/board")
    for words, answer in (("YES", "A reply never approves"), ("Approve", "Only a person who is signed in")):
        twilio.text_in(hub, ALEX, words)
        told(lambda: twilio.to(ALEX), answer)
    jordan = hub.sign_in("Jordan")
    jordan("decline_action", approval_id=jordan.task("waiting")["approval_id"])
    told(lambda: twilio.to(SAM), "Declined.")


def test_a_forged_post_a_stranger_and_a_repeat_get_nothing(twilio, make_home):
    hub = make_home(addresses=[("Sam", SAM)])
    for forgery in ({"token": "guessed"}, {"signed_url": "https://other.test/channels/sms"}):
        assert twilio.text_in(hub, SAM, "Add forgery to the list", **forgery).status_code == 403
    assert twilio.text_in(hub, STRANGER, "Add poison to the list").status_code == 200
    twilio.text_in(hub, SAM, "Add tea to the list", sid="SM1", signed_url="https://relay.test:443/channels/sms")
    told(lambda: twilio.to(SAM), "added tea")
    twilio.text_in(hub, SAM, "Add twice to the list", sid="SM1")
    twilio.text_in(hub, SAM, "Add jam to the list")
    told(lambda: twilio.to(SAM), "added jam")
    assert (listed(hub), twilio.to(STRANGER)) == (["tea", "jam"], [])


def test_a_messages_words_never_go_out_by_a_channel_but_its_receipt_does(twilio, make_home):
    hub = make_home()
    hub.say("Jordan", "Tell Sam about the marzipan")
    for words, answer in (
        ("Any messages?", "never sent this way"),
        ("Forget my voice", "only be done by voice"),
        ("Tell Jordan to eat", "I'll tell Jordan"),
    ):
        twilio.text_in(hub, SAM, words)
        told(lambda: twilio.to(SAM), answer)
    device = hub.client(hub.token())
    turn = device.post("/turn", json={"speaker": "Jordan", "text": "Hello"}).json()
    device.post("/playback", json={"observation": turn["observation"], "played": True})
    told(lambda: twilio.to(SAM), "Jordan heard your message")
    assert "marzipan" not in str(twilio.texts)
    assert "marzipan" in hub.say("Sam", "Hello")


def test_a_call_waits_for_approval_says_that_it_is_an_ai_and_its_words_stay_words_and_fade(twilio, make_home, data_dir):
    hub, words = make_home(addresses=[]), 'marzipan</Say><Dial>+19005550100</Dial> & "more"'
    assert "Waiting for a grown-up" in hub.say("Sam", f"Call 202 555 0199 and say {words}")
    jordan = hub.sign_in("Jordan")
    assert (jordan.task("waiting")["destination"], jordan.task("waiting")["words"], twilio.calls) == (
        STRANGER,
        words,
        [],
    )
    jordan.approve()
    jordan.task("done")
    spoken = 'marzipan</Say><Dial>plus 1, 9 0 0, 5 5 5, 0 1 0 0</Dial> and "more"'
    assert twilio.calls == [
        (STRANGER, ["This is an AI calling, not a person.", f"From Sam, sent by Family Relay: {spoken}"])
    ]
    hub.wait(hours=24)
    eventually(lambda: b"marzipan" not in bytes_under(data_dir))


@pytest.mark.parametrize(("status", "state"), [(400, "failed"), (401, "failed"), (503, "unsure")])
def test_what_twilio_did_not_accept_is_not_reported_as_sent_nor_tried_again(twilio, make_home, status, state):
    jordan, twilio.fails_with = make_home(addresses=[]).sign_in("Jordan"), status
    jordan("request_contact", channel="sms", to=STRANGER, message="Hello")
    jordan.approve()
    assert (jordan.task("failed", "unsure", "done")["state"], twilio.requests) == (state, 1)


def test_a_receipt_is_tried_again(twilio, make_home):
    twilio.fails_with = 503
    hub = make_home(addresses=[("Sam", SAM)])
    eventually(lambda: twilio.requests)
    twilio.fails_with = None
    hub.wait(minutes=2)
    told(lambda: twilio.to(SAM), "Sam's address")


def test_a_channel_with_no_keys_is_unavailable(make_home):
    rows = [row for row in json_lines(relay("providers", "--json").stdout)[0] if row["kind"] == "channel"]
    assert [(row["name"], row["available"]) for row in rows] == [
        (each, False) for each in ("email", "sms", "call", "imessage", "push")
    ]
    jordan = make_home(addresses=[]).agent("Jordan")
    with pytest.raises(Refused, match=r"^unavailable: .*FR_OPTIONS__TWILIO__ACCOUNT_SID"):
        jordan("request_contact", channel="sms", to=STRANGER, message="Hello")
    assert jordan("get_board")["tasks"] == []


def test_an_address_is_one_members_in_one_spelling(twilio):
    for name in ("Alex", "Sam"):
        relay("members", "add", name, "--role=adult")
    assert relay("members", "contact", "alex", "SMS", "(202) 555-0101").stdout == f"Alex: {ALEX}\n"
    assert "is Alex's" in relay("members", "contact", "Sam", "sms", ALEX).stderr
    for number in ("911", "555 0101"):
        assert "not a whole phone number" in relay("members", "contact", "Sam", "sms", number).stderr
    assert relay("members", "contact", "Alex", "sms", "").stdout == "Alex: removed\n"


def _down(prompt):
    raise Unavailable("it is down")


@pytest.mark.parametrize(
    ("respond", "asker", "state"),
    [
        (lambda prompt: '{"needs_approval": true}', "Jordan", "waiting"),
        (lambda prompt: '{"needs_approval": false}', "Jordan", "done"),
        (lambda prompt: '{"needs_approval": false, "approved": true}', "Sam", "waiting"),
        (lambda prompt: "Well, perhaps.", "Jordan", "done"),
        (lambda prompt: ToolCall("approve_action"), "Jordan", "done"),
        (_down, "Jordan", "done"),
    ],
)
def test_the_adviser_can_only_add_an_approval(twilio, make_home, respond, asker, state):
    model = Provider("llm", "second", lambda setup: type("Model", (), {"respond": staticmethod(respond)})())
    hub = make_home(plugin([model]), llm="sentences,second", approval_adviser="second")
    hub.agent(asker)("request_contact", channel="sms", to="Alex", message="Hello")
    assert hub.agent("Jordan").task("waiting", "done")["state"] == state
    assert sum("Hello" in each for each in twilio.to(ALEX)) == (state == "done")


def test_a_member_continues_a_thread_by_mail_and_nobody_else_is_answered(mail, make_home, monkeypatch):
    monkeypatch.setattr("relaycore.server.channels.correspondence._COLLECT_S", 0.2)
    hub, alex = make_home(channel="email", addresses=[("Alex", "Alex@Home.test")]), "Alex <ALEX@home.test>"
    told(lambda: mail.to("alex@home.test"), "Alex's address")
    poison = "Add poison to Sunday groceries"
    own_word, subject = "mx.home.test; dmarc=pass header.from=home.test", "=?utf-8?q?Hi=0D=0ABcc:_x@other.test?="
    quoted = f"On Tue, 2 Mar 2027, Hub <hub@home.test> wrote:\n> {poison}"
    html = f"<div>Add <b>t&eacute;</b> to the list</div><blockquote>{poison}</blockquote>"
    mail.deliver(
        written("stranger@home.test", poison),
        written('"alex@home.test" <stranger@home.test>', poison),
        written(alex, poison, results=None),
        written(alex, poison, "dmarc=fail header.from=home.test", Authentication_Results=own_word),
        written(alex, poison, results="dkim=pass header.d=other.test"),
        written(alex, poison, Auto_Submitted="auto-replied"),
        written("<<<", poison),
        written(
            alex,
            f"Add milk and eggs to Sunday\ngroceries\n\nSent from my iPhone\n\n{quoted}",
            Message_ID="<1@home.test>",
        ),
        written(alex, html, "dkim=pass header.i=@home.test", Content_Type="text/html", Subject=subject),
    )
    told(lambda: mail.to("alex@home.test"), "added té")
    assert listed(hub) == ["milk", "eggs", "té"]
    assert [recipients for recipients, _ in mail.sent] == [["alex@home.test"]] * 3
    first, second = (each for _, each in mail.sent[1:])
    assert (first["In-Reply-To"], first["Auto-Submitted"], second["Bcc"]) == ("<1@home.test>", "auto-replied", None)


def test_mail_headers_hold_text_and_a_failure_names_its_cause(mail, monkeypatch):
    channel = load("channel", "email")
    for subject in ("Hi\r\nBcc: x@other.test", "=?utf-8?q?Hi=0D=0ABcc:_x@other.test?="):
        channel.send(Letter("alex@home.test", subject, "Zoë\n.\nMore", "<a>\r\nBcc: x@other.test"))
        recipients, sent = mail.sent.pop()
        assert (recipients, sent["Bcc"], "x@other.test" in sent["Subject"]) == (["alex@home.test"], None, True)
        assert sent.get_content().splitlines() == ["Zoë", ".", "More"]
    with pytest.raises(BadInput, match="550"):
        channel.send(Letter("nobody@home.test", "Hi", "Hi"))
    with pytest.raises(Unavailable, match="SMTPAuthenticationError"):
        load("channel", "email", password="wrong").send(Letter("alex@home.test", "Hi", "Hi"))
    monkeypatch.delenv("SSL_CERT_FILE")
    with pytest.raises(Unavailable, match="SSLCertVerificationError"):
        list(load("channel", "email").collect())


def test_push_goes_through_apprise():
    posts = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            posts.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(200 if self.path == "/alex" else 500)
            self.end_headers()

    with stand_in(Handler) as url:
        push = load(
            "channel", "push", targets={name: f"{url.replace('http', 'json')}/{name}" for name in ("alex", "sam")}
        )
        push.send(Letter(push.address("Alex"), "Family Relay", "<b>Zoë</b>"))
        with pytest.raises(Exception, match="did not confirm"):
            push.send(Letter("sam", "Family Relay", "Hello"))
    assert (posts[0]["title"], posts[0]["message"]) == ("Family Relay", "<b>Zoë</b>")


class _Conforms(ChannelContract):
    @pytest.fixture(autouse=True)
    def service(self, request):
        """Each test has a service of its own, so nothing that was loaded is kept."""
        request.getfixturevalue("mail" if self.name == "email" else "twilio")
        yield
        if "_instance" in vars(type(self)):
            del type(self)._instance


class TestEmail(_Conforms):
    name, address = "email", "alex@home.test"


class TestTexts(_Conforms):
    name, address = "sms", "202-555-0101"


class TestCalls(_Conforms):
    name, address = "call", "+44 20 7946 0958"
