"""How much longer does the board take to show in a household that holds ten times as much?

Both households have four members, and are on one `relay serve`. They are timed at its socket, turn and turn about.
The small one holds 2 lists of 8 items, an order for each, 12 messages of which 8 were heard, a routine of 5 tasks with
its plan, 2 reminders, and 12 spoken turns with their voiceprints.
"""

import json
import os
import re
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from typing import Any

import click
import httpx
import numpy as np
from websockets.sync.client import ClientConnection, connect

from benchmarks.support.forking import fork_relay
from benchmarks.support.spread import median_and_95th
from relaycore.cli import assembly
from relaycore.household import people, tokens
from relaycore.household.callers import Caller
from relaycore.household.home import Home
from relaycore.household.homes import Homes
from relaycore.pipeline.tools import FORM_KEY
from relaycore.skills.identity.turns import TURNS, SpokenTurn
from relaycore.skills.lists import lists
from relaycore.skills.messages import delivery, messages
from relaycore.skills.plans import routines
from relaycore.skills.plans.planning.routine import Routine
from relaycore.skills.reminders import setting
from relaycore.voices.samples import Sample, pack

MEMBERS = ("Ada", "Bruno", "Dad", "Mom")
SIZES = {"small": 1, "large": 10}
_TOPICS = ["garden", "holiday", "school", "camping", "baking", "bicycle", "attic", "party", "market", "picnic"]
_LISTS = ("shopping", "packing")
_ITEMS = ("apples", "rye bread", "oat milk", "string", "AA batteries", "labels", "soap", "tea")
_JOBS = ("Make the sandwiches", "Pack the bag", "Load the dishwasher", "Find the keys", "Water the herbs")


def move_in(home: Home) -> str:
    first, *_ = (people.add(home, name, "adult") for name in MEMBERS)
    return first.id


def add_a_share(home: Home, topic: str) -> None:
    callers = [Caller((people.member(home, name),)) for name in MEMBERS]
    for name in (f"{topic} {each}" for each in _LISTS):
        lists.start(home, callers[0], name)
        for caller, item in zip(2 * callers, _ITEMS, strict=True):
            lists.add(home, caller, name, [item])
    for number in range(2):
        setting.set_new(home, callers[number], f"check {topic} box {number}", "in 3 days", (), False, ())
    tasks = [{"name": each, "minutes": 4} for each in _JOBS]
    helpers = [{"name": each, "free_from": "07:30"} for each in MEMBERS]
    routines.store(home, Routine.model_validate({"name": f"{topic} day", "people": helpers, "tasks": tasks}))
    for number in range(12):
        speaker, id_ = callers[number % 4], f"{home.serial:012}-{number:04}"
        vector, owners = pack(np.random.default_rng(number).normal(size=192)), (speaker.person.id,)
        home.samples.put(id_, Sample(id_, home.now, "campplus", vector, 3, True, owners=owners), None)
        home[TURNS].put(id_, SpokenTurn(home.now, "kitchen", id_, owners, (), False), home.now + timedelta(days=1))


def leave_messages(home: Home, topic: str, numbers: range, are_heard: bool) -> None:
    callers = [Caller((people.member(home, name),)) for name in MEMBERS]
    for number in numbers:
        words = f"to fetch {topic} parcel {number}" if number % 3 else f"{topic} parcel {number} has come"
        messages.leave(home, callers[number % 4], MEMBERS[(number + 1) % 4], words)
    for caller in callers if are_heard else ():
        delivery.pending(home, caller)


def fill(homes: Homes, household: str, size: int) -> str:
    """Gives the cookie of an adult who is signed in."""
    member = homes.apply(household, move_in)
    for topic in _TOPICS[:size]:
        homes.apply(household, add_a_share, topic)
        homes.apply(household, leave_messages, topic, range(8), are_heard=True)
    for topic in _TOPICS[:size]:
        homes.apply(household, leave_messages, topic, range(8, 12), are_heard=False)
    return f"relay_demo_person={homes.apply(tokens.KEYRING, tokens.create, 'person', household, member)}"


