"""Downloads a wheel from where the user's installer would, with no installer: uv and pipx leave no pip behind."""

import configparser
import os
import sys
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import platformdirs

from relaycore import Unavailable

#: As pip spells them. "index-url" and "no-index" each rule the public index out.
_KEYS = ("index-url", "extra-index-url", "find-links", "no-index", "trusted-host", "cert")
_UV_VARIABLES = {
    "UV_DEFAULT_INDEX": "index-url",
    "UV_INDEX_URL": "index-url",
    "UV_INDEX": "extra-index-url",
    "UV_EXTRA_INDEX_URL": "extra-index-url",
    "UV_FIND_LINKS": "find-links",
    "UV_INSECURE_HOST": "trusted-host",
}
_TIMEOUT_S = 60

Setting = tuple[str, str]


def download_wheel(requirement: str, folder: Path) -> Path:
    """Every configured source is tried, uv's and pip's alike. So the caller must check the file's hash."""
    import httpx2
    import truststore
    from unearth import PackageFinder
    from unearth.auth import MultiDomainBasicAuth
    from unearth.errors import HashMismatchError, UnpackError
    from unearth.fetchers import PyPIClient

    settings = configured()
    may_ask_indexes = not {"1", "true", "yes", "on"} & {each.lower() for each in settings["no-index"]}
    indexes = [*settings["index-url"], *settings["extra-index-url"]] if may_ask_indexes else []
    sources: list[dict[str, Any]] = [{"find_links": [each]} for each in settings["find-links"]]
    sources += [{"index_urls": [each]} for each in indexes]
    if may_ask_indexes and not settings["index-url"]:
        # Given no source, the finder asks the public index.
        sources.append({})
    trusted = truststore.SSLContext()
    for bundle in settings["cert"]:
        trusted.load_verify_locations(bundle)
    # uv takes an index on plain HTTP as it is, and the finder would skip one that is not trusted.
    places = map(urlsplit, [*indexes, *settings["find-links"]])
    plain = [each.netloc.rpartition("@")[2] for each in places if each.scheme == "http"]
    cause = "no package index has it"
    client: Any = PyPIClient(trusted_hosts=[*settings["trusted-host"], *plain], verify=trusted, timeout=_TIMEOUT_S)
    with client:
        client.auth = MultiDomainBasicAuth(prompting=False, index_urls=indexes)
        for source in sources:
            try:
                if found := PackageFinder(client, only_binary=[":all:"], **source).find_best_match(requirement).best:
                    return PackageFinder(client).download(found.link, folder)
            except (httpx2.HTTPError, HashMismatchError, UnpackError, OSError) as error:
                # Its text may hold the index's password.
                cause = type(error).__name__
    raise Unavailable(f"could not fetch {requirement} ({cause})")


def configured() -> dict[str, list[str]]:
    """The values of each key, the strongest first."""
    settings: dict[str, list[str]] = defaultdict(list)
    for key, value in [*_uv_settings(), *_pip_settings()]:
        if value not in settings[key]:
            settings[key].append(value)
    return settings


def _uv_settings() -> Iterator[Setting]:
    for variable, key in _UV_VARIABLES.items():
        for value in os.environ.get(variable, "").replace(",", " ").split():
            # An index may be given as NAME=URL.
            name, _, url = value.partition("=")
            yield key, url if "://" in url and "://" not in name else value
    # `uv tool install` keeps its flags in the receipt.
    tables = [_toml(Path(sys.prefix, "uv-receipt.toml")).get("tool", {}).get("options", {})]
    own = Path(os.environ.get("XDG_CONFIG_HOME") or "~/.config", "uv/uv.toml").expanduser()
    chosen = os.environ.get("UV_CONFIG_FILE")
    for path in [Path(chosen)] if chosen else [own, Path("/etc/xdg/uv/uv.toml"), Path("/etc/uv/uv.toml")]:
        tables += [table := _toml(path), table.get("pip", {})]
    for table in tables:
        for index in table.get("index", []):
            kind = "index-url" if index.get("default") else "extra-index-url"
            yield "find-links" if index.get("format") == "flat" else kind, index["url"]
        for key in table.keys() & _KEYS:
            yield from ((key, str(each)) for each in (table[key] if isinstance(table[key], list) else [table[key]]))


def _toml(path: Path) -> dict[str, Any]:
    return tomllib.loads(path.read_text("utf-8-sig")) if path.is_file() else {}


def _pip_settings() -> Iterator[Setting]:
    # A later file wins, as it does for pip.
    folders = ["/etc/xdg/pip", "/etc", "~/.pip", "~/.config/pip", platformdirs.user_config_dir("pip"), sys.prefix]
    chosen = os.environ.get("PIP_CONFIG_FILE", "")
    files = [] if chosen == os.devnull else [*(Path(each, "pip.conf").expanduser() for each in folders), Path(chosen)]
    parser = configparser.RawConfigParser()
    parser.read([each for each in files if each.is_file()], "utf-8-sig")
    sections = filter(parser.has_section, ("global", "install", "download"))
    values = {key.replace("_", "-"): value for each in sections for key, value in parser.items(each)}
    for key in _KEYS:
        value = os.environ.get(f"PIP_{key.upper().replace('-', '_')}") or values.get(key, "")
        yield from ((key, each) for each in value.split())
