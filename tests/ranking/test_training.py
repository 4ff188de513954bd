from dataclasses import replace

import numpy as np
import pytest
from rapidfuzz.distance import Levenshtein

from prosum.transforms.core.errors import UsageError
from prosum.transforms.core.records import Labels, Meeting, Utterance, Word
from prosum.transforms.ranking.neural.inputs import inputs_of, level_of
from prosum.transforms.ranking.neural.model import bundled_model
from prosum.transforms.ranking.neural.network import Weights, forward, own_slopes
from tests.ranking.talks import annotated, talk
from tests.research.labelled import write_tables
from training.ranker.conditions import spoken_words
from training.ranker.corpus import Labelled, read_corpus
from training.ranker.curriculum import CONDITIONS, CURRICULUM, WITH_TEXT
from training.ranker.roughening import misheard
from training.ranker.synthetic import divide, read_synthetic


def corpus(name, seeds, marker="agreed"):
    return [Labelled(name, annotated(f"{name}{seed}", seed, marker)) for seed in seeds]


def test_the_slopes_behind_the_reasons_equal_finite_differences():
    ensemble, inputs = bundled_model().ensembles["text"], inputs_of(talk(25), "text")
    features = ensemble.standardized(inputs.features)
    weights = Weights(*(layer.astype(float) for layer in ensemble.members[0]))
    activity = forward(weights, features, inputs.neighbours)
    step = np.zeros(features.shape)
    step[12] = np.random.default_rng(0).normal(0, 1e-5, features.shape[1])
    change = forward(weights, features + step, inputs.neighbours).logits[12] - activity.logits[12]
    assert change == pytest.approx(own_slopes(weights, activity)[12] @ step[12], rel=0.02)


def test_no_part_learns_from_the_test_meetings():
    names = ["Bed004", "Bed003", "Bed005", "ES2004a", "ES2003a", "ES2002a"]
    parts = divide([Labelled("corpus", annotated(name, 0, "agreed", 2)) for name in names])
    assert [[one.name for one in part] for part in parts] == [
        ["Bed005", "ES2002a"],
        ["Bed003", "ES2003a"],
    ]


@pytest.mark.parametrize("condition", WITH_TEXT)
def test_a_written_meetings_outcomes_follow_their_words(tmp_path, condition):
    (tmp_path / "m.tsv").write_text(
        "speaker\ttext\tlabel\tdecision\taction\n"
        + "A\tNice weather out there today.\t0\t\t\n" * 5
        + "B\tWe are going with Lisbon.\t1\td1\t\nA\tI will book flights.\t1\t\ta1\n"
    )
    meeting = read_synthetic(str(tmp_path))[0].example(condition).meeting
    for links, word in ((meeting.labels.decisions, "lisbon"), (meeting.labels.actions, "flights")):
        assert any(word in meeting.tokens[row] for row in np.flatnonzero(list(map(len, links))))
        assert not links[0]


def test_mishearing_makes_about_as_many_errors_as_asked():
    said = talk(200)
    heard = misheard(said, 0.2, np.random.default_rng(0))
    errors = sum(map(Levenshtein.distance, said.tokens, heard.tokens))
    assert 0.1 < errors / said.word_counts.sum() < 0.22


@pytest.mark.parametrize("condition", CONDITIONS)
def test_labels_follow_their_words_into_every_condition(condition):
    [labelled] = corpus("icsi", [0])
    example, acts = labelled.example(condition), labelled.example("acts")
    assert example.chosen.sum() / example.words.sum() == pytest.approx(
        acts.chosen.sum() / acts.words.sum(), abs=0.01
    )
    meeting = example.meeting
    marked = [w for u in labelled.meeting.utterances for w in u.words if w.text == "agreed"]
    for word in marked:
        holds = (meeting.starts <= word.start) & (word.end <= meeting.ends)
        assert example.chosen[holds].sum() > 0
    assert example.targets.min() == 0


@pytest.mark.parametrize("level", ["timing", "turns", "text"])
def test_each_network_learns_from_meetings_that_would_be_sent_to_it(level):
    [labelled] = corpus("icsi", [0])
    assert {level_of(labelled.example(c).meeting) for c in CURRICULUM[level]} == {level}


def test_captions_have_no_fillers_overlaps_or_word_times():
    meeting = annotated("m", 0, "um")
    interrupting = tuple(u._replace(speaker="C") for u in meeting.utterances)
    utterances = tuple(sorted(meeting.utterances + interrupting, key=lambda u: u.start))
    overlapped = replace(meeting, utterances=utterances, labels=Labels(np.ones((1, 160), bool)))
    captions = Labelled("icsi", overlapped).example("captions").meeting
    assert (captions.starts[1:] >= captions.ends[:-1]).all()
    assert not any("um" in tokens for tokens in captions.tokens)
    assert not any(utterance.words for utterance in captions.utterances)


def test_a_pause_that_the_aligner_hid_in_a_word_is_restored():
    words = (Word(0, 0.3, "our"), Word(0.3, 2.5, "plan"), Word(2.5, 2.7, "is"))
    meeting = Meeting(talk().source, (Utterance(0, 2.7, "A", "our plan is", None, words),))
    assert [said.word.end for said in spoken_words(meeting)] == pytest.approx([0.3, 0.75, 2.7])


def test_only_labelled_tables_are_read(tmp_path):
    write_tables(tmp_path, talk())
    with pytest.raises(UsageError, match="prosum import ami"):
        read_corpus("ami", str(tmp_path))
    write_tables(tmp_path, annotated("ES2002a", 0, "agreed"))
    assert [labelled.name for labelled in read_corpus("ami", str(tmp_path))] == ["ES2002a"]
