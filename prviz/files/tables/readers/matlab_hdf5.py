"""MATLAB 7.3 files, which are HDF5. The values come out as scipy gives those of older files."""

import io
from typing import Any

import h5py
import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array

from prviz.core.basics.checks import PrvizError
from prviz.core.basics.progress import checkpoint
from prviz.files.tables.guessing.variables import Struct, cell_array, matlab_object, squeezed, struct_array
from prviz.files.tables.source import check_bytes

_ELSEWHERE = "It has a link to data that is kept elsewhere: load it in MATLAB and save it again."
# A cell can refer to one small array any number of times, so each visit counts towards the limit.
_BYTES_OF_A_HEADER = 128


def hdf5_variables(content: bytes) -> Struct:
    with h5py.File(io.BytesIO(content), "r") as file:
        reader = _Reader(file)
        # “#refs#” and “#subsystem#” hold the insides of cells and objects.
        return {name: reader.value(_member(file, name)) for name in file if not name.startswith("#")}


class _Reader:
    def __init__(self, file: h5py.File) -> None:
        self._file, self._unpacked = file, 0

    def value(self, node: h5py.Group | h5py.Dataset) -> object:
        self._count(_BYTES_OF_A_HEADER)
        kind = np.asarray(node.attrs.get("MATLAB_class", ""), dtype=str).item()
        if "MATLAB_object_decode" in node.attrs:
            return matlab_object(kind)
        if "MATLAB_sparse" in node.attrs:
            return self._sparse(node)
        if isinstance(node, h5py.Group):
            return self._struct(node)
        if node.attrs.get("MATLAB_empty"):
            return np.empty(0)
        array = self._array(node)
        if kind == "char":
            rows = array.astype("<u2").reshape(len(array), -1)
            return squeezed(np.array([row.tobytes().decode("utf-16-le", "replace") for row in rows]))
        if array.dtype == object:
            return cell_array(self._referred(array), array.shape)
        return squeezed(array)

    def _struct(self, group: h5py.Group) -> object:
        names = [b"".join(letters).decode() for letters in group.attrs.get("MATLAB_fields", [])]
        fields = {name: _member(group, name) for name in names or group}
        # The fields of a struct array have no class, only a reference for each element.
        if any("MATLAB_class" in field.attrs for field in fields.values()):
            return {name: self.value(field) for name, field in fields.items()}
        return struct_array({name: self._referred(self._array(field)) for name, field in fields.items()})

    def _sparse(self, group: h5py.Group) -> object:
        starts = self._array(_member(group, "jc"))
        shape = int(group.attrs["MATLAB_sparse"]), len(starts) - 1
        if not starts[-1]:  # a matrix of zeros has neither values nor rows
            return csc_array(shape)
        values, rows = (self._array(_member(group, name)) for name in ("data", "ir"))
        return csc_array((values, rows, starts), shape)

    def _referred(self, references: NDArray[Any]) -> list[object]:
        return [self.value(self._file[reference]) for reference in references.ravel(order="F")]

    def _array(self, dataset: h5py.Dataset) -> NDArray[Any]:
        if dataset.external or dataset.is_virtual:
            raise PrvizError(_ELSEWHERE)
        if dataset.dtype.hasobject and h5py.check_ref_dtype(dataset.dtype) is not h5py.Reference:
            raise ValueError(f"{dataset.name} is of no MATLAB type")
        self._count(dataset.nbytes)
        array = np.asarray(dataset[()]).T  # MATLAB goes down the columns, and HDF5 along the rows
        return array["real"] + 1j * array["imag"] if array.dtype.names else array

    def _count(self, size: int) -> None:
        checkpoint()
        self._unpacked += size
        check_bytes(self._unpacked, " once unpacked")


def _member(group: h5py.Group, name: str) -> h5py.Group | h5py.Dataset:
    # A path, like a soft link, could lead through a link to another file.
    if "/" in name or group.get(name, getlink=True, getclass=True) is not h5py.HardLink:
        raise PrvizError(_ELSEWHERE)
    return group[name]
