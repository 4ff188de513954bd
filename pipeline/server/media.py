"""A meeting's files and recordings. A request picks among those that summary.json lists."""

import os
from functools import partial

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from prosum.server.ranges import ranged
from prosum.transforms import outputs, storage
from prosum.transforms.archive.documents import source_described
from prosum.transforms.archive.fingerprints import digest
from prosum.transforms.archive.layout import Document, Folder
from prosum.transforms.audio.wave import Wave
from prosum.transforms.core.records import Track
from prosum.transforms.storage import File

_FOR_PEOPLE = outputs.files_of(*outputs.FORMATS)


def output(request: Request, summary: Document, folder: Folder) -> Response:
    name = request.path_params["name"]
    path = folder.meeting(summary["id"], name)
    is_ours = name in _FOR_PEOPLE and name in summary["files"] and not os.path.islink(path)
    if not (file := storage.stat(path) if is_ours else None):
        raise HTTPException(404, "This meeting has no such file.")
    return _whole(request, file, storage.content_type(path))


def original(request: Request, summary: Document) -> Response:
    file, _, _ = _recording(request, summary)
    if summary["removed"]:
        raise HTTPException(403, "Part of this recording was struck.")
    kind = storage.content_type(file.path)
    is_media = kind.startswith(("audio/", "video/"))
    return _whole(request, file, kind if is_media else "application/octet-stream")


def decoded(request: Request, summary: Document) -> Response:
    """The sound alone, silent where it was struck, in a format that every browser plays."""
    file, tracks, start = _recording(request, summary)
    removed = [[time - start for time in stretch] for stretch in summary["removed"]]
    wave = Wave(tracks, summary["seconds"] - start, removed)
    return ranged(request, wave.size, wave.read, "audio/wav", digest(file.version, wave.silenced))


def _whole(request: Request, file: File, kind: str) -> Response:
    return ranged(request, file.size, partial(storage.read_range, file), kind, digest(file.version))


def _recording(request: Request, summary: Document) -> tuple[File, list[Track], float]:
    tracks = source_described(summary["source"]).tracks
    starts = {part.file: part.start for track in tracks for part in track.parts}
    known = dict(enumerate(starts)).get(request.path_params["number"])
    file = storage.stat(known.path) if known else None
    if not (known and file and file.size == known.size):
        raise HTTPException(404, "The recording has gone, moved or changed.")
    own = [Track(file, track.channel) for track in tracks if known in track.files]
    return file, own, starts[known]
