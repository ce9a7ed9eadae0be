"""HTTPS for a home network, where no public authority will issue a certificate."""

import ssl
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from pathlib import Path

import structlog
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from relaycore.errors import Unavailable
from relaycore.settings import Settings

log = structlog.get_logger()

#: Apple's devices refuse a certificate that lasts longer than 825 days.
_LIFE, _RENEW_WITHIN = timedelta(days=820), timedelta(days=30)
_KEY_USES = (
    "digital_signature", "content_commitment", "key_encipherment", "data_encipherment", "key_agreement",
    "key_cert_sign", "crl_sign", "encipher_only", "decipher_only",
)  # fmt: skip
_PEM = serialization.Encoding.PEM


@dataclass(frozen=True)
class Certificate:
    chain: Path
    #: None if it is in the same file.
    key: Path | None = None
    #: What a tablet must be told to trust, if this was made here.
    authority: Path | None = None


def own(settings: Settings) -> Certificate | None:
    """The certificate that the settings name, once it is checked. None if they name none."""
    if settings.tls_certificate is None:
        if settings.tls_key:
            raise settings.error("tls_key", "it needs tls_certificate as well")
        return None
    for key, path in (("tls_certificate", settings.tls_certificate), ("tls_key", settings.tls_key)):
        if path and not path.is_file():
            raise settings.error(key, f"there is no file {path}")
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(settings.tls_certificate, settings.tls_key, password="")
    except OSError as error:
        problem = "it and tls_key must be a PEM certificate and its own key, readable and with no password"
        raise settings.error("tls_certificate", f"{problem} ({error.strerror})") from error
    return Certificate(settings.tls_certificate, settings.tls_key)


def local(folder: Path, names: Sequence[str]) -> Certificate:
    """The self-made certificate. It is reused while valid for the first name, since tablets must trust any new one."""
    found = Certificate(folder / "server.pem", None, folder / "authority.crt")
    assert found.authority
    try:
        if found.chain.exists() and found.authority.exists():
            if _is_good(x509.load_pem_x509_certificate(found.chain.read_bytes()), names[0]):
                return found
            log.warning(
                "certificate_replaced", reason="it was out of its dates, or for another address. Trust the new one"
            )
        authority, server = _issue(names)
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        # The server's file goes first and comes back last, so that a power cut never leaves a mismatched pair.
        found.chain.unlink(missing_ok=True)
        found.authority.write_bytes(authority)
        (unfinished := folder / "server.part").touch(0o600)
        unfinished.write_bytes(server)
        unfinished.replace(found.chain)
    except (OSError, ValueError) as error:
        raise Unavailable(f"cannot keep a certificate in {folder}: {error}") from error
    return found


def _is_good(certificate: x509.Certificate, name: str) -> bool:
    names = certificate.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
    now = datetime.now(UTC)
    # A clock that is behind this program's own files has not been set yet, and would date a new one wrongly.
    has_begun = certificate.not_valid_before_utc <= now or now.timestamp() < Path(__file__).stat().st_mtime
    return _general_name(name) in names and has_begun and certificate.not_valid_after_utc > now + _RENEW_WITHIN


def _issue(names: Sequence[str]) -> tuple[bytes, bytes]:
    """An authority, and a certificate with its key. The authority's key is not kept, so it can sign nothing else."""
    now, signer, key = (
        datetime.now(UTC),
        ec.generate_private_key(ec.SECP256R1()),
        ec.generate_private_key(ec.SECP256R1()),
    )
    issuer = f"Family Relay {now:%Y-%m-%d %H:%M}"

    def signed(subject: str, holder: ec.EllipticCurvePrivateKey, *extensions: x509.ExtensionType) -> bytes:
        builder = x509.CertificateBuilder(
            _named(issuer),
            _named(subject),
            holder.public_key(),
            x509.random_serial_number(),
            now - timedelta(1),
            now + _LIFE,
        )
        identifiers = (
            x509.SubjectKeyIdentifier.from_public_key(holder.public_key()),
            x509.AuthorityKeyIdentifier.from_issuer_public_key(signer.public_key()),
        )
        for each in (*extensions, *identifiers):
            builder = builder.add_extension(each, critical=isinstance(each, x509.BasicConstraints | x509.KeyUsage))
        return builder.sign(signer, hashes.SHA256()).public_bytes(_PEM)

    signs_certificates = x509.KeyUsage(**{use: use in ("key_cert_sign", "crl_sign") for use in _KEY_USES})
    authority = signed(issuer, signer, x509.BasicConstraints(ca=True, path_length=0), signs_certificates)
    server = signed(
        "Family Relay server",
        key,
        x509.BasicConstraints(ca=False, path_length=None),
        x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]),
        x509.SubjectAlternativeName([_general_name(name) for name in dict.fromkeys(names)]),
    )
    return authority, server + key.private_bytes(_PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())


def _named(name: str) -> x509.Name:
    return x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, name)])


def _general_name(name: str) -> x509.GeneralName:
    try:
        return x509.IPAddress(ip_address(name))
    except ValueError:
        return x509.DNSName(name.encode("idna").decode())
