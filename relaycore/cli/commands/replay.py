import json
from pathlib import Path
from typing import Any

import anyio
import click

from relaycore.audio import Audio, decode_file
from relaycore.cli import assembly
from relaycore.cli.script import ScriptLine, read_script
from relaycore.errors import RelayError, Unavailable
from relaycore.household.schedule.alarm import logging_failure
from relaycore.household.schedule.due_work import declared_jobs, record_jobs, run_once
from relaycore.pipeline.host import Host, Outcome, Said
from relaycore.protocols import Kind
from relaycore.server.mcp_tools import tools_connected
from relaycore.turn import Turn


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@assembly.profile_option
@assembly.json_option
@click.option("--audio-out", type=click.Path(file_okay=False, path_type=Path), help="Speak each reply to a file here.")
@click.option("--data-dir", type=click.Path(file_okay=False, path_type=Path), help="Keep state here, not in memory.")
def replay(file: Path, profile: str | None, as_json: bool, audio_out: Path | None, data_dir: Path | None) -> None:
    """Play FILE, which holds one utterance a line as JSON, through the real pipeline."""
    settings = assembly.configure(profile=profile, data_dir=data_dir)
    if audio_out and settings.demo:
        raise click.UsageError(
            "--audio-out needs a profile that makes speech, and the demo leaves that to the browser."
        )
    if data_dir and settings.database_url:
        # A script sets the clock, which would fade a real home's messages.
        click.echo(f"Replay keeps its state in {data_dir}, and leaves FR_DATABASE_URL alone.", err=True)
        settings = settings.model_copy(update={"database_url": None})
    script = read_script(file)
    with assembly.open_homes(settings, throwaway=data_dir is None) as homes:
        host = assembly.build_host(settings, homes)
        assembly.load_models(
            host, _kinds_needed([line for line in script.values() if isinstance(line, ScriptLine)], audio_out)
        )
        jobs = declared_jobs(settings, homes)

        async def play_all() -> bool:
            failed = False
            async with tools_connected(host):
                for number, line in script.items():
                    result = await play(host, line, file.parent, audio_out and audio_out / f"{number:03}.wav")
                    failed |= result["error"] is not None
                    click.echo(json.dumps(result) if as_json else _as_text(number, result))
            for job in jobs:
                with logging_failure(job.name):
                    await run_once(homes, job)
            return failed

        try:
            failed = anyio.run(play_all)
        finally:
            homes.fade()
    if failed:
        raise SystemExit(1)


async def play(host: Host, line: ScriptLine | RelayError, folder: Path, speak_to: Path | None) -> dict[str, Any]:
    try:
        if isinstance(line, RelayError):
            raise line
        if line.at:
            host.homes.clocks[line.household] = (
                line.at if line.at.tzinfo else line.at.replace(tzinfo=host.homes.policy.zone)
            )
        for job in record_jobs(host.homes):
            with logging_failure(job.name):
                await job.work(line.household)
        host.homes.purge(line.household)
        said = Said(
            line.household, "replay", decode_file(folder / line.audio) if line.audio else None, line.text, line.speaker
        )
        if line.overheard:
            return (await host.listen(said, overheard=True)).as_json()
        outcome = await host.answer(said, aloud=speak_to is not None)
        if speak_to and outcome.turn.speech:
            _write(outcome.turn.speech, speak_to)
        await host.report_playback(line.household, outcome.turn.observation, played=True)
        return outcome.as_json()
    except RelayError as error:
        return Outcome(Turn("", "", host.homes.now("")), {}, error.coded()).as_json()


def _kinds_needed(lines: list[ScriptLine], audio_out: Path | None) -> list[Kind]:
    """The kinds of provider that the script uses, so that a file of text alone causes no download."""
    spoken = [line for line in lines if line.audio]
    needs: dict[Kind, object] = {
        "vad": spoken,
        "stt": any(line.text is None for line in spoken),
        "speaker": spoken,
        "llm": True,
        "tts": audio_out,
    }
    return [kind for kind, needed in needs.items() if needed]


def _write(speech: Audio, path: Path) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(speech.to_wav())
    except OSError as error:
        raise Unavailable(f"cannot write {path}: {error.strerror}") from error


def _as_text(number: int, result: dict[str, Any]) -> str:
    who = result["speaker"]["name"] or f"({result['speaker']['state']})"
    parts = [(who, result["transcript"]), ("relay", result["reply"]), ("error", result["error"])]
    lines = [f"{label}: {text}" for label, text in parts if text] or ["(no speech)"]
    return f"{number:>4}  " + "\n      ".join(lines)
