"""What the services share: credentials, a region, and failures put in plain words."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from relaycore import Setup, Unavailable, require_modules

INSTALL = '`scripts/install aws`, or `pip install ".[aws]"` in the checkout'
_NO_CREDENTIALS = "no AWS credentials. Run `aws configure`, or set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY"
_CREDENTIAL_VARIABLES = (
    "AWS_ACCESS_KEY_ID",
    "AWS_WEB_IDENTITY_TOKEN_FILE",
    "AWS_CONTAINER_CREDENTIALS_RELATIVE_URI",
    "AWS_CONTAINER_CREDENTIALS_FULL_URI",
)
#: By a part of the error's name. The first that fits is given.
_ADVICE = {
    ("Expired", "TokenRetrieval", "SSOToken"): "The credentials have expired. Renew them",
    ("UnrecognizedClient", "Signature"): "AWS does not accept the credentials. Check them, and this machine's clock",
    ("AccessDenied",): "The credentials may not use it. docs/aws.md lists the permissions",
    ("Throttl", "LimitExceeded", "TooManyRequests"): "AWS is limiting requests. Try again, or raise the quota",
    ("Timeout",): "It did not answer in time",
    ("Validation", "BadRequest", "NotFound", "NotSupported"): "Check its options, and that the region has them",
    ("Connect", "Crt", "Stream", "Incomplete", "OSError"): "The connection failed or was cut",
}


class Options(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True, str_strip_whitespace=True)

    region: str | None = Field(None, pattern=r"^[a-zA-Z]+(-[a-zA-Z]+)+-\d+$")
    """By default `AWS_REGION` or the AWS profile's, or else `us-east-1`."""
    timeout_s: float = Field(10, gt=0, allow_inf_nan=False)
    """How long to wait for the service."""


def check(setup: Setup[Any]) -> str | None:
    """Look for a source of credentials, without resolving them, since that can use the network."""
    require_modules("boto3", install=INSTALL)
    import boto3

    if any(map(os.environ.get, _CREDENTIAL_VARIABLES)) or boto3.Session().available_profiles:
        return None
    return f"{_NO_CREDENTIALS}, unless this machine has an instance role"


def check_streaming(setup: Setup[Any], sdk: str) -> str | None:
    """boto3 cannot stream in both directions, so such a service has an SDK of its own."""
    if sys.version_info < (3, 12):
        raise Unavailable(
            "AWS's SDK for it needs Python 3.12 or later. Remove .venv, and run `PYTHON=python3.12 scripts/install aws`"
        )
    require_modules(sdk, "awscrt", install=INSTALL)
    return check(setup)


def streaming_config(account: Any, transport: Any) -> dict[str, Any]:
    """For those SDKs. The credentials are from boto3, which knows every source of them, and renews them."""
    credentials = account.get_credentials().get_frozen_credentials()
    return {
        "region": account.region_name,
        "aws_access_key_id": credentials.access_key,
        "aws_secret_access_key": credentials.secret_key,
        "aws_session_token": credentials.token,
        "transport": transport,
        "max_attempts": 1,
    }


def session(options: Options) -> Any:
    import boto3

    region = options.region or os.environ.get("AWS_REGION") or boto3.Session().region_name or "us-east-1"
    found = boto3.Session(region_name=region.lower())
    if found.get_credentials() is None:
        raise Unavailable(_NO_CREDENTIALS)
    return found


def client(service: str, options: Options) -> Any:
    from botocore.config import Config

    # Somebody is waiting, so there is one retry.
    retries = {"mode": "standard", "total_max_attempts": 2}
    config = Config(connect_timeout=min(options.timeout_s, 3), read_timeout=options.timeout_s, retries=retries)
    return session(options).client(service, config=config)


@contextmanager
def failures_of(service: str) -> Iterator[None]:
    """Turn an SDK error into `Unavailable`. Its message can quote the request, so only its name is kept."""
    from botocore.exceptions import ClientError

    try:
        yield
    except Unavailable:
        raise
    except Exception as error:
        name = error.response["Error"]["Code"] if isinstance(error, ClientError) else type(error).__name__
        # An error that a streaming SDK has no class for is named only in its text.
        if name == "CallError" and (named := re.search(r"id: \S*#(\w+)", str(error))):
            name = named[1]
        advice = (advice for parts, advice in _ADVICE.items() if any(part in name for part in parts))
        raise Unavailable(f"{service}: {name}. {next(advice, 'Try again')}") from error
