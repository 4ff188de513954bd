"""Compressed audio is decoded in child processes: a file that hangs or kills one fails alone."""

import atexit
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from prosum.transforms import storage
from prosum.transforms.audio.blocks import Block, CaptionRequest, Damage, Declared, Request
from prosum.transforms.core.errors import InputError, TransientError
from prosum.transforms.storage import File

if TYPE_CHECKING:  # it imports FFmpeg, which the parent may never need
    from prosum.transforms.audio.pictures import Picture, PictureRequest

CPU_LIMIT = 30.0  # seconds for half a minute of sound, which takes about 0.02 s
SILENCE_LIMIT = 300.0  # seconds on the clock, for a child that is stopped or starved
_REREAD_LIMIT = 8  # times the file's size, without any sound to show for it
_WINDOWS_FAULTS = 0xC0000000  # exit statuses from here up are its crashes
_CRASHES = {"SIGSEGV", "SIGBUS", "SIGABRT", "SIGFPE", "SIGILL", "SIGTRAP"}


class DecoderFault(Exception):
    """Our own code failed in the child, so nothing is known against the file."""


class Decoder:
    """One child process. It serves one thread at a time, with any number of files open."""

    def __init__(self) -> None:
        root = str(Path(str(sys.modules["prosum"].__file__)).parents[1])
        paths = os.pathsep.join(filter(None, [root, os.environ.get("PYTHONPATH")]))
        try:
            self.process = subprocess.Popen(
                # -P keeps the working folder, and any `transforms.py` in it, off the path.
                [sys.executable, "-P", "-m", "prosum.transforms.audio.worker", str(CPU_LIMIT)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env={**os.environ, "OPENBLAS_NUM_THREADS": "1", "PYTHONPATH": paths},
                start_new_session=True,  # Ctrl-C is the parent's to answer
            )
        except OSError as error:
            raise TransientError(f"cannot start the decoder: {error}") from error
        assert self.process.stdin and self.process.stdout
        self._to_child, self._from_child = self.process.stdin, self.process.stdout

    def decode(self, request: Request) -> Iterator[Block | Damage]:
        return self._items(request)

    def pictures(self, request: "PictureRequest") -> Iterator["Picture | str"]:
        return self._items(request)

    def captions(self, file: File) -> Iterator[tuple[float, float, str]]:
        return self._items(CaptionRequest(file))

    def declared(self, file: File) -> Declared:
        return self._next_items(Request(file, (), ()))[0]

    def close_files(self) -> None:
        self._send(None)

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()
        self._from_child.close()
        with suppress(OSError):
            self._to_child.close()

    def _items(self, request: "Request | PictureRequest | CaptionRequest") -> Iterator[Any]:
        while items := self._next_items(request):
            yield from items

    def _next_items(self, request: "Request | PictureRequest | CaptionRequest") -> list[Any]:
        file = request.file
        try:
            kind, content = self._exchange(request, file)
            allowance = _REREAD_LIMIT * max(file.size, 2**20)
            while kind == "read":
                data = storage.read_range(file, *content)
                allowance -= len(data)
                if allowance < 0:
                    raise _hang(file)
                kind, content = self._exchange(data, file)
        except BaseException:
            self.stop()  # it is midway through a request, and must not take this for the end
            raise
        if kind == "refused":
            raise InputError(content)
        if kind == "exhausted":
            raise TransientError(f"{file.path}: the decoder ran out of memory")
        if kind == "fault":
            fault = DecoderFault(content.strip().splitlines()[-1])
            fault.add_note(content)
            raise fault
        return content

    def _send(self, message: object) -> None:
        with suppress(OSError):  # a dead child shows when its answer is read
            pickle.dump(message, self._to_child, pickle.HIGHEST_PROTOCOL)
            self._to_child.flush()

    def _exchange(self, message: object, file: File) -> tuple[str, Any]:
        watchdog = threading.Timer(SILENCE_LIMIT, self.process.kill)
        watchdog.daemon = True
        watchdog.start()
        try:
            self._send(message)
            return pickle.load(self._from_child)
        except (EOFError, pickle.UnpicklingError):
            self.stop()
            raise _cause_of_death(self.process.returncode, file) from None
        finally:
            watchdog.cancel()


def _hang(file: File) -> InputError:
    return InputError(f"{file.path}: the decoder hangs on this file, which is probably damaged")


def _cause_of_death(status: int, file: File) -> Exception:
    if 0 < status < _WINDOWS_FAULTS:  # not a signal, but Python giving up, as when an import fails
        return DecoderFault(f"the decoder ended with status {status}; its output says why")
    name = next((known.name for known in signal.Signals if known == -status), f"status {status}")
    if name == "SIGPROF":
        return _hang(file)
    if name in _CRASHES or status > 0:
        return InputError(
            f"{file.path}: the decoder crashes on this file ({name}), which is probably damaged"
        )
    return TransientError(
        f"{file.path}: the decoder was stopped ({name}), perhaps for lack of memory"
    )


_idle: dict[int, list[Decoder]] = {}  # by process id: a fork must not use its parent's children


@contextmanager
def borrowed_decoder() -> Iterator[Decoder]:
    idle = _idle.setdefault(os.getpid(), [])
    decoder = _take(idle)
    try:
        yield decoder
    finally:
        if decoder.process.poll() is None:
            decoder.close_files()
            idle.append(decoder)


def _take(idle: list[Decoder]) -> Decoder:
    with suppress(IndexError):
        while (decoder := idle.pop()).process.poll() is not None:
            decoder.stop()
        return decoder
    return Decoder()


@atexit.register
def stop_idle_decoders() -> None:
    for decoder in _idle.pop(os.getpid(), []):
        decoder.stop()
