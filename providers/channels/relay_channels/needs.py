"""What every channel checks before it loads."""

from pydantic import BaseModel

from relaycore import NotSetUp, Unavailable, require_modules


def require(table: str, options: BaseModel, keys: tuple[str, ...], *modules: str) -> None:
    missing = [f"FR_OPTIONS__{table}__{key}".upper() for key in keys if not getattr(options, key)]
    if missing:
        raise (NotSetUp if len(missing) == len(keys) else Unavailable)(f"it needs {', '.join(missing)}")
    require_modules(*modules, install='`scripts/install channels`, or `pip install ".[channels]"` in the checkout')