@dataclass
class Phone:
    http: httpx.Client
    is_ticked: bool = False

    def call(self, name: str, **arguments: object) -> Any:
        """Says yes to any question."""
        call = {"name": name, "arguments": arguments}
        result = self.http.post("/board/call", json=call).json()
        if state := result.get("requestState"):
            yes = {FORM_KEY: {"action": "accept", "content": {FORM_KEY: True}}}
            result = self.http.post("/board/call", json={**call, "requestState": state, "inputResponses": yes}).json()
        return _succeeded(result)

    def get_board(self) -> float:
        began = time.perf_counter()
        self.call("get_board")
        return time.perf_counter() - began

    def open_app(self) -> float:
        began = time.perf_counter()
        with self._live():
            return time.perf_counter() - began

    def tick(self) -> float:
        """Until the answer has come, which brings the changed views with it."""
        self.is_ticked = not self.is_ticked
        arguments = {"thread": f"{_TOPICS[0]} {_LISTS[0]}", "items": [_ITEMS[0]], "done": self.is_ticked}
        with self._live() as socket:
            began = time.perf_counter()
            socket.send(json.dumps({"id": 1, "body": {"name": "tick_off", "arguments": arguments}}))
            _succeeded(_next_with("result", socket))
            return time.perf_counter() - began

    @contextmanager
    def _live(self) -> Iterator[ClientConnection]:
        headers = {name: self.http.headers[name] for name in ("Origin", "Cookie")}
        with connect(f"ws://{self.http.base_url.netloc.decode()}/board/live", additional_headers=headers) as socket:
            _next_with("changed", socket)
            yield socket


def _next_with(field: str, socket: ClientConnection) -> Any:
    while field not in (message := json.loads(socket.recv(30))):
        pass
    return message[field]


def _succeeded(result: dict[str, Any]) -> Any:
    if result.get("isError"):
        raise RuntimeError(result["content"])
    return result["structuredContent"]


@contextmanager
def serving(folder: Path) -> Iterator[str]:
    out, log = folder / "out", folder / "log"
    out.touch()
    variables = {name: value for name, value in os.environ.items() if not name.startswith("FR_")}
    variables |= {"FR_DATA_DIR": str(folder), "FR_CONFIG_DIR": str(folder), "FR_DEMO_HOUSEHOLD": "false"}
    server = fork_relay(["serve", "--profile", "demo", "--port", "0"], variables, folder, out, log)
    try:
        while not (link := re.search(r"^(http\S+)/pair", out.read_text(), re.MULTILINE)):
            if not server.is_alive():
                raise RuntimeError(log.read_text())
            time.sleep(0.1)
        yield link[1]
    finally:
        server.kill()
        server.join()


_WAYS: dict[str, Callable[[Phone], float]] = {
    "a tick in the app": Phone.tick,
    "get_board": Phone.get_board,
    "opening the app": Phone.open_app,
}


@click.command()
@click.option("--rounds", default=60, show_default=True, type=click.IntRange(2))
def main(rounds: int) -> None:
    seconds = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder:
        settings = assembly.configure(profile="demo", data_dir=Path(folder)).model_copy(update={"database_url": None})
        with assembly.open_homes(settings) as homes:
            cookies = {name: fill(homes, name, size) for name, size in SIZES.items()}
        with serving(Path(folder)) as url:
            phones = {
                name: Phone(httpx.Client(base_url=url, headers={"Origin": url, "Cookie": cookie}, timeout=60))
                for name, cookie in cookies.items()
            }
            for name, phone in phones.items():
                for topic in _TOPICS[: SIZES[name]]:
                    phone.call("create_handoff_plan", routine=f"{topic} day", leave_by="08:30 tomorrow")
                    phone.call("apply_handoff_plan")
                    for title in _LISTS:
                        phone.call("order_list", thread=f"{topic} {title}")
            # Each round begins with a change, so nothing is shown twice as it was.
            for _ in range(rounds):
                for label, way in _WAYS.items():
                    for name, phone in phones.items():
                        seconds[label, name].append(way(phone))
    click.echo(f"{'ms: median, 95th':20}{'small':>14}{'ten times':>14}{'ratio':>14}")
    for label in _WAYS:
        small, large = (median_and_95th(seconds[label, name]) for name in SIZES)
        times = "".join(f"{each:7.1f}" for each in (*small, *large))
        click.echo(f"{label:20}{times}{large[0] / small[0]:6.1f}x{large[1] / small[1]:6.1f}x")


if __name__ == "__main__":
    main()
