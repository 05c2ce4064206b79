"""File names as people type them, whether two name one file, and whether another program has saved it."""

import glob
import hashlib
import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from prviz.core.basics.checks import PrvizError


def typed_path(name: str | os.PathLike[str]) -> Path:
    """A leading ~ folder is the home folder. A file that is itself called ~data.csv keeps its name."""
    folder, file = os.path.split(name)
    return Path(os.path.expanduser(folder), file)  # noqa: PTH111 - Path.expanduser raises on an unknown user


def expanded(paths: Sequence[Path]) -> list[Path]:
    """Windows leaves * and ? to the program. A name that matches nothing stays, to be reported."""
    found = []
    for path in paths:
        pattern = str(path).replace("[", "[[]")
        matches = [] if os.path.lexists(path) else glob.glob(pattern)  # noqa: PTH207 - it may be absolute
        found += sorted(map(Path, matches)) or [path]
    return found


def same_file(one: Path, other: Path) -> bool:
    """The disk is asked, since only it knows its links and whether it tells upper case from lower."""
    one, other = (Path(os.path.realpath(path)) for path in (one, other))
    with suppress(OSError):
        return one.samefile(other)
    return one == other


def refuse_input_as_output(output: Path, inputs: Iterable[Path]) -> None:
    for path in inputs:
        if os.path.lexists(path) and same_file(output, path):
            raise PrvizError(
                f"Writing {output.name} would replace {path}, which prviz uses as input. Choose another name."
            )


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
