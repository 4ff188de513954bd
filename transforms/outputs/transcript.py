"""transcript.md and transcript.vtt: all the words that a meeting has, chosen or not."""

from collections.abc import Iterator, Mapping

from prosum.transforms.core.records import Utterance
from prosum.transforms.core.wording import length, place
from prosum.transforms.outputs import vtt
from prosum.transforms.outputs.markdown import escape
from prosum.transforms.summary.records import Summary
from prosum.transforms.text.sentences import ends_sentence, join_phrases

_PARAGRAPH_SECONDS, _PARAGRAPH_PAUSE = 45.0, 3.0


def render_text(summary: Summary, written: Mapping[str, bytes]) -> bytes | None:
    if not (said := _said(summary)):
        return None
    blocks = [f"# {escape(summary.title)}", f"*{' '.join(_caveats(summary))}*"]
    for paragraph in _paragraphs(said):
        first, text = paragraph[0], join_phrases([each.text or "" for each in paragraph])
        speaker = f"**{escape(first.speaker)}:** " if first.speaker else ""
        blocks.append(f"`{place(first.start, summary.meeting.lines)}` {speaker}{escape(text)}")
    return ("\n\n".join(blocks) + "\n").encode()


def render_captions(summary: Summary, written: Mapping[str, bytes]) -> bytes | None:
    if summary.meeting.lines or not (said := _said(summary)):
        return None
    cues = (vtt.cue(number, utterance) for number, utterance in enumerate(said, 1))
    return ("\n\n".join(["WEBVTT", f"NOTE {' '.join(_caveats(summary))}", *cues]) + "\n").encode()


def _said(summary: Summary) -> list[Utterance]:
    return [utterance for utterance in summary.meeting.utterances if utterance.text]


def _caveats(summary: Summary) -> Iterator[str]:
    meeting = summary.meeting
    yield "This transcript holds speech that the summary leaves out."
    if any(utterance.recognized for utterance in meeting.utterances):
        yield "Words were auto-transcribed and may be wrong."
    if meeting.speakers_found:
        yield "Speakers were told apart by voice and may be wrong."
    if (wordless := meeting.durations[meeting.word_counts == 0].sum()) > meeting.seconds / 20:
        yield f"It has no words for {length(wordless)} of speech."
    if meeting.removed:
        yield "Parts of the meeting were removed."


def _paragraphs(said: list[Utterance]) -> Iterator[list[Utterance]]:
    paragraph = said[:1]
    for utterance in said[1:]:
        last, seconds = paragraph[-1], utterance.start - paragraph[0].start
        is_long = seconds > _PARAGRAPH_SECONDS * (1 if ends_sentence(last.text or "") else 2)
        if (
            utterance.speaker != last.speaker
            or utterance.start - last.end > _PARAGRAPH_PAUSE
            or is_long
        ):
            yield paragraph
            paragraph = []
        paragraph.append(utterance)
    yield paragraph
