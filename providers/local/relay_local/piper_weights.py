"""Splits a Piper voice in two, so that the vocoder, which takes most of the time, can make a sentence bit by bit."""

from pathlib import Path

import onnx
from onnx import TensorProto, helper
from onnx.utils import Extractor


def convert(out: Path, voice: Path) -> None:
    """`frames.onnx` turns phonemes into frames, and `vocoder.onnx` frames into samples. No weight is changed."""
    model = onnx.load(voice)
    graph = model.graph
    # The vocoder's first upsampling has one input, also in a voice with several speakers.
    frames = next(node.input[0] for node in graph.node if node.op_type == "ConvTranspose")
    graph.value_info.append(helper.make_tensor_value_info(frames, TensorProto.FLOAT, [1, "channels", "frames"]))
    halves = {
        "frames": ([each.name for each in graph.input], [frames]),
        "vocoder": ([frames], [graph.output[0].name]),
    }
    for name, ends in halves.items():
        half = Extractor(model).extract_model(*ends)
        onnx.save(half, out / f"{name}.onnx", save_as_external_data=True, location=f"{name}.weights")
