"""A real PostgreSQL server, and moto's DynamoDB, each on loopback."""

import os
import secrets
import shutil
import socket
import subprocess
import tempfile
import threading
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from tests.stand_ins.aws import use_dummy_credentials

TEMPLATE = Path(__file__).parents[2] / "deploy/template.yaml"


def postgres_programs():
    """Debian keeps them off the PATH."""
    found = [*sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), reverse=True), shutil.which("initdb")]
    return found[0] and Path(found[0]).parent


@dataclass
class Postgres:
    folder: Path
    port: int

    def run(self, program, *arguments):
        # It refuses to run as root.
        user = "nobody" if os.geteuid() == 0 else None
        command = [postgres_programs() / program, "-D", self.folder / "data", *arguments]
        subprocess.run(command, user=user, cwd=self.folder, check=True, stdout=subprocess.DEVNULL)

    def control(self, action):
        options = f"-h 127.0.0.1 -p {self.port} -k '' -c fsync=off"
        self.run("pg_ctl", "--wait", "--mode=fast", "--log", self.folder / "log", "--options", options, action)

    def execute(self, *statements):
        import psycopg

        with psycopg.connect(self.url("postgres"), autocommit=True) as db:
            for statement in statements:
                db.execute(statement)

    def url(self, name, user="admin"):
        return f"postgresql://{user}@127.0.0.1:{self.port}/{name}"

    def new_database(self):
        """With an owner who is no superuser, as the docs advise."""
        name = f"test_{secrets.token_hex(4)}"
        self.execute(f"CREATE ROLE {name} LOGIN", f"CREATE DATABASE {name} OWNER {name}")
        return self.url(name, f"{name}:hunter2")


@contextmanager
def postgres_server():
    with tempfile.TemporaryDirectory() as folder:
        if os.geteuid() == 0:
            shutil.chown(folder, "nobody")
        with socket.create_server(("127.0.0.1", 0)) as free:
            server = Postgres(Path(folder), free.getsockname()[1])
        server.run("initdb", "--username=admin", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync")
        server.control("start")
        try:
            yield server
        finally:
            server.control("stop")


def template():
    from cfnlint.decode import cfn_yaml

    return cfn_yaml.load(str(TEMPLATE))


@dataclass
class Table:
    url: str
    client: object = None
    #: The name of each request that it has had.
    operations: list = field(default_factory=list)
    #: The requests after this many fail, as if the process had died.
    dies_after: int | None = None


@contextmanager
def dynamodb_table(monkeypatch):
    """Made from the SAM template's own definition."""
    import boto3
    from moto.server import create_backend_app
    from werkzeug import Response
    from werkzeug.serving import make_server

    name, moto = f"relay-{secrets.token_hex(4)}", create_backend_app("dynamodb")
    table = Table(f"dynamodb://{name}?region=us-east-1")

    def app(environ, start):
        table.operations.append(environ["HTTP_X_AMZ_TARGET"].rpartition(".")[2])
        if table.dies_after is not None and len(table.operations) > table.dies_after:
            return Response('{"__type": "AccessDeniedException"}', 400)(environ, start)
        return moto(environ, start)

    # One request at a time, since moto's transactions are not atomic between threads.
    server = make_server("127.0.0.1", 0, app)
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    use_dummy_credentials(monkeypatch)
    monkeypatch.setenv("AWS_ENDPOINT_URL_DYNAMODB", f"http://127.0.0.1:{server.server_port}")
    definition = template()["Resources"]["Table"]["Properties"]
    table.name, table.client = name, boto3.Session(region_name="us-east-1").client("dynamodb")
    table.client.create_table(TableName=name, **{k: v for k, v in definition.items() if k != "TimeToLiveSpecification"})
    table.operations.clear()
    try:
        yield table
    finally:
        table.dies_after = None
        table.client.delete_table(TableName=name)
        server.shutdown()
