"""Noticing that another window or program has saved a file."""

import hashlib
from pathlib import Path
from typing import NamedTuple


class FileVersion(NamedTuple):
    """What a file held at one moment. Its time would not do: some disks round it, and backups touch it."""

    path: Path
    digest: bytes | None
    """None if it could not be read."""


def version_of(path: Path) -> FileVersion:
    """Take it before reading the file, so that a save in between counts as a change."""
    try:
        with path.open("rb") as file:
            return FileVersion(path, hashlib.file_digest(file, "sha256").digest())
    except OSError:
        return FileVersion(path, None)


def changed_since(path: Path, version: FileVersion | None) -> bool:
    """Whether writing to `path` would destroy something other than `version`."""
    current = version_of(path)
    return current.digest is not None and current != version
