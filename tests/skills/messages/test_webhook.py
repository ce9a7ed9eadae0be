from http.server import BaseHTTPRequestHandler
from types import SimpleNamespace

import pytest
import standardwebhooks

from relaycore.skills.messages.webhook import Webhook
from tests.support.processes import eventually, stand_in


@pytest.fixture
def receiver(monkeypatch):
    state = SimpleNamespace(status=204, posts=[])

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            state.posts.append((self.rfile.read(int(self.headers["Content-Length"])), dict(self.headers)))
            self.send_response(state.status)
            self.end_headers()

        def log_message(self, *arguments):
            pass

    with stand_in(Handler) as url:
        monkeypatch.setenv("FR_NOTIFY_WEBHOOK_URL", f"{url}/hook")
        yield state


def verified(posts, data_dir):
    """Checked by the specification's own library."""
    return [standardwebhooks.Webhook((data_dir / "webhook.secret").read_text()).verify(*post) for post in posts]


def post_due(family):
    family.wait()
    family.portal.call(Webhook(family.host.settings, family.host.homes).post_due, "home")


def test_heard_and_faded_messages_are_posted_signed_and_without_their_text(receiver, make_family, data_dir):
    family = make_family(profile="demo")
    for words in ("Tell Hannah marzipan", "Tell Leo marzipan", "Tell Mom marzipan", "Cancel that"):
        family.say("Dad", words)
    family.say("Hannah", "Hello")
    post_due(family)
    family.wait(hours=24)
    post_due(family)
    post_due(family)
    assert [(each["type"], each["from"], each["to"], each["at"]) for each in verified(receiver.posts, data_dir)] == [
        ("message.heard", "Dad", "Hannah", "2027-03-02T09:00:00+00:00"),
        ("message.faded", "Dad", "Leo", "2027-03-03T09:00:00+00:00"),
    ]
    assert "marzipan" not in str(receiver.posts)


def test_a_failed_post_backs_off_and_is_retried_under_the_same_id(receiver, make_family):
    family, receiver.status = make_family(profile="demo"), 503
    family.say("Dad", "Tell Hannah to eat")
    family.say("Hannah", "Hello")
    counts = []
    for seconds, status in [(0, 503), (1, 503), (1, 503), (3, 503), (1, 200), (3600, 200)]:
        family.wait(seconds=seconds)
        receiver.status = status
        post_due(family)
        counts.append(len(receiver.posts))
    assert counts == [1, 1, 2, 2, 3, 3]
    assert len({headers["webhook-id"] for _, headers in receiver.posts}) == 1


@pytest.mark.slow
def test_the_outbox_survives_a_power_cut(receiver, serve, data_dir):
    server, receiver.status = serve(), 500
    with server.client() as device:
        device.post("/turn", json={"speaker": "Dad", "text": "Tell Hannah to eat"})
        turn = device.post("/turn", json={"speaker": "Hannah", "text": "Hello"}).json()
        device.post("/playback", json={"observation": turn["observation"], "played": True})
    eventually(lambda: receiver.posts)
    server.process.kill()
    server.process.join()
    receiver.status, receiver.posts = 204, []
    serve()
    assert verified(eventually(lambda: receiver.posts), data_dir)[0]["type"] == "message.heard"
