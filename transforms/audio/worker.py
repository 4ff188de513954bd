"""The decoder's own process. `isolation` starts it, and speaks to it on stdin and stdout.

It opens no file: it asks for the bytes it wants, so storage and credentials stay with the parent.
"""

import os
import pickle
import signal
import sys
import traceback
from collections.abc import Iterator
from itertools import islice
from typing import Any

import av

from prosum.transforms.audio import compressed, pictures
from prosum.transforms.audio.blocks import CaptionRequest, Request
from prosum.transforms.audio.channels import pick_tracks
from prosum.transforms.audio.resampling import resample
from prosum.transforms.core.errors import InputError
from prosum.transforms.core.process import keep_freed_blocks
from prosum.transforms.storage.read_ahead import ReadAhead

_BLOCKS_PER_REPLY = 8


def serve(cpu_limit: float) -> None:
    decodings: dict[object, Iterator[object]] = {}
    while True:
        request = _receive()
        if request is None:
            decodings.clear()
            continue
        if hasattr(signal, "setitimer"):
            # Its signal ends the process. It counts CPU time, which slow storage does not use.
            signal.setitimer(signal.ITIMER_PROF, cpu_limit)
        if request not in decodings:
            decodings[request] = _decode(request)
        try:
            _send("items", list(islice(decodings[request], _BLOCKS_PER_REPLY)))
        except InputError as error:
            _send("refused", str(error))
        except MemoryError:  # FFmpeg's own is one too
            _send("exhausted", None)
        except av.FFmpegError as error:
            _send("refused", f"{request.file.path}: its sound cannot be decoded ({error})")
        except Exception:
            _send("fault", traceback.format_exc())


def _decode(request: Request | pictures.PictureRequest | CaptionRequest) -> Iterator[object]:
    stream = ReadAhead(request.file.size, _ask_for_bytes)
    if isinstance(request, pictures.PictureRequest):
        yield from pictures.decode(request, stream)
    elif isinstance(request, CaptionRequest):
        yield from compressed.captions(request.file, stream)
    elif request.ranges:
        yield from resample(pick_tracks(compressed.decode(request, stream), request))
    else:
        yield compressed.declared(request.file, stream)


def _ask_for_bytes(start: int, size: int) -> bytes:
    _send("read", (start, size))
    return _receive()


def _receive() -> Any:
    try:
        return pickle.load(sys.stdin.buffer)
    except (EOFError, pickle.UnpicklingError):
        os._exit(0)  # the parent is gone; an exception would not get past FFmpeg's callback


def _send(kind: str, content: object) -> None:
    try:
        pickle.dump((kind, content), sys.stdout.buffer, pickle.HIGHEST_PROTOCOL)
        sys.stdout.buffer.flush()
    except OSError:
        os._exit(0)


if __name__ == "__main__":
    keep_freed_blocks()
    serve(cpu_limit=float(sys.argv[1]))
