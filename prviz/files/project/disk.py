"""Saving and opening a project. A file of any version is brought up to today's, one version at a time."""

import codecs
import json
import math
from pathlib import Path
from typing import Annotated, Literal

import msgspec
import numpy as np

from prviz.core.basics.checks import MAX_FILE_BYTES, PrvizError
from prviz.files.atomic import write_atomically
from prviz.files.project import version_1, version_2, version_3
from prviz.files.project.from_stored import from_stored
from prviz.files.project.project import Project
from prviz.files.project.to_stored import to_stored

SUFFIX = ".prviz"
# A project may hold a training file and a test file.
_MAX_BYTES = 2 * MAX_FILE_BYTES
VERSION = 3
# Each takes the plain JSON values of its version, and gives those of the next.
_MIGRATIONS = {1: version_1.to_version_2, 2: version_2.to_version_3}


class _Header(msgspec.Struct):
    format: Literal["prviz"]
    version: Annotated[int, msgspec.Meta(ge=1)]


def is_project(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX


def save_project(path: Path, project: Project) -> None:
    fields = msgspec.structs.asdict(to_stored(project))
    # A line for each key keeps the settings readable without a line for each number.
    lines = (b' "%b": %b' % (key.encode(), _encoded(value)) for key, value in fields.items())
    content = b"{\n" + b",\n".join(lines) + b"\n}\n"
    if len(content) > _MAX_BYTES:
        raise PrvizError(
            f"Cannot save {path}: it would take {math.ceil(len(content) / 10**6):,} MB, and a project past "
            f"the limit of {_MAX_BYTES // 10**6} MB cannot be opened. Use fewer samples or features."
        )
    write_atomically(path, content)


def open_project(path: Path) -> Project:
    try:
        if path.stat().st_size > _MAX_BYTES:
            raise PrvizError(f"it is past the limit of {_MAX_BYTES // 10**6} MB for a project")
        return from_stored(_decode_any_version(path.read_bytes().removeprefix(codecs.BOM_UTF8)))
    except OSError as error:
        cause = error.strerror
    except PrvizError as error:
        cause = str(error).rstrip(".")
    except msgspec.ValidationError as error:
        cause = f"it is not a valid prviz project ({error}). Undo any edit made by hand"
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        cause = f"it is cut short, or is not JSON in UTF-8 ({error}). Use another copy"
    raise PrvizError(f"Cannot open {path}: {cause}.")


def _decode_any_version(content: bytes) -> version_3.File:
    version = msgspec.json.decode(content, type=_Header).version
    if version > VERSION:
        raise PrvizError(f"a newer prviz saved it (format {version}; this one reads {VERSION}). Update prviz")
    if version == VERSION:
        return msgspec.json.decode(content, type=version_3.File)
    plain = msgspec.json.decode(content)
    for step in range(version, VERSION):
        plain = _MIGRATIONS[step](plain)
    return msgspec.convert(plain, version_3.File)


def _encoded(value: object) -> bytes:
    """Neither a NumPy scalar nor half of a pasted emoji may stand between the user and a saved file."""
    try:
        return msgspec.json.encode(value, enc_hook=np.generic.item)
    except UnicodeEncodeError:
        plain = msgspec.to_builtins(value, enc_hook=np.generic.item, builtin_types=[msgspec.Raw])
        return json.dumps(plain, ensure_ascii=False, default=msgspec.json.decode).encode(errors="replace")
