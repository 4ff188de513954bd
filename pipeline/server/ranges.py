"""Answers for whole files and for parts of them. Starlette's own reads only from a disk."""

import re
from collections.abc import Callable

from starlette.requests import Request
from starlette.responses import Response, StreamingResponse

Read = Callable[[int, int], bytes]  # from a start, so many bytes
_PIECE = 2**20
_RANGE = re.compile(r"bytes=(?:(\d{1,18})-(\d{0,18})|-(\d{1,18}))")


def ranged(request: Request, size: int, read: Read, media_type: str, version: str) -> Response:
    """Any Range but a single one of bytes is ignored, as HTTP allows."""
    headers = {"Accept-Ranges": "bytes", "ETag": f'"{version}"'}
    start, end, status = 0, size, 200
    asked = _RANGE.fullmatch(request.headers.get("range", ""))
    if asked and request.headers.get("if-range") in (None, headers["ETag"]):
        first, last, tail = asked.groups()
        start = max(size - int(tail), 0) if tail else int(first)
        end, status = min(int(last) + 1, size) if last else size, 206
        if start >= end:
            return Response(status_code=416, headers={"Content-Range": f"bytes */{size}"})
        headers["Content-Range"] = f"bytes {start}-{end - 1}/{size}"
    headers["Content-Length"] = str(end - start)
    places = () if request.method == "HEAD" else range(start, end, _PIECE)
    pieces = (read(at, min(_PIECE, end - at)) for at in places)
    return StreamingResponse(pieces, status, headers, media_type)
