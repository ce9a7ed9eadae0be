from pathlib import Path

import pytest

from relaycore.errors import ConfigError
from relaycore.settings import load_settings
from scripts import reference
from tests.support.processes import relay

AS_SAVED = {
    "clean": lambda text: text.encode(),
    "windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "blank lines": lambda text: f"\n{text}".replace("\n", "  \n\n").encode(),
}
as_saved = pytest.mark.parametrize("save", AS_SAVED.values(), ids=AS_SAVED)


def own_profile(text, name="local"):
    Path("config").mkdir(exist_ok=True)
    path = Path(f"config/{name}.toml").absolute()
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def test_flag_beats_variable_beats_dotenv_beats_own_profile_beats_built_in(monkeypatch):
    assert load_settings().stt == ["parakeet", "whisper"]
    own_profile('stt = "profile"')
    assert load_settings().stt == ["profile"]
    Path(".env").write_text("FR_STT=dotenv")
    assert load_settings().stt == ["dotenv"]
    monkeypatch.setenv("FR_STT", "Variable, second")
    assert load_settings().stt == ["variable", "second"]
    assert load_settings(stt="flag").stt == ["flag"]
    assert load_settings().tts == ["piper"]


@as_saved
def test_dotenv_as_people_save_it(save):
    Path(".env").write_bytes(save('FR_PROFILE=Demo\nexport FR_MESSAGE_TTL_HOURS = "6" # short\nOTHER=1\nFR_STT=\n'))
    settings = load_settings()
    assert (settings.profile, settings.message_ttl_hours, settings.stt) == ("demo", 6, ["browser"])


@as_saved
def test_a_profile_as_people_save_it(save, monkeypatch):
    own_profile(save('extends = "Demo"\nllm = "Sentences"\n[options.piper]\nvoice = "a"\n'), "Kitchen")
    monkeypatch.setenv("FR_PROFILE", " kitchen ")
    settings = load_settings()
    assert (settings.demo, settings.llm, settings.options["piper"]["voice"]) == (True, ["sentences"], "a")


def test_a_time_zone_in_any_case(monkeypatch):
    monkeypatch.setenv("FR_DEFAULT_TIMEZONE", "america/new york")
    assert load_settings().default_timezone.key == "America/New_York"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('sst = "whisper"', ["sst: no such key", "stt, tls_certificate"]),
        ('stt = "wisper"', ["stt: there is no stt provider 'wisper'", "whisper"]),
        ("stt = []", ["stt: "]),
        ('extends = "cloud"', ["extends: ", "aws, demo, gpu, local"]),
        ("message_ttl_hours = 0", ["message_ttl_hours: ", "greater than 0"]),
        ("message_ttl_hours = nan", ["message_ttl_hours: "]),
        ('spoken_pipeline = "fast"', ["spoken_pipeline: ", "overheard, speech_to_speech, spoken, typed"]),
        ('[options.whisper]\nsize = "huge"', ["options.whisper.size: ", "'tiny', 'base' or 'small'"]),
        ('[options.piper]\nvioce = "x"', ["options.piper.vioce: ", "Choose from: steady, voice"]),
        ('[options.pipr]\nvoice = "x"', ["options.pipr: ", "piper"]),
        ("stt = whisper", ["not valid TOML", "line 1"]),
        ('stt = "whisper"'.encode("utf-16"), ["not UTF-8"]),
    ],
)
def test_a_wrong_profile_is_refused_at_start_up_with_the_file_the_key_and_the_choices(text, expected):
    path = own_profile(text)
    result = relay("serve")
    assert result.exit_code == 2
    for part in [str(path), *expected]:
        assert part in result.stderr


