"""File names as people type them."""

import glob
import os
from collections.abc import Sequence
from pathlib import Path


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
