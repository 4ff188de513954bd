"""What each part of the model adds, and what a walk over its scores would, on dialogue acts."""

from collections.abc import Iterator, Sequence

import numpy as np
from sklearn.neighbors import kneighbors_graph

from benchmarks.model.scoring import BUDGET, Tables, Tally, figures_of
from prosum.transforms.core.records import Floats, Meeting
from prosum.transforms.ranking import walk
from prosum.transforms.ranking.neural.estimate import estimate
from prosum.transforms.ranking.neural.evidence import centred, evidence_of
from prosum.transforms.ranking.neural.model import bundled_model
from prosum.transforms.ranking.neural.network import sigmoid
from prosum.transforms.ranking.ordering import by_score
from prosum.transforms.ranking.walk_graph import edge_weights
from prosum.transforms.summary.budget import select
from training.ranker.corpus import Labelled

WEIGHTS = (0.1, 0.3)
NEAREST, REPLY_SECONDS, STEPS = 10, 3.0, 8


def _walked(edges: Floats, seed: Floats, weight: float) -> Floats:
    """Each utterance passes its score along its column of `edges`."""
    flow, scores = walk.outgoing(edges), seed
    for _ in range(STEPS):
        scores = (1 - weight) * seed + weight * flow @ scores
    return scores


def _replies(meeting: Meeting) -> Floats:
    """A reply, in a column, credits what it answers."""
    starts, speakers = meeting.starts, meeting.speaker_codes
    follows = (starts > starts[:, None]) & (starts < meeting.ends[:, None] + REPLY_SECONDS)
    return (follows & (speakers != speakers[:, None])).astype(float)


def _scores(meeting: Meeting) -> Iterator[tuple[str, Floats]]:
    evidence = evidence_of(meeting, bundled_model())
    yield "The networks alone, as for other languages", evidence.logits
    yield "The encoder alone", evidence.reading.logits[:, 0]
    unheard = estimate(meeting, evidence._replace(emphasis=None), bundled_model())
    yield "Both", unheard.logits
    seed = sigmoid(estimate(meeting, evidence, bundled_model()).logits)
    yield "**Both, and emphasis (ICSI only)**", seed
    vectors = centred(meeting, evidence.reading.vectors)
    alike = kneighbors_graph(vectors, NEAREST, metric="cosine").toarray()
    for weight in WEIGHTS:
        yield (
            f"A walk over prosody, α = {weight}",
            walk.walk(edge_weights(meeting, ("speaker",)), seed, weight)[0],
        )
    for name, edges in (("vectors", np.maximum(alike, alike.T)), ("replies", _replies(meeting))):
        for weight in WEIGHTS:
            yield f"A walk over {name}, α = {weight}", _walked(edges, seed, weight)


def tables(meetings: Sequence[Labelled]) -> Tables:
    tally = Tally()
    for labelled in meetings:
        example = labelled.example("acts")
        for title, scores in _scores(example.meeting):
            selected = select(example.meeting, by_score(scores), BUDGET)
            tally.add(title, labelled.corpus, figures_of(example, selected))
    yield "parts", tally.table("In order of score", ["Word precision", "Decisions touched"])
