"""Quantises CAM++'s widest layers to 8 bits.

They are convolutions of one frame, which onnxruntime would give one scale for all their weights. Written as matrix
products, they get a scale for each output. That keeps a voiceprint's cosine with the original's at 0.995, not 0.96.
"""

from collections.abc import Iterator
from pathlib import Path

import onnx
from onnx import NodeProto, TensorProto, helper, numpy_helper
from onnxruntime.quantization import QuantType, quantize_dynamic

#: With fewer inputs, quantising them costs more time than it saves.
_FEWEST_INPUTS = 129
_SWAP_TIME_AND_CHANNELS = [0, 2, 1]


def convert(out: Path, original: Path) -> None:
    model = onnx.load(original)
    weights = {each.name: each for each in model.graph.initializer}
    nodes: list[NodeProto] = []
    for node in model.graph.node:
        weight = weights.get(node.input[1]) if node.op_type == "Conv" else None
        is_wide = weight and weight.dims[1] >= _FEWEST_INPUTS and weight.dims[2:] == [1]
        nodes += _as_product(node, weight) if weight and is_wide else [node]
    model.graph.ClearField("node")
    model.graph.node.extend(nodes)
    # Without the reduced range, sums overflow on processors that lack VNNI.
    quantize_dynamic(
        model, out / "model.onnx", ["MatMul"], per_channel=True, reduce_range=True, weight_type=QuantType.QInt8
    )


def _as_product(convolution: NodeProto, weight: TensorProto) -> Iterator[NodeProto]:
    """The nodes that replace it. Its weight is reshaped in place."""
    (source, _, *bias), (result,) = convolution.input, convolution.output
    weight.CopyFrom(numpy_helper.from_array(numpy_helper.to_array(weight)[:, :, 0].T, weight.name))
    frames, product, biased = (f"{result}/{step}" for step in ("frames", "product", "biased"))
    yield helper.make_node("Transpose", [source], [frames], perm=_SWAP_TIME_AND_CHANNELS)
    yield helper.make_node("MatMul", [frames, weight.name], [product], name=product)
    if bias:
        yield helper.make_node("Add", [product, *bias], [biased])
    yield helper.make_node("Transpose", [biased if bias else product], [result], perm=_SWAP_TIME_AND_CHANNELS)