def test_a_wrong_variable_is_named(monkeypatch):
    with pytest.raises(ConfigError, match=r"no profile 'locale'\. Choose from: aws, demo, gpu, local"):
        load_settings(profile="locale")
    Path(".env").write_text("FR_NOTIFY_WEBHOOK_URL=kitchen")
    with pytest.raises(ConfigError, match=r"^\.env: FR_NOTIFY_WEBHOOK_URL: "):
        load_settings()
    monkeypatch.setenv("FR_DEFAULT_TIMEZONE", "Mars/Olympus")
    with pytest.raises(ConfigError, match=r"^FR_DEFAULT_TIMEZONE: "):
        load_settings()


def test_the_demo_has_its_own_store_and_serves_on_loopback_only():
    assert load_settings(profile="demo").database != load_settings().database
    result = relay("serve", "--profile", "demo", "--host", "0.0.0.0")
    assert (result.exit_code, "loopback only" in result.stderr) == (2, True)


def test_the_reference_page_is_up_to_date():
    assert reference.PAGE.read_text() == reference.page(), "run: python -m scripts.reference"


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("'pa${HOME}ss'", "pa${HOME}ss"),
        ('"pa${HOME}ss"', "pa${HOME}ss"),
        ('"pa${nothing}ss"', "pa${nothing}ss"),
        ("'${ELSEWHERE}'", "${ELSEWHERE}"),
        ('"${ELSEWHERE}"', "kept apart"),
        ("${ELSEWHERE}!", "kept apart!"),
        ("pa$$word", "pa$$word"),
    ],
)
def test_a_quoted_password_is_as_typed(written, meant):
    Path(".env").write_text(
        f'ELSEWHERE="kept apart"\nFR_NOTIFY_WEBHOOK_SECRET={written}\nFR_CHROMIUM="/${{ELSEWHERE}}/c"'
    )
    settings = load_settings()
    assert (settings.notify_webhook_secret.get_secret_value(), settings.chromium) == (meant, Path("/kept apart/c"))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('\nFR_STT="whisper\nFR_TTS="piper"', "line 2: a quote is not closed, so FR_TTS would be lost"),
        ("OTHER='it\nFR_STT=whisper\nLAST=s'", "line 1: a quote is not closed, so FR_STT would be lost"),
        ('A=1\nFR_STT="whisper\nFR_TTS=piper', "line 2: FR_STT: write it as NAME=value, and close any quote"),
        ("FR_STT whisper", "line 1: FR_STT: write it"),
        (
            'FR_DATABASE_URL="postgresql://me:a${b}c@db/relay"',
            "names no variable. To keep it as typed, use single quotes",
        ),
        ("FR_PUBLIC_URL=https://home.example/relay", "FR_PUBLIC_URL: the server needs a host name of its own"),
    ],
)
def test_a_dotenv_that_would_be_misread_is_refused(text, expected):
    Path(".env").write_text(text)
    with pytest.raises(ConfigError, match=expected):
        load_settings()


def test_an_unknown_variable_is_warned_of_and_fails_the_doctor(monkeypatch):
    assert relay("doctor", "--profile=demo").exit_code == 0
    Path(".env").write_text("FR_MESAGE_TTL_HOURS=6\nFRIDGE=cold")
    monkeypatch.setenv("FR_OPTION__PIPER__VOICE", "x")
    listed, doctor = relay("members", "list"), relay("doctor", "--profile=demo")
    assert (listed.exit_code, listed.stderr.count("unknown_setting"), doctor.exit_code) == (0, 2, 1)
    assert "FR_MESAGE_TTL_HOURS is not a setting, and is ignored. Did you mean FR_MESSAGE_TTL_HOURS?" in doctor.stdout


def test_the_machines_zone_is_read_in_any_case_or_refused_by_name(monkeypatch):
    monkeypatch.delenv("FR_DEFAULT_TIMEZONE")
    for name in ("Europe/berlin", ":Europe/Berlin"):
        monkeypatch.setenv("TZ", name)
        assert load_settings().default_timezone.key == "Europe/Berlin"
    monkeypatch.setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3")
    result = relay("members", "list")
    assert (result.exit_code, "Set FR_DEFAULT_TIMEZONE" in result.stderr) == (2, True)
