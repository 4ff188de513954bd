"""Whether speech bears out a sentence, by a DeBERTa model that was trained to tell just that."""

import os

import numpy as np
from safetensors import safe_open
from scipy.special import erf, softmax
from tokenizers import Tokenizer

from prosum.transforms.core.records import Indices

_HEADS, _LAYERS, _ENTAILED = 12, 12, 0
_BUCKETS, _MOST_PIECES = 256, 512


class Judge:
    def __init__(self, folder: str) -> None:
        self._tokenizer = Tokenizer.from_file(os.path.join(folder, "tokenizer.json"))
        self._tokenizer.enable_truncation(_MOST_PIECES, direction="left")
        with safe_open(os.path.join(folder, "model.safetensors"), "numpy") as file:
            weights = {n.removeprefix("deberta."): file.get_tensor(n) for n in file.offset_keys()}
        self._pieces = weights.pop("embeddings.word_embeddings.weight")
        self._weights = {name: each.astype(np.float32) for name, each in weights.items()}
        places = self._norm("encoder", self._weights["encoder.rel_embeddings.weight"])
        self._places = [self._split(layer, places, "query", "key") for layer in range(_LAYERS)]

    def chance(self, speech: str, sentence: str) -> float:
        """That the sentence follows from the speech."""
        pieces = self._tokenizer.encode(speech, sentence).ids
        states = self._norm("embeddings", self._pieces[pieces].astype(np.float32))
        buckets = _buckets(len(pieces))
        for layer in range(_LAYERS):
            name, attended = f"encoder.layer.{layer}", self._attended(layer, states, buckets)
            states = self._added(f"{name}.attention.output", attended, states)
            inner = _gelu(self._linear(f"{name}.intermediate.dense", states))
            states = self._added(f"{name}.output", inner, states)
        pooled = _gelu(self._linear("pooler.dense", states[0]))
        return float(softmax(self._linear("classifier", pooled))[_ENTAILED])

    def _attended(self, layer: int, states: np.ndarray, buckets: Indices) -> np.ndarray:
        """Content to content, content to distance, and distance to content (He et al. 2021)."""
        query, key, value = self._split(layer, states, "query", "key", "value")
        by_query, by_key = (each.swapaxes(1, 2) for each in self._places[layer])
        rows = np.arange(len(states))
        scores = query @ key.swapaxes(1, 2)
        scores += (query @ by_key)[:, rows[:, None], buckets] + (key @ by_query)[:, rows, buckets]
        mixed = softmax(scores / (3 * query.shape[2]) ** 0.5, axis=2) @ value
        return mixed.swapaxes(0, 1).reshape(states.shape)

    def _split(self, layer: int, states: np.ndarray, *parts: str) -> list[np.ndarray]:
        """Each projection, by head."""
        names = (f"encoder.layer.{layer}.attention.self.{part}_proj" for part in parts)
        projected = (self._linear(name, states) for name in names)
        return [each.reshape(len(states), _HEADS, -1).swapaxes(0, 1) for each in projected]

    def _added(self, name: str, new: np.ndarray, states: np.ndarray) -> np.ndarray:
        return self._norm(name, self._linear(f"{name}.dense", new) + states)

    def _linear(self, name: str, states: np.ndarray) -> np.ndarray:
        return states @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]

    def _norm(self, name: str, states: np.ndarray) -> np.ndarray:
        scale, shift = (self._weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        centred = states - states.mean(-1, keepdims=True)
        return centred / np.sqrt(states.var(-1, keepdims=True) + 1e-7) * scale + shift


def _gelu(values: np.ndarray) -> np.ndarray:
    return values * (1 + erf(values * 0.5**0.5)) / 2


def _buckets(count: int) -> Indices:
    """For every two pieces, their distance: exact when near, and on a log scale beyond."""
    distances, near = np.subtract.outer(np.arange(count), np.arange(count)), _BUCKETS // 2
    beyond = np.log(np.maximum(abs(distances), near) / near) / np.log((_MOST_PIECES - 1) / near)
    sizes = np.minimum(abs(distances), near) + np.ceil(beyond * (near - 1)).astype(int)
    return np.sign(distances) * sizes + _BUCKETS
