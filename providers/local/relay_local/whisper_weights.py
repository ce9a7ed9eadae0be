"""Turns the hub's Whisper checkpoint into two ONNX models with 8-bit weights, without torch.

They differ from the usual export in one way. The encoder is told each frame's position, and how many frames of the
30-second window it stands for, so that a few frames can stand for all the silence after a short utterance.
"""

import json
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors import safe_open

#: How many weights share one scale.
_BLOCK = 128
#: MatMulNBits' `accuracy_level` at which it multiplies in 8 bits.
_INT8 = 4
_INTEGERS = ("tokens", "positions", "wanted")


class _Graph:
    """One side of the model. Each method adds nodes, and returns the name of their result."""

    def __init__(self, checkpoint: Any, shape: Mapping[str, int], side: str) -> None:
        self._checkpoint, self._side = checkpoint, side
        self._heads, self._width = shape[f"{side}_attention_heads"], shape["d_model"]
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []
        self._outputs: list[str] = []
        self.layers = [f"{side}.layers.{number}" for number in range(shape[f"{side}_layers"])]

    def tensor(self, name: str) -> NDArray[np.float32]:
        return np.asarray(self._checkpoint.get_tensor(f"model.{name}"), np.float32)

    def op(self, kind: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        result = f"{kind}_{len(self._nodes)}"
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        self._nodes.append(helper.make_node(kind, names, [result], **attributes))
        return result

    def output(self, name: str, value: str) -> None:
        self._nodes.append(helper.make_node("Identity", [value], [name]))
        self._outputs.append(name)

    def product(self, rows: str, weight: NDArray[np.float32]) -> str:
        outputs, inputs = weight.shape
        blocks = weight.reshape(outputs, -1, _BLOCK)
        scales = np.maximum(np.abs(blocks).max(axis=2), 1e-12) / 127
        steps = (np.rint(blocks / scales[..., None]) + 128).astype(np.uint8)
        layout = {"K": inputs, "N": outputs, "bits": 8, "block_size": _BLOCK, "accuracy_level": _INT8}
        return self.op("MatMulNBits", rows, steps, scales, domain="com.microsoft", **layout)

    def linear(self, rows: str, name: str) -> str:
        product = self.product(rows, self.tensor(f"{name}.weight"))
        # Whisper's key projections have no bias.
        return product if name.endswith("k_proj") else self.op("Add", product, self.tensor(f"{name}.bias"))

    def norm(self, rows: str, name: str) -> str:
        return self.op("LayerNormalization", rows, self.tensor(f"{name}.weight"), self.tensor(f"{name}.bias"))

    def placed(self, rows: str) -> str:
        return self.op("Add", rows, self.op("Gather", self.tensor(f"{self._side}.embed_positions.weight"), "positions"))

    def keys_and_values(self, rows: str, name: str) -> tuple[str, str]:
        """Keys are heads by channels by rows, and values heads by rows by channels."""
        return self._by_head(rows, f"{name}.k_proj", [1, 2, 0]), self._by_head(rows, f"{name}.v_proj", [1, 0, 2])

    def attention(self, rows: str, name: str, keys: str, values: str, bias: str) -> str:
        scale = np.array((self._width // self._heads) ** -0.5, np.float32)
        scores = self.op("MatMul", self.op("Mul", self._by_head(rows, f"{name}.q_proj", [1, 0, 2]), scale), keys)
        mixed = self.op("MatMul", self.op("Softmax", self.op("Add", scores, bias)), values)
        joined = self.op("Reshape", self.op("Transpose", mixed, perm=[1, 0, 2]), np.array([-1, self._width]))
        return self.linear(joined, f"{name}.out_proj")

    def feed_forward(self, rows: str, layer: str) -> str:
        wide = self.op("Gelu", self.linear(self.norm(rows, f"{layer}.final_layer_norm"), f"{layer}.fc1"))
        return self.op("Add", rows, self.linear(wide, f"{layer}.fc2"))

    def save(self, folder: Path) -> None:
        given = {"", *(each.name for each in self._constants), *(node.output[0] for node in self._nodes)}
        inputs = sorted({name for node in self._nodes for name in node.input} - given)
        graph = helper.make_graph(
            self._nodes, self._side, list(map(_declared, inputs)), list(map(_declared, self._outputs)), self._constants
        )
        versions = [helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)]
        model = helper.make_model(graph, opset_imports=versions, ir_version=9)
        # Weights in a file of their own are mapped, so the rows of the vocabulary that are never used take no memory.
        onnx.save(model, folder / f"{self._side}.onnx", save_as_external_data=True, location=f"{self._side}.weights")

    def _by_head(self, rows: str, name: str, order: list[int]) -> str:
        split = self.op("Reshape", self.linear(rows, name), np.array([0, self._heads, -1]))
        return self.op("Transpose", split, perm=order)

    def _constant(self, value: NDArray[Any]) -> str:
        self._constants.append(numpy_helper.from_array(value, f"constant_{len(self._constants)}"))
        return self._constants[-1].name


def _declared(name: str) -> onnx.ValueInfoProto:
    return helper.make_tensor_value_info(name, TensorProto.INT64 if name in _INTEGERS else TensorProto.FLOAT, None)


def _encoder(graph: _Graph, decoder_layers: list[str]) -> _Graph:
    """From `mel`, `positions` and `log_counts`, the keys and values that the decoder listens to."""
    rows = "mel"
    for name, stride in [("encoder.conv1", 1), ("encoder.conv2", 2)]:
        weights = graph.tensor(f"{name}.weight"), graph.tensor(f"{name}.bias")
        rows = graph.op("Gelu", graph.op("Conv", rows, *weights, pads=[1, 1], strides=[stride]))
    rows = graph.placed(graph.op("Transpose", graph.op("Squeeze", rows, np.array([0])), perm=[1, 0]))
    for layer in graph.layers:
        normed, name = graph.norm(rows, f"{layer}.self_attn_layer_norm"), f"{layer}.self_attn"
        rows = graph.op("Add", rows, graph.attention(normed, name, *graph.keys_and_values(normed, name), "log_counts"))
        rows = graph.feed_forward(rows, layer)
    rows = graph.norm(rows, "encoder.layer_norm")
    for number, layer in enumerate(decoder_layers):
        keys, values = graph.keys_and_values(rows, f"{layer}.encoder_attn")
        graph.output(f"heard_keys_{number}", keys)
        graph.output(f"heard_values_{number}", values)
    return graph


def _decoder(graph: _Graph) -> _Graph:
    """From `tokens` and the `past_` keys and values, the `logits` of the rows in `wanted`, and the next past."""
    vocabulary = graph.tensor("decoder.embed_tokens.weight")
    embedded = graph.op("Gather", vocabulary.astype(np.float16), "tokens")
    rows = graph.placed(graph.op("Cast", embedded, to=TensorProto.FLOAT))
    for number, layer in enumerate(graph.layers):
        normed, name = graph.norm(rows, f"{layer}.self_attn_layer_norm"), f"{layer}.self_attn"
        keys, values = graph.keys_and_values(normed, name)
        graph.output(f"keys_{number}", keys := graph.op("Concat", f"past_keys_{number}", keys, axis=2))
        graph.output(f"values_{number}", values := graph.op("Concat", f"past_values_{number}", values, axis=1))
        rows = graph.op("Add", rows, graph.attention(normed, name, keys, values, "mask"))
        normed = graph.norm(rows, f"{layer}.encoder_attn_layer_norm")
        heard = f"heard_keys_{number}", f"heard_values_{number}", "log_counts"
        rows = graph.op("Add", rows, graph.attention(normed, f"{layer}.encoder_attn", *heard))
        rows = graph.feed_forward(rows, layer)
    graph.output(
        "logits", graph.product(graph.norm(graph.op("Gather", rows, "wanted"), "decoder.layer_norm"), vocabulary)
    )
    return graph


def convert(out: Path, weights: Path, config: Path, tokenizer: Path) -> None:
    shape = json.loads(config.read_bytes())
    with safe_open(weights, "numpy") as checkpoint:
        decoder = _decoder(_Graph(checkpoint, shape, "decoder"))
        decoder.save(out)
        _encoder(_Graph(checkpoint, shape, "encoder"), decoder.layers).save(out)
    for file in (config, tokenizer):
        shutil.copyfile(file, out / file.name)
