"""The store for AWS Lambda. deploy/template.yaml defines its table.

A record is the item (`SPACE/KIND`, `HOUSEHOLD/KEY`), and a household's revision is one more. A transaction holds at
most 100 items, so a larger commit is first staged in batches. One write to the revision then commits them all, and
whoever next reads that revision applies any that are left.
"""

import math
import os
import secrets
import time
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from functools import partial
from typing import Any
from urllib.parse import parse_qs, quote, unquote, urlsplit

import boto3
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from relaycore.errors import Unavailable
from relaycore.store import Changes, Conflict, Record, too_new
from relaycore.store.upgrades import UPGRADES, Upgrade

Item = dict[str, Any]

FORMAT = 2
#: These kinds are the store's own.
_FORMAT, _REVISION, _STAGED = "#format", "#revision", "#staged"
#: A batch must fit one transaction, beside the item that guards it, and one item of 400 KB.
_BATCH_CHANGES, _BATCH_BYTES = 99, 300_000
#: Batches that were staged but never committed are erased after this many seconds.
_ABANDONED_S = 900
_CONFIG = Config(connect_timeout=3, read_timeout=5, retries={"mode": "standard", "total_max_attempts": 3})


class DynamoStore:
    def __init__(self, url: str, space: str) -> None:
        parts = urlsplit(url)
        self._table, self._space, self.name = parts.netloc, space, f"DynamoDB table {parts.netloc}"
        session = boto3.Session(region_name=parse_qs(parts.query).get("region", [os.environ.get("AWS_REGION")])[0])
        if not session.region_name:
            raise Unavailable(f"{self.name}: no region. Set AWS_REGION, or add ?region=NAME to the URL")
        # A resource's client takes plain Python values. Threads can share it, as long as conditions are strings:
        # `Key` and `Attr` objects go through one builder, which mixes up the placeholders of two calls.
        self._client = session.resource("dynamodb", config=_CONFIG).meta.client
        self._migrate()

    def revision(self, household: str) -> int:
        place = self._place(_REVISION, household)
        for attempt in range(10):
            head = self._get(place) or {"revision": 0}
            if "staged" not in head:
                return int(head["revision"])
            # A conflict means that another process is doing the same.
            with suppress(Conflict):
                self._apply_staged(household, head["staged"])
            time.sleep(0.02 * attempt)
        raise Unavailable(f"{self.name}: the household is too busy. Try again")

    def read(self, household: str, kind: str, now: float, key: str | None = None) -> dict[str, Record]:
        if key is None:
            items = list(self._under(kind, household))
        else:
            place = self._place(kind, household, key)
            # No key that was stored is longer than DynamoDB allows.
            items = [item] if len(place["sk"].encode()) <= 1024 and (item := self._get(place)) else []
        # DynamoDB goes on serving an expired item for days.
        return {
            item["sk"].partition("/")[2]: Record(
                bytes(item["body"]), float(item["expires"]) if "expires" in item else None
            )
            for item in items
            if item.get("expires", math.inf) > _number(now)
        }

    def commit(self, household: str, revision: int, changes: Changes, advance: int = 1) -> None:
        batches = list(_batches([self._item(household, *place, record) for place, record in changes.items()]))
        head = self._place(_REVISION, household) | {"revision": revision + advance}
        unchanged: Item = {"ConditionExpression": "attribute_not_exists(pk)"}
        if revision:
            unchanged = {
                "ConditionExpression": "revision = :revision AND attribute_not_exists(staged)",
                "ExpressionAttributeValues": {":revision": revision},
            }
        if len(batches) == 1:
            self._transact({"Put": {"Item": head, **unchanged}}, batches[0])
            return
        id_, expiry = secrets.token_hex(8), self._expiry(time.time() + _ABANDONED_S)
        places = [self._place(_STAGED, household, f"{id_}/{number}") for number in range(len(batches))]
        for place, batch in zip(places, batches, strict=True):
            # With no `ttl`, since DynamoDB must not erase a batch that is committed.
            self._call("put_item", Item=place | expiry | {"batch": batch})
        try:
            self._transact({"Put": {"Item": head | {"staged": id_}, **unchanged}}, [])
        except Conflict:
            for place in places:
                self._call("delete_item", Key=place)
            raise
        # It is committed now, whatever comes of this.
        with suppress(Unavailable):
            self.revision(household)

    def households(self, kind: str | None = None) -> list[str]:
        items = self._query("pk = :pk", {":pk": self._place(kind or _REVISION, "")["pk"]}, ProjectionExpression="sk")
        return list(dict.fromkeys(map(_household_of, items)))

    def purge(self, now: float, household: str | None = None) -> set[str]:
        expired = "expiring = :space AND expires <= :now", {":space": self._space, ":now": _number(now)}
        kinds = set()
        for item in self._query(*expired, IndexName="by_expiry", ConsistentRead=False):
            if household not in (None, _household_of(item)):
                continue
            if (kind := item["pk"].partition("/")[2]) == _STAGED:
                self.revision(_household_of(item))
            # The index lags, so the record may have been renewed.
            with suppress(Conflict):
                self._call(
                    "delete_item",
                    Key={"pk": item["pk"], "sk": item["sk"]},
                    ConditionExpression="expires <= :now",
                    ExpressionAttributeValues={":now": _number(now)},
                )
                kinds.add(kind)
        return kinds - {_STAGED}

    def next_expiry(self, now: float) -> float | None:
        live = "expiring = :space AND expires > :now", {":space": self._space, ":now": _number(now)}
        first = next(self._query(*live, IndexName="by_expiry", ConsistentRead=False, Limit=1), None)
        return float(first["expires"]) if first else None

    def scrub(self) -> None:
        """Nothing to do: a client cannot reach DynamoDB's files."""

    def close(self) -> None:
        self._client.close()

    def _migrate(self) -> None:
        """No transaction spans the table. So the format is raised last, and an upgrade that is cut off runs again."""
        place = self._place(_FORMAT, "")
        version = int(found["version"]) if (found := self._get(place)) else None
        if version and version > FORMAT:
            raise too_new(self.name, version)
        for number in range(version + 1, FORMAT + 1) if version else ():
            for household in self.households() if number in UPGRADES else ():
                self._upgrade(household, UPGRADES[number])
        if version != FORMAT:
            self._call("put_item", Item=place | {"version": FORMAT})

    def _upgrade(self, household: str, upgrade: Upgrade) -> None:
        for _ in range(10):
            # A conflict means that another process has committed, or is doing the same.
            with suppress(Conflict):
                revision = self.revision(household)
                if changes := upgrade(partial(self.read, household, now=0)):
                    self.commit(household, revision, changes)
                return
        raise Unavailable(f"{self.name}: the household is too busy. Try again")

    def _place(self, kind: str, household: str, key: str = "") -> Item:
        return {"pk": f"{self._space}/{kind}", "sk": f"{quote(household, safe='')}/{key}"}

    def _expiry(self, expires: float) -> Item:
        return {"expiring": self._space, "expires": _number(expires)}

    def _item(self, household: str, kind: str, key: str, record: Record | None) -> Item:
        """The item for a record. For a deletion it has no body."""
        item = self._place(kind, household, key)
        if record:
            item["body"] = record.body
        if record and record.expires is not None:
            # DynamoDB's own `ttl` is a backstop, for when nothing runs `purge`.
            item |= self._expiry(record.expires) | {"ttl": math.ceil(record.expires)}
        return item

    def _apply_staged(self, household: str, id_: str) -> None:
        for staged in self._under(_STAGED, household, f"{id_}/"):
            # Taking the batch away in the same transaction means that it is applied once.
            place = {"pk": staged["pk"], "sk": staged["sk"]}
            self._transact({"Delete": {"Key": place, "ConditionExpression": "attribute_exists(pk)"}}, staged["batch"])
        self._call(
            "update_item",
            Key=self._place(_REVISION, household),
            UpdateExpression="REMOVE staged",
            ConditionExpression="staged = :id",
            ExpressionAttributeValues={":id": id_},
        )

    def _transact(self, guard: Item, batch: list[Item]) -> None:
        writes = [{"Put": {"Item": item}} if "body" in item else {"Delete": {"Key": item}} for item in batch]
        actions = [{verb: how | {"TableName": self._table} for verb, how in each.items()} for each in [guard, *writes]]
        # boto3 adds a token, so a retry of a transaction that went through succeeds and does not conflict.
        self._call("transact_write_items", TransactItems=actions)

    def _get(self, place: Item) -> Item | None:
        return self._call("get_item", Key=place, ConsistentRead=True).get("Item")

    def _under(self, kind: str, household: str, prefix: str = "") -> Iterator[Item]:
        place = self._place(kind, household, prefix)
        return self._query("pk = :pk AND begins_with(sk, :sk)", {":pk": place["pk"], ":sk": place["sk"]})

    def _query(self, condition: str, values: Item, **options: object) -> Iterator[Item]:
        options = {
            "KeyConditionExpression": condition,
            "ExpressionAttributeValues": values,
            "ConsistentRead": True,
        } | options
        while True:
            page = self._call("query", **options)
            yield from page["Items"]
            if "LastEvaluatedKey" not in page:
                return
            options["ExclusiveStartKey"] = page["LastEvaluatedKey"]

    def _call(self, operation: str, **arguments: object) -> Item:
        table = {} if operation == "transact_write_items" else {"TableName": self._table}
        try:
            return dict(getattr(self._client, operation)(**table, **arguments))
        except ClientError as error:
            reasons = error.response.get("CancellationReasons") or [error.response["Error"]]
            codes = sorted({str(each.get("Code")).removesuffix("Exception") for each in reasons} - {"None"})
            if {"ConditionalCheckFailed", "TransactionConflict"}.intersection(codes):
                raise Conflict from error
            advice = ". deploy/template.yaml makes it" if codes == ["ResourceNotFound"] else ""
            raise Unavailable(f"{self.name}: {', '.join(codes)}{advice}") from error
        except BotoCoreError as error:
            raise Unavailable(f"{self.name}: {type(error).__name__}") from error


def _batches(items: list[Item]) -> Iterator[list[Item]]:
    """Split the items into batches that each fit a transaction. There is always at least one."""
    batch, size = list[Item](), 0
    for item in items:
        length = len(item.get("body", b"")) + len(item["sk"]) + 200
        if batch and (len(batch) == _BATCH_CHANGES or size + length > _BATCH_BYTES):
            yield batch
            batch, size = [], 0
        batch.append(item)
        size += length
    yield batch


def _household_of(item: Item) -> str:
    return unquote(item["sk"].partition("/")[0])


def _number(value: float) -> Decimal:
    return Decimal(repr(float(value)))
