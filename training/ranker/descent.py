"""Fitting one small network by gradient descent, a meeting at a step."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from prosum.transforms.ranking.neural.features.neighbours import VIEWS, Singles
from prosum.transforms.ranking.neural.network import Weights, forward
from prosum.transforms.research.adaptation.logistic import best_intercept

HIDDEN_UNITS, SHARED_UNITS, SECOND_UNITS = 64, 24, 32
STEPS, FEWEST_EPOCHS, MOST_EPOCHS = 600, 3, 5
DROPOUT = 0.1  # of the features
LEARNING_RATE, WARM_UP_STEPS = 3e-3, 30
WEIGHT_DECAY = 1.0


class Lesson(NamedTuple):
    """One meeting in one condition."""

    features: Singles
    neighbours: Singles
    targets: Singles
    importance: Singles  # of each utterance in the loss


def _initial_weights(features: int, random: np.random.Generator) -> list[Any]:
    def noise(scale: float, *shape: int) -> Any:
        return torch.tensor(random.normal(0, scale, shape), dtype=torch.float32, requires_grad=True)

    second_scale = (HIDDEN_UNITS + VIEWS * SHARED_UNITS) ** -0.5
    weights = Weights(
        first=noise(0.7 / features**0.5, features, HIDDEN_UNITS),
        first_bias=noise(0, HIDDEN_UNITS),
        own=noise(second_scale, HIDDEN_UNITS, SECOND_UNITS),
        nearby=noise(second_scale, VIEWS * SHARED_UNITS, SECOND_UNITS),
        second_bias=noise(0, SECOND_UNITS),
        last=noise(0.3 / SECOND_UNITS**0.5, SECOND_UNITS),
        direct=noise(0, features),
    )
    return list(weights)


def _loss(layers: list[Any], lesson: Lesson) -> torch.Tensor:
    tensors: list[Any] = list(map(torch.from_numpy, lesson))
    features, neighbours, targets, importance = tensors
    logits: Any = forward(Weights(*layers), features, neighbours).logits
    intercept = best_intercept(logits.detach().numpy(), lesson.targets, lesson.importance)
    return binary_cross_entropy_with_logits(
        logits + intercept, targets, importance, reduction="sum"
    )


@contextmanager
def _one_thread() -> Iterator[None]:
    """Several threads add up gradients in an order that changes from run to run."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


@_one_thread()
def fit(lessons: Sequence[Lesson], seed: int) -> Weights:
    random = np.random.default_rng(seed)
    layers = _initial_weights(lessons[0].features.shape[1], random)
    optimizer = torch.optim.AdamW(layers, betas=(0.9, 0.99), weight_decay=WEIGHT_DECAY, fused=True)
    epochs = min(max(round(STEPS / len(lessons)), FEWEST_EPOCHS), MOST_EPOCHS)
    order = np.concatenate([random.permutation(len(lessons)) for _ in range(epochs)])
    for step, index in enumerate(order.tolist()):
        lesson = lessons[index]
        kept = random.integers(256, size=lesson.features.shape, dtype=np.uint8) >= 256 * DROPOUT
        features = lesson.features * kept / np.float32(1 - DROPOUT)
        pace = min((step + 1) / WARM_UP_STEPS, 1 - step / len(order))
        optimizer.param_groups[0]["lr"] = LEARNING_RATE * pace
        optimizer.zero_grad()
        _loss(layers, lesson._replace(features=features)).backward()
        optimizer.step()
    return Weights(*(layer.detach().numpy() for layer in layers))
