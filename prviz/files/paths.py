"""File names as people type them."""

import os
from pathlib import Path


def typed_path(name: str | os.PathLike[str]) -> Path:
    """A leading ~ folder is the home folder. A file that is itself called ~data.csv keeps its name."""
    folder, file = os.path.split(name)
    return Path(os.path.expanduser(folder), file)  # noqa: PTH111 - Path.expanduser raises on an unknown user
