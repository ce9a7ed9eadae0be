"""The failures that are expected, each with a stable code.

Their messages are shown and logged, so they must never quote what somebody said.
"""

from typing import TypeVar

from pydantic import BaseModel, ValidationError

_FAULTS_SHOWN, _LONGEST_KEY = 5, 60
Model = TypeVar("Model", bound=BaseModel)


class RelayError(Exception):
    """The base of every expected failure. Its message is shown and logged, so never quote what was said in it.

    Of any other exception that a stage or a provider's method raises, only the type is shown.
    """

    #: A stable name for the kind of failure, which clients and metrics can match on.
    code = "failed"

    def coded(self) -> str:
        """The code and the message, as clients get them: `unavailable: the model is not downloaded`."""
        return f"{self.code}: {self}"


class BadInput(RelayError):
    """What was given cannot be used, and sending it again will not help."""

    code = "bad_input"


class TooLarge(BadInput):
    code = "too_large"


class Unavailable(RelayError):
    """A provider, a skill or the store cannot work now. The message says why, and what would help."""

    code = "unavailable"


class NotSetUp(Unavailable):
    """For `check` or `load` to raise if an optional provider is not configured. It is skipped with no warning."""


class DownloadRefused(Unavailable):
    """For `load` to raise if a model's source refused the download, as with HTTP 403 or 404.

    For a week, or until `relay models pull`, the provider is then skipped if its `check` still has something to fetch
    and the profile lists another after it.
    """


class TimedOut(RelayError):
    code = "timed_out"


class ConfigError(RelayError):
    """A setting, profile or pipeline is wrong."""

    code = "bad_config"


class Refusal(RelayError):
    """A tool declines a request. `code` is a stable name for the reason, and `message` is what the speaker hears."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


def safe_to_show(error: BaseException) -> RelayError:
    """The error in a form that can be shown. An unexpected one may quote what was said, so only its type is kept."""
    return error if isinstance(error, RelayError) else RelayError(f"unexpected {type(error).__name__}")


def list_faults(error: ValidationError) -> str:
    """Name the first few wrong fields and their faults, without the values."""
    faults = error.errors(include_url=False, include_context=False, include_input=False)
    named = [
        ": ".join(filter(None, [".".join(str(part)[:_LONGEST_KEY] for part in each["loc"]), each["msg"]]))
        for each in faults[:_FAULTS_SHOWN]
    ]
    return "; ".join([*named, f"and {len(faults) - len(named)} more"] if faults[_FAULTS_SHOWN:] else named)


def reason(error: BaseException) -> str:
    """Why a provider or skill cannot load. Nothing has been said to it yet, so the whole message can be shown."""
    return str(error) if isinstance(error, Unavailable) else f"{type(error).__name__}: {error}"


def parse(model: type[Model], body: bytes | str) -> Model:
    try:
        return model.model_validate_json(body)
    except ValidationError as error:
        raise BadInput(list_faults(error)) from error
