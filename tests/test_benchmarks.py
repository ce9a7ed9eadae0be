"""Small, seeded slices of the benchmarks, through the real `relay` command."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.corpus import readers
from relaycore import Calibration
from tests.support.processes import RELAY, relay

pytestmark = pytest.mark.slow


def run(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


@pytest.mark.models
def test_first_days_deliver_most_messages_and_misdeliver_none(shared, monkeypatch):
    monkeypatch.setenv("FR_LOCAL_MODELS", str(shared / "models"))
    run(sys.executable, shared / "households/make_days.py", "days", "--days=2", "--seed=99")
    Path("results.jsonl").write_text(run(RELAY, "replay", "days/days.jsonl", "--json"))
    scores = json.loads(
        run(sys.executable, shared / "households/score.py", "days/truth.jsonl", "results.jsonl", "--json")
    )
    total = {key: sum(kind[key] for kind in scores.values()) for key in ("deliverable", "delivered", "misdelivered")}
    assert total["misdelivered"] == 0
    assert total["delivered"] >= 0.75 * total["deliverable"] > 10


def test_the_labelled_sentences_are_understood_and_no_command_is_a_message(shared):
    output = run(sys.executable, shared / "language/check.py", "--relay", RELAY)
    counts = json.loads(output.splitlines()[-1])
    assert counts["right"] >= 0.95 * counts["sentences"] > 100, output
    assert counts["false_messages"] == 0, output


@pytest.mark.models
def test_a_calibration_made_from_a_folder_is_used_and_knows_one_voice_from_two(shared, make_family, monkeypatch):
    monkeypatch.setenv("FR_SPEAKER", "ge2e")
    for reader in readers()[::8]:
        folder = Path("recordings", "Children" if reader.is_child else "", reader.id)
        folder.mkdir(parents=True)
        (folder / "._0.wav").write_bytes(b"a Mac's own file")
        (folder / "notes.txt").write_text("not audio")
        for number, recording in enumerate(reader.recordings()[:6]):
            (folder / f"{number}.WAV").write_bytes(recording.to_wav())
    assert "Calibrated ge2e on 16 speakers" in relay("calibrate", "recordings").stdout

    calibration = make_family(stt="browser", tts="browser").host.providers.one("speaker").own_calibration
    assert isinstance(calibration, Calibration)
    assert calibration.log_odds(0.8, 0.5) > 0 > calibration.log_odds(0.0, 0.5)
    Path("recordings/loose.wav").touch()
    assert "not in a speaker's folder" in relay("calibrate", "recordings").stderr


def test_the_scenes_of_trust_hold(shared):
    told = run(sys.executable, shared / "scenes/play.py", shared / "scenes/trust.txt", "--relay", RELAY)
    assert re.fullmatch(r"(\d+) of \1 scenes hold\n", told)
