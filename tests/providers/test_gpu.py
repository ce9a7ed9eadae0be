"""The gpu providers through the real transformers and voxcpm: on the CPU, and on CUDA where there is one."""

import json
import sys
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from unittest import mock

import numpy as np
import pytest

from relay_gpu import hardware
from relaycore import Audio, Unavailable
from relaycore.testing import STTContract
from relaycore.testing.recordings import recording
from tests.support.providers import load

pytestmark = pytest.mark.torch

#: The real model's has the same roles and markers.
CHAT_TEMPLATE = (
    "{% for message in messages %}<|im_start|>{{ message.role }}\n{% for part in message.content %}"
    "{% if part.type == 'audio' %}<|audio_start|><|audio_pad|><|audio_end|>{% else %}{{ part.text }}{% endif %}"
    "{% endfor %}<|im_end|>\n{% endfor %}"
)


@pytest.fixture(autouse=True, scope="module")
def torch_is_installed(require):
    require(find_spec("torch"), "torch, which .ci/torch installs")


@pytest.fixture(params=["cpu", "cuda"])
def device(request):
    import torch

    if request.param == "cuda" and not torch.cuda.is_available():
        pytest.skip("needs a CUDA GPU")
    torch.manual_seed(0)
    return request.param


class TestWhisperTiny(STTContract):
    name = "transformers"
    options = {"model": "openai/whisper-tiny", "device": "cpu"}  # noqa: RUF012


def test_whisper_hears_real_words_past_its_window(device):
    silence = Audio(np.zeros(16_000, np.float32))
    speech = Audio.join([*[recording("question"), silence] * 11, recording("same_voice")])
    words = load("stt", "transformers", model="openai/whisper-tiny", device=device).transcribe(speech, ())
    assert (speech.seconds > 31, "what time" in words, "morning" in words) == (True, True, True), words


def write_tiny_qwen(folder):
    import transformers as hf
    from tokenizers import Tokenizer, decoders, models, pre_tokenizers

    bytewise = Tokenizer(
        models.BPE({each: id_ for id_, each in enumerate(sorted(pre_tokenizers.ByteLevel.alphabet()))}, [])
    )
    bytewise.pre_tokenizer, bytewise.decoder = pre_tokenizers.ByteLevel(False), decoders.ByteLevel()
    markers = {"audio_token": "<|audio_pad|>", "audio_bos_token": "<|audio_start|>", "audio_eos_token": "<|audio_end|>"}
    tokenizer = hf.PreTrainedTokenizerFast(
        tokenizer_object=bytewise,
        bos_token="<|im_start|>",
        eos_token="<|im_end|>",
        pad_token="<|im_end|>",
        extra_special_tokens=markers,
    )
    hf.Qwen3ASRProcessor(hf.Qwen3ASRFeatureExtractor(), tokenizer, CHAT_TEMPLATE).save_pretrained(folder)
    audio = {"d_model": 16, "encoder_layers": 1, "encoder_attention_heads": 2, "encoder_ffn_dim": 16}
    text = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "head_dim": 8}
    config = hf.Qwen3ASRConfig(
        audio_config=audio | {"downsample_hidden_size": 8, "output_dim": 16},
        text_config=text | {"num_attention_heads": 2, "num_key_value_heads": 1, "vocab_size": len(tokenizer)},
        audio_token_id=tokenizer.audio_token_id,
        pad_token_id=tokenizer.pad_token_id,
        eos_token_id=tokenizer.eos_token_id,
    )
    hf.Qwen3ASRForConditionalGeneration(config).save_pretrained(folder)
    return tokenizer


@pytest.mark.parametrize("dtype", ["auto", "bfloat16"])
def test_a_tiny_qwen_takes_any_length_and_only_its_new_words_are_kept(device, dtype, monkeypatch):
    import torch

    tokenizer = write_tiny_qwen("models/Qwen3-ASR-1.7B-hf")
    monkeypatch.setenv("FR_LOCAL_MODELS", "models")
    recogniser, prompts = load("stt", "transformers", device=device, dtype=dtype), []
    for seconds in (0.15, 1, 2.37, 20):
        noise = Audio(np.random.default_rng(0).normal(0, 0.1, round(16_000 * seconds)).astype(np.float32))
        assert len(recogniser.transcribe(noise, ("Zoë",))) <= 10 + 10 * seconds + 1

    # Its weights are random, so here its choice of each token is made for it.
    generate, script = recogniser._model.generate, tokenizer.encode("Tell Zoë to eat.<|im_end|>")

    def scripted(input_ids, **inputs):
        prompts.append(tokenizer.decode(input_ids[0]))
        return generate(
            input_ids=input_ids,
            prefix_allowed_tokens_fn=lambda _, ids: [script[len(ids) - input_ids.shape[1]]],
            **inputs,
        )

    monkeypatch.setattr(recogniser._model, "generate", scripted)
    assert recogniser.transcribe(recording("question"), ("Zoë",)) == "Tell Zoë to eat."
    assert "Zoë" in prompts[0] and prompts[0].endswith("language English<asr_text>")
    assert recogniser._model.dtype == getattr(torch, hardware.precision(device) if dtype == "auto" else dtype)


