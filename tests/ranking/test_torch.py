"""Building the model: `make test-training`. One test downloads the pretrained encoder."""

import numpy as np
import pytest

from prosum.transforms.ranking.neural import encoder
from prosum.transforms.ranking.neural.inputs import inputs_of
from prosum.transforms.summary.quality import auroc
from tests.ranking.talks import annotated
from tests.research.labelled import labelled_meeting
from training.ranker.corpus import Labelled

pytestmark = [pytest.mark.heavy, pytest.mark.training]


@pytest.fixture(autouse=True)
def _needs_torch():
    pytest.importorskip("torch", reason="the training extra is not installed")


def test_a_network_learns_a_planted_rule_and_training_repeats_exactly():
    from training.ranker.recipe import train_networks

    meetings = [Labelled("icsi", labelled_meeting(seed)) for seed in range(20)]
    first, second = (train_networks(meetings, {"text": ("acts",)}, 1)["text"] for _ in range(2))
    unseen = labelled_meeting(99)
    assert auroc(unseen, first.judge(inputs_of(unseen, "text"))[0]) > 0.9
    assert all(map(np.array_equal, *first.members, *second.members))


def test_the_encoder_learns_a_word_and_keeps_it_in_eight_bits(tmp_path):
    from training.ranker import fine_tuning

    meetings = [Labelled("icsi", annotated(f"m{seed}", seed, "banana")) for seed in range(16)]
    model, optimizer = fine_tuning.begin()
    for number in range(len(fine_tuning.PASSES)):
        list(fine_tuning.teach(model, optimizer, fine_tuning.syllabus(meetings, number), number))
    (tmp_path / "encoder.onnx").write_bytes(fine_tuning.to_onnx(model))
    unseen = annotated("unseen", 99, "banana")
    assert auroc(unseen, encoder.read(unseen, str(tmp_path / "encoder.onnx")).logits[:, 0]) > 0.9
