"""Checks that a request is Twilio's, by the signature that it makes with the account's token."""

import base64
import hmac
from collections.abc import Mapping, Sequence
from urllib.parse import parse_qsl, urlsplit

from relaycore import BadInput

_MOST_FIELDS = 200


def signed_form(token: str, urls: Sequence[str], headers: Mapping[str, str], body: bytes = b"") -> dict[str, str]:
    """The fields of a request that Twilio has signed for one of `urls`. Any other raises `BadInput`."""
    try:
        pairs = parse_qsl(body.decode(), keep_blank_values=True, max_num_fields=_MOST_FIELDS)
    except ValueError as error:
        raise BadInput("it is not a form") from error
    given, fields = headers.get("x-twilio-signature", "").encode(), "".join(map("".join, sorted(set(pairs))))
    signed = (spelling + fields for url in urls for spelling in _with_and_without_port(url))
    signatures = (base64.b64encode(hmac.digest(token.encode(), each.encode(), "sha1")) for each in signed)
    if not any(hmac.compare_digest(given, each) for each in signatures):
        raise BadInput("its signature is not Twilio's, for the URL in the settings")
    return dict(pairs)


def _with_and_without_port(url: str) -> list[str]:
    """Twilio signs some requests with the URL's port, and some without."""
    parts = urlsplit(url)
    port = parts.port or (80 if parts.scheme == "http" else 443)
    host = parts.netloc.removesuffix(f":{port}")
    return [parts._replace(netloc=netloc).geturl() for netloc in (host, f"{host}:{port}")]
