"""The names by which a browser can reach this machine."""

import socket
from ipaddress import ip_address

import ifaddr


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def own_names(bound_to: str) -> list[str]:
    """This server's host names and addresses, best first. That is an address, as not every tablet resolves `.local`."""
    if is_loopback(bound_to):
        return [bound_to]
    machine = socket.gethostname().lower()
    addresses = _network_addresses() if bound_to in ("0.0.0.0", "::") else [bound_to.lower()]
    return [*addresses, f"{machine.partition('.')[0]}.local", machine, "localhost", "127.0.0.1"]


def url(name: str, port: int, is_secure: bool) -> str:
    return f"{'https' if is_secure else 'http'}://{f'[{name}]' if ':' in name else name}:{port}"


def _network_addresses() -> list[str]:
    found = [
        ip_address(each.ip) for adapter in ifaddr.get_adapters() for each in adapter.ips if isinstance(each.ip, str)
    ]
    usable = [str(each) for each in found if not (each.is_loopback or each.is_link_local)]
    # Home routers mostly give out 192.168 or 10. Containers and VPNs take the other private ranges.
    return sorted(usable, key=lambda each: (not each.startswith("192.168."), not each.startswith("10.")))
