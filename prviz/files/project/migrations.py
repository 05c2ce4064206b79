"""Brings a file of any version up to today's, one version at a time."""

from typing import Annotated, Literal

import msgspec

from prviz.core.basics.errors import PrvizError
from prviz.files.project import version_1, version_2, version_3

VERSION = 3
# Each takes the plain JSON values of its version, and gives those of the next.
_MIGRATIONS = {1: version_1.to_version_2, 2: version_2.to_version_3}


class _Header(msgspec.Struct):
    format: Literal["prviz"]
    version: Annotated[int, msgspec.Meta(ge=1)]


def decode_any_version(content: bytes) -> version_3.File:
    version = msgspec.json.decode(content, type=_Header).version
    if version > VERSION:
        raise PrvizError(f"a newer prviz saved it (format {version}; this one reads {VERSION}). Update prviz")
    if version == VERSION:
        return msgspec.json.decode(content, type=version_3.File)
    plain = msgspec.json.decode(content)
    for step in range(version, VERSION):
        plain = _MIGRATIONS[step](plain)
    return msgspec.convert(plain, version_3.File)
