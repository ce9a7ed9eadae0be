"""Turns the hub's Whisper checkpoint into the CTranslate2 model that stock faster-whisper runs, without torch."""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec
from numpy.typing import NDArray
from safetensors.numpy import load_file


class _Checkpoint:
    """Copies tensors, by their names in the checkpoint, into the parts of a spec."""

    def __init__(self, path: Path) -> None:
        self._tensors = load_file(path)

    def __getitem__(self, name: str) -> NDArray[np.float32]:
        return self._tensors[f"model.{name}"].astype(np.float32)

    def linear(self, spec: Any, *names: str) -> None:
        """Several layers are stacked into one. Whisper's key projections have no bias, so theirs is zero."""
        weights = [self[f"{name}.weight"] for name in names]
        biases = [
            np.zeros(len(weight), np.float32) if name.endswith("k_proj") else self[f"{name}.bias"]
            for name, weight in zip(names, weights, strict=True)
        ]
        spec.weight, spec.bias = np.concatenate(weights), np.concatenate(biases)

    def norm(self, spec: Any, name: str) -> None:
        spec.gamma, spec.beta = self[f"{name}.weight"], self[f"{name}.bias"]

    def attention(self, spec: Any, name: str, *groups: tuple[str, ...]) -> None:
        self.norm(spec.layer_norm, f"{name}_layer_norm")
        for linear, group in zip(spec.linear, [*groups, ("out",)], strict=True):
            self.linear(linear, *(f"{name}.{part}_proj" for part in group))

    def stack(self, spec: Any, side: str) -> None:
        spec.position_encodings.encodings = self[f"{side}.embed_positions.weight"]
        self.norm(spec.layer_norm, f"{side}.layer_norm")
        for number, layer in enumerate(spec.layer):
            name = f"{side}.layers.{number}"
            self.attention(layer.self_attention, f"{name}.self_attn", ("q", "k", "v"))
            if side == "decoder":
                self.attention(layer.attention, f"{name}.encoder_attn", ("q",), ("k", "v"))
            self.norm(layer.ffn.layer_norm, f"{name}.final_layer_norm")
            self.linear(layer.ffn.linear_0, f"{name}.fc1")
            self.linear(layer.ffn.linear_1, f"{name}.fc2")


def convert(out: Path, weights: Path, config: Path, generation_config: Path, tokenizer: Path) -> None:
    shape, generation, tokens = (json.loads(path.read_bytes()) for path in (config, generation_config, tokenizer))
    spec = WhisperSpec(
        *(shape[f"{side}_{count}"] for side in ("encoder", "decoder") for count in ("layers", "attention_heads"))
    )
    checkpoint = _Checkpoint(weights)
    checkpoint.linear(spec.encoder.conv1, "encoder.conv1")
    checkpoint.linear(spec.encoder.conv2, "encoder.conv2")
    checkpoint.stack(spec.encoder, "encoder")
    checkpoint.stack(spec.decoder, "decoder")
    spec.decoder.scale_embeddings = False
    spec.decoder.embeddings.weight = spec.decoder.projection.weight = checkpoint["decoder.embed_tokens.weight"]

    ids = tokens["model"]["vocab"] | {token["content"]: token["id"] for token in tokens["added_tokens"]}
    vocabulary = sorted(ids, key=ids.get)
    timestamps = [f"<|{step / 50:.2f}|>" for step in range(shape["vocab_size"] - len(vocabulary))]
    spec.register_vocabulary(vocabulary + timestamps)
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.alignment_heads = generation["alignment_heads"]
    spec.config.lang_ids = sorted(generation["lang_to_id"].values())

    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(out))
    shutil.copyfile(tokenizer, out / "tokenizer.json")
