from collections.abc import Callable
from datetime import datetime
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import get_args

import anyio
import click
import numpy as np

from relaycore.audio import Audio
from relaycore.cli import assembly
from relaycore.errors import ConfigError, Refusal, Unavailable, reason
from relaycore.household import moving
from relaycore.pipeline import refused_downloads
from relaycore.pipeline.channels import OutsideServices
from relaycore.pipeline.host import Host
from relaycore.pipeline.providers import Loaded, Slot
from relaycore.protocols import OPTIONAL_KINDS, PROTOCOLS, OutsideKind
from relaycore.server.assist import listener
from relaycore.settings import Settings
from relaycore.skills.emergency.numbers import EmergencyNumber
from relaycore.skills.errands.shops.browsers import Browsers, Profile, find_chromium
from relaycore.skills.errands.shops.shop_files import load_shops
from relaycore.testing.recordings import QUESTION, WAKE_PHRASES, broken_off, recording, two_at_once
from relaycore.values import Prompt, Tool, ToolCall
from relaycore.voices.recognition import OVERLAPPED


@click.command()
@assembly.profile_option
@assembly.data_dir_option
def doctor(profile: str | None, data_dir: Path | None) -> None:
    """Try every stage for real: find, transcribe and voiceprint a spoken question, then answer it and speak."""
    settings = assembly.configure(profile=profile, data_dir=data_dir, log_level="error")
    click.echo(f"profile: {settings.profile}")
    refused_downloads.forget(settings.cache_dir)
    for problem in settings.unknown_variables:
        click.echo(f"FAIL  settings: {problem}")
    has_store = _report("store", partial(_try_store, settings))
    with assembly.open_homes(settings, throwaway=not has_store) as homes:
        host = assembly.build_host(settings, homes)
        passed = [has_store, *(_try_slot(host, slot) for slot in PROTOCOLS if host.uses(slot))]
        # Loaded only beside a cloud recogniser.
        if "local_stt" in host.providers.loaded:
            passed.append(_try_slot(host, "local_stt"))
        passed += _try_outside(host)
        if "emergency" in host.skills.running:
            number = host.homes.policy.configuration(EmergencyNumber).digits
            click.echo(f"ok    emergency number: {number or 'none is given'}. FR_EMERGENCY_NUMBER sets it")
        for name in sorted(host.skills.unavailable.keys() - settings.skills_off):
            click.echo(f"      skill {name} is unavailable, because {host.skills.unavailable[name]}")
    if not all(passed) or settings.unknown_variables:
        raise SystemExit(1)


def _report(label: str, trial: Callable[[], str]) -> bool:
    try:
        click.echo(f"ok    {label}: {trial()}")
    except ConfigError:
        raise
    except Exception as error:
        click.echo(f"FAIL  {label}: {reason(error)}")
        return False
    return True


def _try_outside(host: Host) -> list[bool]:
    """Check the channels, and that the browser for errands starts. Nothing is sent, and no shop is visited."""
    passed = []
    for kind in get_args(OutsideKind):
        services = OutsideServices(kind, host.settings, host.skills)
        for name in services.names:
            if name in services.off:
                click.echo(f"      passed over {name}: {services.unavailable[name]}")
            else:
                passed.append(_report(kind, partial(_try_service, services, name)))
    if host.settings.assist_listen:
        passed.append(_report("assist", partial(_try_assist, host)))
    if host.settings.shops and "errands" in host.skills.running:
        passed.append(_report("browser", partial(anyio.run, _try_browser, host.settings)))
    return passed


def _try_service(services: OutsideServices, name: str) -> str:
    if name in services.unavailable:
        raise Unavailable(f"{name}: {services.unavailable[name]}")
    return f"{name} is set up. Nothing was sent"


def _try_assist(host: Host) -> str:
    """The port is left alone, since a running server has it."""
    listener.check(host)
    allowed = ", ".join(map(str, host.settings.assist_allow))
    return f"set up at {host.settings.assist_listen}, for {allowed}. Devices, in the settings, shows who has connected"


async def _try_browser(settings: Settings) -> str:
    program, shops = find_chromium(settings), load_shops(settings)
    with TemporaryDirectory() as folder:
        browsers = Browsers(settings.model_copy(update={"data_dir": Path(folder)}), shops)
        try:
            async with browsers.page(Profile("doctor", "doctor", next(iter(shops)))):
                return f"{program} starts, for {', '.join(shops)}"
        except Unavailable as error:
            raise Unavailable(str(error.__cause__ or error)[:600]) from error
        finally:
            await browsers.close_idle(0)


def _try_store(settings: Settings) -> str:
    with assembly.open_homes(settings) as homes:
        # This rewrites every page of the store, and so finds any damage.
        homes.fade()
        for household in homes.store.households():
            homes.read_whole(household, moving.require_readable)
        return homes.store.name


