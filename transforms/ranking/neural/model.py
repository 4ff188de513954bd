"""The model but for its encoder, and its file: NumPy arrays in a zip, with no pickle."""

import io
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

import numpy as np

from prosum.transforms.core.records import Floats
from prosum.transforms.ranking.neural.inputs import LEVELS
from prosum.transforms.ranking.neural.network import Ensemble, Weights
from prosum.transforms.ranking.neural.windows import ASSETS

# Raise when the layout, a feature or the encoder changes: users' own fits rest on them.
MODEL_VERSION = 2
BUNDLED = ASSETS / f"model-{MODEL_VERSION}.npz"


@dataclass(frozen=True, eq=False)
class Model:
    ensembles: Mapping[str, Ensemble]  # by level
    joint: Floats  # for English: the weight of each signal in each of the encoder's outputs


def from_bytes(data: bytes) -> Model:
    with np.load(io.BytesIO(data), allow_pickle=False) as arrays:

        def ensemble(level: str) -> Ensemble:
            layers = [arrays[f"{level}/{field}"].astype(np.float32) for field in Weights._fields]
            return Ensemble(
                tuple(arrays[f"{level}/names"].tolist()),
                arrays[f"{level}/means"],
                arrays[f"{level}/spreads"],
                tuple(map(Weights, *layers)),
            )

        return Model({level: ensemble(level) for level in LEVELS}, arrays["joint"])


@cache
def bundled_model() -> Model:
    return from_bytes(BUNDLED.read_bytes())
