import io
from collections.abc import Callable
from datetime import datetime
from functools import cached_property
from pathlib import Path

import click
import numpy as np

from relaycore.audio import Audio, decode
from relaycore.cli import assembly
from relaycore.errors import Unavailable
from relaycore.household.homes import Homes
from relaycore.pipeline.host import Host
from relaycore.pipeline.providers import reason
from relaycore.protocols import Kind
from relaycore.values import Prompt

_QUESTION = "What time is it?"


@click.command()
@assembly.profile_option
@assembly.data_dir_option
def doctor(profile: str | None, data_dir: Path | None) -> None:
    """Try every stage for real: speak a question, then find, transcribe, voiceprint and answer it."""
    settings = assembly.configure(profile=profile, data_dir=data_dir, log_level="error")
    with assembly.open_homes(settings) as homes:
        host = assembly.build_host(settings, homes)
        trials = _Trials(host)
        kinds: list[Kind] = ["tts", "vad", "stt", "speaker", "llm"]
        click.echo(f"profile: {settings.profile}")
        passed = [_report("store", lambda: _try_store(homes, settings.database))]
        for kind in filter(host.uses, kinds):
            host.providers.load(kind)
            passed.append(_report(kind, lambda kind=kind: trials.run(kind)))
            if host.providers.loaded[kind]:
                for name, why in host.providers.passed_over[kind].items():
                    click.echo(f"      passed over {name}: {why}")
    if not all(passed):
        raise SystemExit(1)


def _report(label: str, trial: Callable[..., str]) -> bool:
    try:
        click.echo(f"ok    {label}: {trial()}")
    except Exception as error:
        click.echo(f"FAIL  {label}: {reason(error)}")
        return False
    return True


def _try_store(homes: Homes, path: Path) -> str:
    # Scrubbing reads and rewrites every page.
    homes.fade()
    return str(path)


class _Trials:
    def __init__(self, host: Host) -> None:
        self._host, self._providers = host, host.providers

    def run(self, kind: Kind) -> str:
        name = self._providers.one(kind).name
        if self._host.settings.demo and kind != "llm":
            return f"{name} needs no model"
        return f"{name} {getattr(self, f'_{kind}')()}"

    @cached_property
    def _question(self) -> Audio:
        if not self._providers.loaded.get("tts"):
            raise Unavailable("it loaded, but there is no working tts provider to speak to it")
        return decode(io.BytesIO(Audio.join(list(self._providers.one("tts").instance.speak(_QUESTION))).to_wav()))

    def _tts(self) -> str:
        return f"spoke {_QUESTION!r} in {self._question.seconds:.1f} s of audio"

    def _vad(self) -> str:
        if not self._providers.one("vad").instance.find_speech(self._question):
            raise Unavailable("it found no speech in a spoken question")
        return "found the speech"

    def _stt(self) -> str:
        words = self._providers.one("stt").instance.transcribe(self._question, ())
        if "time" not in words.lower():
            raise Unavailable(f"it heard {words!r} for {_QUESTION!r}")
        return f"heard {words!r}"

    def _speaker(self) -> str:
        speaker, in_use = self._providers.one("speaker"), assembly.speaker_model_in_use(self._host.homes)
        if in_use not in (None, speaker.name):
            raise Unavailable(assembly.other_model_advice(str(in_use)))
        vector = speaker.instance.voiceprint(self._question)
        if vector is None or not np.isfinite(vector).all():
            raise Unavailable("it gave no usable voiceprint")
        is_calibrated = self._providers.own_calibration or speaker.instance.calibration
        return f"gave {len(vector)} numbers, {'calibrated' if is_calibrated else 'with no calibration'}"

    def _llm(self) -> str:
        prompt = Prompt(_QUESTION, datetime.now(self._host.settings.default_timezone))
        answers = [each.instance.respond(prompt) for each in self._providers.all("llm")]
        if not any(answers):
            raise Unavailable(f"it had no answer to {_QUESTION!r}")
        return f"answered {next(filter(None, answers))!r}"
