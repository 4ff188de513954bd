"""The topics and titles that people marked, to fit to and to score against."""

from collections.abc import Callable
from dataclasses import replace

from prosum.discovery import discover
from prosum.transforms.core.records import Meeting
from prosum.transforms.core.words import tokens
from prosum.transforms.summary.sections import section_codes
from prosum.transforms.text.language import stem
from prosum.transforms.text.terms import content_words
from prosum.transforms.text.topics import given_topics
from prosum.transforms.transcripts import read_transcript
from training.topics.qmsum import Marked

_IN_ANY_TITLE = {stem(word) for word in ("discussion", "presentation", "meeting", "talk")}


def without(meeting: Meeting, *fields: str) -> Meeting:
    blank = dict.fromkeys(fields)
    return replace(meeting, utterances=tuple(u._replace(**blank) for u in meeting.utterances))


def corpus_meetings(folders: list[str], is_wanted: Callable[[str], bool]) -> list[Marked]:
    """Imported meetings, which have real times, with their top-level topics."""
    sources = [source for folder in folders for source in discover([folder]).sources]
    meetings = (read_transcript(source) for source in sources if is_wanted(source.id))
    return [Marked(without(m, "topic"), section_codes(m), []) for m in meetings if given_topics(m)]


def title_stems(title: str | None) -> set[str]:
    return set(map(stem, content_words(tokens(title or "")))) - _IN_ANY_TITLE
