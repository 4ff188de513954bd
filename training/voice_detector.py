"""Rebuild the voice detector's weights: python -m training.voice_detector WHEEL

WHEEL is what `pip download --no-deps silero-vad==6.3` fetches.
"""

import argparse
import hashlib
import sys
import zipfile
from pathlib import Path

import numpy as np
import onnx
from onnx.numpy_helper import to_array

from prosum.transforms.speech import detection

MEMBER = "silero_vad/data/silero_vad_16k_sequence.onnx"
SHA_256 = "b8918bcf4e9e13870dd43a6eda22ab4faaa0afcb22b9c7cd6bc85900d30cffca"
ASSET = Path(detection.__file__).with_name("assets") / "silero_vad.npz"


def weights_of(graph: onnx.GraphProto) -> dict[str, np.ndarray]:
    """The Fourier basis is left out, because an FFT gives the same spectra."""
    tensors = {tensor.name: to_array(tensor) for tensor in graph.initializer}
    (lstm,) = (node for node in graph.node if node.op_type == "LSTM")
    inputs, hidden, biases = (tensors[name][0] for name in lstm.input[1:4])
    convolutions = {
        f"conv{layer}_{part}": tensors[f"encoder.{layer}.{part}"]
        for layer in range(4)
        for part in ("weight", "bias")
    }
    return convolutions | {
        "lstm_input": inputs,
        "lstm_hidden": hidden,
        "lstm_bias": np.add(*np.split(biases, 2)),
        "output_weight": tensors["output.weight"].ravel(),
        "output_bias": tensors["output.bias"],
    }


def main() -> None:
    parser = argparse.ArgumentParser("python -m training.voice_detector", description=__doc__)
    parser.add_argument("wheel")
    with zipfile.ZipFile(parser.parse_args().wheel) as wheel:
        published = wheel.read(MEMBER)
    if hashlib.sha256(published).hexdigest() != SHA_256:
        sys.exit(f"{MEMBER} is not the file that silero_vad.LICENSE names")
    np.savez_compressed(ASSET, **weights_of(onnx.load_from_string(published).graph))
    print(f"wrote {ASSET}")


if __name__ == "__main__":
    main()
