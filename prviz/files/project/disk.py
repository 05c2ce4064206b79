"""Saving and opening a project."""

import codecs
import json
import math
from pathlib import Path

import msgspec
import numpy as np

from prviz.core.basics.errors import PrvizError
from prviz.core.basics.limits import MAX_FILE_BYTES
from prviz.files.atomic import write_atomically
from prviz.files.project.from_stored import from_stored
from prviz.files.project.migrations import decode_any_version
from prviz.files.project.project import Project
from prviz.files.project.to_stored import to_stored

SUFFIX = ".prviz"
# A project may hold a training file and a test file.
_MAX_BYTES = 2 * MAX_FILE_BYTES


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
        return from_stored(decode_any_version(path.read_bytes().removeprefix(codecs.BOM_UTF8)))
    except OSError as error:
        cause = error.strerror
    except PrvizError as error:
        cause = str(error).rstrip(".")
    except msgspec.ValidationError as error:
        cause = f"it is not a valid prviz project ({error}). Undo any edit made by hand"
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        cause = f"it is cut short, or is not JSON in UTF-8 ({error}). Use another copy"
    raise PrvizError(f"Cannot open {path}: {cause}.")


def _encoded(value: object) -> bytes:
    """Neither a NumPy scalar nor half of a pasted emoji may stand between the user and a saved file."""
    try:
        return msgspec.json.encode(value, enc_hook=np.generic.item)
    except UnicodeEncodeError:
        plain = msgspec.to_builtins(value, enc_hook=np.generic.item, builtin_types=[msgspec.Raw])
        return json.dumps(plain, ensure_ascii=False, default=msgspec.json.decode).encode(errors="replace")
