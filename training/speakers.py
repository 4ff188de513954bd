"""Rebuild the two bundled speaker models from their published files.

python -m training.speakers model.onnx pretrained.pt transforms/speech/speakers/assets
"""

import sys
from pathlib import Path

import onnx
import torch
from onnxruntime.quantization import quantize_dynamic


class Encoder(torch.nn.Module):
    """Resemblyzer's network, with an output after every frame, before its final rectifier."""

    def __init__(self) -> None:
        super().__init__()
        self.lstm = torch.nn.LSTM(40, 256, 3)
        self.linear = torch.nn.Linear(256, 256)

    def forward(self, mels: torch.Tensor) -> torch.Tensor:
        return self.linear(self.lstm(mels)[0][4::5])


def shrink(path: Path, target: Path, skipped: int) -> None:
    """Seven bits, since eight overflow on processors without VNNI."""
    layers = [node.name for node in onnx.load(path).graph.node if node.op_type == "LSTM"]
    quantize_dynamic(
        path,
        target,
        op_types_to_quantize=["LSTM"],
        nodes_to_exclude=layers[:skipped],
        per_channel=True,
        reduce_range=True,
    )


segmentation, checkpoint, assets = map(Path, sys.argv[1:])
shrink(segmentation, assets / "segmentation.onnx", skipped=0)
encoder = Encoder()
# Its format is too old for `weights_only`: compare its digest with encoder.LICENSE first.
saved = torch.load(checkpoint, map_location="cpu", weights_only=False)
encoder.load_state_dict(saved["model_state"], strict=False)
torch.onnx.export(
    encoder,
    (torch.zeros(160, 1, 40),),
    assets / "encoder.onnx",
    input_names=["mels"],
    output_names=["vectors"],
    dynamic_axes={"mels": {0: "frames", 1: "batch"}, "vectors": {0: "steps", 1: "batch"}},
    dynamo=False,
)
# The first layer reads power, not decibels, whose range eight bits cannot hold.
shrink(assets / "encoder.onnx", assets / "encoder.onnx", skipped=1)