def write_tiny_voxcpm(folder):
    import torch
    from safetensors.torch import save_file
    from transformers import LlamaTokenizerFast

    # Only VoxCPM 1 uses torchaudio, which has no build for every torch.
    with mock.patch.dict(sys.modules, torchaudio=ModuleType("torchaudio")):
        import voxcpm  # noqa: F401

        imported = dict(sys.modules)
    sys.modules.update({name: module for name, module in imported.items() if name != "torchaudio"})

    rope = {
        "type": "longrope",
        "long_factor": [1] * 4,
        "short_factor": [1] * 4,
        "original_max_position_embeddings": 2048,
    }
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2, "num_key_value_heads": 2}
    sizes |= {"num_hidden_layers": 1, "vocab_size": 128, "max_position_embeddings": 2048, "dim_model_base": 16}
    scales = {"rms_norm_eps": 1e-5, "scale_emb": 1, "scale_depth": 1, "rope_theta": 10_000, "rope_scaling": rope}
    part = {"hidden_dim": 16, "ffn_dim": 16, "num_heads": 2, "num_layers": 1}
    config = {
        "architecture": "voxcpm2",
        "lm_config": sizes | scales | {"bos_token_id": 1, "eos_token_id": 2},
        "encoder_config": part,
        "dit_config": part | {"cfm_config": {}},
        "audio_vae_config": {"encoder_dim": 4, "decoder_dim": 64},
        "residual_lm_num_layers": 1,
        "max_length": 2048,
    }
    letters = ["<unk>", "<s>", "</s>", "▁", *"abcdefghijklmnopqrstuvwxyz"]
    LlamaTokenizerFast(vocab={each: id_ for id_, each in enumerate(letters)}, merges=[]).save_pretrained(folder)
    Path(folder, "config.json").write_text(json.dumps(config))
    # It keeps its random weights wherever a file has none.
    for name in ("model", "audiovae"):
        save_file({"none": torch.zeros(1)}, f"{folder}/{name}.safetensors")


def test_a_tiny_voxcpm_speaks_at_48_khz_in_one_voice_and_takes_no_direction(device, monkeypatch, capfd):
    write_tiny_voxcpm("tiny")
    from voxcpm import VoxCPM

    calls, generate = [], VoxCPM.generate

    def briefly(self, text, **options):
        calls.append((text, options.get("reference_wav_path")))
        return generate(self, text, max_len=4, inference_timesteps=2, **options)

    monkeypatch.setattr(VoxCPM, "generate", briefly)
    monkeypatch.setenv("FR_CACHE_DIR", "cache")
    for _ in range(2):
        pieces = list(load("tts", "voxcpm", model="tiny", device=device).speak("(Angrily) Eat. Now."))
        assert [(each.rate, each.samples.ndim, each.samples.dtype, each.seconds > 0) for each in pieces] == [
            (48_000, 1, np.float32, True)
        ] * 2
    assert calls[1:] == [("Angrily, Eat.", "cache/voxcpm-voice.wav"), ("Now.", "cache/voxcpm-voice.wav")] * 2
    assert not any("Angrily" in stream for stream in capfd.readouterr())


@pytest.mark.parametrize(
    ("capability", "has_mps", "expected"),
    [((9, 0), False, ("cuda", "bfloat16")), ((7, 5), False, ("cuda", "float16")), (None, True, ("mps", "float16"))],
)
def test_the_device_and_precision_suit_the_hardware(monkeypatch, capability, has_mps, expected):
    monkeypatch.setattr("torch.cuda.is_available", lambda: capability is not None)
    monkeypatch.setattr("torch.cuda.get_device_capability", lambda device: capability)
    monkeypatch.setattr("torch.backends.mps.is_available", lambda: has_mps)
    assert (hardware.device("auto"), hardware.precision(hardware.device("auto"))) == expected


@pytest.mark.parametrize("wanted", ["auto", "CUDA:1"])
def test_with_no_gpu_nothing_is_downloaded_and_the_ways_out_are_named(monkeypatch, wanted):
    monkeypatch.setattr("torch.cuda.is_available", lambda: False)
    monkeypatch.setattr("torch.backends.mps.is_available", lambda: False)
    with pytest.raises(Unavailable, match=r"finds no .*GPU.*elsewhere.*cpu"):
        load("stt", "transformers", device=wanted)
