"""The variables of NumPy, MATLAB and Octave files. The values come out as scipy gives those of a MAT-file."""

import io
import math
import re
import struct
import warnings
import zlib
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from prviz.core.basics.checks import MAX_SAMPLES
from prviz.core.basics.progress import batches, checkpoint
from prviz.files.tables.guessing.variables import (
    LeftOut,
    Struct,
    cell_array,
    matlab_object,
    squeezed,
    struct_array,
)
from prviz.files.tables.source import check_bytes

_PICKLED = LeftOut("is pickled, which is unsafe to open: save arrays of numbers or text")
_HEADING = re.compile(r"^[#%] name: (.*)\n[#%] type: (?:global )?(.*)\n", re.MULTILINE)
_SIZES = re.compile(r"(?:[#%] (?:ndims: .*\n.*|(?:nnz|rows|columns|length|elements|base,).*)\n)*")
_STRING = re.compile(r"^[#%] length: [0-9]+\n(.*)", re.MULTILINE)

_Blocks = Iterator[tuple[str, str, str]]  # the name, the type and the text of each value


def numpy_variables(members: dict[str, bytes]) -> Struct:
    """From the content of an .npy file for each name."""
    variables: Struct = {}
    for name, member in members.items():
        try:
            variables[name] = np.lib.format.read_array(io.BytesIO(member), allow_pickle=False)
        except ValueError as error:
            if "allow_pickle" not in str(error):
                raise
            variables[name] = _PICKLED
    return variables


def matlab_variables(content: bytes) -> Struct:
    if content[512:516] == b"\x89HDF":
        from prviz.files.tables.readers.matlab_hdf5 import hdf5_variables

        return hdf5_variables(content)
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


def is_octave(text: str) -> bool:
    return _HEADING.search(text[:1000]) is not None


def octave_variables(text: str) -> Struct:
    """From the text that Octave's `save` writes by default."""
    parts = iter(_HEADING.split(text)[1:])
    blocks = zip(parts, parts, parts, strict=True)
    return {name: _value(kind, body, blocks) for name, kind, body in blocks}


def _value(kind: str, body: str, following: _Blocks) -> Any:
    """The insides of a cell or a struct follow it, as blocks of their own."""
    checkpoint()

    def size(name: str) -> int:
        return int(re.findall(rf"[#%] {name}: ([0-9]+)", sizes)[0])

    def inner(count: int) -> Iterator[tuple[str, Any]]:
        for _ in range(count):
            name, kind, body = next(following)
            yield name, _value(kind, body, following)

    if kind.endswith("string"):
        return squeezed(np.array(_STRING.findall(body), dtype=str))
    sizes = _SIZES.findall(body)[0]
    shape: tuple[int, ...] = ()
    if by_columns := re.search(r"ndims: .*\n(.*)", sizes):
        shape = tuple(map(int, by_columns[1].split()))
    elif "rows" in sizes:
        shape = size("rows"), size("columns")
    if kind == "cell":
        return cell_array([value for _, value in inner(math.prod(shape))], shape)
    if kind.endswith("struct"):
        fields = dict(inner(size("length")))
        if math.prod(shape) == 1:
            return fields
        return struct_array({name: list(np.ravel(values, order="F")) for name, values in fields.items()})
    if not kind.endswith(("matrix", "scalar", "bool", "range")) or re.search("diagonal|permutation", kind):
        return matlab_object(kind)
    numbers = _numbers(body[len(sizes) :])
    if kind.endswith("range"):
        first, last, step = numbers[:3].tolist()
        count = math.floor((last - first) / step + 1e-9) + 1
        return first + step * np.arange(count) if count <= MAX_SAMPLES else matlab_object(kind)
    if kind.startswith("sparse"):
        from scipy.sparse import coo_array

        entries = numbers.reshape(size("nnz"), 4 if "complex" in kind else 3)
        rows, columns = entries[:, :2].astype(int).T - 1
        values = entries[:, 2] + 1j * entries[:, 3] if "complex" in kind else entries[:, 2]
        return coo_array((values, (rows, columns)), (shape[0], shape[1]))
    numbers = numbers.view(complex) if "complex" in kind else numbers
    return squeezed(numbers.reshape(shape, order="F" if by_columns else "C"))


def _numbers(text: str) -> NDArray[Any]:
    """A complex number is written (1,2), and gives two. NA is a missing value."""
    lines = text.replace("NA", "NaN").translate(str.maketrans("(,)", "   ")).split("\n")
    parts = [np.array(" ".join(lines[rows]).split(), dtype=float) for rows in batches(len(lines), 64)]
    return np.concatenate(parts)
