"""Turns GE2E's torch checkpoint into an ONNX model, without torch and without running the checkpoint's code."""

import io
import pickle
from collections import OrderedDict
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

_LAYERS, _HIDDEN = 3, 256


class _Tensor(NamedTuple):
    """Stands in for torch's tensor constructor."""

    storage: str
    offset: int
    shape: tuple[int, ...]
    strides: tuple[int, ...]
    requires_grad: bool
    hooks: object


class _Unpickler(pickle.Unpickler):
    """Knows the three names that a checkpoint of float tensors needs, and refuses every other."""

    def find_class(self, module: str, name: str) -> Any:
        known = {
            "collections.OrderedDict": OrderedDict,
            "torch.FloatStorage": None,
            "torch._utils._rebuild_tensor_v2": _Tensor,
        }
        if f"{module}.{name}" not in known:
            raise pickle.UnpicklingError(f"the checkpoint asks for {module}.{name}")
        return known[f"{module}.{name}"]

    def persistent_load(self, reference: Any) -> Any:
        return reference[2]


def read_checkpoint(data: bytes) -> dict[str, NDArray[np.float32]]:
    """torch's older format: three header pickles, the checkpoint, the storages' keys, then each storage."""
    file = io.BytesIO(data)
    *_, checkpoint, keys = (_Unpickler(file).load() for _ in range(5))
    storages = {key: np.frombuffer(file.read(4 * int.from_bytes(file.read(8), "little")), "<f4") for key in keys}
    return {
        name: storages[tensor.storage][tensor.offset :][: np.prod(tensor.shape)].reshape(tensor.shape)
        for name, tensor in checkpoint["model_state"].items()
    }


def convert(checkpoint: bytes, out: Path) -> None:
    weights = read_checkpoint(checkpoint)
    constants: dict[str, NDArray[Any]] = {"axis_0": np.array([0]), "axis_1": np.array([1])}
    constants |= {"weight": weights["linear.weight"], "bias": weights["linear.bias"]}

    def gates(name: str) -> NDArray[np.float32]:
        """torch orders an LSTM's gates input, forget, cell, output; ONNX input, output, forget, cell."""
        entry, forget, cell, output = np.split(weights[f"lstm.{name}"], 4)
        return np.concatenate([entry, output, forget, cell])[None]

    nodes, source = [], "mel"
    for n in range(_LAYERS):
        constants |= {f"w{n}": gates(f"weight_ih_l{n}"), f"r{n}": gates(f"weight_hh_l{n}")}
        constants[f"b{n}"] = np.hstack([gates(f"bias_ih_l{n}"), gates(f"bias_hh_l{n}")])
        inputs = [source, f"w{n}", f"r{n}", f"b{n}"]
        source = f"sequence{n}"
        nodes.append(helper.make_node("LSTM", inputs, [f"all{n}", f"last{n}"], hidden_size=_HIDDEN))
        nodes.append(helper.make_node("Squeeze", [f"all{n}", "axis_1"], [source]))
    nodes += [
        helper.make_node("Squeeze", [f"last{_LAYERS - 1}", "axis_0"], ["state"]),
        helper.make_node("Gemm", ["state", "weight", "bias"], ["linear"], transB=1),
        helper.make_node("Relu", ["linear"], ["prints"]),
    ]
    graph = helper.make_graph(
        nodes,
        "ge2e",
        [helper.make_tensor_value_info("mel", TensorProto.FLOAT, ["frames", "windows", "bands"])],
        [helper.make_tensor_value_info("prints", TensorProto.FLOAT, ["windows", _HIDDEN])],
        [numpy_helper.from_array(value, name) for name, value in constants.items()],
    )
    onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8), out)
