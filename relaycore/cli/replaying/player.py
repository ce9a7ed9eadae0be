"""Plays a script's lines through one profile's pipelines, standing in for the clock and the room."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

import anyio
import click

from relaycore.audio import Audio, decode_file
from relaycore.cli import assembly
from relaycore.cli.replaying.script import Script, ScriptLine, script_for
from relaycore.errors import RelayError, Unavailable
from relaycore.household.home import Home
from relaycore.household.schedule import announcing
from relaycore.household.schedule.alarm import logging_failure
from relaycore.household.schedule.due_work import declared_jobs, next_due, record_jobs, run_once
from relaycore.pipeline.host import Host, Outcome, Said
from relaycore.protocols import Kind
from relaycore.rooms.connected import Rooms
from relaycore.rooms.listening_window import FOLLOW_UP
from relaycore.rooms.recorded import Awaited, play_to_room
from relaycore.server.mcp_tools import tools_connected
from relaycore.settings import Settings
from relaycore.turn import Turn

#: What came of one line, as `--json` prints it.
Result = dict[str, Any]
#: The device that every line is spoken to.
_ROOM = "replay"


@contextmanager
def open_player(
    settings: Settings, script: Script, folder: Path, data_dir: Path | None, audio_out: Path | None
) -> Iterator["Player"]:
    """With its store open and its models loaded."""
    if data_dir and settings.database_url:
        # A script sets the clock, which would fade a real home's messages.
        click.echo(f"Replay keeps its state in {data_dir}, and leaves FR_DATABASE_URL alone.", err=True)
        settings = settings.model_copy(update={"database_url": None})
    with assembly.open_homes(settings, throwaway=data_dir is None) as homes:
        player = Player(assembly.build_host(settings, homes), folder, script_for(script, settings), audio_out)
        assembly.load_models(player.host, player.kinds_needed)
        yield player


@dataclass
class Player:
    host: Host
    #: What the script's audio files are relative to.
    folder: Path
    #: The lines that are for this profile.
    script: Script
    audio_out: Path | None
    #: By household: when its device was left waiting for a request or an answer, if that was by the line before.
    _waiting: dict[str, tuple[datetime, Awaited]] = field(default_factory=dict)

    @property
    def kinds_needed(self) -> list[Kind]:
        """The kinds of provider that the script uses, so that a file of text alone causes no download."""
        spoken = [line for line in self.script.values() if isinstance(line, ScriptLine) and line.audio]
        needs: dict[Kind, object] = {
            "vad": spoken,
            "stt": any(line.text is None for line in spoken),
            "wake": any(line.hands_free for line in spoken),
            "end_of_turn": any(line.hands_free for line in spoken),
            "speaker": spoken,
            "overlap": spoken,
            "llm": True,
            "tts": self.audio_out,
        }
        return [kind for kind, needed in needs.items() if needed and self.host.uses(kind)]

    def play_all(self, report: Callable[[int, Result, int], None]) -> None:
        """Report each line's number, result and milliseconds as soon as it has been played."""
        homes = self.host.homes
        jobs = declared_jobs(self.host.settings, homes)

        async def play_lines() -> None:
            async with tools_connected(self.host):
                # As a server does, so that a line's times are those that a family would get.
                await Rooms(self.host).prepare()
                for number, line in self.script.items():
                    began = time.perf_counter()
                    result = await self._play(line, self.audio_out and self.audio_out / f"{number:03}.wav")
                    report(number, result, round(1000 * (time.perf_counter() - began)))
            for job in jobs:
                with logging_failure(job.name):
                    await run_once(homes, job)

        try:
            anyio.run(play_lines)
        finally:
            homes.fade()

    async def _play(self, line: ScriptLine | RelayError, speak_to: Path | None) -> Result:
        announced: list[str] = []
        try:
            if isinstance(line, RelayError):
                raise line
            announced += await self._let_time_pass(line)
            result = self._nothing_heard() if line.only_waits else await self._hear(line, speak_to)
            announced += self._announce(line.household)
        except RelayError as error:
            result = self._nothing_heard() | {"error": error.coded()}
        return result | {"woke": result.get("woke"), "announced": announced}

    async def _hear(self, line: ScriptLine, speak_to: Path | None) -> Result:
        since, awaits = self._waiting.pop(line.household, (None, None))
        audio = decode_file(self.folder / line.audio) if line.audio else None
        said = Said(line.household, _ROOM, audio, line.text, line.speaker)
        if line.hands_free:
            waited = (self.host.homes.now(line.household) - since).total_seconds() if since else -1
            return await self._play_to_room(said, speak_to, awaits if 0 <= waited < FOLLOW_UP else None)
        if line.overheard:
            return (await self.host.listen(said, overheard=True)).as_json()
        self.host.homes.apply(line.household, announcing.silence, _ROOM)
        return (await self._answer(said, speak_to)).as_json()

    async def _let_time_pass(self, line: ScriptLine) -> list[str]:
        """Stop at each moment when something falls due, as a running server would. Gives what was announced.

        Until a household's clock is first set, the server counts as having been off.
        """
        homes, household, announced = self.host.homes, line.household, []
        jobs, until = record_jobs(homes), line.at and line.at.replace(tzinfo=line.at.tzinfo or homes.policy.zone)
        while True:
            if until:
                before = homes.clocks.get(household)
                homes.clocks[household] = min(
                    until, (before and homes.apply(household, next_due, jobs, before)) or until
                )
            for job in jobs:
                with logging_failure(job.name):
                    await job.work(household)
            announced += self._announce(household)
            if not until or homes.clocks[household] == until:
                homes.purge(household)
                return announced

    def _announce(self, household: str) -> list[str]:
        homes = self.host.homes
        played = homes.apply(household, _play_announcements)
        self.host.conversations.note_reply(household, _ROOM, homes.now(household), " ".join(played))
        return played

    async def _answer(self, said: Said, speak_to: Path | None) -> Outcome:
        outcome = await self.host.answer(said, aloud=speak_to is not None)
        if speak_to and outcome.turn.speech:
            _write(outcome.turn.speech, speak_to)
        await self.host.report_playback(said.household, outcome.turn.observation, played=True)
        return outcome

    async def _play_to_room(self, said: Said, speak_to: Path | None, awaits: Awaited | None) -> Result:
        heard = await play_to_room(self.host, said, speak_to is not None, awaits)
        if heard.awaits:
            self._waiting[said.household] = self.host.homes.now(said.household), heard.awaits
        if speak_to and heard.speech:
            _write(Audio.join(heard.speech), speak_to)
        result = _as_one(heard.outcomes) if heard.outcomes else self._nothing_heard() | {"transcript": ""}
        return result | {"error": heard.errors[0].coded() if heard.errors else result["error"], "woke": heard.woke}

    def _nothing_heard(self) -> Result:
        return Outcome(Turn("", "", self.host.homes.now("")), {}, None).as_json()


