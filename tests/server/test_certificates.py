import ssl
import stat
from datetime import datetime, timedelta
from types import SimpleNamespace

import httpx
import pytest
from websockets.sync.client import connect

from relaycore.server.auth import certificates
from tests.support.processes import NO_MODELS, relay


def test_a_certificate_is_kept_until_the_address_changes_and_its_key_is_private(tmp_path):
    made = certificates.local(tmp_path / "tls", ["192.0.2.7", "kitchen.local"])
    first = made.authority.read_bytes()
    assert stat.S_IMODE(made.chain.stat().st_mode) == 0o600
    assert b"PRIVATE" not in first
    assert certificates.local(tmp_path / "tls", ["kitchen.local"]).authority.read_bytes() == first
    assert certificates.local(tmp_path / "tls", ["192.0.2.8"]).authority.read_bytes() != first


@pytest.mark.slow
def test_the_users_own_certificate_serves_pages_and_the_websocket(serve, tmp_path):
    made = certificates.local(tmp_path / "own", ["127.0.0.1"])
    trusting = ssl.create_default_context(cafile=made.authority)
    trusting.verify_flags |= ssl.VERIFY_X509_STRICT
    server = serve(FR_TLS_CERTIFICATE=str(made.chain))
    assert server.link.startswith("https://127.0.0.1:")
    assert "; secure" in httpx.get(server.link, verify=trusting).headers["set-cookie"].lower()
    bearer = {"Authorization": f"Bearer {server.token()}"}
    with connect(f"{server.url.replace('http', 'ws')}/display", ssl=trusting, additional_headers=bearer) as display:
        assert any('"setup"' in each for each in display)


@pytest.mark.parametrize(
    ("variable", "file", "fault"),
    [
        ("FR_TLS_CERTIFICATE", "missing.pem", "there is no file"),
        ("FR_TLS_CERTIFICATE", "own/authority.crt", "a PEM certificate and its own key"),
        ("FR_TLS_KEY", "own/server.pem", "needs tls_certificate"),
    ],
)
def test_a_certificate_that_cannot_work_stops_start_up(monkeypatch, tmp_path, variable, file, fault):
    certificates.local(tmp_path / "own", ["127.0.0.1"])
    monkeypatch.setenv(variable, file)
    result = relay("serve", "--profile=demo")
    assert (result.exit_code, variable in result.stderr, fault in result.stderr) == (2, True, True)


def test_serving_beyond_loopback_makes_a_certificate_and_shows_a_qr_code(monkeypatch, data_dir):
    """Nothing is bound or served beyond loopback here: the address is only taken for one that is."""
    configs = []
    monkeypatch.setattr("relaycore.server.auth.addresses.is_loopback", lambda host: False)
    monkeypatch.setattr("uvicorn.Server.run", lambda server, sockets: configs.append(server.config))
    for variable, provider in NO_MODELS.items():
        monkeypatch.setenv(variable, provider)
    printed = relay("serve", "--port=0").stdout
    assert "\nhttps://127.0.0.1:" in printed
    assert "▀" in printed
    assert "/pair/certificate" in printed
    assert configs[0].ssl_certfile == data_dir / "tls/server.pem"


@pytest.mark.parametrize(("made_in", "started_in", "is_kept"), [(400, 0, False), (0, -4000, True), (-900, 0, False)])
def test_one_made_under_a_wrong_clock_is_replaced_and_a_wrong_clock_replaces_none(
    tmp_path, monkeypatch, made_in, started_in, is_kept
):
    def authority_in(days):
        monkeypatch.setattr(
            certificates, "datetime", SimpleNamespace(now=lambda zone: datetime.now(zone) + timedelta(days))
        )
        return certificates.local(tmp_path / "tls", ["kitchen.local"]).authority.read_bytes()

    assert (authority_in(made_in) == authority_in(started_in)) == is_kept
