"""The Prometheus metrics: each stage's time and failures. No label names a person or a household."""

from collections.abc import Collection

from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector

from relaycore.errors import RelayError
from relaycore.pipeline.runner import Run

_SECONDS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60)


class Metrics:
    def __init__(self) -> None:
        self.registry = own = CollectorRegistry()
        ProcessCollector(registry=own)
        self._stages = Histogram(
            "relay_stage_seconds", "Time in a stage.", ["pipeline", "stage"], registry=own, buckets=_SECONDS
        )
        self._first_audio = Histogram(
            "relay_first_audio_seconds", "From a request to its answer's first audio.", registry=own, buckets=_SECONDS
        )
        self._failures = Counter("relay_stage_failures", "Stages that failed.", ["stage", "code"], registry=own)
        self._turns = Counter(
            "relay_turns", "Utterances whose speaker was judged.", ["pipeline", "speaker"], registry=own
        )

    def count(self, pipeline: str, run: Run, done_before: Collection[str]) -> None:
        """Record a run. The stages in `done_before` only reused an earlier result, so they are not timed."""
        for name, milliseconds in run.timings_ms.items():
            if name == "first_audio":
                self._first_audio.observe(milliseconds / 1000)
            elif name not in done_before:
                self._stages.labels(pipeline, name).observe(milliseconds / 1000)
        for name, failure in run.failures.items():
            self.count_failure(name, failure)
        if run.turn.observation:
            self._turns.labels(pipeline, run.turn.speaker.state).inc()

    def count_failure(self, stage: str, failure: RelayError) -> None:
        self._failures.labels(stage, failure.code).inc()
