"""Input past a stated limit, given to a server whose memory is capped not far above what it uses at rest."""

import io
import json
import re
import resource
from pathlib import Path

import av
import httpx
import numpy as np
import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from relaycore import limits
from relaycore.server import attempts
from tests.support.processes import relay, sign_in_link, signed_in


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
        assert http.post(route, content=b"[" * 5_000_000, headers=headers).status_code == 400

    def refusal(tool, **arguments):
        result = agent.post("/board/call", json={"name": tool, "arguments": arguments}).json()
        return result["content"][0]["text"].partition(":")[0] if result.get("isError") else None

    huge = "x" * 5_000_000
    assert refusal("start_thread", name="Shopping") is refusal("start_routine", name="Morning") is None
    for tool, arguments in [
        ("start_thread", {"name": huge}),
        ("get_thread", {"thread": huge}),
        ("add_to_list", {"items": [huge]}),
        ("add_to_list", {"items": ["x"] * 1_000_000}),
        ("save_note", {"note": huge}),
        ("share_thread", {"add": ["Dad"] * 500_000}),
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
    assert {http.get(hub.link()).status_code for _ in range(limits.WRONG_CODES_A_MINUTE + 1)} == {303}
    guesses = [http.get("/pair", params={"code": f"fr_{number}"}).status_code for number in range(12)]
    assert guesses == [403] * limits.WRONG_CODES_A_MINUTE + [429] * 2
    assert [httpx.get(link).headers.get("retry-after") for link in (pairing, sign_in)] == ["60"] * 2
    monkeypatch.setattr(attempts, "WINDOW_S", 0)
    assert [httpx.get(link).status_code for link in (pairing, sign_in)] == [303] * 2


def test_many_addresses_together_are_limited_too():
    tried = attempts.Attempts()
    assert sum(tried.admit(f"address {number}") for number in range(1000)) == limits.WRONG_CODES_A_MINUTE_IN_ALL
