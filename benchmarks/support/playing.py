"""Plays utterances as `relay replay --profile local` does, except that their voiceprints are already taken."""

import time
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any

import numpy as np

from benchmarks.support.days import Spoken
from relaycore import Audio, Calibration, Stage, Turn
from relaycore.cli import assembly
from relaycore.pipeline.host import Host, Said
from relaycore.server.mcp_tools import tools_connected
from relaycore.settings import load_settings
from relaycore.values import HandsFree, Voiceprint

_ANY_AUDIO = Audio(np.zeros(1, np.float32))


@dataclass
class Player:
    host: Host
    calibration: Calibration | None
    #: By household.
    voiceprints: dict[str, Voiceprint] = field(default_factory=dict)
    #: Replay erases what has expired before each line. A server does that apart from its turns.
    purges: bool = True
    #: By `time.perf_counter`, when the latest reply was ready to be spoken. Its playback is reported after that.
    answered_at: float = 0

    async def play(self, spoken: Spoken) -> dict[str, Any]:
        """One line of `relay replay --json`."""
        line, host = spoken.line, self.host
        if spoken.voiceprint:
            self.voiceprints[line["household"]] = replace(spoken.voiceprint, calibration=self.calibration)
        host.homes.clocks[line["household"]] = datetime.fromisoformat(line["at"])
        if self.purges:
            host.homes.purge(line["household"])
        said = Said(line["household"], "replay", _ANY_AUDIO, line["text"])
        if line.get("hands_free"):
            said = replace(said, hands_free=HandsFree())
            said = said.with_what_was(heard := await host.listen(said, overheard=True))
            assert heard.turn.address == "request"
        if line["overheard"]:
            outcome = await host.listen(said, overheard=True)
        else:
            outcome = await host.answer(said, aloud=False)
            self.answered_at = time.perf_counter()
            await host.report_playback(said.household, outcome.turn.observation, played=True)
        if outcome.error:
            raise RuntimeError(outcome.error)
        return outcome.as_json()

    async def play_all(self, utterances: Iterable[Spoken]) -> list[dict[str, Any]]:
        return [await self.play(each) for each in utterances]

    async def speaker(self, turn: Turn) -> dict[str, Voiceprint | None]:
        return {"voiceprint": self.voiceprints.pop(turn.household, turn.voiceprint)}


@asynccontextmanager
async def player(calibration: Calibration | None) -> AsyncIterator[Player]:
    settings = load_settings(profile="local", default_timezone="UTC")
    with assembly.open_homes(settings, throwaway=True) as homes:
        host = assembly.build_host(settings, homes)
        assembly.load_models(host, ["llm"])
        playing = Player(host, calibration)
        cached = Stage("speaker", playing.speaker, gives=("voiceprint",))
        for pipeline in host.pipelines.values():
            for step in pipeline:
                tasks = [task for task in step if task.stage.name not in ("vad", "stt")]
                step[:] = [replace(task, stage=cached) if task.stage.name == "speaker" else task for task in tasks]
        async with tools_connected(host):
            yield playing
