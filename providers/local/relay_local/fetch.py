"""Finds a model's files: in the home's own folder, then in the download cache, then at their source."""

import hashlib
import shutil
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import httpx

from relay_local.runtime import remedy
from relaycore import DownloadRefused, Setup, Unavailable

#: The statuses that asking again would not change.
_REFUSALS = (401, 403, 404, 410, 451)


@dataclass(frozen=True)
class HubFiles:
    repo: str
    paths: tuple[str, ...]
    #: Whether the file names say which model they are. Only then may they lie loose in the home's folder.
    distinctive: bool = False

    def on_disk(self, setup: Setup[Any]) -> bool:
        return bool(self.in_local_folder(setup) or self._in_cache())

    def fetch(self, setup: Setup[Any]) -> list[Path]:
        return self.in_local_folder(setup) or self._in_cache() or [self._download(path) for path in self.paths]

    def in_local_folder(self, setup: Setup[Any]) -> list[Path] | None:
        own = _all_in(setup.local_models, Path(self.repo).name, self.paths)
        return own or (_all_in(setup.local_models, "", self.paths) if self.distinctive else None)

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
            raise _not_fetched(f"{path} from {self.repo}", error) from error


@dataclass(frozen=True)
class ArchiveFiles:
    """Files in NAME.tar.bz2, which is fetched from the folder that the option `source` names."""

    name: str
    paths: tuple[str, ...]
    sha256: str

    def on_disk(self, setup: Setup[Any]) -> bool:
        return any(_all_in(root, self.name, self.paths) for root in (setup.local_models, setup.cache_dir))

    def fetch(self, setup: Setup[Any]) -> list[Path]:
        if own := _all_in(setup.local_models, self.name, self.paths):
            return own
        url = f"{str(setup.options.source).rstrip('/')}/{self.name}.tar.bz2"
        return _built(setup.cache_dir, self.name, self.paths, lambda out: self._unpack(url, out))

    def _unpack(self, url: str, out: Path) -> None:
        with tempfile.TemporaryFile(dir=out) as file:
            try:
                with httpx.stream("GET", url, follow_redirects=True, timeout=httpx.Timeout(60, connect=10)) as response:
                    file.writelines(response.raise_for_status().iter_bytes())
            except httpx.HTTPError as error:
                raise _not_fetched(f"{self.name}.tar.bz2", error) from error
            file.seek(0)
            if hashlib.file_digest(file, "sha256").hexdigest() != self.sha256:
                raise DownloadRefused(f"{self.name}.tar.bz2 does not have the expected SHA-256")
            file.seek(0)
            with tarfile.open(fileobj=file) as archive:
                for member in archive:
                    if (name := Path(member.name).name) in self.paths and (content := archive.extractfile(member)):
                        (out / name).write_bytes(content.read())


@dataclass(frozen=True)
class ConvertedFiles:
    """What the `convert` of one of our modules makes of other files, on this machine."""

    source: HubFiles
    module: str
    paths: tuple[str, ...]

    def on_disk(self, setup: Setup[Any]) -> bool:
        return self.source.on_disk(setup)

    def fetch(self, setup: Setup[Any]) -> list[Path]:
        files = self.source.fetch(setup)
        name = f"{self.module}-{digest_of(files[0])}"
        return _built(setup.cache_dir, name, self.paths, lambda out: convert(self.module, out, files))


def digest_of(model: Path) -> str:
    """Names what is made from a file, so that it is made again if the file is replaced."""
    with model.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


def _built(cache: Path, name: str, paths: Sequence[str], build: Callable[[Path], None]) -> list[Path]:
    # Deleting a damaged file must be enough to have it made again.
    if not _all_in(cache, name, paths):
        shutil.rmtree(cache / name, ignore_errors=True)
    folder = build_once(cache / name, build)
    return [folder / path for path in paths]


def _all_in(root: Path | None, folder: str, paths: Sequence[str]) -> list[Path] | None:
    files = [root / folder / Path(path).name for path in paths] if root else []
    return files if files and all(file.is_file() for file in files) else None


def _not_fetched(what: str, error: Exception) -> Unavailable:
    responses = (getattr(each, "response", None) for each in (error, error.__cause__))
    status = next((each.status_code for each in responses if each is not None), None)
    cause = f"HTTP {status}" if status else type(error.__cause__ or error).__name__
    return (DownloadRefused if status in _REFUSALS else Unavailable)(f"could not fetch {what} ({cause})")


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


def convert(module: str, out: Path, files: Sequence[Path]) -> None:
    """Call the `convert` of one of our modules in a subprocess, so that the memory it takes is given back."""
    script = f"import sys, pathlib, relay_local.{module} as w; w.convert(*map(pathlib.Path, sys.argv[1:]))"
    result = subprocess.run([sys.executable, "-c", script, out, *files], capture_output=True, text=True)
    if result.returncode:
        cause = result.stderr.strip().rpartition("\n")[2] or f"exit status {result.returncode}"
        what = f"{files[0]} is" if len(files) == 1 else f"the files in {files[0].parent} may be"
        raise Unavailable(f"{what} damaged ({cause}). {remedy(*files)}")


@contextmanager
def opening_built(folder: Path) -> Iterator[None]:
    """Only a folder that is missing altogether is built again, so the error names no one file of it."""
    try:
        yield
    except Exception as error:
        cause = type(error.__cause__ or error).__name__
        raise Unavailable(f"the folder {folder} is damaged ({cause}). Delete it, and it is made again") from error
