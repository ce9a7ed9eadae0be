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
    assert (settings.demo, settings.llm, settings.options) == (True, ["sentences"], {"piper": {"voice": "a"}})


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
