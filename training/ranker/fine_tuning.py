"""Fine-tuning the sentence encoder, and writing it as 8-bit ONNX."""

import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnx
import torch
from onnxruntime.quantization import quantize_dynamic
from scipy.special import logit
from torch.nn.functional import binary_cross_entropy_with_logits
from transformers import BertModel

from prosum.transforms.ranking.neural.encoder import OUTPUTS, WIDTH
from prosum.transforms.ranking.neural.windows import CONTEXT, WINDOW, windows_of
from training.ranker.conditions import Example
from training.ranker.corpus import Labelled
from training.ranker.curriculum import WITH_TEXT
from training.ranker.roughening import hesitant, misheard
from training.ranker.synthetic import SYNTHETIC

PRETRAINED = "sentence-transformers/all-MiniLM-L6-v2"
LAYERS = 4  # of its six; the cost of reading a meeting is in proportion
BATCH = 8
LEARNING_RATE, HEAD_RATE, WARM_UP = 1e-4, 1e-3, 0.03
MOST_ERRORS = 0.25  # half of the copies are misheard, at a rate up to this
MOST_HESITATIONS = 0.12
OUTCOME_WEIGHT = 4.0  # of an utterance that states one, against one that does not
_TYPICAL_WORDS, _MOST_WORDS = 10, 40
_STARTING_LOGITS = (0.0, -2.5, -3.0)


class Pass(NamedTuple):
    eventful: float  # the share that is read of the corpora's windows with an outcome
    uneventful: float  # and of their others
    copies: int  # of each synthetic meeting
    stress: float  # the weight of the synthetic meetings' decision labels


# The corpora's links mark talk about a decision, and only the synthetic labels its statement. So
# the last pass leans on those.
PASSES = (Pass(1, 0.5, 0, 0), Pass(1, 0.5, 4, 1), Pass(1, 0.5, 4, 1), Pass(0.45, 0.1, 5, 3))


class Lesson(NamedTuple):
    """One window. The last three have a row for each utterance and a column for each output."""

    pieces: torch.Tensor
    pooling: torch.Tensor  # utterances x pieces
    targets: torch.Tensor
    weights: torch.Tensor
    offsets: torch.Tensor


