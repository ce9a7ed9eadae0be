"""Moonshine base in 8 bits, decoded greedily as its makers do. The product has no provider for these files."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from huggingface_hub import hf_hub_download
from onnxruntime import InferenceSession
from tokenizers import Tokenizer

from relaycore import Audio

_TOKENS_PER_SECOND = 6.5


def _file(name: str) -> Path:
    return Path(hf_hub_download("onnx-community/moonshine-base-ONNX", name))


class Moonshine:
    def __init__(self, open_session: Callable[[Path], Any] = InferenceSession) -> None:
        """By default it runs with onnxruntime's own settings."""
        self._encoder = open_session(_file("onnx/encoder_model_quantized.onnx"))
        self._decoder = open_session(_file("onnx/decoder_model_merged_quantized.onnx"))
        self._words = Tokenizer.from_file(str(_file("tokenizer.json")))
        self._shape = json.loads(_file("config.json").read_bytes())

    def transcribe(self, audio: Audio, names: Sequence[str] = ()) -> str:
        (heard,) = self._encoder.run(None, {"input_values": audio.samples[None]})
        heads = self._shape["decoder_num_attention_heads"]
        empty = np.zeros((1, heads, 0, self._shape["hidden_size"] // heads), np.float32)
        past = {each.name: empty for each in self._decoder.get_inputs() if each.name.startswith("past")}
        tokens = [self._shape["bos_token_id"]]
        while tokens[-1] != self._shape["eos_token_id"] and len(tokens) < 4 + _TOKENS_PER_SECOND * audio.seconds:
            has_past = len(tokens) > 1
            given = {"input_ids": [tokens[-1:]], "encoder_hidden_states": heard, "use_cache_branch": [has_past]}
            logits, *present = self._decoder.run(None, past | given)
            # Only the first step gives the keys and values of the sound.
            past |= {name: each for name, each in zip(past, present, strict=True) if "decoder" in name or not has_past}
            tokens.append(int(logits[0, -1].argmax()))
        return str(self._words.decode(tokens)).strip()
