"""The variables of MATLAB and NumPy files."""

import io
import struct
import zipfile
import zlib
from collections.abc import Iterator

import numpy as np

from prviz.core.basics.errors import PrvizError
from prviz.core.basics.progress import Cancelled, checkpoint
from prviz.files.tables.containers import Contents
from prviz.files.tables.source import check_bytes


def read_matlab(content: bytes) -> Contents:
    from scipy.io import loadmat

    try:
        _check_unpacked(content)
        checkpoint()
        variables = loadmat(io.BytesIO(content), simplify_cells=True)  # type: ignore[arg-type]
    except NotImplementedError:
        raise PrvizError("MATLAB 7.3 files cannot be read: save it again with save(…, '-v7').") from None
    except Exception as error:
        raise _damaged(error) from None
    named = {name: value for name, value in variables.items() if not name.startswith("__")}
    contents = Contents()
    contents.add("", named)
    return contents


def read_numpy(content: bytes) -> Contents:
    variables, pickled = {}, []
    for name, member in _numpy_members(content):
        try:
            variables[name] = np.lib.format.read_array(io.BytesIO(member), allow_pickle=False)
        except Exception as error:
            if "allow_pickle" not in str(error):
                raise _damaged(error) from None
            pickled.append(name)
    contents = Contents(pickled=pickled)
    contents.add("", variables)
    return contents


def _numpy_members(content: bytes) -> Iterator[tuple[str, bytes]]:
    if not content.startswith(b"PK"):
        yield "array", content
        return
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        for name in archive.namelist():
            if name.endswith(".npy"):
                yield name.removesuffix(".npy"), archive.read(name)


def _damaged(error: Exception) -> Exception:
    """These readers raise errors of every type on a damaged file."""
    if isinstance(error, PrvizError | Cancelled):
        return error
    return PrvizError(f"It is damaged or cut short ({' '.join(str(error).split())[:100]}): save it again.")


def _check_unpacked(content: bytes) -> None:
    """Add up what the compressed variables of a MAT-file unpack to, a little at a time."""
    order = {b"IM": "<", b"MI": ">"}.get(content[126:128])
    offset, total = 128, 0
    while order and offset + 8 <= len(content):
        kind, size = struct.unpack_from(f"{order}II", content, offset)
        offset += 8
        if kind == 15:  # miCOMPRESSED
            stream, packed = zlib.decompressobj(), memoryview(content)[offset : offset + size]
            for start in range(0, len(packed), 16_384):
                total += len(stream.decompress(packed[start : start + 16_384]))
                check_bytes(total, " once unpacked")
        offset += size
