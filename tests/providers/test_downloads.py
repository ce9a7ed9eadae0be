"""Downloads, through the hub's real client, from a stand-in hub."""

import hashlib
import os
import subprocess
import sys
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from types import SimpleNamespace

import pytest

from relay_local.fetch import build_once
from relay_local.runtime import open_session
from relaycore import Unavailable
from tests.support.processes import eventually, stand_in

WEIGHTS = bytes(range(256)) * 4096 * 24
FETCH = """
from pathlib import Path
from relay_local.fetch import HubFiles
from relaycore import Setup
print(*HubFiles("maker/model", ("model.onnx",)).fetch(Setup(None, Path("cache"))))
"""


@pytest.fixture
def hub(tmp_path):
    """Does with each download what `script` says next: "drop" it midway, or "stall" there."""
    state = SimpleNamespace(script=[], starts=[], stalled=False)

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self, start=0):
            self.send_response(206 if start else 200)
            self.send_header("ETag", hashlib.sha256(WEIGHTS).hexdigest())
            self.send_header("X-Repo-Commit", "0" * 40)
            self.send_header("Content-Length", str(len(WEIGHTS) - start))
            self.end_headers()

        def do_GET(self):
            if "/resolve/" not in self.path:
                return self.send_error(404)
            start = int(self.headers.get("Range", "bytes=0-").removeprefix("bytes=").partition("-")[0])
            state.starts.append(start)
            self.do_HEAD(start)
            fault = state.script.pop(0) if state.script else None
            self.wfile.write(WEIGHTS[start : len(WEIGHTS) // 2 if fault else None])
            if fault == "stall":
                state.stalled = True
                self.rfile.read()
            return None

        def log_message(self, *arguments):
            pass

    with stand_in(Handler) as url:
        outside = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
        variables = outside | {"HF_ENDPOINT": url, "HF_HOME": str(tmp_path / "hub")}
        state.fetch = lambda: subprocess.Popen(
            [sys.executable, "-c", FETCH], env=variables, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
        )
        yield state


def fetched(hub):
    path, log = hub.fetch().communicate()
    assert path, log
    return Path(path.strip()).read_bytes()


def test_a_dropped_download_resumes_and_is_not_made_again(hub):
    hub.script = ["drop"]
    assert fetched(hub) == fetched(hub) == WEIGHTS
    assert [start > 0 for start in hub.starts] == [False, True]


def test_a_killed_download_leaves_nothing_that_passes_for_the_model(hub):
    hub.script = ["stall"]
    with hub.fetch() as process:
        eventually(lambda: hub.stalled)
        process.kill()
    assert fetched(hub) == WEIGHTS


def test_deleting_the_file_that_an_error_names_fetches_it_again(hub):
    (model := Path(hub.fetch().communicate()[0].strip())).write_bytes(b"cut short")
    with pytest.raises(Unavailable) as raised:
        open_session(model)
    Path(str(raised.value).rpartition("delete ")[2]).unlink()
    assert fetched(hub) == WEIGHTS


def test_an_interrupted_conversion_is_made_again():
    def interrupted(folder):
        (folder / "half").touch()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        build_once(Path("model"), interrupted)
    assert [path.name for path in build_once(Path("model"), lambda out: (out / "whole").touch()).iterdir()] == ["whole"]
