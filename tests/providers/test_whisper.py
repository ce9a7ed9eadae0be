import shutil
import weakref
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from huggingface_hub import hf_hub_download

from benchmarks.speech import spoken
from benchmarks.support import clips
from relay_local import piper_tts, whisper
from relay_local.fetch import HubFiles
from relay_local.whisper_decoding import Reading
from relay_local.whisper_search import looped
from relaycore import Audio, Setup, Unavailable
from relaycore.settings import load_settings


@pytest.fixture
def model():
    return whisper.Whisper(Setup(whisper.Options(), load_settings().cache_dir))


@pytest.mark.parametrize(
    ("tokens", "extra"), [((1, 2, 1, 2, 1, 2), 0), ((9, *[1] * 12), 11), ((9, *[1, 2, 3, 4, 5] * 3), 10), ((), 0)]
)
def test_a_loop_is_told_from_a_repeated_word(tokens, extra):
    assert looped(tokens) == extra


@pytest.mark.parametrize(
    ("plain", "prompted", "scores", "is_taken"),
    [
        ("Let nor know", "Let Noor know", (-0.3, -0.05), True),
        ("Yes, that is something", "Yes, Dad is something", (-0.2, -0.15), False),
        ("There was nose", "There was Noor", (-0.7, -0.4), False),
        ("Tell Ann to eat", "Tell Anna to eat", (-0.2, -0.1), False),
        ("Tell Noor to eat", "Tell Nora to eat", (-0.2, -0.1), False),
        ("It's Anna", "It's Noor", (-0.6, -0.01), False),
        ("Tell Dad to heat", "Tell Dad to eat", (-0.5, -0.45), True),
        ("Good night", "Dad, Anna, Noor.", (-0.9, -0.01), False),
    ],
)
def test_a_prompt_changes_a_name_only_if_that_is_clearly_right(plain, prompted, scores, is_taken):
    readings = (Reading(text, score, 0, False) for text, score in zip((plain, prompted), scores, strict=True))
    assert whisper.is_improvement(*readings, ["Dad", "Anna", "Noor"]) == is_taken


@pytest.mark.models
@pytest.mark.slow
def test_most_words_of_requests_and_of_accented_speech_are_heard(model, shared):
    played = [*clips.family(8, tuning=True), *clips.recorded(12, children=False, tuning=True)]
    assert clips.word_error_rate(played, [model.transcribe(each.audio, ()) for each in played]) < 0.45


@pytest.mark.models
@pytest.mark.slow
def test_a_clip_longer_than_a_window_loses_no_sentence(model):
    days = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]
    chores = [
        "wash the car",
        "go swimming",
        "bake a cake",
        "visit the library",
        "paint the fence",
        "walk the dog",
        "rest",
    ]
    pause = Audio(np.zeros(48_000, np.float32))
    parts = [
        each
        for day, chore in zip(days, chores, strict=True)
        for each in (spoken("john", f"On {day} we {chore}."), pause)
    ]
    assert Audio.join(parts).seconds > 30
    words = model.transcribe(Audio.join(parts), ())
    assert [words.count(day) for day in days] == [1] * 7


@pytest.mark.parametrize(
    ("language", "converted", "own", "on_the_hub", "chosen"),
    [
        ("en", [], [], ["base.en", "base"], "base.en"),
        ("en", ["base"], [], ["base.en", "base"], "base.en"),
        ("en", ["base"], [], [], "base"),
        ("en", ["base.en", "base"], [], [], "base.en"),
        ("en", [], ["base"], ["base.en"], "base"),
        ("de", ["base.en"], [], ["base.en", "base"], "base"),
    ],
)
def test_the_default_weights_suit_the_language_and_what_can_be_had(
    monkeypatch, language, converted, own, on_the_hub, chosen
):
    def download(files, path):
        if files.repo.removeprefix("openai/whisper-") not in on_the_hub:
            raise Unavailable("offline")
        return Path(path)

    monkeypatch.setattr(HubFiles, "_in_cache", lambda files: None)
    monkeypatch.setattr(HubFiles, "_download", download)
    for size in converted:
        Path(f"cache/whisper-{size}-onnx").mkdir(parents=True)
    for size in own:
        for name in ("model.safetensors", "config.json", "tokenizer.json"):
            (folder := Path(f"models/whisper-{size}")).mkdir(parents=True, exist_ok=True)
            (folder / name).touch()
    assert whisper.size_to_use(Setup(whisper.Options(), Path("cache"), Path("models"), language)) == chosen


