"""What each kind of meeting teaches the finder, and how much that counts."""

import numpy as np

from prosum.transforms.core.records import Meeting
from prosum.transforms.ranking.neural.chances import Chances, columns_of, phrases_of
from prosum.transforms.ranking.neural.evidence import Evidence
from training.outcomes.calls import KINDS, Call, marks_of, rows_at, rows_of
from training.outcomes.fitting import NOTED, Lesson

BORDERLINE = 0.5  # the target of a line that a secretary might list or not
# Of a line, against one of a call. The corpora leave many true outcomes unmarked.
IMPORTANCE = {"synthetic": 1.0, "drills": 0.7, "corpora": 0.15, "committees": 0.5}


def _blank(group: str, meeting: Meeting, evidence: Evidence, names: tuple[str, ...]) -> Lesson:
    assert evidence.reading is not None
    targets, importance = np.zeros((2, len(meeting), len(Chances._fields)), dtype=np.float32)
    importance[evidence.reading.has_words] = IMPORTANCE.get(group, 1)
    return Lesson(
        group, columns_of(meeting, evidence, names), list(phrases_of(meeting)), targets, importance
    )


def _marked(lesson: Lesson, meeting: Meeting) -> Lesson:
    for mark in sorted(marks_of(meeting), key=lambda mark: mark.is_clear):
        place = rows_of(meeting, mark), KINDS.index(mark.kind)
        lesson.targets[place] = 1 if mark.is_clear else BORDERLINE
    return lesson


def call_lesson(call: Call, evidence: Evidence, names: tuple[str, ...]) -> Lesson:
    lesson = _marked(_blank(call.series, call.meeting, evidence, names), call.meeting)
    for times in call.published:
        lesson.targets[rows_at(call.meeting, times), NOTED] = 1
    return lesson


def lesson_of(group: str, meeting: Meeting, evidence: Evidence, names: tuple[str, ...]) -> Lesson:
    """Of a meeting that has no published notes."""
    lesson = _blank(group, meeting, evidence, names)
    lesson.importance[:, NOTED] = 0
    if meeting.labels is None:
        return _marked(lesson, meeting)
    for kind, links in enumerate((meeting.labels.decisions, meeting.labels.actions)):
        lesson.targets[:, kind] = list(map(bool, links)) if links else 0
        lesson.importance[:, kind] *= links is not None
    if group == "corpora":  # their links mark the talk about a decision, and not its statement
        lesson.importance[:, 0] *= 1 - lesson.targets[:, 0]
    return lesson
