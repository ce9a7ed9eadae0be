"""A real `relay serve --profile local` with an empty home, and what it uses. Linux only, since it reads /proc."""

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import httpx

from benchmarks.corpus import SHARED

_RELAY = (sys.executable, "-m", "relaycore")
#: The settings that may be changed from outside, to compare providers and their options.
_PASSED_ON = ("FR_CACHE_DIR", "FR_WAKE", "FR_STT", "FR_END_OF_TURN", "FR_OPTIONS__", "FR_LOG_LEVEL")


def _cookie(link: str) -> dict[str, str]:
    """Without `tap`, a link gives its cookie at once."""
    return dict(httpx.get(link.removesuffix("&tap=1"), timeout=120).cookies)


@dataclass(frozen=True)
class Server:
    pid: int
    url: str
    #: The cookie of the display that was paired at start-up.
    first_device: dict[str, str]
    variables: dict[str, str]

    def pair(self, *flags: str) -> dict[str, str]:
        """The cookie of a new display."""
        command = [*_RELAY, "tokens", "link", f"--url={self.url}", *flags]
        printed = subprocess.check_output(command, text=True, env=self.variables, cwd=self.variables["FR_DATA_DIR"])
        return _cookie(re.findall(r"http\S+", printed)[0])

    @cached_property
    def adult(self) -> dict[str, str]:
        """The cookie with which a display is also sent each turn's trace."""
        return self.pair("--sign-in")

    def post_turn(self, body: bytes | dict[str, str]) -> None:
        content, typed = (body, None) if isinstance(body, bytes) else (None, body)
        with httpx.Client(cookies=self.first_device, headers={"Origin": self.url}, timeout=300) as http:
            http.post(f"{self.url}/turn", content=content, json=typed).raise_for_status()

    def megabytes(self, field: str) -> float:
        return int(re.findall(rf"{field}:\s+(\d+)", Path(f"/proc/{self.pid}/status").read_text())[0]) * 1024 / 1e6

    def busy_seconds(self) -> float:
        ticks = Path(f"/proc/{self.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
        return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")


@contextmanager
def serving(checkout: Path | None = None) -> Iterator[Server]:
    """`checkout` holds the code to run, if that is not what is installed."""
    with tempfile.TemporaryDirectory() as folder:
        variables = {"FR_STT": "whisper", "FR_LOG_LEVEL": "warning"}
        variables |= {
            name: each for name, each in os.environ.items() if name.startswith(_PASSED_ON) or name[:3] != "FR_"
        }
        variables |= {"FR_DATA_DIR": folder, "FR_CONFIG_DIR": folder, "FR_LOCAL_MODELS": str(SHARED / "models")}
        if checkout:
            variables["PYTHONPATH"] = os.pathsep.join(map(str, [checkout, *checkout.glob("providers/*")]))
        command = [*_RELAY, "serve", "--profile=local", "--port=0"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=variables, cwd=folder) as process:
            try:
                link = next(line.strip() for line in process.stdout or () if line.startswith("http"))
                yield Server(process.pid, link.partition("/pair")[0], _cookie(link), variables)
            finally:
                process.terminate()
