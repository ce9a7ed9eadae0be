"""A real Home Assistant on loopback, with its demo devices. `scripts/install-home-assistant` installs it."""

import itertools
import json
import os
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import httpx
from websockets.sync.client import ClientConnection, connect

from tests.support.processes import eventually

_VENV = os.environ.get("HOME_ASSISTANT_VENV") or Path(__file__).parents[2] / ".home-assistant/venv"
PYTHON = Path(_VENV) / "bin/python"
_CONFIGURATION = """
homeassistant: {name: Home, time_zone: UTC, language: en, country: US}
api:
assist_pipeline:
automation: !include automations.yaml
config:
conversation:
demo:
webhook:
websocket_api:
wyoming:
"""


@dataclass
class WebSocket:
    """Its WebSocket API. `connection.send(bytes)` sends a pipeline's audio."""

    connection: ClientConnection
    ids: itertools.count = field(default_factory=lambda: itertools.count(1))

    def receive(self):
        return json.loads(self.connection.recv(timeout=90))

    def command(self, type, **fields):
        """The command's result. The events of one that subscribes follow, from `receive`."""
        sent = next(self.ids)
        self.connection.send(json.dumps({"id": sent, "type": type, **fields}))
        answer = next(each for each in iter(self.receive, None) if (each["id"], each["type"]) == (sent, "result"))
        assert answer["success"], answer
        return answer["result"]


@dataclass
class HomeAssistant:
    url: str
    token: str
    #: Its configuration, and its output in the file `log`.
    folder: Path
    http: httpx.Client

    def get(self, path):
        return self.http.get(f"/api/{path}").raise_for_status().json()

    def post(self, path, /, **body):
        return self.http.post(f"/api/{path}", json=body).raise_for_status().json()

    def state(self, entity):
        return self.get(f"states/{entity}")["state"]

    def call(self, service, /, **data):
        """As in `call("light.turn_off", entity_id="light.kitchen_lights")`."""
        return self.post(f"services/{service.replace('.', '/')}", **data)

    def automate(self, automations):
        """Replace its automations with these, which are given as YAML or JSON."""
        (self.folder / "automations.yaml").write_text(automations)
        self.call("automation.reload")

    @contextmanager
    def websocket(self):
        with connect(f"ws{self.url.removeprefix('http')}/api/websocket", proxy=None, max_size=None) as connection:
            api = WebSocket(connection)
            api.receive()
            connection.send(json.dumps({"type": "auth", "access_token": self.token}))
            assert api.receive()["type"] == "auth_ok"
            yield api

    def command(self, type, **fields):
        with self.websocket() as api:
            return api.command(type, **fields)

    @contextmanager
    def integration(self, domain, **answers):
        """Add an integration as its dialog does. Gives the ids of its entities by their domain, such as `stt`."""
        flow = self.post("config/config_entries/flow", handler=domain)
        added = self.post(f"config/config_entries/flow/{flow['flow_id']}", **answers)
        assert added["type"] == "create_entry", added
        entry = added["result"]["entry_id"]
        try:
            entities = self.command("config/entity_registry/list")
            ids = [each["entity_id"] for each in entities if each["config_entry_id"] == entry]
            yield {each.partition(".")[0]: each for each in ids}
        finally:
            self.http.delete(f"/api/config/config_entries/entry/{entry}").raise_for_status()


@contextmanager
def running_home_assistant():
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with tempfile.TemporaryDirectory() as name:
        folder, url = Path(name), f"http://127.0.0.1:{port}"
        (folder / "configuration.yaml").write_text(_CONFIGURATION)
        (folder / "automations.yaml").write_text("[]")
        # Isolated, or this folder's modules would hide its own.
        command = [PYTHON, "-I", Path(__file__).with_name("home_assistant_main.py"), folder]
        environment = {"PATH": os.defpath, "SETUP_PORT": str(port)}
        with (
            (folder / "log").open("w") as log,
            subprocess.Popen(command, env=environment, stdin=subprocess.PIPE, stdout=log, stderr=log) as process,
        ):

            def written_token():
                assert process.poll() is None, (folder / "log").read_text()
                return (folder / "token").exists() and (folder / "token").read_text()

            try:
                token = eventually(written_token, 300)
                headers = {"Authorization": f"Bearer {token}"}
                with httpx.Client(base_url=url, headers=headers, timeout=90, verify=False, trust_env=False) as http:
                    running = HomeAssistant(url, token, folder, http)
                    # The first sentence that it does not know takes seconds, which a provider may not wait for.
                    running.post("conversation/process", text="Why is the sky blue?")
                    yield running
            finally:
                process.kill()
        assert "Refused socket" not in (folder / "log").read_text(), "Home Assistant tried to reach another host"
