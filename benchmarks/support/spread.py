"""Prints times beside a peer's, with their ratio and how far that ratio can be trusted."""

from collections.abc import Sequence

import click
import numpy as np

_LABEL, _RESAMPLES = 58, 2_000

#: Seconds for each request, or None where it had no answer.
Times = Sequence[float | None]


def median_ratio(these: Sequence[float], those: Sequence[float]) -> tuple[float, float, float]:
    """The ratio of the medians of paired times, and its 95% interval, from resampling the pairs."""
    drawn = np.random.default_rng(0).integers(len(these), size=(_RESAMPLES, len(these)))
    ratios = np.median(np.array(these)[drawn], axis=1) / np.median(np.array(those)[drawn], axis=1)
    low, high = np.percentile(ratios, [2.5, 97.5])
    return float(np.median(these) / np.median(those)), float(low), float(high)


def heading(title: str) -> None:
    click.echo(f"\n{title:{_LABEL}}{'n':>4}{'median':>10}{'95th':>10}{'ratio (95% interval)':>25}{'at the 95th':>13}")


def row(label: str, times: Times, beside: Times | None = None) -> None:
    """The ratios are of `times` to `beside`, over the requests that have both."""
    known = [each for each in times if each is not None]
    line = f"  {label:{_LABEL - 2}}{len(known):4}"
    if known:
        line += "".join(f"{1000 * each:7.0f} ms" for each in np.percentile(known, [50, 95]))
    if beside and (pairs := [(a, b) for a, b in zip(times, beside, strict=True) if a is not None and b is not None]):
        these, those = zip(*pairs, strict=True)
        ratio, low, high = median_ratio(these, those)
        interval = f" ({low:.2f} to {high:.2f})" if len(pairs) > 2 else ""
        line += f"{f'{ratio:.2f}x{interval}':>25}{np.percentile(these, 95) / np.percentile(those, 95):12.2f}x"
    click.echo(line)


def median_and_95th(seconds: Sequence[float]) -> list[float]:
    """In milliseconds."""
    return [1000 * float(each) for each in np.percentile(seconds, [50, 95])]
