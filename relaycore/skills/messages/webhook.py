"""Posts receipts from the outbox, signed as the Standard Webhooks specification describes."""

import base64
import binascii
import hmac
import json
import secrets
import time

import anyio
import httpx
import structlog

from relaycore.household.homes import Homes
from relaycore.settings import Settings
from relaycore.skills.messages import webhook_outbox

log = structlog.get_logger()

_PREFIX = "whsec_"
_TIMEOUT_S = 10


class Webhook:
    def __init__(self, settings: Settings, homes: Homes) -> None:
        self._url, self._demo, self._homes = str(settings.notify_webhook_url), settings.demo, homes
        self._key = _signing_key(settings)

    async def post_due(self, household: str) -> None:
        """Post each notice that is due, and stop at the first that fails: its retry is already booked."""
        while due := await self._homes.run(household, webhook_outbox.take_due):
            id_, payload = due
            if not await self._post(id_, json.dumps(payload | {"household": household, "demo": self._demo})):
                return
            await self._homes.run(household, webhook_outbox.mark_posted, id_)

    async def _post(self, id_: str, body: str) -> bool:
        timestamp = str(int(time.time()))
        signature = hmac.digest(self._key, f"{id_}.{timestamp}.{body}".encode(), "sha256")
        headers = {
            "content-type": "application/json",
            "webhook-id": id_,
            "webhook-timestamp": timestamp,
            "webhook-signature": f"v1,{base64.b64encode(signature).decode()}",
        }
        # The URL often holds a secret, and httpx puts it in its messages. So only a status or a type is logged.
        try:
            with anyio.fail_after(_TIMEOUT_S):
                async with httpx.AsyncClient(timeout=None) as client:
                    response = await client.post(self._url, content=body, headers=headers)
        except (httpx.HTTPError, TimeoutError) as error:
            log.warning("webhook_failed", id=id_, reason=type(error).__name__)
            return False
        if not response.is_success:
            log.warning("webhook_failed", id=id_, reason=f"HTTP {response.status_code}")
        return response.is_success


def _signing_key(settings: Settings) -> bytes:
    """The key from the setting or, so that no receipt goes unsigned, from a file that is made on first use."""
    if settings.notify_webhook_secret:
        secret = settings.notify_webhook_secret.get_secret_value()
    elif settings.database_url:
        raise settings.error("notify_webhook_secret", "servers that share a store must sign alike, so set it")
    else:
        path = settings.data_dir / "webhook.secret"
        if not path.exists() or not path.stat().st_size:
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            path.touch(0o600)
            path.write_text(_PREFIX + base64.b64encode(secrets.token_bytes(32)).decode())
            log.info("webhook_secret_created", path=str(path))
        secret = path.read_text().strip()
    try:
        return base64.b64decode(secret.removeprefix(_PREFIX)) if secret.startswith(_PREFIX) else secret.encode()
    except binascii.Error as error:
        raise settings.error("notify_webhook_secret", f"what follows {_PREFIX} must be base64") from error
