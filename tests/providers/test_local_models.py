import base64
import pickle
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper

from benchmarks.corpus import readers
from benchmarks.speech import VOICES, spoken
from relay_local import ge2e, sherpa
from relay_local.ge2e_weights import read_checkpoint
from relaycore import Audio, Setup, Unavailable
from relaycore.calibration import unit
from relaycore.settings import load_settings

PARAKEET = Path("models/sherpa-onnx-nemo-parakeet_tdt_ctc_110m-en-36000-int8")


def load(name):
    return sherpa.MODELS[name].load(Setup(None, Path("cache"), Path("models")))


def write_parakeet_stand_in():
    """A graph with NeMo's inputs and metadata, which always says the same."""
    tokens = ["▁hello", "▁there", "<blk>"]
    logits = numpy_helper.from_array(np.eye(3, dtype=np.float32)[None, [0, 0, 2, 1, *[2] * 60]])
    graph = helper.make_graph(
        [helper.make_node("Constant", [], ["logprobs"], value=logits)],
        "ctc",
        [
            helper.make_tensor_value_info("audio_signal", TensorProto.FLOAT, ["batch", 80, "frames"]),
            helper.make_tensor_value_info("length", TensorProto.INT64, ["batch"]),
        ],
        [helper.make_tensor_value_info("logprobs", TensorProto.FLOAT, [1, 64, 3])],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    metadata = {"vocab_size": "3", "subsampling_factor": "8", "normalize_type": "per_feature"}
    helper.set_model_props(model, metadata | {"model_type": "EncDecHybridRNNTCTCBPEModel"})
    PARAKEET.mkdir(parents=True)
    onnx.save(model, PARAKEET / "model.int8.onnx")
    (PARAKEET / "tokens.txt").write_text("".join(f"{token} {id_}\n" for id_, token in enumerate(tokens)))


def test_parakeet_is_loaded_from_the_homes_own_folder():
    write_parakeet_stand_in()
    assert load("parakeet").transcribe(Audio(np.zeros(16_000, np.float32)), ()) == "hello there"


def test_a_cache_that_cannot_be_written_stops_nothing():
    write_parakeet_stand_in()
    Path("cache").touch()
    assert load("parakeet").transcribe(Audio(np.zeros(16_000, np.float32)), ()) == "hello there"


@pytest.mark.parametrize("file", ["model.int8.onnx", "tokens.txt"])
def test_a_damaged_file_is_reported_and_does_not_end_the_process(file):
    write_parakeet_stand_in()
    (PARAKEET / file).write_text("not what it should be\n")
    with pytest.raises(Unavailable, match="Replace or delete"):
        load("parakeet")


@pytest.mark.models
@pytest.mark.slow
def test_the_sherpa_adapter_transcribes_with_moonshines_real_weights():
    download = ["download", "--quiet", "--no-deps", "--only-binary=:all:", "moonshine-voice==0.0.59"]
    subprocess.run([sys.executable, "-m", "pip", *download], check=True)
    with zipfile.ZipFile(next(Path().glob("*.whl"))) as wheel:
        files = {Path(name).name: wheel.extract(name) for name in wheel.namelist() if "/tiny-en/" in name}
    pieces = []
    with Path(files["tokenizer.bin"]).open("rb") as file:
        while first := file.read(1):
            length = first[0] if first[0] < 128 else first[0] - 128 + 128 * file.read(1)[0]
            pieces.append(base64.b64encode(file.read(length) or b" ").decode())
    Path("tokens.txt").write_text("".join(f"{piece} {id_}\n" for id_, piece in enumerate(pieces)))
    models = files["encoder_model.ort"], files["decoder_model_merged.ort"]
    recogniser = sherpa.Recogniser("from_moonshine_v2", *models, "tokens.txt")
    assert "what time" in recogniser.transcribe(spoken("ljspeech", "Could you tell me what time it is?"), ()).lower()


@pytest.mark.models
@pytest.mark.parametrize("name", ["campplus", "ge2e"])
@pytest.mark.slow
def test_a_speaker_model_tells_four_voices_apart(name, request):
    if name == "campplus":
        Path("models").symlink_to(request.getfixturevalue("shared") / "models")
    speaker = load(name) if name == "campplus" else ge2e.GE2E(Setup(None, load_settings().cache_dir))
    first, second = (
        speaker.calibration.project(np.array([speaker.voiceprint(spoken(each, text)) for each in VOICES.values()]))
        for text in ("Could you tell me what time it is?", "The bus was late again this morning.")
    )
    cosines = first @ second.T
    assert cosines.diagonal().min() > cosines[~np.eye(4, dtype=bool)].max()


@pytest.mark.models
@pytest.mark.slow
def test_long_speech_is_taken_in_stretches_that_give_the_voiceprint_of_the_whole(shared, monkeypatch):
    Path("models").symlink_to(shared / "models")
    speaker, lengths = load("campplus"), []
    speech, at_once = Audio.join(list(readers()[0].recordings())).between(0, 20), speaker._print_of
    monkeypatch.setattr(speaker, "_print_of", lambda audio: lengths.append(audio.seconds) or at_once(audio))
    assert unit(speaker.voiceprint(speech)) @ unit(at_once(speech)) > 0.99
    assert lengths == [10, 10]


@pytest.mark.models
@pytest.mark.slow
def test_the_quantised_speaker_model_is_made_here_and_stays_close_to_the_original(shared):
    Path("models").symlink_to(shared / "models")
    original, quantised = load("campplus"), load("campplus_int8")
    for reader in readers()[:4]:
        speech = reader.recordings()[0]
        assert 0.985 < unit(original.voiceprint(speech)) @ unit(quantised.voiceprint(speech)) < 0.9999
    assert quantised.calibration is not None
    [made] = Path("cache").glob("*/model.onnx")
    assert made.stat().st_size < next(Path("models").glob("*campplus*")).stat().st_size / 2
    made.unlink()
    assert load("campplus_int8").voiceprint(speech) is not None


def test_ge2e_weights_must_have_the_pinned_hash():
    Path("pretrained.pt").write_bytes(b"other weights")
    with pytest.raises(Unavailable, match="SHA-256"):
        ge2e.GE2E(Setup(None, Path("cache"), Path()))


def test_a_checkpoint_cannot_run_code():
    with pytest.raises(pickle.UnpicklingError, match=r"asks for builtins\.print"):
        read_checkpoint(pickle.dumps(print))
