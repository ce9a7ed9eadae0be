"""Kills a server with SIGKILL, again and again, amid messages, playback, receipts and approved errands."""

import itertools
import json
import os
import random
import re
import socket
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import click
import httpx

from benchmarks.support.forking import fork_relay
from relaycore.cli import assembly
from relaycore.household import channel_outbox, people, tokens
from relaycore.household.home import Home
from relaycore.household.homes import Homes
from relaycore.household.records import Contact
from relaycore.skills.errands.records import ERRANDS, PAST_ERRANDS
from relaycore.skills.messages.records import MESSAGES, NOTICES

MEMBERS = ("Alex", "Jordan", "Sam")
#: A household may only ask for so many errands a day.
_KILLS_A_HOUSEHOLD = 4
_NUMBER = re.compile(r"parcel (\d+)")


@dataclass
class Witness:
    """What happened outside the server. Each message and each errand has a number in its words."""

    numbers: Iterator[int] = field(default_factory=itertools.count)
    saved: set[int] = field(default_factory=set)
    played: set[int] = field(default_factory=set)
    #: Those whose playback the server acknowledged.
    reported: set[int] = field(default_factory=set)
    tapped: set[int] = field(default_factory=set)
    #: Those whose tap the server acknowledged.
    approved: set[int] = field(default_factory=set)
    sent: list[int] = field(default_factory=list)
    #: By message id.
    receipts: set[str] = field(default_factory=set)


@contextmanager
def outside_world(witness: Witness) -> Iterator[int]:
    """The webhook's receiver and a push service. They are slow to answer, so that kills land while they are at it."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            with suppress(ValueError, OSError):
                posted = json.loads(self.rfile.read(int(self.headers["content-length"])))
                if self.path == "/receipts":
                    witness.receipts.add(posted["message_id"])
                else:
                    witness.sent.append(_number(posted["message"]))
                time.sleep(0.005 if self.path == "/receipts" else 0.1)
                self.send_response(200)
                self.end_headers()

        def log_message(self, format: str, *args: Any) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server.server_port
        server.shutdown()


@contextmanager
def doomed_server(port: int, variables: dict[str, str], log: Path) -> Iterator[None]:
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("FR_")}
    process = fork_relay(["serve", f"--port={port}"], inherited | variables, log.parent, log, log)
    try:
        while not _is_up(port):
            if not process.is_alive():
                raise click.ClickException(f"the server did not start:\n{log.read_text()[-2000:]}")
            time.sleep(0.02)
        yield
    finally:
        process.kill()
        process.join()


def talk(http: httpx.Client, me: str, witness: Witness, chance: random.Random) -> None:
    number, other = next(witness.numbers), chance.choice([each for each in MEMBERS if each != me])
    turn = http.post("/turn", json={"speaker": me, "text": f"Tell {other} to fetch parcel {number}"}).json()
    if turn["reply"].startswith("Okay"):
        witness.saved.add(number)
    delivered, is_played = {_number(each["text"]) for each in turn["delivered"]}, chance.random() < 0.7
    if is_played:
        witness.played.update(delivered)
    http.post("/playback", json={"observation": turn["observation"], "played": is_played}).raise_for_status()
    if is_played:
        witness.reported.update(delivered)


def run_errand(http: httpx.Client, witness: Witness, chance: random.Random) -> None:
    def call(name: str, **arguments: str) -> Any:
        return http.post("/board/call", json={"name": name, "arguments": arguments}).json().get("structuredContent")

    number = next(witness.numbers)
    asked = call("request_contact", channel="push", to="Sam", message=f"Pay for parcel {number}")
    if asked and chance.random() < 0.8:
        witness.tapped.add(number)
        # Twice, as an impatient finger would.
        for _ in range(2):
            if call("approve_action", approval_id=asked["tasks"][-1]["approval_id"]):
                witness.approved.add(number)
    time.sleep(0.2)


def until_killed(port: int, headers: dict[str, str], act: Callable[..., None], *arguments: object) -> None:
    url = f"http://127.0.0.1:{port}"
    with (
        httpx.Client(base_url=url, headers=headers | {"Origin": url}, verify=False, timeout=60) as http,
        suppress(httpx.TransportError),
    ):
        while True:
            act(http, *arguments)


def move_in(homes: Homes, household: str) -> list[dict[str, str]]:
    """The headers of each member's own device, and then of a signed-in adult."""

    def add_members(home: Home) -> str:
        *_, last = (people.add(home, name, "adult") for name in MEMBERS)
        home.contacts.put(channel_outbox.key_of("push", "sam"), Contact(last.id, "push", "sam"), None)
        return people.member(home, MEMBERS[0]).id

    cookie = homes.apply(tokens.KEYRING, tokens.create, "person", household, homes.apply(household, add_members))
    devices = [homes.apply(tokens.KEYRING, tokens.create, "device", household) for _ in MEMBERS]
    return [*({"Authorization": f"Bearer {each}"} for each in devices), {"Cookie": f"relay_demo_person={cookie}"}]


