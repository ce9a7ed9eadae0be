"""Settings, from the strongest source to the weakest: flag, `FR_*` variable, `.env`, own profile, built-in profile."""

import os
import re
from collections.abc import Iterable, Mapping
from datetime import time
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError, available_timezones

import platformdirs
import tzlocal
from pydantic import (
    AfterValidator,
    AnyUrl,
    BaseModel,
    BeforeValidator,
    Field,
    HttpUrl,
    IPvAnyNetwork,
    PrivateAttr,
    SecretStr,
    UrlConstraints,
    ValidationError,
)
from pydantic_settings import (
    BaseSettings,
    EnvSettingsSource,
    NoDecode,
    PydanticBaseSettingsSource,
    SettingsConfigDict,
    SettingsError,
)

from relaycore.errors import ConfigError
from relaycore.inputs.env_file import PREFIX, read_env_file
from relaycore.inputs.files import choose_from, read_toml, shipped

_APP = "family-relay"
_ENV_FILE = Path(".env")


def _lower(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


def _split(value: Any) -> Any:
    return [each.strip() for each in value.split(",") if each.strip()] if isinstance(value, str) else value


def _names(value: Any) -> Any:
    names = _split(value)
    return [_lower(name) for name in names if _lower(name)] if isinstance(names, list) else names


def _zone(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    wanted = _lower(value).replace(" ", "_")
    return _zones().get(wanted, value)


@cache
def _zones() -> dict[str, str]:
    """By their names in lower case. Listing them reads hundreds of files."""
    return {name.lower(): name for name in available_timezones()}


def _machine_zone() -> ZoneInfo:
    named = os.environ.get("TZ", "").strip().removeprefix(":")
    try:
        return ZoneInfo(_zone(named)) if named and not named.startswith("/") else tzlocal.get_localzone()
    except (ZoneInfoNotFoundError, ValueError, OSError) as error:
        source = f"TZ: {named!r} is no time zone's name" if named else "this machine's time zone cannot be read"
        raise ConfigError(f"{source}. Set FR_DEFAULT_TIMEZONE to a name such as Europe/Berlin") from error


def _hours(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    if _lower(value) == "none":
        return None
    if not (found := re.fullmatch(r"(\d\d?)[:.](\d\d)\s*[-–—]\s*(\d\d?)[:.](\d\d)", value.strip())):
        raise ValueError("write two times of a 24-hour clock, such as 21:30-07:00, or none")
    start_hour, start_minute, end_hour, end_minute = map(int, found.groups())
    start, end = time(start_hour, start_minute), time(end_hour, end_minute)
    if start == end:
        raise ValueError("they must end at another time than they begin")
    return start, end


def _dialled(value: Any) -> str | None:
    """A profile may give it as a number."""
    if value is not None and not re.fullmatch(r"\+?\d[\d -]{0,18}\d", str(value).strip()):
        raise ValueError("write the digits to dial, such as 911 or 112")
    return None if value is None else str(value).strip()


def _origin_only(url: HttpUrl) -> HttpUrl:
    if (url.path or "").strip("/") or url.query or url.fragment or url.username:
        raise ValueError("the server needs a host name of its own, so give no path: https://relay.example.com")
    return url


def is_public_name(host: str) -> bool:
    """Whether it is a domain that could be known beyond the home: no bare address, and no name such as `hub.local`."""
    private = ("arpa", "example", "home", "internal", "invalid", "lan", "local", "localdomain", "localhost", "test")
    found = re.fullmatch(r"(?:[a-z0-9-]+\.)+([a-z][a-z0-9-]+)", host.lower())
    return found is not None and found[1] not in private


def _push_contact(value: str) -> str:
    found = re.fullmatch(r"(?:mailto:)?([^\s:@/]+@([^\s/]+))|https://([^\s/]+)(?:/\S*)?", value.strip())
    if not found or not is_public_name(found[2] or found[3]):
        raise ValueError("give a mail or https address at a public domain, since Apple refuses any other")
    return f"mailto:{found[1]}" if found[1] else found[0]


def _hosts(names: list[str]) -> list[str]:
    if not all(re.fullmatch(r"[a-z0-9][a-z0-9.-]*(:\d{1,5})?", name) for name in names):
        raise ValueError("give each as a host name alone, such as push.example.org or push.example.org:8443")
    return [name.removesuffix(":443") for name in names]


def _database(url: SecretStr) -> SecretStr:
    scheme, separator, rest = url.get_secret_value().strip().partition("://")
    if not separator or scheme.lower() not in ("postgresql", "postgres", "dynamodb"):
        raise ValueError("it must begin with postgresql:// or dynamodb://. Leave it unset for SQLite")
    return SecretStr(f"{scheme.lower()}://{rest}")


Names = Annotated[list[str], NoDecode, BeforeValidator(_names)]
Choices = Annotated[Names, Field(min_length=1)]
#: For an optional kind of provider. An empty variable counts as unset, so "none" stands for the empty list.
OptionalChoices = Annotated[Names, AfterValidator(lambda names: [] if names == ["none"] else names)]
Location = Annotated[Path, AfterValidator(Path.expanduser)]
_TCP = BeforeValidator(lambda value: value if "://" in str(value) else f"tcp://{value}")
Satellite = Annotated[AnyUrl, UrlConstraints(allowed_schemes=["tcp"], host_required=True, default_port=10700), _TCP]
AssistPort = Annotated[AnyUrl, UrlConstraints(allowed_schemes=["tcp"], host_required=True, default_port=10300), _TCP]


class Settings(BaseSettings):
    """Build one with `load_settings`. `python -m scripts.reference` makes docs/settings.md from these fields."""

    model_config = SettingsConfigDict(
        env_prefix=PREFIX, env_nested_delimiter="__", env_ignore_empty=True, frozen=True, use_attribute_docstrings=True
    )

    profile: str = "local"
    """A profile's name or file. Not a key of a profile."""
    config_dir: Location = Field(default_factory=lambda: platformdirs.user_config_path(_APP))
    """Where your profiles are: by default, the user's config folder. Not a key of a profile."""
    data_dir: Location = Field(default_factory=lambda: platformdirs.user_data_path(_APP))
    """The SQLite store, the webhook's secret, certificates and calibrations: by default, the user's data folder."""
    database_url: Annotated[SecretStr, AfterValidator(_database)] | None = None
    """`postgresql://USER:PASSWORD@HOST/DATABASE` or `dynamodb://TABLE`, instead of [SQLite](running.md#stores)."""
    cache_dir: Location = Field(default_factory=lambda: platformdirs.user_cache_path(_APP))
    """Converted models: by default, the user's cache folder. Downloads from the hub go to its own cache, `HF_HOME`."""
    local_models: Location | None = None
    """A folder to search before any download."""

    vad: Choices
    """Voice activity providers, in order of preference. The first that loads is used."""
    stt: Choices
    """Speech to text providers, likewise."""
    wake: OptionalChoices = []
    """Providers that hear the [wake word](display.md#the-wake-word), likewise. With `none`, the transcript decides."""
    end_of_turn: OptionalChoices = []
    """Providers that hear [when a speaker has finished](display.md#when-it-answers), likewise, or `none`."""
    speaker: Choices
    """Speaker models, likewise."""
    overlap: OptionalChoices = []
    """Providers that notice [two voices at once](voices.md#who-is-kept-out), likewise, or `none`."""
    tts: Choices
    """Text to speech providers, likewise."""
    llm: Choices
    """LLM providers, in order. Each gets what the one before passed on."""
    llm_audio_input: bool = False
    """Hand each request's audio to an LLM that takes it. See [speech to speech](chat.md#speech-to-speech)."""
    local_stt: Names = []
    """Local speech to text providers, which transcribe overheard talk when `stt` is a cloud provider."""
    options: dict[str, dict[str, Any]] = {}
    """Each provider's own, as `options.PROVIDER.KEY`."""
    skills_off: Names = []
    """[Skills](skills.md) to turn off, as `relay skills` names them. What they stored still fades, and is backed up."""

    spoken_pipeline: str | None = None
    """A name or a [pipeline file](plugins.md#pipelines): `spoken`, or `speech_to_speech` under `llm_audio_input`."""
    typed_pipeline: str = "typed"
    """The same, for typed words."""
    overheard_pipeline: str = "overheard"
    """The same, for talk between people."""
    demo: bool = False
    """Allows the "Speaking now" switch, with a separate store and on loopback only."""

    language: Annotated[str, BeforeValidator(_lower)] = "en"
    """The [language](language.md), by the name of its folder."""
    wake_word: str | None = None
    """The [wake word](display.md#the-wake-word) of a household that has not chosen one: by default, the language's."""
    default_timezone: Annotated[ZoneInfo, BeforeValidator(_zone)] = Field(default_factory=_machine_zone)
    """Such as `Europe/Berlin`: by default, the machine's."""
    message_ttl_hours: float = Field(24, gt=0, le=30 * 24)
    """How long after it falls due a message fades. At most 720."""
    quiet_hours: Annotated[tuple[time, time] | None, NoDecode, BeforeValidator(_hours)] = Field(
        default_factory=lambda: (time(22), time(7))
    )
    """When the house [calls nobody](everyday.md#quiet-hours) for a reminder, or `none`: by default, `22:00-07:00`."""
    emergency_number: Annotated[str | None, BeforeValidator(_dialled)] = None
    """The number to call in an [emergency](everyday.md#emergencies): by default, that of the time zone's country."""
    controlled_household: str = "home"
    """On a server with several, the one household that may [work the lights](home-assistant.md#work-the-lights)."""
    notify_webhook_url: HttpUrl | None = None
    """Where [receipts](interfaces.md#webhook) are posted."""
    notify_webhook_secret: SecretStr | None = None
    """The key that signs them."""
    push_contact: Annotated[str, AfterValidator(_push_contact)] | None = None
    """Where a [push service](notifications.md) can reach you: a mail or `https` address. By default, `public_url`."""
    push_hosts: Annotated[Names, AfterValidator(_hosts)] = []
    """More [push services](notifications.md#push-services) that a browser may name, as `HOST` or `HOST:PORT`."""
    metrics_token: Annotated[SecretStr, Field(min_length=16)] | None = None
    """The bearer token for [`/metrics`](running.md#metrics), of at least 16 characters. Without it there are none."""
    allowed_hosts: Names = []
    """More names that the server answers to, such as a proxy's."""
    trusted_proxies: Annotated[list[IPvAnyNetwork], NoDecode, BeforeValidator(_names)] = []
    """The addresses or networks whose [`X-Forwarded-For`](running.md#other-proxies) counts: by default, loopback."""
    tls_certificate: Location | None = None
    """Your own PEM chain. With it the server speaks HTTPS on any address. Put its name in `allowed_hosts`."""
    tls_key: Location | None = None
    """Its key, unless that is in the same file."""
    satellites: Annotated[list[Satellite], NoDecode, BeforeValidator(_names)] = []
    """[Wyoming satellites](display.md#wyoming-satellites), as `HOST` or `HOST:PORT`. The default port is 10700."""
    assist_listen: AssistPort | None = None
    """Where to serve [Assist](home-assistant.md#assist-devices), as `HOST` or `HOST:PORT`: by default, port 10300."""
    assist_allow: Annotated[list[IPvAnyNetwork], NoDecode, BeforeValidator(_names)] = []
    """The addresses or networks that may connect there: Home Assistant's. `assist_listen` needs at least one."""
    public_url: Annotated[HttpUrl, AfterValidator(_origin_only)] | None = None
    """Where phones reach the server, with no path: by default, the address that it prints."""
    oauth_challenge: bool = True
    """Whether a refusal at `/mcp` has a `WWW-Authenticate` header. [Alexa+](assistants.md#alexa) wants none."""
    shops: Annotated[list[str], NoDecode, BeforeValidator(_split)] = []
    """[Files](errands.md#shops) that each describe a shop's list page."""
    chromium: Location | None = None
    """The browser that orders: by default, the Chromium or Chrome on `PATH`."""
    approval_policy: Location | None = None
    """Your own [policy](errands.md#what-needs-approval)."""
    approval_adviser: Annotated[str, BeforeValidator(_lower)] | None = None
    """One of `llm`, which reads what is about to be sent without approval, and may ask for one."""
    demo_household: bool = True
    """Whether `relay serve` fills an empty demo with a made-up family."""
    log_level: Annotated[Literal["debug", "info", "warning", "error"], BeforeValidator(_lower)] = "info"
    """`debug`, which adds each stage's time, `info`, `warning` or `error`. No level logs what was said."""

    _origins: dict[str, Path | None] = PrivateAttr(default_factory=dict)
    _unknown: list[str] = PrivateAttr(default_factory=list)

    @classmethod
    def settings_customise_sources(
        cls, settings_cls: type[BaseSettings], init_settings: PydanticBaseSettingsSource, *args: Any, **kwargs: Any
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        # `load_settings` reads the sources itself, so that an error can name the one at fault.
        return (init_settings,)

    @property
    def database(self) -> Path:
        return self.data_dir / ("demo.sqlite3" if self.demo else "relay.sqlite3")

    @property
    def unknown_variables(self) -> list[str]:
        """A line for each `FR_*` variable that is no setting."""
        return self._unknown

    def calibration_file(self, model: str) -> Path:
        """Where `relay calibrate` writes. If the file exists, it is used instead of the model's own calibration."""
        return self.data_dir / "calibrations" / f"{model}.npz"

    def error(self, key: str, problem: str) -> ConfigError:
        return _error(self._origins, key, problem)

    def beside_its_source(self, key: str, path: str) -> Path:
        """Resolve a setting's path. One that was written in a file is relative to that file."""
        source = self._origins.get(key)
        return (source.parent if source else Path()) / Path(path).expanduser()

    def options_for(self, provider: str, model: type[BaseModel], defaults: Mapping[str, Any] = {}) -> BaseModel:
        given = self.options.get(provider, {})
        if unknown := given.keys() - model.model_fields.keys():
            raise self.error(f"options.{provider}.{min(unknown)}", f"no such option. {choose_from(model.model_fields)}")
        try:
            return model.model_validate({key: defaults[key] for key in model.model_fields if key in defaults} | given)
        except ValidationError as error:
            raise _invalid(self._origins, error, "options", provider) from error


def load_settings(**flags: Any) -> Settings:
    in_file = read_env_file(_ENV_FILE) if _ENV_FILE.is_file() else {}
    layers: list[tuple[Path | None, Mapping[str, Any]]] = [
        (_ENV_FILE, _variables(in_file)),
        (None, _variables(os.environ)),
        (None, {key: value for key, value in flags.items() if value is not None}),
    ]
    chosen, origins = _merge(layers)
    config_dir = Path(chosen.get("config_dir") or platformdirs.user_config_path(_APP)).expanduser()
    files = _profile_files(chosen.get("profile", "local"), config_dir, origins)
    values, origins = _merge([*_read_profiles(files), *layers])
    values["profile"] = files[-1].stem.lower()
    try:
        settings = Settings(**values)
    except ValidationError as error:
        raise _invalid(origins, error) from error
    settings._origins.update(origins)
    settings._unknown += [*(f"{_ENV_FILE}: {each}" for each in _unknown(in_file)), *_unknown(os.environ)]
    return settings


def _unknown(variables: Iterable[str]) -> Iterable[str]:
    known = [f"{PREFIX}{key.upper()}" for key in Settings.model_fields]
    for name in sorted(variables):
        if (upper := name.upper()).startswith(PREFIX) and not (upper in known or upper.startswith("FR_OPTIONS__")):
            likely = get_close_matches(upper, known, 1, 0.75)
            yield f"{name} is not a setting, and is ignored.{''.join(f' Did you mean {each}?' for each in likely)}"


def _variables(variables: Mapping[str, str]) -> dict[str, Any]:
    source = EnvSettingsSource(Settings)
    source.env_vars = {name.lower(): value for name, value in variables.items() if value}
    try:
        values = {key: value.strip() if isinstance(value, str) else value for key, value in source().items()}
    except SettingsError as error:
        raise ConfigError(f"{error}. Set one option at a time, as in FR_OPTIONS__PIPER__VOICE") from error
    return {key: value for key, value in values.items() if key in Settings.model_fields and value != ""}


def _profile_files(profile: str, config_dir: Path, origins: Mapping[str, Path | None]) -> list[Path]:
    """The built-in profile of this name, if there is one, then the user's own."""
    if profile.lower().endswith(".toml"):
        return [Path(profile).expanduser()]
    known = [*shipped("configs").glob("*.toml"), *config_dir.glob("*.toml")]
    if files := [path for path in known if path.stem.lower() == _lower(profile)]:
        return files
    problem = f"there is no profile {profile!r}. {choose_from({path.stem for path in known})}, or give a .toml file"
    raise _error(origins if origins.get("profile") else {}, "profile", problem)


def _read_profiles(files: list[Path]) -> list[tuple[Path, dict[str, Any]]]:
    """A user's profile holds only what differs from a built-in one: its namesake, the one it `extends`, or local."""
    built_in = {path.stem: path for path in shipped("configs").glob("*.toml")}
    own = files[-1]
    values = read_toml(own)
    keys = {"extends", *Settings.model_fields} - {"profile", "config_dir"}
    if unknown := values.keys() - keys:
        raise ConfigError(f"{own}: {min(unknown)}: no such key. {choose_from(keys)}")
    base = str(_lower(values.pop("extends", own.stem if own.stem.lower() in built_in else "local")))
    if base not in built_in:
        raise ConfigError(f"{own}: extends: there is no built-in profile {base!r}. {choose_from(built_in)}")
    for key in ("data_dir", "cache_dir", "local_models", "tls_certificate", "tls_key", "approval_policy", "chromium"):
        if isinstance(values.get(key), str):
            values[key] = own.parent / Path(values[key]).expanduser()
    return [(built_in[base], read_toml(built_in[base])), (own, values)]


def _merge(layers: list[tuple[Path | None, Mapping[str, Any]]]) -> tuple[dict[str, Any], dict[str, Path | None]]:
    """Later layers win, key by key. Also gives the file that each dotted key came from."""
    merged: dict[str, Any] = {}
    origins: dict[str, Path | None] = {}

    def lay(under: dict[str, Any], over: Mapping[str, Any], prefix: str, source: Path | None) -> None:
        for key, value in over.items():
            origins[prefix + key] = source
            if isinstance(value, dict) and isinstance(under.setdefault(key, {}), dict):
                lay(under[key], value, f"{prefix}{key}.", source)
            else:
                under[key] = value

    for source, values in layers:
        lay(merged, values, "", source)
    return merged, origins


def _invalid(origins: Mapping[str, Path | None], error: ValidationError, *under: str) -> ConfigError:
    fault = error.errors()[0]
    return _error(
        origins,
        ".".join([*under, *(part for part in fault["loc"] if isinstance(part, str))]),
        fault["msg"].removeprefix("Value error, "),
    )


def _error(origins: Mapping[str, Path | None], key: str, problem: str) -> ConfigError:
    variable, source = f"FR_{key.upper().replace('.', '__')}", origins.get(key)
    if source is None:
        return ConfigError(f"{variable if key in origins else key}: {problem}")
    return ConfigError(f"{source}: {variable if source == _ENV_FILE else key}: {problem}")
