import re
import sqlite3
from contextlib import closing

import pytest

from tests.stand_ins.service import Rejected
from tests.support.processes import NO_MODELS, relay


@pytest.mark.models
@pytest.mark.parametrize(
    ("profile", "lines"),
    [
        (
            "aws",
            [
                "transcribe: .*(python3.12|aws configure)",
                "FAIL  llm: bedrock: .*aws configure",
                "FAIL  tts: polly: .*aws configure",
            ],
        ),
        (
            "gpu",
            ["FAIL  stt: transformers: .*GPU", "FAIL  tts: voxcpm: .*GPU", "remote_stt: .*FR_OPTIONS__REMOTE_STT__URL"],
        ),
    ],
)
def test_on_a_machine_with_neither_a_line_each_says_what_is_missing(profile, lines, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    result = relay("doctor", "--profile", profile)
    assert result.exit_code == 1
    assert all(
        re.search(line, result.stdout) for line in [*lines, "ok    vad", "ok    wake: whisper woke", "ok    speaker"]
    ), result.stdout
    assert all(line.startswith(("profile", "ok ", "FAIL ", "      passed over")) for line in result.output.splitlines())


def test_an_optional_provider_that_cannot_load_fails_nothing(monkeypatch):
    monkeypatch.setenv("FR_WAKE", "whisper")
    monkeypatch.setattr("relay_local.whisper.open_decoder", lambda setup: 1 / 0)
    result = relay("doctor", "--profile=demo")
    assert (result.exit_code, "passed over whisper" in result.stdout, "wake: none" in result.stdout) == (0, True, True)
    assert "wake: none\n" in relay("models", "pull", "--profile=demo").stdout


def test_a_chat_model_or_a_store_that_is_set_up_and_broken_fails_and_the_rest_is_still_tried(box, monkeypatch):
    for name, value in NO_MODELS.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setenv("FR_DATABASE_URL", "dynamodb://nowhere")
    box.script.append(Rejected(404, ""))
    output = relay("doctor").stdout
    assert re.search(r"FAIL  store: .*no region(.|\n)*ok    llm: sentences.*\nFAIL  llm: chat: .*404", output), output


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE records SET body = '{\"id\": 7' WHERE kind = 'person'",
        "UPDATE records SET body = '[]' WHERE kind = 'token'",
        "DELETE FROM records WHERE kind = 'thread_state'",
    ],
)
def test_a_damaged_record_fails(family, data_dir, damage):
    family.say("Dad", "Add milk to the shopping list")
    relay("tokens", "create", "--kind=device", "--profile=demo")
    assert relay("doctor", "--profile=demo").exit_code == 0
    with closing(sqlite3.connect(data_dir / "demo.sqlite3")) as db, db:
        db.execute(damage)
    result = relay("doctor", "--profile=demo")
    assert (result.exit_code, bool(re.search("FAIL  store: .*damaged.*backup", result.stdout))) == (1, True)


def test_a_store_that_was_emptied_is_not_taken_for_a_new_home(data_dir):
    relay("members", "add", "Dad", "--role=adult", "--profile=demo")
    (data_dir / "demo.sqlite3").write_bytes(b"")
    (log := data_dir / "demo.sqlite3-wal").write_bytes(b"what might yet be saved")
    for command in ("serve", "doctor"):
        result = relay(command, "--profile=demo")
        assert (result.exit_code, "is empty, so it is damaged" in result.output) == (1, True)
    assert log.read_bytes() == b"what might yet be saved"
