"""The example projects. A file is named NUMBER-NAME, and the first line of its notes is its title."""

from pathlib import Path
from typing import NamedTuple

import msgspec

from prviz.core.basics.errors import PrvizError
from prviz.files.project import SUFFIX
from prviz.resource_files import RESOURCES


class Example(NamedTuple):
    name: str
    title: str
    path: Path


class _Notes(msgspec.Struct):
    notes: str


def list_examples() -> list[Example]:
    return [
        Example(
            path.stem.partition("-")[2],
            msgspec.json.decode(path.read_bytes(), type=_Notes).notes.partition("\n")[0],
            path,
        )
        for path in sorted((RESOURCES / "examples").glob(f"*{SUFFIX}"))
    ]


def find_example(name: str) -> Example:
    for example in list_examples():
        if example.name == name:
            return example
    raise PrvizError(f"There is no example called “{name}”: “prviz examples” lists them.")
