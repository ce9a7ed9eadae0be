import io
import signal
import socket
import sys
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

import click
import segno
import uvicorn

from relaycore.cli import assembly, demo_family
from relaycore.errors import ConfigError, Unavailable
from relaycore.household import people, tokens
from relaycore.household.homes import Homes
from relaycore.household.registry.app_parts import App
from relaycore.server.app import Site, build_app
from relaycore.server.auth import addresses, certificates, pairing
from relaycore.store import StillRead

#: The most that a display may send in one WebSocket message.
_MESSAGE_BYTES = 2**18
#: A request is lost if it is sent just as an idle connection is closed. So this outlasts clients and proxies,
#: of which Caddy waits longest, at two minutes.
KEEP_ALIVE_S = 130


@click.command()
@assembly.profile_option
@click.option(
    "--host",
    "address",
    default="127.0.0.1",
    show_default=True,
    help="The address to listen on. Beyond loopback it serves HTTPS.",
)
@click.option("--port", type=click.IntRange(0, 65535), default=8790, show_default=True, help="0 takes any free port.")
@assembly.data_dir_option
def serve(profile: str | None, address: str, port: int, data_dir: Path | None) -> None:
    """Serve the display at /, the app at /board and MCP at /mcp, and print a one-time link that pairs a browser."""
    # uvicorn stops serving, and then raises the signal again. By default that would leave the store unclosed.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    settings, on_the_network = (
        assembly.configure(profile=profile, data_dir=data_dir),
        not addresses.is_loopback(address),
    )
    if settings.demo and on_the_network:
        raise ConfigError("--host: in the demo anyone can pretend to be anyone, so it serves on loopback only")
    if settings.demo and settings.satellites:
        raise settings.error("satellites", "the demo has no speech models to hear them with")
    names, tls = addresses.own_names(address), certificates.own(settings)
    # The first name goes in the links. With the user's own certificate, that must be one of their names.
    names = [*settings.allowed_hosts, *names] if tls else [*names, *settings.allowed_hosts]
    with assembly.open_homes(settings) as homes:
        host = assembly.build_host(settings, homes)
        # These come before the models, which can take minutes to fetch.
        with suppress(StillRead):
            homes.fade()
        if settings.demo and settings.demo_household:
            homes.apply(assembly.DEFAULT_HOUSEHOLD, demo_family.seed)
        with _bind(address, port) as listener:
            if on_the_network and not tls:
                tls = certificates.local(settings.data_dir / "tls", names)
            own_url = addresses.url(names[0], listener.getsockname()[1], is_secure=tls is not None)
            url = str(settings.public_url or own_url).rstrip("/")
            site = Site(address, url, assembly.DEFAULT_HOUSEHOLD, tls.authority if tls else None)
            app = build_app(host, site)
            assembly.load_models(host)
            listener.listen()
            _print_links(homes, site, own_url)
            if settings.demo and settings.demo_household and host.skills.declared(App):
                _print_demo_link(homes, site)
            config = uvicorn.Config(
                app,
                log_config=None,
                # A pairing code is in its URL.
                access_log=False,
                lifespan="on",
                timeout_keep_alive=KEEP_ALIVE_S,
                timeout_graceful_shutdown=3,
                forwarded_allow_ips=[str(each) for each in settings.trusted_proxies] or None,
                ws_max_size=_MESSAGE_BYTES,
                ws_per_message_deflate=False,
                ssl_certfile=tls.chain if tls else None,
                ssl_keyfile=tls.key if tls else None,
            )
            uvicorn.Server(config).run([listener])


def _print_links(homes: Homes, site: Site, own_url: str) -> None:
    """The pairing link comes first, where scripts look for it. The QR code is of the link that is needed first."""
    link = pairing.link(homes, "pairing", site.household, site.url)
    click.echo(f"This link pairs a browser as the display, once and within an hour:\n{link}")
    if not _has_adult_signed_in(homes, site.household):
        code = homes.apply(tokens.KEYRING, tokens.create, "sign_in", site.household, needs_name=True)
        link = pairing.link_to(site.url, code)
        click.echo(f"\nTo set your home up, start here. It signs the first adult in, and asks their name:\n{link}")
    if not addresses.is_loopback(urlsplit(site.url).hostname or ""):
        segno.make(link).terminal(drawn := io.StringIO(), compact=True, border=2)
        click.echo(drawn.getvalue().encode())
    else:
        click.echo("\nThese links open only on this computer. For phones and a tablet, start it with --host 0.0.0.0.")
    if site.authority:
        click.echo(f"A browser at {own_url} will warn until it trusts this certificate: {own_url}/pair/certificate")


def _has_adult_signed_in(homes: Homes, household: str) -> bool:
    held = homes.apply(tokens.KEYRING, tokens.of_household, household)
    signed_in = (each for each in held if each.kind == "person" and not each.needs_name)
    return any(homes.apply(household, tokens.may_manage, each.member) for each in signed_in)


def _print_demo_link(homes: Homes, site: Site) -> None:
    for person in homes.apply(site.household, people.called, demo_family.ADULT):
        link = pairing.link(homes, "sign_in", site.household, site.url, person.id)
        click.echo(f"This one opens the app as {person.name}, an adult of the demo's made-up family:\n{link}")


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
