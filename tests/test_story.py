"""The scenarios that every profile must pass. A file added to configs/ is tested with no change here."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from uv import find_uv_bin

from benchmarks.speech import VOICES, wav
from relaycore import Audio
from relaycore.audio import decode_file
from relaycore.inputs.files import read_toml, shipped
from relaycore.testing.recordings import path_of
from tests.support.processes import RELAY, json_lines, relay, write_script
from tests.support.story import STORY, check_story, write_story

PROFILES = {path.stem: read_toml(path).get("demo", False) for path in sorted(shipped("configs").glob("*.toml"))}
CHECKOUT = Path(__file__).parents[1]

every_profile = pytest.mark.parametrize(
    "profile", [pytest.param(name, marks=[] if is_demo else pytest.mark.models) for name, is_demo in PROFILES.items()]
)


def slow_unless_local(name):
    marks = [] if PROFILES[name] else [pytest.mark.models]
    return pytest.param(name, marks=marks if name == "local" else [*marks, pytest.mark.slow])


@pytest.fixture(autouse=True)
def stand_ins(aws, box, monkeypatch):
    """For whichever of them a profile uses. None may have had a request that the real one would refuse."""
    monkeypatch.setenv("FR_OPTIONS__TRANSCRIBE__SPEED", "50")
    yield
    assert [each.faults for each in (aws.transcribe, aws.bedrock, aws.polly, box)] == [[]] * 4


def meets_expectations(lines, profile, *options):
    """Gives the results."""
    run = relay("replay", write_script(lines), "--profile", profile, "--json", *options)
    assert run.exit_code == 0, run.output
    return json_lines(run.stdout)


def play_story(command, profile, data_dir):
    script = write_story(with_audio=not PROFILES[profile])
    arguments = ["replay", script, "--profile", profile, "--json", "--data-dir", data_dir]
    run = subprocess.run([command, *arguments], capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
    check_story(run.stdout, data_dir, run.stderr)
    return run.stderr


@pytest.mark.parametrize("profile", [slow_unless_local(name) for name in PROFILES])
def test_the_story(profile, data_dir, monkeypatch, aws):
    monkeypatch.setenv("FR_LOG_LEVEL", "debug")
    log = play_story(RELAY, profile, data_dir)
    # Talk between people stays in the house, whatever hears the requests.
    requests = sum(not overheard for *_, overheard in STORY)
    assert len(aws.transcribe.requests) == requests * ("kind=stt provider=transcribe\n" in log)


@pytest.mark.slow
@pytest.mark.models
def test_the_story_with_campplus(shared, data_dir, monkeypatch):
    monkeypatch.setenv("FR_LOCAL_MODELS", str(shared / "models"))
    assert "kind=speaker provider=campplus\n" in play_story(RELAY, "local", data_dir)


@every_profile
def test_typed_words_from_nobody_leave_a_message_but_collect_none(profile):
    lines = [
        {"text": "Tell Hannah the taxi is here", "expect": {"request": "messages.leave"}},
        {"text": "I'm Hannah. Any messages for me?", "expect": {"state": "unknown", "delivered": []}},
    ]
    left, asked = meets_expectations(lines, profile)
    assert "the taxi is here" in left["reply"]
    assert "taxi" not in asked["reply"]


@every_profile
def test_doctor_passes(profile):
    result = relay("doctor", "--profile", profile)
    assert result.exit_code == 0, result.output
    assert {"store", "vad", "stt", "speaker", "llm", "tts"} <= set(
        re.findall(r"^ok +(\w+):", result.stdout, re.MULTILINE)
    )


@pytest.mark.parametrize("profile", [name for name, is_demo in PROFILES.items() if not is_demo])
def test_what_the_grammar_does_not_know_goes_to_the_model(profile):
    [asked] = meets_expectations([{"text": "What is the capital of France?", "expect": {"request": "chat"}}], profile)
    assert asked["reply"] == "Paris."


@pytest.mark.parametrize("profile", [slow_unless_local(name) for name, is_demo in PROFILES.items() if not is_demo])
def test_silence_and_noise_are_nobody_and_a_question_is_answered_aloud(profile):
    random, seconds = np.random.default_rng(0), np.arange(48_000) / 16_000
    clips = [seconds * 0, random.normal(0, 0.2, len(seconds)), 0.5 * np.sin(2 * np.pi * 220 * seconds)]
    for number, clip in enumerate(clips):
        Path(f"{number}.wav").write_bytes(Audio(clip.astype(np.float32)).to_wav())
    nobody = {"state": "unknown", "transcript": None, "reply": None, "tools": []}
    lines = [*({"audio": f"{number}.wav", "expect": nobody} for number in range(3)), {"text": "What time is it?"}]
    *quiet, asked = meets_expectations(lines, profile, "--audio-out", "out")
    assert [(each["transcript"], each["tools"]) for each in quiet] == [("", [])] * 3
    assert "first_audio" in asked["timings_ms"]
    assert [decode_file(path).seconds > 0.5 for path in Path("out").iterdir()] == [True]


@pytest.mark.installs
def test_the_story_when_installed_outside_the_checkout(tmp_path, data_dir, monkeypatch):
    subprocess.run([sys.executable, "-m", "venv", "env"], check=True)
    pip = [tmp_path / "env/bin/python", "-m", "pip", "--quiet"]
    subprocess.run([*pip, "wheel", "--no-deps", "-w", "dist", CHECKOUT], check=True)
    requirement = f"family-relay[local] @ {next((tmp_path / 'dist').iterdir()).as_uri()}"
    # uv, since pip takes minutes over the dependencies. pip installs the project itself again below.
    uv = [find_uv_bin(), "pip", "install", "--quiet", "--python", tmp_path / "env"]
    subprocess.run([*uv, "-c", CHECKOUT / "constraints.txt", requirement], check=True)
    play_story(tmp_path / "env/bin/relay", "local", data_dir)
    check_package_data(next(tmp_path.glob("env/lib/*/site-packages")))
    assert not list(tmp_path.glob("env/lib/*/site-packages/torch"))

    from_the_wheel = installed_files(tmp_path)
    subprocess.run([*pip, "install", "--force-reinstall", "--no-deps", f"git+{CHECKOUT.as_uri()}"], check=True)
    assert installed_files(tmp_path) == from_the_wheel, "a git URL installs the last commit: is all committed?"
    try_the_example_plugin(pip, tmp_path / "env/bin", monkeypatch)
    try_the_example_skill(pip, tmp_path / "env/bin", monkeypatch)


@pytest.mark.installs
def test_installed_by_uv_with_no_pip_and_no_cache_it_learns_two_voices_and_delivers(tmp_path, monkeypatch):
    for name, folder in {"UV_TOOL_DIR": "tools", "UV_TOOL_BIN_DIR": "bin", "FR_CACHE_DIR": "cache"}.items():
        monkeypatch.setenv(name, str(tmp_path / folder))
    # Where CAM++ can be fetched, the fallback would otherwise go untested.
    monkeypatch.setenv("FR_SPEAKER", "ge2e")
    install = [
        find_uv_bin(),
        "tool",
        "install",
        "--quiet",
        "--python",
        sys.executable,
        "-c",
        CHECKOUT / "constraints.txt",
    ]
    subprocess.run([*install, f"family-relay[local] @ git+{CHECKOUT.as_uri()}"], check=True)
    assert not list(tmp_path.glob("tools/*/lib/*/site-packages/pip"))
    lines = [
        ("Dad", "Good morning, this is Dad. What time is it?"),
        ("Hannah", "Hello, my name is Hannah. What day is it today?"),
        ("Dad", "Tell Hannah that there is stew in the fridge."),
        ("Dad", "Are there any messages for me?"),
        ("Hannah", "Could you tell me the time, please?"),
    ]
    for number, (who, words) in enumerate(lines):
        Path(f"{number}.wav").write_bytes(wav(VOICES[who], words))
    script = write_script({"audio": f"{number}.wav", "at": f"2027-03-02T1{number}:00"} for number in range(len(lines)))
    run = subprocess.run([tmp_path / "bin/relay", "replay", script, "--json"], capture_output=True, text=True)
    results = json_lines(run.stdout)
    assert [[each["from"] for each in result["delivered"]] for result in results] == [[]] * 4 + [["Dad"]], run.stderr
    assert "fridge" in results[-1]["reply"]


def installed_files(folder):
    files = folder.glob("env/lib/*/site-packages/relay*/**/*")
    return {each: each.read_bytes() for each in files if each.is_file() and each.suffix != ".pyc"}


def data_in(folder):
    files = (each for each in folder.rglob("*") if each.is_file() and each.name != ".DS_Store")
    return {each.relative_to(folder) for each in files if each.suffix not in (".py", ".pyc")}


def check_package_data(site):
    """All that is not Python is installed: languages, built cards, pages, recordings and calibrations."""
    own = data_in(CHECKOUT / "relaycore")
    for pattern in (
        "language/en/*",
        "server/web/*",
        "skills/*/languages/*",
        "skills/*/languages/pages/*",
        "language/de/pages/*",
        "language/*/scenario/*",
        "skills/*/cards/built/*",
        "skills/*/web/*/*",
    ):
        assert any(each.match(pattern) for each in own), pattern
    added = {name / each for name in ("configs", "pipelines") for each in data_in(CHECKOUT / name)}
    assert data_in(site / "relaycore") == own | added
    for package in CHECKOUT.glob("providers/*/relay_*"):
        assert data_in(site / package.name) == data_in(package)


def try_the_example_plugin(pip, programs, monkeypatch):
    """As the tutorial does: install it, select it by config alone, and run the conformance tests."""
    example = CHECKOUT / "examples/relay-pocketsphinx"
    subprocess.run([*pip, "install", "--no-compile", "-c", CHECKOUT / "constraints.txt", example, "pytest"], check=True)
    monkeypatch.setenv("FR_STT", "pocketsphinx")
    script = write_script([{"audio": str(path_of("question"))}])
    run = subprocess.run([programs / "relay", "replay", script, "--json"], capture_output=True, text=True, check=True)
    assert "kind=stt provider=pocketsphinx\n" in run.stderr
    assert json_lines(run.stdout)[0]["reply"].startswith("It's ")
    subprocess.run([programs / "pytest", "-q", shutil.copy(example / "test_conformance.py", ".")], check=True)


def try_the_example_skill(pip, programs, monkeypatch):
    """As its tutorial does: install it, speak to it, and run its tests."""

    def installed_relay(*arguments):
        return subprocess.run([programs / "relay", *arguments], stdout=subprocess.PIPE, text=True, check=True).stdout

    example = CHECKOUT / "examples/relay-pets"
    subprocess.run([*pip, "install", "--no-compile", "-c", CHECKOUT / "constraints.txt", example], check=True)
    monkeypatch.delenv("FR_STT", raising=False)
    assert {"name": "pets", "available": True, "reason": None} in json.loads(installed_relay("skills", "--json"))
    lines = [{"speaker": "Leo", "text": "I fed the dog"}, {"speaker": "Mom", "text": "Has anyone fed the dog?"}]
    _, asked = json_lines(installed_relay("replay", write_script(lines), "--profile=demo", "--json"))
    assert "Leo" in asked["reply"]
    subprocess.run([programs / "pytest", "-q", shutil.copy(example / "test_pets.py", ".")], check=True)
