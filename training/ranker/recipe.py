"""From labelled meetings to the small networks."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from prosum.transforms.ranking.neural.features.neighbours import Singles
from prosum.transforms.ranking.neural.inputs import inputs_of, squashed
from prosum.transforms.ranking.neural.network import Ensemble
from training.ranker.conditions import Example
from training.ranker.corpus import Labelled, by_corpus
from training.ranker.curriculum import CURRICULUM
from training.ranker.descent import Lesson, fit

MEMBERS = 4
DECISION_WEIGHT = 2.0  # in the loss, of an utterance that supports a decision, given its words
_CORPUS_WEIGHT = 60  # so that a meeting weighs about 1
_RECORDED_SERIES = "ES2002"  # the one labelled recording at hand is of it, and stays a fair test
_MOST_WORDS = 80  # a longer utterance counts as this long


def train_networks(
    meetings: Sequence[Labelled],
    curriculum: Mapping[str, Sequence[str]] = CURRICULUM,
    members: int = MEMBERS,
) -> dict[str, Ensemble]:
    corpora = by_corpus(meetings).values()
    ensembles = {}
    for level, conditions in curriculum.items():
        examples = [
            (labelled.example(condition), share)
            for corpus in corpora
            for labelled, share in zip(corpus, _shares(corpus), strict=True)
            for condition in conditions
            if level == "text" or not labelled.name.startswith(_RECORDED_SERIES)
        ]
        ensembles[level] = _ensemble(examples, level, members)
    return ensembles


def _shares(corpus: Sequence[Labelled]) -> list[float]:
    """Each meeting's weight. Corpora count alike, and a meeting by the root of its length."""
    sizes = np.sqrt([labelled.meeting.word_counts.sum() for labelled in corpus])
    return (_CORPUS_WEIGHT * sizes / sizes.sum()).tolist()


def _ensemble(examples: Sequence[tuple[Example, float]], level: str, members: int) -> Ensemble:
    inputs = [inputs_of(example.meeting, level) for example, _ in examples]
    names = tuple(inputs[0].features)
    values = np.concatenate([squashed(one.features, names) for one in inputs])
    words = np.concatenate([example.words for example, _ in examples]).astype(np.float32)
    means = words @ values / words.sum()
    spreads = np.sqrt(words @ (values - means) ** 2 / words.sum()) + 1e-3
    untrained = Ensemble(names, means, spreads, members=())
    lessons = [
        Lesson(
            untrained.standardized(one.features),
            one.neighbours,
            example.targets.astype(np.float32),
            _importance(example) * share,
        )
        for one, (example, share) in zip(inputs, examples, strict=True)
    ]
    return replace(untrained, members=tuple(fit(lessons, seed) for seed in range(members)))


def _importance(example: Example) -> Singles:
    """By words, as word precision counts."""
    importance = np.minimum(example.words, _MOST_WORDS)
    labels = example.meeting.labels
    if example.meeting.has_text and labels is not None and labels.decisions is not None:
        importance *= np.where(list(map(bool, labels.decisions)), DECISION_WEIGHT, 1)
    return (importance / importance.sum()).astype(np.float32)
