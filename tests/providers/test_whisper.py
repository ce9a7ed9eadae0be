import shutil
import weakref
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from huggingface_hub import hf_hub_download

from benchmarks.speech import spoken
from benchmarks.support import clips
from relay_local import piper_tts, runtime, whisper
from relay_local.fetch import HubFiles
from relay_local.whisper_decoding import Decoder, Reading
from relay_local.whisper_hearing import is_improvement
from relay_local.whisper_search import Search, log_softmax, looped, with_guesses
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
    assert is_improvement(*readings, ["Dad", "Anna", "Noor"]) == is_taken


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


@pytest.mark.parametrize(("path", "guessed"), [((9, 2), (3, 4)), ((9, 9, 9, 9, 9, 2), (5,)), ((1, 9), ()), ((), ())])
def test_a_path_that_comes_back_to_its_draft_is_guessed_to_go_on_as_that_did(path, guessed):
    tried = with_guesses(path, (1, 2, 3, 4, 2, 5))
    assert (tried[0], tried[-1], len(tried)) == (path, path + guessed, len(guessed) + 1)


def pieces_of(audio, seconds=0.5):
    return [audio.between(start, start + seconds) for start in np.arange(0, audio.seconds, seconds)]


def counted(monkeypatch, owner, method):
    calls, real = [], getattr(owner, method)
    monkeypatch.setattr(owner, method, lambda *given: calls.append(given) or real(*given))
    return calls


def search_over(table, drafts=()):
    """The best path, and how many steps it took. Token 0 is the end, and `table` gives any path's logits."""
    search, wanted, steps = Search(0, 12), [(), *drafts], 0
    while wanted:
        for path in wanted:
            search.learn(path, log_softmax(table(path)))
        wanted, steps = search.advance(), steps + 1
    return search, steps


@pytest.mark.parametrize("seed", range(20))
def test_a_draft_saves_steps_and_never_changes_what_the_search_finds(seed):
    def table(path, shift=0):
        own, other = (np.random.default_rng([seed, each, *path]).normal(size=9) for each in (0, 1))
        return (3 * own + shift * other).astype(np.float32)

    plain, _ = search_over(table)
    assert search_over(table, plain.followed[1:])[1] == 1
    for shift in (0.3, 1, 10):
        earlier, _ = search_over(partial(table, shift=shift))
        drafted, _ = search_over(table, earlier.followed[1:])
        assert (drafted.best(), drafted.followed) == (plain.best(), plain.followed)


@pytest.mark.models
def test_speech_that_is_heard_as_it_comes_gives_the_same_words_in_fewer_steps(model, monkeypatch):
    audio, names = spoken("john", "What is on the shopping list for this week?"), ["Leo", "Dad"]
    steps = counted(monkeypatch, Decoder, "_step")
    whole, steps_at_once = model.transcribe(audio, names), len(steps)
    utterance = model.listen(names)
    for piece in (audio.between(0, audio.seconds - 0.1), audio.between(audio.seconds - 0.1, audio.seconds)):
        steps.clear()
        utterance.feed(piece)
        assert utterance.so_far().startswith("What is on the shopping list")
    assert 0 < len(steps) < steps_at_once / 2
    steps.clear()
    assert (utterance.finish(), steps) == (whole, [])


@pytest.mark.models
def test_the_chance_that_a_sentence_ends_is_what_scoring_its_punctuation_gives(model):
    audio, chances = spoken("john", "Remind me to water the plants."), []
    for said in (audio, audio.between(0, 0.75)):
        words, hearing = model.transcribe(said, ["Leo"]).rstrip(".?!"), model.recall(said)
        bare, *ended = hearing.likelihoods([hearing.readings[0].rstrip(".?!") + mark for mark in ("", *".?!")], "")
        assert words and hearing.stop_chance == pytest.approx(np.exp(np.array(ended) - bare).sum(), abs=0.05)
        chances.append(hearing.stop_chance)
    assert chances[0] > 0.5 > chances[1]


@pytest.fixture
def timekeeper(monkeypatch):
    """A model whose words are the length of what it heard."""
    decoder = SimpleNamespace(
        listen=lambda *_: {}, read=lambda heard, seconds, *_: [Reading(f"{seconds:.2f}", 0, 0, False)]
    )
    monkeypatch.setattr(whisper, "open_decoder", lambda setup: decoder)
    return whisper.Whisper(Setup(whisper.Options(), Path("cache")))


def noise(seconds, seed=0):
    return Audio(np.random.default_rng(seed).normal(0, 0.1, 16_000 * seconds).astype(np.float32))


def test_long_speech_is_cut_as_a_whole_clip_is_and_no_finished_part_is_heard_again(timekeeper, monkeypatch):
    audio, utterance = noise(60), timekeeper.listen(())
    whole = timekeeper.transcribe(audio, ())
    passes = counted(monkeypatch, timekeeper._decoder, "listen")
    for piece in pieces_of(audio):
        utterance.feed(piece)
        utterance.so_far()
    assert utterance.finish() == whole
    assert len(passes) == 120 + whole.count(" ") and max(each.seconds for each, _ in passes) <= 20


def test_only_the_latest_pass_is_recalled_and_by_any_stretch_of_its_audio(timekeeper):
    audio, utterance, dropped = noise(4), timekeeper.listen(()), timekeeper.listen(())
    passes = []
    for piece in pieces_of(audio):
        utterance.feed(piece)
        utterance.so_far()
        passes.append(weakref.ref(timekeeper.recall(piece)))
    assert [each() is not None for each in passes] == [False] * 7 + [True]
    dropped.feed(noise(2, seed=1))
    dropped.so_far()
    dropped.close()
    utterance.finish()
    utterance.close()
    assert timekeeper.recall(audio.between(0.73, 3.1)).readings == ["4.00"]
    assert timekeeper.recall(Audio.join([audio.between(0.73, 4), noise(1, seed=2).between(0, 0.3)]))
    assert timekeeper.recall(Audio.join([audio, noise(1, seed=2)])) is None
    assert timekeeper.recall(noise(2, seed=1)) is None


@pytest.mark.models
def test_a_pass_is_stopped_inside_the_encoder_and_can_be_made_again(model, monkeypatch):
    utterance, looks = model.listen(()), iter([None])
    utterance.feed(Audio.join([spoken("john", "What time is it?"), Audio(np.zeros(80_000, np.float32))]))
    steps = counted(monkeypatch, Decoder, "_step")
    with monkeypatch.context() as patch, pytest.raises(StopIteration):
        patch.setattr(runtime, "give_way", lambda: next(looks))
        patch.setattr(runtime, "_LOOK_EVERY", 0.001)
        utterance.so_far()
    assert not steps
    assert utterance.finish() == "What time is it?"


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
