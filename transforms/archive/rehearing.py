"""The second hearing, for lines that a digest quotes and their own meeting's report does not."""

from collections.abc import Sequence

import numpy as np

from prosum.transforms.archive.edits.stored import read_edits
from prosum.transforms.archive.fingerprints import settings_described
from prosum.transforms.archive.layout import Folder
from prosum.transforms.archive.utterance_table import recalled
from prosum.transforms.archive.writing import with_edits
from prosum.transforms.audio.tracks import has_recordings
from prosum.transforms.core.errors import ProsumError
from prosum.transforms.core.reporting import log
from prosum.transforms.core.wording import length, plain
from prosum.transforms.speech.recognition import again
from prosum.transforms.summary.corrections import corrected
from prosum.transforms.summary.revising import revise


def best_texts(archive: Folder, meeting_id: str, rows: Sequence[int]) -> dict[int, str | None]:
    """By row, with the owner's corrections. Only the cache is written to."""
    if not (earlier := recalled(archive, meeting_id)):
        return {}
    settings = settings_described(earlier.record["settings"])
    try:
        meeting = with_edits(archive, earlier.meeting, read_edits(archive, meeting_id))
        has_sound = has_recordings(meeting.source)
        if not has_sound or len(meeting) != len(earlier.meeting):  # a strike is under way
            return {}
        known = again.cache_for(meeting, settings, archive.cache())
        errands = again.errands(meeting, np.isin(np.arange(len(meeting)), rows), settings, known)
        if seconds := sum(np.diff(errand.clips).sum() for errand in errands):
            log.info("%s: hearing %s again", plain(meeting_id), length(seconds))
        known.gather([again.hear(errand, settings, archive.cache()) for errand in errands])
    except ProsumError as error:
        log.warning("%s keeps the fast recognizer's words: %s", plain(meeting_id), error)
        return {}
    shown = corrected(revise(meeting, settings, again.hearings(meeting, settings, known)))
    return {row: shown.utterances[row].text for row in rows}
