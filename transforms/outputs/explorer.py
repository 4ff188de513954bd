"""explorer.html: the owner's page, with the whole transcript and the original recording."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any
from urllib.parse import urlsplit

from prosum.transforms import storage
from prosum.transforms.audio.tracks import tracks_of_speakers
from prosum.transforms.core.files import File
from prosum.transforms.core.records import Meeting
from prosum.transforms.outputs.meeting_page import Recording, meeting_page
from prosum.transforms.outputs.names import REPORT, VIDEO
from prosum.transforms.summary.records import Passage, Summary

_MAY_HAVE_PICTURES = (".mp4", ".m4v", ".mov", ".mkv", ".webm", ".3gp")


def render(summary: Summary, written: Mapping[str, bytes]) -> bytes:
    recordings = recordings_of(summary.meeting)
    beside = {REPORT: "Report", VIDEO: "Video"}
    return explorer_page(
        summary,
        "explorer.html",
        recordings,
        # A bucket's address redirects to hosts that cannot be listed, so only the scheme is fixed.
        media=sorted({f"{urlsplit(recording.address).scheme}:" for recording in recordings}),
        links={name: label for name, label in beside.items() if name in written},
        assets=[],
    )


def explorer_page(
    summary: Summary, template: str, recordings: Sequence[Recording], **values: Any
) -> bytes:
    """The server fills the same page, with other addresses and the means to correct it."""
    return meeting_page(
        summary,
        template,
        _transcript(summary),
        only_heading="Transcript",
        shifts={},
        recordings=recordings,
        meeting=summary.meeting,
        notes=summary.notes,
        **values,
    )


def recordings_of(meeting: Meeting) -> list[Recording]:
    if parts := [part for track in meeting.source.tracks if track.later for part in track.parts]:
        ends = [*(part.start for part in parts[1:]), meeting.seconds]
        return [
            replace(_recording(meeting, p.file, True), seconds=(end - p.start,) * 2, start=p.start)
            for p, end in zip(parts, ends, strict=True)
        ]
    files = dict.fromkeys(track.file for track in meeting.source.tracks)
    return [_recording(meeting, file, is_alone=len(files) == 1) for file in files]


def _recording(meeting: Meeting, file: File, is_alone: bool) -> Recording:
    """Only the longest file's length is known. A participant's lasts until their last words."""
    tracks = meeting.source.tracks
    own = [number for number, track in enumerate(tracks) if track.file == file]
    speakers = zip(meeting.ends.tolist(), tracks_of_speakers(tracks, meeting), strict=True)
    last_words = max((end for end, number in speakers if number in own), default=0)
    seconds = (meeting.seconds if is_alone else last_words, meeting.seconds)
    is_video = file.name.lower().endswith(_MAY_HAVE_PICTURES)
    return Recording(file.name, storage.browser_url(file.path), file.size, seconds, is_video)


def _transcript(summary: Summary) -> list[Passage]:
    """Every utterance as a passage of its own, word for word."""
    opens = {passage.indices[0]: passage for passage in summary.passages}
    key = {row for passage in summary.passages if passage.key for row in passage.indices}
    ranks, sections = summary.ranking.ranks.tolist(), summary.section_codes.tolist()
    return [
        Passage(
            indices=(index,),
            start=utterance.start,
            end=utterance.end,
            speaker=utterance.speaker,
            text=utterance.text,
            recognized=utterance.recognized,
            rank=ranks[index],
            reasons=opens[index].reasons if index in opens else (),
            section=sections[index],
            key=index in key,
        )
        for index, utterance in enumerate(summary.meeting.utterances)
    ]
