"""Finds a model's files: in the home's own folder, then in the download cache, then on the hub."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from relaycore import Setup, Unavailable


@dataclass(frozen=True)
class HubFiles:
    repo: str
    paths: tuple[str, ...]
    #: Whether the file names say which model they are. Only then may they lie loose in the home's folder.
    distinctive: bool = False

    def on_disk(self, setup: Setup[Any]) -> bool:
        return bool(self._in_local_folder(setup) or self._in_cache())

    def fetch(self, setup: Setup[Any]) -> list[Path]:
        return self._in_local_folder(setup) or self._in_cache() or [self._download(path) for path in self.paths]

    def _in_local_folder(self, setup: Setup[Any]) -> list[Path] | None:
        if root := setup.local_models:
            for folder in [root / Path(self.repo).name, *([root] if self.distinctive else [])]:
                files = [folder / Path(path).name for path in self.paths]
                if all(file.is_file() for file in files):
                    return files
        return None

    def _in_cache(self) -> list[Path] | None:
        from huggingface_hub import try_to_load_from_cache

        found = [try_to_load_from_cache(self.repo, path) for path in self.paths]
        files = [Path(file) for file in found if isinstance(file, str)]
        return files if len(files) == len(found) else None

    def _download(self, path: str) -> Path:
        """The hub's client shows progress, resumes a dropped connection, and keeps only whole files."""
        from huggingface_hub import hf_hub_download

        try:
            return Path(hf_hub_download(self.repo, path))
        except Exception as error:
            status = getattr(getattr(error.__cause__ or error, "response", None), "status_code", None)
            cause = f"HTTP {status}" if status else type(error.__cause__ or error).__name__
            raise Unavailable(f"could not fetch {path} from {self.repo} ({cause})") from error


def build_once(folder: Path, build: Callable[[Path], None]) -> Path:
    """Have `build` fill `folder`, unless it exists. An interrupted build leaves nothing that looks whole."""
    from filelock import FileLock

    if folder.is_dir():
        return folder
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"):
        if not folder.is_dir():
            partial = Path(f"{folder}.partial")
            shutil.rmtree(partial, ignore_errors=True)
            partial.mkdir()
            build(partial)
            partial.rename(folder)
    return folder


@contextmanager
def opening_built(folder: Path) -> Iterator[None]:
    """Only a folder that is missing altogether is built again, so the error names no one file of it."""
    try:
        yield
    except Exception as error:
        cause = type(error.__cause__ or error).__name__
        raise Unavailable(f"the folder {folder} is damaged ({cause}). Delete it, and it is made again") from error
