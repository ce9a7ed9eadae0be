import json
from pathlib import Path

import pytest

from relaycore.cli.replaying.player import Player
from relaycore.rooms.connected import Rooms
from tests.support.processes import json_lines, relay, write_script

DAY = [
    {"at": "2027-03-02T09:00:00+00:00", "speaker": "Dad", "text": "Tell Zoë to eat the crêpes"},
    {"at": "2027-03-02T18:05:00+00:00", "speaker": "Zoë", "text": "What time is it?"},
]
TEXT = "".join(f"{json.dumps(line, ensure_ascii=False)}\n" for line in DAY)


def replay(path, *options):
    result = relay("replay", path, "--profile", "Demo", "--json", *options)
    return result.exit_code, json_lines(result.stdout)


@pytest.mark.parametrize(
    "saved",
    [
        TEXT.encode(),
        TEXT.replace("\n", "\r\n").encode("utf-8-sig"),
        TEXT.replace("\n", "\r").encode(),
        f"\n{TEXT}".replace("\n", " \n\t\n").encode(),
        TEXT.strip().replace("+00:00", "Z").encode(),
        TEXT.replace("+00:00", "").replace("T1", " 1").replace("{", '{"audio": null, "household": "", ').encode(),
    ],
    ids=["clean", "windows", "old mac", "blank lines", "zulu", "exported"],
)
def test_a_script_as_people_save_it(saved):
    Path("day.jsonl").write_bytes(saved)
    status, (_, heard) = replay("day.jsonl")
    assert (status, set(heard.pop("timings_ms"))) == (0, {"identify", "llm", "weave", "tts"})
    assert heard == {
        "transcript": "What time is it?",
        "speaker": {"state": "confirmed", "name": "Zoë"},
        "request": "clock",
        "tools": [{"name": "get_pending_messages", "arguments": {}}],
        "delivered": [{"from": "Dad", "to": "Zoë", "text": "eat the crêpes"}],
        "reply": "It's 6:05. By the way, Dad asked me to tell you to eat the crêpes.",
        "error": None,
        "woke": None,
        "announced": [],
    }


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{", "line 1: Invalid JSON"),
        ("[]", "line 1: Input should be an object"),
        ("{}", "neither audio nor text"),
        ('{"txt": "hi"}', "line 1: txt"),
        ('{"text": "hi", "at": "02/03/2027"}', "ISO 8601"),
        ('{"text": "hi", "at": 1800000000}', "ISO 8601"),
        ('{"audio": "missing.wav"}', "missing.wav': No such file"),
        ('{"audio": "day.jsonl"}', "day.jsonl: the audio is damaged"),
        ('{"text": "hi", "hands_free": true}', '"hands_free" needs "audio"'),
        ('{"audio": "a.wav", "hands_free": true, "overheard": true}', "the wake word decides"),
        ('{"text": "hi", "speaker": "<b>"}', "bad_name"),
    ],
)
def test_a_bad_line_gets_an_error_and_the_rest_still_run(line, cause):
    Path("day.jsonl").write_text(f"{line}\n{TEXT}")
    status, (bad, _, heard) = replay("day.jsonl")
    assert (status, cause in bad["error"], len(heard["delivered"])) == (1, True, 1)


def test_the_store_is_thrown_away_unless_a_folder_is_given(data_dir):
    first, second = write_script(DAY[:1], Path("first")), write_script(DAY[1:], Path("second"))
    replay(first)
    assert replay(second)[1][0]["delivered"] == []
    assert not data_dir.exists()
    replay(first, "--data-dir", "kept")
    assert len(replay(second, "--data-dir", "kept")[1][0]["delivered"]) == 1


def test_each_household_has_its_own_clock_and_times_are_local(monkeypatch):
    monkeypatch.setenv("FR_DEFAULT_TIMEZONE", "Asia/Seoul")
    later = {"household": "other", "at": "2030-01-01T00:00:00Z", "text": "What time is it?"}
    _, (_, other, heard) = replay(write_script([DAY[0], later, DAY[1]]))
    assert (other["reply"], heard["reply"][:21]) == ("It's 9:00.", "It's 3:05. By the way")


def test_the_switch_is_an_error_outside_the_demo():
    result = relay("replay", write_script(DAY))
    assert (result.exit_code, result.stdout.count("only in the demo")) == (1, 2)


def test_replay_warms_up_as_a_server_does_before_its_first_line(monkeypatch):
    order, play = [], Player._play

    async def prepare(rooms):
        order.append("warm")

    monkeypatch.setattr(Rooms, "prepare", prepare)
    monkeypatch.setattr(Player, "_play", lambda *given: order.append("line") or play(*given))
    assert replay(write_script(DAY))[0] == 0
    assert order == ["warm", "line", "line"]
