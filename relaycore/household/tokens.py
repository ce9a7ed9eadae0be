"""Bearer tokens and one-time pairing codes."""

import secrets
from datetime import timedelta

from relaycore.errors import Refusal
from relaycore.household.callers import digest
from relaycore.household.home import Home, new_id
from relaycore.household.records import Token, TokenKind

#: Where tokens are kept. A token says which household it is for, so it must be found before that is known.
KEYRING = ""
PAIRING_LIFE = timedelta(hours=1)


def create(keyring: Home, kind: TokenKind, household: str, member: str | None = None) -> str:
    secret = f"fr_{secrets.token_urlsafe(32)}"
    expires = keyring.now + PAIRING_LIFE if kind == "pairing" else None
    keyring.tokens.put(digest(secret), Token(new_id()[:8], kind, household, keyring.now, member), expires)
    return secret


def verify(keyring: Home, secret: str) -> Token | None:
    token = keyring.tokens.get(digest(secret))
    return token if token and token.kind != "pairing" else None


def pair(keyring: Home, code: str) -> str | None:
    """Trade a pairing code, once, for a device token."""
    token = keyring.tokens.get(digest(code))
    if not token or token.kind != "pairing":
        return None
    keyring.tokens.delete(digest(code))
    return create(keyring, "device", token.household)


def listed(keyring: Home) -> list[Token]:
    return sorted((token for token in keyring.tokens.values() if token.kind != "pairing"), key=lambda t: t.created_at)


def revoke(keyring: Home, id_or_secret: str) -> None:
    keys = [key for key, token in keyring.tokens.items() if token.id == id_or_secret or key == digest(id_or_secret)]
    if not keys:
        raise Refusal("unknown_token", "there is no such token. `relay tokens list` shows their ids")
    for key in keys:
        keyring.tokens.delete(key)
