"""From labelled meetings to a tuned model."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from prosum.transforms.core.errors import UsageError
from prosum.transforms.core.records import Meeting
from prosum.transforms.ranking.svm.features import FeatureSet, commonest_features
from prosum.transforms.ranking.svm.model import Model, fingerprint
from prosum.transforms.research.svm.tuning import Trial, Tuner
from prosum.transforms.summary.quality import labelled_among, references_of

_HOLD_OUT_EVERY = 5
SYSTEMS = ("prosodic", "non-prosodic", "feature-level", "decision-level")
TUNING_METRICS = ("word_precision", "rouge1_f")


@dataclass(frozen=True)
class Recipe:
    """What `prosum train` was asked to fit."""

    system: str | None = None  # None is decision-level where there is text, else prosodic
    normalize: tuple[str, ...] = ("window",)
    deltas: int | None = None  # None tunes it
    metric: str = "word_precision"


@dataclass(frozen=True)
class Trained:
    model: Model
    system: str
    training: tuple[str, ...]  # ids
    development: tuple[str, ...]
    left_out: dict[str, str]  # id -> why
    merit: float  # the tuning metric on the development meetings


def train(
    meetings: Sequence[Meeting], development: Sequence[Meeting] | None, recipe: Recipe
) -> Trained:
    """With no development meetings given, a fifth of the meetings serve, if there are three."""
    prosodic = commonest_features(labelled_among(meetings))
    system = recipe.system or ("decision-level" if "seconds_per_word" in prosodic else "prosodic")
    needs = FeatureSet(
        () if system == "non-prosodic" else prosodic, non_prosodic=system != "prosodic"
    )
    left_out = {
        meeting: reason
        for meeting in (*meetings, *(development or ()))
        if (reason := _why_not(meeting, needs, recipe.metric))
    }
    training, held_out = _split(
        [meeting for meeting in meetings if meeting not in left_out],
        [meeting for meeting in development or () if meeting not in left_out],
    )
    if not training:
        reasons = ", ".join(sorted(set(left_out.values()))) or "all are development meetings"
        raise UsageError(f"no meeting is left to train the {system} model on: {reasons}")
    if development is not None and not held_out:
        reasons = ", ".join(sorted({left_out[meeting] for meeting in development})) or "no labels"
        raise UsageError(f"none of the development meetings can be used: {reasons}")
    tuner = Tuner(training, held_out, recipe.metric)
    trial = _tune(tuner, system, FeatureSet(prosodic, recipe.normalize), recipe.deltas)
    return Trained(
        tuner.finish(trial),
        system,
        tuple(meeting.source.id for meeting in training),
        tuple(meeting.source.id for meeting in held_out),
        {meeting.source.id: reason for meeting, reason in left_out.items()},
        trial.merit,
    )


def _why_not(meeting: Meeting, features: FeatureSet, metric: str) -> str | None:
    if not len(references_of(meeting)):
        return "no labels"
    if metric.startswith("rouge") and not meeting.has_text:
        return "lacks text"
    needed = features.lacking(meeting)
    return f"lacks {needed}" if needed else None


def _split(
    meetings: list[Meeting], development: list[Meeting]
) -> tuple[list[Meeting], list[Meeting]]:
    meetings = sorted(meetings, key=lambda meeting: meeting.source.id)
    if not development:
        held_out = meetings[2::_HOLD_OUT_EVERY]
        return [meeting for meeting in meetings if meeting not in held_out], held_out
    given = set(map(fingerprint, development))
    training = [meeting for meeting in meetings if fingerprint(meeting) not in given]
    return training, sorted(development, key=lambda meeting: meeting.source.id)


def _tune(tuner: Tuner, system: str, features: FeatureSet, deltas: int | None) -> Trial:
    """In the paper's order: the normalization, then the deltas, then the combination."""
    lexical = FeatureSet(non_prosodic=True)
    if system == "non-prosodic":
        return tuner.tune(lexical)
    prosodic = tuner.tune_window(replace(features, deltas=deltas or 0))
    if deltas is None:
        prosodic = tuner.tune_deltas(prosodic.features)
    if system == "feature-level":
        return tuner.tune(replace(prosodic.features, non_prosodic=True))
    return prosodic if system == "prosodic" else tuner.combine(prosodic, tuner.tune(lexical))
