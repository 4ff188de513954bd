"""The bundled model's file, as `ranking.neural.model.from_bytes` reads it."""

import io

import numpy as np

from prosum.transforms.ranking.neural.model import Model
from prosum.transforms.ranking.neural.network import Weights


def to_bytes(model: Model) -> bytes:
    arrays: dict[str, np.ndarray] = {"joint": model.joint}
    for level, ensemble in model.ensembles.items():
        arrays[f"{level}/names"] = np.array(ensemble.names)
        arrays[f"{level}/means"] = ensemble.means
        arrays[f"{level}/spreads"] = ensemble.spreads
        for field, layers in zip(Weights._fields, zip(*ensemble.members, strict=True), strict=True):
            arrays[f"{level}/{field}"] = np.array(layers, dtype=np.float16)
    file = io.BytesIO()
    np.savez_compressed(file, allow_pickle=False, **arrays)
    return file.getvalue()
