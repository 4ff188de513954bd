"""Floors under the bundled model's quality, a little below what it scores on these meetings."""

from statistics import fmean

import pytest

from benchmarks.model.inputs import measure
from benchmarks.model.scoring import Tally
from prosum.transforms.research.corpora import CORPORA
from prosum.transforms.research.corpora.nxt import Release
from prosum.transforms.research.corpora.splits import AMI_DEVELOPMENT, ICSI_DEVELOPMENT
from tests.research.conftest import unpack
from training.ranker.corpus import Labelled

pytestmark = pytest.mark.heavy


@pytest.fixture(scope="module")
def meetings(real_data, tmp_path_factory):
    found = []
    for corpus, names in (("icsi", ICSI_DEVELOPMENT), ("ami", AMI_DEVELOPMENT)):
        folder = tmp_path_factory.mktemp(corpus)
        release = Release(
            str(unpack(real_data / f"{corpus}.tar.xz", folder, *names, "default-topics"))
        )
        found += [Labelled(corpus, CORPORA[corpus].read(release, name)) for name in names]
    return found


@pytest.mark.parametrize(
    ("condition", "floors"),
    [
        ("acts", {"Word precision": 0.54, "Decisions touched": 0.6, "Actions in five": 0.47}),
        ("captions", {"Word precision": 0.5, "Decisions touched": 0.47, "Decisions in ten": 0.3}),
        ("diarized", {"Word precision": 0.45}),
    ],
)
def test_the_summary_keeps_its_quality(meetings, condition, floors):
    tally = Tally()
    for labelled in meetings:
        tally.add(condition, labelled.corpus, measure(labelled, condition))
    found = {name: fmean(tally.means(condition, name)) for name in floors}
    assert all(found[name] >= floor for name, floor in floors.items()), found
