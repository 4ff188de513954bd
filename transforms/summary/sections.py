"""The summary's sections, their headings, and the line that says what it is all about."""

from itertools import pairwise

import numpy as np

from prosum.transforms.core.records import Floats, Indices, Mask, Meeting
from prosum.transforms.core.wording import in_a_row
from prosum.transforms.summary.records import Section
from prosum.transforms.text.language import is_english
from prosum.transforms.text.subjects import Subject, Subjects
from prosum.transforms.text.topics import given_topics, topic_codes

_SHORTEST_RETURN_SECONDS = 30.0
_IN_A_HEADING = 2
_IN_ABOUT = 3
_LEAST_NAMED = 0.5  # of the meeting, for its headings to say what it was about


def section_codes(meeting: Meeting) -> Indices:
    """Runs of one topic. Where speakers overlap at a change, a brief return is not a new run."""
    topics = topic_codes(meeting)
    firsts = np.flatnonzero(np.diff(topics, prepend=-1))
    lengths = np.diff(meeting.starts[firsts], append=meeting.ends.max())
    openings, seen = [0], {topics[0]}
    for first, seconds in zip(firsts.tolist(), lengths, strict=True):
        is_change = topics[first] != topics[openings[-1]]
        if is_change and (topics[first] not in seen or seconds >= _SHORTEST_RETURN_SECONDS):
            openings.append(first)
            seen.add(topics[first])
    return np.searchsorted(openings, np.arange(len(meeting)), side="right") - 1


def _listed(subjects: list[Subject], most: int) -> str | None:
    """The first few that share no word."""
    kept: list[Subject] = []
    for subject in subjects:
        if len(kept) < most and all(subject.stems.isdisjoint(each.stems) for each in kept):
            kept.append(subject)
    if not kept:
        return None
    line = in_a_row(subject.text for subject in kept)
    return line[0].upper() + line[1:] if line.split()[0].islower() else line


def name_topics(
    meeting: Meeting, codes: Indices, shown: Mask
) -> tuple[str | None, tuple[Section, ...]]:
    """What the meeting was about, and its sections. Every word of both is from `shown` speech.

    No heading is better than a wrong one, so talk in a language whose grammar is unknown has none.
    """
    rows = [*np.flatnonzero(np.diff(codes, prepend=-1)).tolist(), len(meeting)]
    edges = [*meeting.starts[rows[:-1]].tolist(), float(meeting.ends.max())]
    stretches = [(0, len(meeting)), *pairwise(rows)]
    subjects = Subjects(meeting, shown) if is_english(meeting.tokens) else None
    overall, *headings = (subjects.sure(*each) if subjects else [] for each in stretches)
    titles = [_listed(heading, _IN_A_HEADING) for heading in headings]
    if names := given_topics(meeting):
        # A bare number tells a reader nothing.
        titles = [
            found if names[first].isdigit() else names[first]
            for first, found in zip(rows, titles, strict=False)
        ]
    about = _listed(overall or _leading(headings, np.diff(edges)), _IN_ABOUT)
    return about, tuple(map(Section, edges, edges[1:], titles))


def _leading(headings: list[list[Subject]], lengths: Floats) -> list[Subject]:
    """The subjects of the longest sections that have one, if those are most of the meeting."""
    longest = [at for at in np.argsort(-lengths, kind="stable") if headings[at]][:_IN_ABOUT]
    is_most = lengths[longest].sum() >= _LEAST_NAMED * lengths.sum()
    return [headings[at][0] for at in sorted(longest)] if is_most else []
