"""Input past a stated limit, given to a server whose memory is capped not far above what it uses at rest."""

import io
import json
import re
import resource
from contextlib import suppress
from pathlib import Path

import anyio
import av
import httpx
import numpy as np
import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from relaycore.errors import Refusal
from relaycore.inputs import limits
from relaycore.server.auth import rate_limit, token_attempts
from tests.support.processes import relay, sign_in_link, signed_in, tap


def hours_of_silence(hours):
    """One packet of FLAC, over and over."""
    with av.open(file := io.BytesIO(), "w", "flac") as container:
        stream = container.add_stream("flac", rate=8000, layout="mono", options={"frame_size": "65535"})
        frame = av.AudioFrame.from_ndarray(np.zeros((1, 8000 * 600), np.int16), format="s16", layout="mono")
        frame.sample_rate = 8000
        for _ in range(6 * hours):
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
    return file.getvalue()


def cap_memory(process, spare):
    used = int(re.search(r"VmData:\s+(\d+) kB", Path(f"/proc/{process.pid}/status").read_text())[1]) * 1024
    resource.prlimit(process.pid, resource.RLIMIT_DATA, (used + spare, used + spare))


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux")
@pytest.mark.slow
def test_each_limit_refuses_under_a_memory_cap_and_the_server_goes_on(serve):
    server = serve()
    relay("members", "add", "Dad", "--role=adult", "--profile=demo")
    http, agent = server.client(), server.client(server.token("--kind=agent", "--member=Dad"))
    http.post("/turn", content=hours_of_silence(0))
    http.post("/turn", json={"text": "Hello"}).raise_for_status()
    cap_memory(server.process, spare=200 * 2**20)

    assert len(bomb := hours_of_silence(3)) < 100_000
    for route in ("/turn", "/speaker/observe"):
        assert "longer than 60 seconds" in http.post(route, content=bomb).json()["error"]
        assert http.post(route, json={"text": "a " * 4_000_000}).status_code == 413
    for route in ("/turn", "/playback", "/board/call", "/mcp"):
        headers = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
        assert http.post(route, content=(b" " * 2**20 for _ in range(300)), headers=headers).status_code == 413
        assert http.post(route, content=b"[" * 60_000, headers=headers).status_code == 400
        for keys in (5_000, 80_000, 700_000):
            refused = http.post(route, json=dict.fromkeys(map("k{}".format, range(keys)), 0), headers=headers)
            assert (refused.is_client_error, len(refused.content) < 5_000) == (True, True), (route, keys)

    def refusal(tool, **arguments):
        result = agent.post("/board/call", json={"name": tool, "arguments": arguments}).json()
        return result["content"][0]["text"].partition(":")[0] if result.get("isError") else None

    huge = "x" * 900_000
    assert refusal("start_thread", name="Shopping") is refusal("start_routine", name="Morning") is None
    for tool, arguments in [
        ("start_thread", {"name": huge}),
        ("get_thread", {"thread": huge}),
        ("add_to_list", {"items": [huge]}),
        ("add_to_list", {"items": ["x"] * 200_000}),
        ("save_note", {"note": huge}),
        ("share_thread", {"add": ["Dad"] * 150_000}),
        ("start_routine", {"name": huge}),
        ("set_routine_task", {"task": huge, "minutes": 5}),
        ("set_routine_task", {"task": "Keys", "minutes": 10**9}),
        ("create_handoff_plan", {"leave_by": huge}),
    ]:
        assert refusal(tool, **arguments) not in (None, "failed", "unknown_tool"), tool

    bearer = {"Authorization": http.headers["Authorization"]}
    with connect(f"{server.url.replace('http', 'ws')}/display", additional_headers=bearer) as socket:
        socket.send(json.dumps({"type": "text", "text": "a" * 2**19}))
        with pytest.raises(ConnectionClosed, match="1009"):
            list(socket)
    assert http.post("/turn", json={"text": "Tell Mom to eat"}).json()["reply"].startswith("Okay")
    assert "MemoryError" not in server.log.read_text()
    with signed_in(sign_in_link(server)) as adult:
        assert adult.post("/settings/consent", content=(b" " * 2**20 for _ in range(300))).status_code == 413


def test_wrong_links_are_limited_by_address_and_a_right_one_is_not_used_up_meanwhile(make_hub, monkeypatch):
    hub = make_hub().add_family()
    http, pairing, sign_in = hub.client(None), hub.link(), hub.link("Jordan")
    assert {tap(http, hub.link()).status_code for _ in range(limits.WRONG_CODES_A_MINUTE + 1)} == {303}
    guesses = [http.get("/pair", params={"code": f"fr_{number}"}).status_code for number in range(12)]
    assert guesses == [403] * limits.WRONG_CODES_A_MINUTE + [429] * 2
    assert [httpx.get(link).headers.get("retry-after") for link in (pairing, sign_in)] == ["60"] * 2
    monkeypatch.setattr(rate_limit, "WINDOW_S", 0)
    assert [tap(httpx, link).status_code for link in (pairing, sign_in)] == [303] * 2


def test_many_addresses_together_are_limited_too():
    tried = rate_limit.RateLimit()
    assert sum(tried.admit(f"address {number}") for number in range(1000)) == limits.WRONG_CODES_A_MINUTE_IN_ALL


def test_guessing_tokens_is_limited_and_locks_no_right_one_out(make_hub, monkeypatch):
    monkeypatch.setattr(token_attempts, "_PAUSE_S", 0)
    hub = make_hub()

    def status(token):
        return hub.client(token).post("/playback", json={"observation": "x", "played": True}).status_code

    assert {status("fr_revoked") for _ in range(20)} == {401}
    guesses = [status(f"fr_{number}") for number in range(12)]
    assert guesses == [401] * (limits.WRONG_CODES_A_MINUTE - 1) + [429] * 3
    assert httpx.get(hub.url, cookies={"relay_demo_device": "fr_guess"}).headers["retry-after"] == "60"
    assert status(hub.token()) == 200


@pytest.mark.anyio
async def test_past_the_limit_guesses_at_once_are_not_even_looked_up(monkeypatch):
    # So that the first pause outlasts all the other guesses, however slow the machine is.
    monkeypatch.setattr(token_attempts, "_PAUSE_S", 30)
    tried, looked_up, unanswered = token_attempts.TokenAttempts(), [], set(range(500))

    async def guess(number):
        async def look_up():
            looked_up.append(number)
            await anyio.lowlevel.checkpoint()

        with suppress(Refusal):
            await tried.verify("a guesser", str(number), look_up)
        unanswered.remove(number)
        if len(unanswered) == 1:
            guessers.cancel_scope.cancel()

    async with anyio.create_task_group() as guessers:
        for number in sorted(unanswered):
            guessers.start_soon(guess, number)
    assert len(looked_up) == limits.WRONG_CODES_A_MINUTE


def test_the_metrics_token_cannot_be_guessed_at_either(make_hub):
    hub = make_hub(metrics_token="a" * 16)
    assert [hub.client(f"guess {each}").get("/metrics").status_code for each in range(11)] == [401] * 10 + [429]
    assert hub.client("a" * 16).get("/metrics").status_code == 429
