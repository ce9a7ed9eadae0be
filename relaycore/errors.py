"""Failures that are expected, each with a stable code.

Their messages are shown and logged, so they never quote what somebody said.
"""

from typing import TypeVar

from pydantic import BaseModel, ValidationError

_FAULTS_SHOWN, _LONGEST_KEY = 5, 60
Model = TypeVar("Model", bound=BaseModel)


class RelayError(Exception):
    """A failure whose message is fit to show."""

    code = "failed"

    def coded(self) -> str:
        return f"{self.code}: {self}"


class BadInput(RelayError):
    """What was sent cannot be used. Sending it again will not help."""

    code = "bad_input"


class TooLarge(BadInput):
    code = "too_large"


class Unavailable(RelayError):
    """A provider or the store cannot work now. The message says why, and what would help."""

    code = "unavailable"


class NotSetUp(Unavailable):
    """An optional provider is off, because nobody has configured it. That is no fault."""


class DownloadRefused(Unavailable):
    """A model's source said no, so asking again at the next start would not help."""


class TimedOut(RelayError):
    code = "timed_out"


class ConfigError(RelayError):
    """A setting, profile or pipeline is wrong."""

    code = "bad_config"


class Refusal(RelayError):
    """The household's rules say no. The message is worded to be spoken."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


def safe_to_show(error: BaseException) -> RelayError:
    """An unexpected exception's own text may hold what was said, so only its type is kept."""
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
