"""The summary's sections, their headings, and the line that says what it is all about."""

from itertools import pairwise

import numpy as np

from prosum.transforms.core.records import Indices, Mask, Meeting
from prosum.transforms.summary.records import Section
from prosum.transforms.text.keywords import Keywords
from prosum.transforms.text.language import is_english
from prosum.transforms.text.subjects import Subject, Subjects
from prosum.transforms.text.topics import given_topics, topic_codes

_SHORTEST_RETURN_SECONDS = 30.0
_IN_A_HEADING = 2
_IN_ABOUT = 4
_FAR_BEHIND = 1.5  # a subject that scores so much less than the best is left out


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


def _distinct(subjects: list[Subject], most: int) -> list[Subject]:
    """The first few that share no word."""
    kept: list[Subject] = []
    for subject in subjects:
        if len(kept) < most and all(subject.stems.isdisjoint(each.stems) for each in kept):
            kept.append(subject)
    return kept


def _headings(sections: list[list[Subject]]) -> list[list[Subject]]:
    """Each section's best subjects, less those that an earlier one has or a later one suits."""
    headings: list[list[Subject]] = []
    for place, ranked in enumerate(sections):
        used = {subject.stems for heading in headings for subject in heading}
        later = [each[0] for each in sections[place + 1 :] if each and len(each[0].stems) > 1]
        own = [
            subject
            for subject in ranked
            if subject.stems not in used
            and not any(o.stems <= subject.stems and o.score > subject.score for o in later)
        ] or ranked
        near = [subject for subject in own if subject.score > own[0].score - _FAR_BEHIND]
        headings.append(_distinct(near, _IN_A_HEADING))
    return headings


def _listed(subjects: list[Subject], english: bool, said: str) -> str | None:
    texts: list[str] = []
    for subject in subjects:
        if english and texts and f" {texts[-1]} {subject.text}".lower() in said:
            texts[-1] += f" {subject.text}"  # two halves of one phrase
        else:
            texts.append(subject.text)
    if english and len(texts) > 1:
        texts[-2:] = [" and ".join(texts[-2:])]
    line = ", ".join(texts)
    return (line[0].upper() + line[1:] if line.split()[0].islower() else line) if line else None


def name_topics(
    meeting: Meeting, codes: Indices, shown: Mask
) -> tuple[str | None, tuple[Section, ...]]:
    """What the meeting was about, and its sections. Every word of both is from `shown` speech."""
    english = is_english(meeting.tokens)
    subjects = Subjects(meeting, shown) if english else Keywords(meeting, shown)
    rows = [*np.flatnonzero(np.diff(codes, prepend=-1)).tolist(), len(meeting)]
    headings = _headings([subjects.ranked(first, last) for first, last in pairwise(rows)])
    said = " ".join(utterance.text or "" for utterance in meeting.utterances).lower()
    titles = [_listed(heading, english, said) for heading in headings]
    if names := given_topics(meeting):
        # A bare number tells a reader nothing.
        titles = [
            found if names[first].isdigit() else names[first]
            for first, found in zip(rows, titles, strict=False)
        ]
    edges = [*meeting.starts[rows[:-1]].tolist(), float(meeting.ends.max())]
    about = _about(subjects.ranked(0, len(meeting)), headings, np.diff(edges).tolist())
    return _listed(about, english, said), tuple(map(Section, edges, edges[1:], titles))


def _about(
    overall: list[Subject], headings: list[list[Subject]], lengths: list[float]
) -> list[Subject]:
    """The whole meeting's subject, then those of its longest sections, in the order they came."""
    by_length = sorted(range(len(headings)), key=lambda place: -lengths[place])
    leads = [s for depth in (0, 1) for at in by_length for s in headings[at][depth : depth + 1]]
    in_order = [*overall[:1], *(subject for heading in headings for subject in heading)]
    return sorted(_distinct([*overall[:1], *leads], _IN_ABOUT), key=in_order.index)
