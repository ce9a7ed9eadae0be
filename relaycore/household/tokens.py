"""Bearer tokens and the one-time codes that are traded for them."""

import secrets
from dataclasses import replace
from datetime import timedelta

from relaycore.errors import Refusal
from relaycore.household import people
from relaycore.household.access import GROWN_UPS
from relaycore.household.callers import digest
from relaycore.household.home import Home, new_id
from relaycore.household.records import TRADED_FOR, Token, TokenKind
from relaycore.household.texts import cleaned
from relaycore.inputs import limits

#: The name of a pseudo-household that holds all tokens, since a token must be found before its household is known.
KEYRING = ""
SIGNED_IN_LIFE = timedelta(days=30)
_LIVES: dict[TokenKind, timedelta] = {
    "pairing": timedelta(hours=1),
    "sign_in": timedelta(hours=1),
    "person": SIGNED_IN_LIFE,
}


def create(keyring: Home, kind: TokenKind, household: str, member: str | None = None) -> str:
    secret = f"fr_{secrets.token_urlsafe(32)}"
    expires = keyring.now + _LIVES[kind] if kind in _LIVES else None
    keyring.tokens.put(digest(secret), Token(new_id()[:8], kind, household, keyring.now, member), expires)
    return secret


def verify(keyring: Home, secret: str, *kinds: TokenKind) -> Token | None:
    token = keyring.tokens.get(digest(secret))
    return token if token and token.kind in kinds else None


def redeem(keyring: Home, code: str) -> tuple[Token, str] | None:
    """Trade a code, once, for a token."""
    if not (token := verify(keyring, code, *TRADED_FOR)):
        return None
    keyring.tokens.delete(digest(code))
    secret = create(keyring, TRADED_FOR[token.kind], token.household, token.member)
    return keyring.tokens[digest(secret)], secret


def may_manage(home: Home, member: str | None) -> bool:
    """Whether this member may change the settings. With no member it is the installer, who made the link."""
    person = people.by_id(home, member)
    return member is None or (person is not None and person.role in GROWN_UPS)


def holder_called(home: Home, name: str) -> str:
    """The id of a member who is to be given a token, and so is kept for good."""
    return people.claim(home, people.member(home, name)).id


def listed(keyring: Home) -> list[Token]:
    return sorted(
        (token for token in keyring.tokens.values() if token.kind not in TRADED_FOR), key=lambda t: t.created_at
    )


def revoke(keyring: Home, id_or_secret: str, household: str | None = None) -> None:
    keyring.tokens.delete(_key_of(keyring, id_or_secret, household))


def label(keyring: Home, id_: str, household: str, text: str) -> None:
    key = _key_of(keyring, id_, household)
    keyring.tokens.update(
        key, replace(keyring.tokens[key], label=cleaned(keyring, text, limits.NAME_CHARACTERS) or None)
    )


def _key_of(keyring: Home, id_or_secret: str, household: str | None) -> str:
    for key, token in keyring.tokens.items():
        if household in (None, token.household) and (token.id == id_or_secret or key == digest(id_or_secret)):
            return key
    raise Refusal("unknown_token", keyring.language.fill("token_is_unknown"))