def _play_announcements(home: Home) -> list[str]:
    """Replay stands for every room, and plays each once."""
    played = []
    for id_, each in home.announcements.items():
        if not each.played_in:
            played.append(each.words if home.now < each.stale_at else each.if_missed or each.words)
            announcing.note_played(home, id_, _ROOM)
    return played


def _as_one(outcomes: list[Outcome]) -> Result:
    """One result for a clip that held several utterances. Its speaker and times are those of the last request.

    A turn that was taken at a pause, and taken back when the request went on, leaves only the messages that it played.
    """
    taken_back = {each.turn.continues.observation for each in outcomes if each.turn.continues}
    parts = [each.as_json() for each in outcomes if each.turn.observation not in taken_back]
    main = next((each for each in reversed(outcomes) if not each.turn.overheard), outcomes[-1])
    return main.as_json() | {
        "transcript": " ".join(each["transcript"] for each in parts if each["transcript"]),
        "tools": [call for each in parts for call in each["tools"]],
        "delivered": [message for each in outcomes for message in each.as_json()["delivered"]],
        "reply": " ".join(each["reply"] for each in parts if each["reply"]) or None,
        "error": next((each["error"] for each in parts if each["error"]), None),
    }


def _write(speech: Audio, path: Path) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(speech.to_wav())
    except OSError as error:
        raise Unavailable(f"cannot write {path}: {error.strerror}") from error
