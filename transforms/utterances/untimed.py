"""A transcript with no times and no recording. Its lines are timed by their words."""

import re
from collections import Counter
from itertools import pairwise

from prosum.transforms.core.errors import NotATranscript
from prosum.transforms.core.records import Meeting, Source, Utterance
from prosum.transforms.speech.alignment.script import Sentence, sentences_in
from prosum.transforms.transcripts import limits, read_transcript
from prosum.transforms.transcripts.decoding import read_document
from prosum.transforms.transcripts.pace import USUAL, word_count

_FEWEST_TURNS = 6
_ORDINAL = re.compile(r" \d\d?\.$")
_CAVEAT = "The transcript has no times, so each excerpt gives its line in the file."


def read_words(source: Source) -> Meeting:
    """The meeting as its text tells it, whether that has times or not."""
    if not (source.is_untimed and source.script):
        return read_transcript(source)
    sentences = sentences_in(read_document(source.script).text)
    if not sentences:
        raise NotATranscript(f"{source.script.path}: it has no words")
    limits.check_count(source.script.path, len(sentences), limits.MAX_UTTERANCES, "sentences")
    utterances, lines, start = [], dict[int, float](), 0.0
    for text, speaker, line in _rejoined(sentences):
        end = round(start + USUAL * word_count(Utterance(0, 0, text=text)), 3)
        utterances.append(Utterance(start, end, speaker, text))
        lines.setdefault(line, start)
        start = round(end + USUAL, 3)
    numbered = tuple((start, line) for line, start in lines.items())
    return Meeting(source, tuple(utterances), caveats=(_CAVEAT,), lines=numbered)


def _rejoined(sentences: list[Sentence]) -> list[Sentence]:
    """In many languages a stop marks an ordinal, as in "am 3. Mai"."""
    joined = sentences[:1]
    for each in sentences[1:]:
        if each[1:] == joined[-1][1:] and _ORDINAL.search(joined[-1].text):
            each = each._replace(text=f"{joined.pop().text} {each.text}")
        joined.append(each)
    return joined


def is_conversation(meeting: Meeting) -> bool:
    """People take turns in sentences, as they do not in an agenda, notes or a list of settings."""
    speakers = [line.speaker for line in meeting.utterances]
    turns = Counter(now for was, now in pairwise([None, *speakers]) if now and now != was)
    regulars = {speaker for speaker, count in turns.items() if count > 1}
    is_theirs = [speaker in regulars for speaker in speakers]
    words = meeting.word_counts
    return (
        len(regulars) > 1
        and _FEWEST_TURNS <= turns.total() < words.sum() / 5
        and words[is_theirs].sum() > 0.7 * words.sum()
    )