def test_english_weights_are_refused_for_another_language():
    with pytest.raises(Unavailable, match="knows only English, so set its size to small"):
        whisper.Whisper(Setup(whisper.Options(size="small.en"), Path("cache"), language="de"))


@pytest.mark.models
def test_what_was_just_transcribed_can_be_scored_against_other_words(model):
    audio, other = spoken("john", "Tell Rhys to eat."), spoken("john", "Tell Kofi to eat.")
    model.transcribe(audio, ["Rhys", "Kofi"])
    assert model.recall(other) is None
    hearing = model.recall(audio.between(0, audio.seconds - 0.1))
    right, wrong = hearing.likelihoods(["Tell Rhys to", "Tell Kofi to"], "Tell Kofi. Tell Rhys.")
    assert right > wrong + 3


def test_what_was_heard_is_let_go_within_a_minute_though_nothing_more_is_said(monkeypatch):
    timers = []
    decoder = SimpleNamespace(listen=lambda *_: {}, read=lambda *_: [Reading("A secret", 0, 0, False)])
    monkeypatch.setattr(whisper, "open_decoder", lambda setup: decoder)
    monkeypatch.setattr(whisper.Timer, "start", lambda timer: timers.append(timer))
    model = whisper.Whisper(Setup(whisper.Options(), Path("cache")))
    said = [Audio(np.full(16_000, level, np.float32)) for level in (0.1, 0.2, 0.3)]
    kept = [model.transcribe(each, ()) and weakref.ref(model.recall(each)) for each in said]
    assert [each() is not None for each in kept] == [False, True, True]
    for timer in timers:
        assert timer.interval <= 60 and timer.daemon
        timer.function()
    assert [each() for each in kept] == [None] * 3


def cut_short(source, folder):
    folder.mkdir(parents=True, exist_ok=True)
    with Path(source).open("rb") as file:
        (folder / Path(source).name).write_bytes(file.read(2000))


@pytest.mark.models
def test_a_truncated_download_or_conversion_is_named(model):
    for name in ("model.safetensors", "config.json", "tokenizer.json"):
        cut_short(hf_hub_download("openai/whisper-base", name), Path("models/whisper-base"))
    with pytest.raises(Unavailable, match=r"models/whisper-base may be damaged .* Replace or delete"):
        whisper.Whisper(Setup(whisper.Options(), Path("cache"), Path("models")))
    converted = load_settings().cache_dir / "whisper-base.en-onnx"
    for damaged in converted.iterdir():
        (folder := Path(damaged.name, converted.name)).mkdir(parents=True)
        cut_short(damaged, folder)
        if damaged.stat().st_size <= 2000:
            (folder / damaged.name).write_text("{")
        for whole in set(converted.iterdir()) - {damaged}:
            (folder / whole.name).symlink_to(whole)
        with pytest.raises(Unavailable, match=rf"{converted.name} is damaged"):
            whisper.Whisper(Setup(whisper.Options(), folder.parent))


@pytest.mark.models
@pytest.mark.parametrize("damaged", ["onnx", "onnx.json"])
def test_a_truncated_voice_is_named(damaged):
    stem = "en/en_US/ljspeech/medium/en_US-ljspeech-medium"
    for suffix in ("onnx", "onnx.json"):
        shutil.copy(hf_hub_download("rhasspy/piper-voices", f"{stem}.{suffix}"), ".")
    cut_short(hf_hub_download("rhasspy/piper-voices", f"{stem}.{damaged}"), Path())
    with pytest.raises(Unavailable, match=rf"medium\.{damaged} is damaged"):
        piper_tts.Piper(Setup(piper_tts.Options(), Path("cache"), Path()))
