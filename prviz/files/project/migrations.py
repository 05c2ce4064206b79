"""Brings a file of any version up to today's, one version at a time."""

from typing import Annotated, Literal

import msgspec

from prviz.core.basics.errors import PrvizError
from prviz.files.project import version_1, version_2

VERSION = 2
_FILE_TYPES = {1: version_1.File, 2: version_2.File}
# Each takes the plain JSON values of its version, and gives those of the next.
_MIGRATIONS = {1: version_1.to_version_2}


class _Header(msgspec.Struct):
    format: Literal["prviz"]
    version: Annotated[int, msgspec.Meta(ge=1)]


def decode_any_version(content: bytes) -> version_2.File:
    version = msgspec.json.decode(content, type=_Header).version
    if version > VERSION:
        raise PrvizError(f"a newer prviz saved it (format {version}; this one reads {VERSION}). Update prviz")
    # As its own version first, so that an error names a place that is in the file.
    file = msgspec.json.decode(content, type=_FILE_TYPES[version])
    if isinstance(file, version_2.File):
        return file
    plain = msgspec.to_builtins(file)
    del file  # a million samples are not worth holding twice
    for step in range(version, VERSION):
        plain = _MIGRATIONS[step](plain)
    return msgspec.convert(plain, version_2.File)
