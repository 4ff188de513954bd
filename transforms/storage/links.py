"""Links and mounts: where a local file really is."""

import os
from contextlib import suppress
from pathlib import Path

from prosum.transforms import storage
from prosum.transforms.storage import File


def link_or_copy(file: File, path: str) -> None:
    """A symbolic link where the disk has them, else a copy. A real file at `path` is kept."""
    if storage.stat(path) and not os.path.islink(path):
        return
    if not storage.is_remote(file.path) and not storage.is_remote(path):
        target = os.path.realpath(file.path)
        storage.delete(path)
        with suppress(OSError):  # FAT has no links, and Windows allows them to few users
            os.symlink(target, path)
            return
    storage.write_bytes(path, storage.read_bytes(file.path))


def mount_of(path: str) -> str | None:
    """The mount point that a local file lies beneath."""
    if storage.is_remote(path):
        return None
    return next(str(up) for up in Path(os.path.realpath(path)).parents if os.path.ismount(up))


def is_out_of_reach(path: str, mount: str | None) -> bool:
    """Whether a missing file may only be on a share or disk that is not there now."""
    if storage.is_remote(path):
        return False
    # To Windows, a drive's or a share's root is a mount point even while it is not there.
    if mount and not (os.path.ismount(mount) and os.path.exists(mount)):
        return True
    links = (step for step in (Path(path), *Path(path).parents) if step.is_symlink())
    return any(not link.exists() or (link.is_dir() and not any(link.iterdir())) for link in links)
