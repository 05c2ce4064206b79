"""The variables of MATLAB, Octave and NumPy files."""

import io
import struct
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from prviz.core.basics.errors import PrvizError
from prviz.core.basics.progress import Cancelled, checkpoint
from prviz.files.tables.containers import Contents, LeftOut, Struct, contents_of, matlab_object
from prviz.files.tables.octave import octave_variables
from prviz.files.tables.source import check_bytes

_PICKLED = LeftOut("is pickled, which is unsafe to open: save arrays of numbers or text")


def read_matlab(content: bytes) -> Contents:
    with _damage_reported():
        if content[512:516] == b"\x89HDF":
            from prviz.files.tables.matlab_hdf5 import hdf5_variables

            return contents_of(hdf5_variables(content))
        return contents_of(_mat_variables(content))


def read_octave(text: str) -> Contents:
    with _damage_reported():
        return contents_of(octave_variables(text))


def read_numpy(content: bytes) -> Contents:
    variables: Struct = {}
    with _damage_reported():
        for name, member in _numpy_members(content):
            try:
                variables[name] = np.lib.format.read_array(io.BytesIO(member), allow_pickle=False)
            except ValueError as error:
                if "allow_pickle" not in str(error):
                    raise
                variables[name] = _PICKLED
    return contents_of(variables)


def _mat_variables(content: bytes) -> Struct:
    from scipy.io.matlab import MatlabOpaque, loadmat

    _check_unpacked(content)
    checkpoint()
    # scipy calls every table, string and other object “None”, and keeps only the last.
    warnings.filterwarnings("ignore", 'Duplicate variable name "None"')
    variables: Struct = {}
    for name, value in loadmat(io.BytesIO(content), simplify_cells=True).items():  # type: ignore[arg-type]
        if isinstance(value, MatlabOpaque) and name == "None":
            variables[value["s0"].item().decode()] = matlab_object(value["s2"].item().decode())
        elif not name.startswith("__"):
            variables[name] = value
    return variables


def _numpy_members(content: bytes) -> Iterator[tuple[str, bytes]]:
    if not content.startswith(b"PK"):
        yield "array", content
        return
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        for name in archive.namelist():
            if name.endswith(".npy"):
                yield name.removesuffix(".npy"), archive.read(name)


@contextmanager
def _damage_reported() -> Iterator[None]:
    """These readers raise errors of every type on a damaged file."""
    try:
        yield
    except (PrvizError, Cancelled):
        raise
    except Exception as error:
        cause = " ".join(str(error).split())[:100]
        raise PrvizError(f"It is damaged or cut short ({cause}): save it again.") from None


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
