"""Remembers which providers' downloads were refused, so that a start need not wait to be refused again."""

import hashlib
import shutil
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from relaycore.hooks import Provider, Setup

_FOLDER = "refused"
_REMEMBERED_S = 7 * 86_400


def note(provider: Provider, setup: Setup[Any], reason: str) -> None:
    # If the cache cannot be written, the only cost is that the download is tried again.
    with suppress(OSError):
        (path := _path(provider, setup)).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(reason, "utf-8")


def recall(provider: Provider, setup: Setup[Any]) -> str | None:
    """The reason, if it was refused lately with these options."""
    with suppress(OSError):
        if abs(time.time() - (path := _path(provider, setup)).stat().st_mtime) < _REMEMBERED_S:
            return path.read_text("utf-8")
    return None


def forget(cache_dir: Path) -> None:
    shutil.rmtree(cache_dir / _FOLDER, ignore_errors=True)


def _path(provider: Provider, setup: Setup[Any]) -> Path:
    identity = repr((provider.kind, provider.name, setup.options))
    return setup.cache_dir / _FOLDER / hashlib.sha256(identity.encode()).hexdigest()[:16]
