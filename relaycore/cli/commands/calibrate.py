import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

import click

from relaycore.audio import decode_file
from relaycore.cli import assembly
from relaycore.errors import BadInput, Unavailable
from relaycore.pipeline.calibrating import Recording, gather
from relaycore.voices import fitting

_AUDIO = {".wav", ".flac", ".mp3", ".m4a", ".mp4", ".aac", ".ogg", ".opus", ".webm"}
_CHILDREN = "children"


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), help="Write here, not to the data folder.")
@assembly.profile_option
@assembly.data_dir_option
def calibrate(folder: Path, out: Path | None, profile: str | None, data_dir: Path | None) -> None:
    """Calibrate the profile's speaker model.

    FOLDER holds a folder of recordings for each speaker, with the children's inside FOLDER/children.
    """
    speakers = _speakers(folder)
    fitting.require_enough([len(files) for files in speakers.values()])
    settings = assembly.configure(profile=profile, data_dir=data_dir)
    host = assembly.host_for_its_models(settings)
    host.providers.load("vad")
    host.providers.load("speaker")
    vad, model = host.providers.one("vad"), host.providers.one("speaker")
    with click.progressbar(speakers.items(), len(speakers), "Taking voiceprints", file=sys.stderr) as progress:
        calibration = fitting.fit(gather(_recordings(progress), vad.instance, model.instance))
    path = out or settings.calibration_file(model.name)
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        calibration.save(path)
    except OSError as error:
        raise Unavailable(f"cannot write {path}: {error.strerror}") from error
    click.echo(f"Calibrated {model.name} on {len(speakers)} speakers: {path}")


def _speakers(folder: Path) -> dict[tuple[str, ...], list[Path]]:
    """Each speaker's files, by the path to the speaker's folder."""
    speakers: dict[tuple[str, ...], list[Path]] = {}
    for path in sorted(folder.rglob("*")):
        parts = path.relative_to(folder).parts
        if path.suffix.lower() in _AUDIO and not any(part.startswith(".") for part in parts):
            depth = 2 if parts[0].lower() == _CHILDREN else 1
            if len(parts) <= depth:
                raise BadInput(f"{path} is not in a speaker's folder")
            speakers.setdefault(parts[:depth], []).append(path)
    return speakers


def _recordings(speakers: Iterable[tuple[tuple[str, ...], list[Path]]]) -> Iterator[Recording]:
    for number, (place, files) in enumerate(speakers):
        for path in files:
            yield Recording(number, place[0].lower() == _CHILDREN, decode_file(path))
