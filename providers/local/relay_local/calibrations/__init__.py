"""The speaker models' calibrations. docs/voices.md gives the command that makes them."""

from pathlib import Path

from relaycore import Calibration


def shipped_calibration(model: str) -> Calibration | None:
    path = Path(__file__).with_name(f"{model}.npz")
    return Calibration.load(path) if path.exists() else None