def is_settled(home: Home) -> bool:
    is_working = any(task.state in ("cleared", "running") for task in home[ERRANDS].values())
    return not is_working and not any(notice.hearing for notice in home[NOTICES].values())


def audit(homes: Homes, households: list[str], witness: Witness) -> tuple[dict[str, int], dict[str, int]]:
    """What happened, and what must not have."""
    stored, heard, states = set[int](), dict[int, str](), dict[int, str]()

    def gather(home: Home) -> None:
        for id_, words in home.words.items():
            if message := home[MESSAGES].get(id_):
                stored.add(_number(words.text))
                heard.update({_number(words.text): id_} if message.hearings else {})
            elif task := home[PAST_ERRANDS].get(id_) or home[ERRANDS].get(id_):
                states[_number(words.text)] = task.state

    for household in households:
        homes.apply(household, gather)
    sent, unsure = Counter(witness.sent), {number for number, state in states.items() if state == "unsure"}
    happened = {"messages saved": len(witness.saved), "heard": len(heard), "errands approved": len(witness.approved)}
    return happened | {"sent": len(sent), "shown as unsure": len(unsure)}, {
        "saved and lost": len(witness.saved - stored),
        "heard but not played": len(heard.keys() - witness.played),
        "reported and not heard": len(witness.reported - heard.keys()),
        "receipts missing": len(set(heard.values()) - witness.receipts),
        "sent twice": sum(count > 1 for count in sent.values()),
        "sent unapproved": len(sent.keys() - witness.tapped),
        "shown as done and not sent": sum(state == "done" and each not in sent for each, state in states.items()),
        "approved and forgotten": len(witness.approved - sent.keys() - unsure),
    }


def survive(kills: int, seed: int) -> tuple[dict[str, int], dict[str, int]]:
    witness, chance, households = Witness(), random.Random(seed), list[str]()
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder, outside_world(witness) as outside, ThreadPoolExecutor() as pool:
        variables = {"FR_PROFILE": "demo", "FR_DATA_DIR": folder, "FR_CONFIG_DIR": folder, "FR_DEMO_HOUSEHOLD": "false"}
        variables["FR_NOTIFY_WEBHOOK_URL"] = f"http://127.0.0.1:{outside}/receipts"
        variables["FR_OPTIONS__PUSH__TARGETS__SAM"] = f"json://127.0.0.1:{outside}/push"
        settings = assembly.configure(profile="demo", data_dir=Path(folder)).model_copy(update={"database_url": None})
        for kill in range(kills):
            if kill % _KILLS_A_HOUSEHOLD == 0:
                households.append(f"home {kill}")
                # Closed again, so that each server has to recover the store by itself.
                with assembly.open_homes(settings) as homes:
                    *devices, adult = move_in(homes, households[-1])
            saved = len(witness.saved)
            with doomed_server(port, variables, Path(folder, "log")):
                jobs: list[tuple[Any, ...]] = [(each, talk, me) for each, me in zip(devices, MEMBERS, strict=True)]
                clients = [
                    pool.submit(until_killed, port, *job, witness, random.Random(chance.random()))
                    for job in [*jobs, (adult, run_errand)]
                ]
                # A busy machine would otherwise kill every server in its slow first turn.
                deadline = time.monotonic() + (30 if kill % 2 else 0)
                while len(witness.saved) == saved and time.monotonic() < deadline:
                    time.sleep(0.02)
                time.sleep(chance.uniform(0.05, 1.3))
            for client in clients:
                client.result()
        with doomed_server(port, variables, Path(folder, "log")), assembly.open_homes(settings) as homes:
            deadline = time.monotonic() + 300
            while time.monotonic() < deadline and not all(homes.apply(each, is_settled) for each in households):
                time.sleep(0.5)
            return audit(homes, households, witness)


def _number(text: str) -> int:
    return int(_NUMBER.findall(text)[0])


def _is_up(port: int) -> bool:
    with suppress(httpx.TransportError):
        return httpx.get(f"http://127.0.0.1:{port}/healthz", verify=False, timeout=60).is_success
    return False


@click.command()
@click.option("--kills", default=200, show_default=True)
@click.option("--seed", default=1, show_default=True)
def main(kills: int, seed: int) -> None:
    happened, faults = survive(kills, seed)
    click.echo(json.dumps({"happened": happened, "faults": faults}, indent=2))
    if any(faults.values()):
        raise SystemExit(1)


if __name__ == "__main__":
    main()
