"""The test stands where a proxy would, on loopback, and sends the headers that one does or does not."""

import http.client
import time
from contextlib import closing

import pytest

from relaycore.inputs import limits


def wrong_link(client, forwarded_for):
    return client.get("/pair?code=wrong", headers={"X-Forwarded-For": forwarded_for}).status_code


def test_outsiders_are_not_taken_for_local_or_for_each_other(make_hub):
    hub = make_hub(public_url="https://relay.test")
    device, anyone = hub.client(hub.token()), hub.client(None)
    assert device.get("/").status_code == 200
    assert device.get("/", headers={"X-Forwarded-For": "192.0.2.7"}).status_code == 403

    # nginx sends no X-Forwarded-Proto unless it is told to.
    code = hub.link().partition("code=")[2].partition("&")[0]
    assert "Secure" in anyone.get(f"/pair?code={code}", headers={"Host": "relay.test"}).headers["Set-Cookie"]
    anyone.cookies.clear()

    guesses = [wrong_link(anyone, f"2001:db8::{each}") for each in range(limits.WRONG_CODES_A_MINUTE + 1)]
    assert guesses[-2:] == [403, 429]
    assert wrong_link(anyone, "2001:db8:0:1::1") == 403


@pytest.mark.slow
def test_only_a_listed_proxy_is_believed(serve):
    server = serve(FR_TRUSTED_PROXIES="192.0.2.0/24")
    with server.client() as client:
        guesses = [wrong_link(client, f"198.51.100.{each}") for each in range(limits.WRONG_CODES_A_MINUTE + 1)]
    assert guesses[-2:] == [403, 429]


@pytest.mark.slow
def test_a_connection_that_a_proxy_has_left_idle_can_be_used_again(serve):
    with closing(http.client.HTTPConnection(serve().url.removeprefix("http://"))) as connection:
        # Left to itself, uvicorn hangs up after 5 s.
        for idle in (0, 6):
            time.sleep(idle)
            connection.request("GET", "/healthz")
            with connection.getresponse() as response:
                assert (response.status, bool(response.read())) == (200, True)
