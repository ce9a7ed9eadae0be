import socket
from pathlib import Path

import click
import uvicorn

from relaycore.cli import assembly
from relaycore.cli.tokens import pairing_link
from relaycore.errors import ConfigError, Unavailable
from relaycore.server.app import build_app
from relaycore.server.gate import is_loopback


@click.command()
@assembly.profile_option
@click.option("--host", "address", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), default=8790, show_default=True, help="0 takes any free port.")
@assembly.data_dir_option
def serve(profile: str | None, address: str, port: int, data_dir: Path | None) -> None:
    """Serve the display at / and MCP at /mcp, and print a one-time link that pairs a browser."""
    settings = assembly.configure(profile=profile, data_dir=data_dir)
    if settings.demo and not is_loopback(address):
        raise ConfigError("--host: in the demo anyone can pretend to be anyone, so it serves on loopback only")
    with assembly.open_homes(settings) as homes:
        host = assembly.build_host(settings, homes)
        app = build_app(host, address)
        # Both come before the models, which can take minutes to fetch.
        homes.fade()
        with _bind(address, port) as listener:
            assembly.load_models(host)
            listener.listen()
            link = pairing_link(homes, assembly.DEFAULT_HOUSEHOLD, _url(address, listener.getsockname()[1]))
            click.echo(f"Open this link, once and within an hour, to pair a browser:\n{link}")
            # No access log: a pairing code is in its URL.
            config = uvicorn.Config(app, log_config=None, access_log=False, lifespan="on", timeout_graceful_shutdown=3)
            uvicorn.Server(config).run([listener])


def _bind(address: str, port: int) -> socket.socket:
    listener = socket.socket(
        socket.AF_INET6 if ":" in address else socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP
    )
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind((address, port))
    except OSError as error:
        listener.close()
        raise Unavailable(f"cannot listen on {address} port {port}: {error.strerror}") from error
    return listener


def _url(address: str, port: int) -> str:
    name = socket.gethostname() if address in ("0.0.0.0", "::") else f"[{address}]" if ":" in address else address
    return f"http://{name}:{port}"