def _try_slot(host: Host, slot: Slot) -> bool:
    """Try one setting's providers. One that did not load is a failure, unless it is off, optional or replaced."""
    providers = host.providers
    providers.load(slot)
    loaded = providers.loaded[slot]
    passed = [_report(slot, partial(_try, host, slot, each)) for each in loaded]
    for name, why in providers.passed_over[slot].items():
        if (slot, name) in providers.off or slot in OPTIONAL_KINDS or (loaded and slot != "llm"):
            click.echo(f"      passed over {name}: {why}")
        else:
            click.echo(f"FAIL  {slot}: {name}: {why}")
            passed.append(False)
    if not passed and slot in OPTIONAL_KINDS:
        click.echo(f"      {slot}: none is in use, and it is optional")
        return True
    if not passed:
        click.echo(f"FAIL  {slot}: no provider is set up")
    if lack := providers.lack(slot):
        advice = "Run `relay models pull`, which fetches it or says what is missing. Then restart the server."
        click.echo(f"FAIL  {slot}: {lack} {advice}")
    return bool(passed) and all(passed)


def _try(host: Host, slot: Slot, model: Loaded) -> str:
    if host.settings.demo and model.name in ("whole", "browser", "switch"):
        return f"{model.name} needs no model"
    trials = {
        "vad": _vad,
        "stt": _stt,
        "local_stt": _stt,
        "wake": _wake,
        "end_of_turn": _end_of_turn,
        "speaker": _speaker,
        "overlap": _overlap,
        "llm": _llm,
        "tts": _tts,
    }
    try:
        return f"{model.name} {trials[slot](host, model)}"
    except Exception as error:
        raise Unavailable(f"{model.name}: {reason(error)}") from error


def _vad(host: Host, model: Loaded) -> str:
    if not model.instance.find_speech(recording("question")):
        raise Unavailable("it found no speech in a spoken question")
    return "found the speech"


def _stt(host: Host, model: Loaded) -> str:
    words = model.instance.transcribe(recording("question"), ())
    if "time" not in words.lower():
        raise Unavailable(f"it heard {words!r} for {QUESTION!r}")
    return f"heard {words!r}"


def _wake(host: Host, model: Loaded) -> str:
    if not model.instance.is_called(recording("call"), WAKE_PHRASES, ()):
        raise Unavailable(f"it did not wake for {WAKE_PHRASES[-1]!r}")
    if model.instance.is_called(recording("question").between(0, 2), WAKE_PHRASES, ()):
        raise Unavailable(f"it woke for {QUESTION!r}")
    return f"woke for {WAKE_PHRASES[-1]!r}, and not for other words"


def _end_of_turn(host: Host, model: Loaded) -> str:
    whole, half = (model.instance.completeness(each) for each in (recording("same_voice"), broken_off()))
    if not 0 <= half < 0.5 <= whole <= 1:
        raise Unavailable(f"it gave {whole:.2f} for a whole sentence, and {half:.2f} for one that breaks off")
    return "told a whole sentence from one that breaks off"


def _speaker(host: Host, model: Loaded) -> str:
    in_use, loaded = assembly.speaker_model_in_use(host.homes), host.providers.all("speaker")
    if in_use and in_use not in [each.name for each in loaded]:
        raise Unavailable(assembly.other_model_advice(in_use))
    vector = model.instance.voiceprint(recording("question"))
    if vector is None or not np.isfinite(vector).all():
        raise Unavailable("it gave no usable voiceprint")
    calibrated = "calibrated" if model.own_calibration or model.instance.calibration else "with no calibration"
    moving = "" if model is loaded[0] else f". It is in use until {loaded[0].name} has learned this home's voices"
    return f"gave {len(vector)} numbers, {calibrated}{moving}"


def _overlap(host: Host, model: Loaded) -> str:
    alone, together = (model.instance.overlap(each) for each in (recording("question"), two_at_once()))
    if not alone < OVERLAPPED <= together:
        raise Unavailable(f"it gave {alone:.2f} for one voice, and {together:.2f} for two at once")
    return "told one voice from two at once"


def _llm(host: Host, model: Loaded) -> str:
    audio = recording("question") if host.settings.llm_audio_input and model.takes_audio else None
    # With a tool, since many a model answers well and yet cannot be offered one.
    tool = Tool("get_pending_messages", "The caller's new messages.", {"type": "object", "properties": {}})
    prompt = Prompt(QUESTION, datetime.now(host.settings.default_timezone), tools=(tool,), audio=audio)
    try:
        step = model.instance.respond(prompt)
    except Refusal:
        if not model.controls_home:
            raise
        step = None
    if model.controls_home:
        return "took a question. No device was worked"
    return f"called {step.name}" if isinstance(step, ToolCall) else f"answered {step[:80]!r}" if step else "passed"


def _tts(host: Host, model: Loaded) -> str:
    pieces = list(model.instance.speak(QUESTION))
    if not any(piece.seconds for piece in pieces):
        raise Unavailable("it made no sound")
    return f"spoke {QUESTION!r} in {Audio.join(pieces).seconds:.1f} s of audio"