class Encoder(torch.nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.bert = BertModel.from_pretrained(
            PRETRAINED,
            num_hidden_layers=LAYERS,
            add_pooling_layer=False,
            attention_probs_dropout_prob=0,  # slow on a CPU
        )
        # Frozen, so that the words which no training meeting uses stay among their kin.
        self.bert.embeddings.word_embeddings.requires_grad_(False)
        self.head = torch.nn.Linear(WIDTH, len(OUTPUTS))
        self.head.bias.data = torch.tensor(_STARTING_LOGITS)

    def forward(self, pieces: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        vectors = self.bert(pieces).last_hidden_state
        return self.head(vectors), vectors


def lessons_of(example: Example, stress: float, random: np.random.Generator) -> Iterator[Lesson]:
    meeting, labels = example.meeting, example.meeting.labels
    assert labels is not None
    targets, weights, offsets = np.zeros((3, len(meeting), len(OUTPUTS)), dtype=np.float32)
    targets[:, 0] = example.targets
    weights[:, 0] = np.minimum(example.words, _MOST_WORDS) / _TYPICAL_WORDS
    # Annotators chose from a tenth to three quarters of a meeting. Only the order in one counts.
    offsets[:, 0] = logit(np.clip(example.chosen.sum() / example.words.sum(), 0.05, 0.95))
    for column, links in enumerate((labels.decisions, labels.actions), 1):
        if links is not None:
            targets[:, column] = list(map(bool, links))
            weights[:, column] = np.where(targets[:, column], OUTCOME_WEIGHT, 1)
    weights[:, 1] *= stress
    if random.random() < 0.5:
        meeting = misheard(meeting, random.uniform(0, MOST_ERRORS), random)
    for pieces, rows in windows_of(meeting, int(random.integers(WINDOW // 3, WINDOW))):
        own = np.unique(rows[rows != CONTEXT])
        members = (own[:, None] == rows).astype(np.float32)
        pooling = members / members.sum(axis=1, keepdims=True)
        yield Lesson(
            *map(torch.tensor, (pieces, pooling, targets[own], weights[own], offsets[own]))
        )


def syllabus(meetings: Sequence[Labelled], number: int) -> list[Sequence[Lesson]]:
    """One pass's batches. A meeting comes in another form each time."""
    plan, random = PASSES[number], np.random.default_rng(number)
    lessons: list[Lesson] = []
    for place, labelled in enumerate(meetings):
        is_synthetic = labelled.corpus == SYNTHETIC
        for copy in range(plan.copies if is_synthetic else 1):
            example = labelled.example(WITH_TEXT[(place + number + copy) % len(WITH_TEXT)])
            if is_synthetic:
                spoken = hesitant(example.meeting, random.uniform(0, MOST_HESITATIONS), random)
                lessons += lessons_of(replace(example, meeting=spoken), plan.stress, random)
                continue
            for lesson in lessons_of(example, 1, random):
                share = plan.eventful if lesson.targets[:, 1:].any() else plan.uneventful
                lessons += [lesson] * (random.random() < share)
    shuffled = [lessons[index] for index in random.permutation(len(lessons))]
    return [shuffled[first : first + BATCH] for first in range(0, len(shuffled), BATCH)]


def _loss(encoder: Encoder, lesson: Lesson) -> torch.Tensor:
    logits = lesson.pooling @ encoder(lesson.pieces[None])[0][0] + lesson.offsets
    return binary_cross_entropy_with_logits(logits, lesson.targets, lesson.weights, reduction="sum")


def begin() -> tuple[Encoder, torch.optim.Optimizer]:
    torch.manual_seed(0)
    encoder = Encoder()
    body = [weights for weights in encoder.bert.parameters() if weights.requires_grad]
    groups = [(body, LEARNING_RATE), (list(encoder.head.parameters()), HEAD_RATE)]
    return encoder, torch.optim.AdamW(
        [{"params": own, "peak": peak} for own, peak in groups], fused=True
    )


def teach(
    encoder: Encoder,
    optimizer: torch.optim.Optimizer,
    batches: Sequence[Sequence[Lesson]],
    number: int,
) -> Iterator[float]:
    """One pass, which yields the loss at each step."""
    torch.manual_seed(number)
    encoder.train()
    for step, batch in enumerate(batches):
        progress = (number + step / len(batches)) / len(PASSES)
        for group in optimizer.param_groups:
            group["lr"] = group["peak"] * min(progress / WARM_UP, 1 - progress)
        # A window at a time: on a CPU, padding costs as much as batching saves.
        loss = torch.stack([_loss(encoder, lesson) for lesson in batch]).mean()
        optimizer.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(encoder.parameters(), 1.0)
        optimizer.step()
        yield loss.item()


def to_onnx(encoder: Encoder) -> bytes:
    encoder.bert.set_attn_implementation("eager")  # the other exports with needless checks for NaN
    with tempfile.TemporaryDirectory() as folder:
        full, small = Path(folder, "full.onnx"), Path(folder, "small.onnx")
        torch.onnx.export(
            encoder.eval(),
            (torch.ones((1, WINDOW), dtype=torch.int64),),
            full,
            input_names=["pieces"],
            output_names=["logits", "vectors"],
            dynamic_shapes=({1: "length"},),
            external_data=False,
            verbose=False,
        )
        model = onnx.load(full)
        del model.graph.value_info[:]  # stale shapes, which the quantizer trips over
        for part in (model.graph, *model.graph.node):
            del part.metadata_props[:]  # stack traces, with this machine's paths
        # Seven bits of each weight: with eight, sums overflow on processors that lack VNNI.
        quantize_dynamic(model, small, per_channel=True, reduce_range=True)
        return small.read_bytes()
