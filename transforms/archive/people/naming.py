"""Giving a meeting's found speakers the names on the list.

No speaker's voice is stored for this. Whenever the list has changed, a little of each one's speech
is described again from the recording.
"""

from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np

from prosum.transforms.archive.layout import Folder
from prosum.transforms.archive.people.stored import Voice, list_version, read_voices, voice_files
from prosum.transforms.audio.tracks import has_recordings
from prosum.transforms.core.records import Edited, Matches, Meeting
from prosum.transforms.core.wording import in_a_row
from prosum.transforms.speech.speakers.matching import Known, known_by, matches
from prosum.transforms.speech.speakers.prints import MODEL, clips_of, prints_of
from prosum.transforms.summary.written import renamed

_UNCONFIRMED = "recognized by voice, which may be wrong."


def recognized(archive: Folder, meeting: Meeting) -> Meeting:
    """An edited meeting with the names that the list gives it now.

    If its recording has gone, it keeps those that it had, of the people who are still listed.
    """
    if not meeting.speakers_found:
        return meeting
    files, before = voice_files(archive), meeting.matches
    if (version := list_version(files)) == before.people:
        return named(meeting)
    people = known_among(read_voices(archive, files).values())
    if not people:
        now = Matches(version)
    elif has_recordings(meeting.source):
        prints = prints_of(meeting.source.tracks, clips_of(meeting.utterances))
        now = Matches(version, *matches(prints, people))
    else:
        now = still_listed(before, people)
    lost = dict(before.clear.items() - now.clear.items())
    return named(replace(_unwritten(meeting, lost), matches=now))


def known_among(voices: Collection[Voice]) -> dict[str, Known]:
    """Another model's vectors cannot be compared with this one's."""
    own: dict[str, list[Voice]] = {}
    for voice in voices:
        own.setdefault(voice.name, []).extend([voice] * (voice.model == MODEL))
    return {
        name: known_by(np.array(vectors), [v.refused for v in own[name] if v.refused is not None])
        for name in sorted(own)
        if (vectors := sorted(voice.vector for voice in own[name] if voice.vector))
    }


def still_listed(found: Matches, people: Collection[str]) -> Matches:
    clear, doubtful = (
        {label: name for label, name in each.items() if name in people}
        for each in (found.clear, found.doubtful)
    )
    return found._replace(clear=clear, doubtful=doubtful)


def named(meeting: Meeting) -> Meeting:
    """The owner's names come first. One that they gave to another speaker is only suggested."""
    edited, (_, clear, doubtful) = meeting.edited or Edited(meeting.source), meeting.matches
    caveats = [caveat for caveat in meeting.caveats if not caveat.endswith(_UNCONFIRMED)]
    given = {label: name for label, name in edited.names.items() if label not in edited.by_voice}
    labels = dict.fromkeys(u.speaker for u in meeting.utterances if u.speaker)
    likely = {**doubtful, **clear}
    likely = {label: likely[label] for label in labels if label in likely and label not in given}
    by_voice = {
        label: name
        for label, name in likely.items()
        if label in clear and name not in given.values()
    }
    if by_voice:
        verb = "were" if len(by_voice) > 1 else "was"
        caveats.append(f"{in_a_row(by_voice.values())} {verb} {_UNCONFIRMED}")
    suggested = {label: name for label, name in likely.items() if label not in by_voice}
    edited = edited._replace(names=given | by_voice, by_voice=by_voice, suggested=suggested)
    return replace(meeting, edited=edited, caveats=tuple(caveats))


def _unwritten(meeting: Meeting, lost: Mapping[str, str]) -> Meeting:
    """Stored minutes hold the names that they were written with, which must not outlast a voice."""
    written = meeting.written
    names = {
        label: label if lost.get(label) == name else name
        for label, name in written.get("names", {}).items()
    }
    if names == written.get("names", {}):
        return meeting
    without = replace(meeting, edited=Edited(meeting.source, names=names))
    lines = [
        line | {key: line[key] and renamed(line[key], without) for key in ("text", "owner", "due")}
        for line in written["lines"]
    ]
    overview = written["overview"] and renamed(written["overview"], without)
    return replace(
        meeting, written={**written, "names": names, "lines": lines, "overview": overview}
    )
