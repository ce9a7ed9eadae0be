import json
import re
import subprocess
import sys

import pytest

from tests.support.family import bytes_under
from tests.support.processes import relay


def listed(command):
    return json.loads(relay(command, "list", "--json").stdout)


def test_help_loads_no_sdk_and_no_model():
    probe = "import sys; from relaycore.cli import main; main(['--help'], standalone_mode=False); print(*sys.modules)"
    output = subprocess.run([sys.executable, "-c", probe], capture_output=True, text=True, check=True).stdout
    assert "replay" in output
    assert not {"mcp", "av", "onnxruntime", "sherpa_onnx", "scipy"} & set(output.split())


def test_members_are_added_renamed_aliased_merged_and_forgotten(data_dir):
    for arguments in ["add hannah --role Child", "add Dad --role adult", "add Mark --role helper"]:
        assert relay("members", *arguments.split()).exit_code == 0
    for arguments in ["rename Hanna Hannelore", "alias daddy Pops", "merge Dad Mark"]:
        assert relay("members", *arguments.split()).exit_code == 0
    assert [(each["name"], each["aliases"], each["role"]) for each in listed("members")] == [
        ("Dad", ["Pops", "Mark"], "adult"),
        ("Hannelore", [], "child"),
    ]
    assert "merge them" in relay("members", "alias", "Hannelore", "Mark").stderr
    relay("members", "forget", "Hannelore")
    assert b"Hannelore" not in bytes_under(data_dir)


def test_a_token_is_printed_alone_and_never_again(data_dir):
    relay("members", "add", "Dad", "--role=adult")
    printed = relay("tokens", "create", "--kind=agent", "--member=dad").stdout
    assert re.fullmatch(r"fr_\S{40,}\n", printed)
    (token,) = listed("tokens")
    assert (token["kind"], token["member"]) == ("agent", "Dad")
    assert printed.strip().encode() not in bytes_under(data_dir)
    relay("tokens", "revoke", token["id"])
    assert listed("tokens") == []


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ("members add Dad --role king", 2, "adult"),
        ("members rename Nobody Leo", 1, "Known: nobody yet"),
        ("members forget", 2, "NAME or --all-voices"),
        ("tokens create --kind agent", 2, "needs --member"),
        ("tokens create --kind agent --member Leo", 1, "does not name one member"),
        ("tokens revoke 1234", 1, "no such token"),
        ("replay missing.jsonl", 2, "does not exist"),
        ("serve --profile cloud", 2, "aws, demo, gpu, local"),
        ("calibrate .", 1, "needs 12 speakers"),
    ],
)
def test_a_wrong_call_or_a_failure_names_its_cause(arguments, status, cause):
    result = relay(*arguments.split())
    assert (result.exit_code, result.stdout) == (status, "")
    assert cause in result.stderr


def test_adding_a_name_that_sounds_like_a_members_does_not_change_their_role():
    relay("members", "add", "Sara", "--role=child")
    assert "sounds the same" in relay("members", "add", "Sarah", "--role=adult").stderr
    assert [(each["name"], each["role"]) for each in listed("members")] == [("Sara", "child")]
