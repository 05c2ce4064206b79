"""What the names and shapes of saved variables say about their purpose."""

import re
from collections.abc import Collection, Mapping
from enum import IntEnum
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

Arrays = dict[str, NDArray[Any]]
LABEL_NAME = re.compile(
    r"label|class|target|group|species|(?<![a-z])t(?![a-z])|^t(t[re]|val)|(?<![a-z])y(?!ear)", re.IGNORECASE
)
_CENTRES = re.compile(r"(?<![a-z])(mu|means?|cent(re|er|roid)s?)(?![a-z])", re.IGNORECASE)
_MOST_CENTRES = 16
_MEMBER_SUFFIX = re.compile(r"[0-9_{}]+$|(?<=[a-z_])[A-Z]$")
# Xtest, y_te, dataVal and X_valid are held out; fastest, date, oval and valid are not.
_PREFIX = r"(?<![a-z])(?:[xyt]|data|labels?)?"
_TEST = re.compile(rf"(?i:(?<![a-z])(?:[a-z]|data|labels?)?test|{_PREFIX}te(?![a-z]))|(?<=[a-z])Test")
_VALIDATION = re.compile(
    rf"(?i:validation|(?<=[_xy])(?:valid|eval)|{_PREFIX}val(?![a-z]))|(?<=[a-z])Val(?!ue)"
)

_ROLE_WORD = re.compile(r"labels?|class(es)?|targets?|data|features?|(?<![a-z])[xyt]|[_.]")


class VariableRole(NamedTuple):
    """A "class" holds the training samples of one class, and a "test" the test samples `of` such a one."""

    kind: Literal["features", "label", "class", "test"]
    of: str = ""


VariableRoles = Mapping[str, VariableRole]
"""By the variables' names. The rest are ignored."""


class Purpose(IntEnum):
    TRAINING = 0
    VALIDATION = 1
    TEST = 2


def purposes(names: Collection[str]) -> dict[str, Purpose]:
    """Beside a name with “train” in it, “test” or “val” anywhere in another is enough."""
    split = any("train" in name.lower() for name in names)

    def purpose(name: str) -> Purpose:
        lower = name.lower()
        if "train" in lower:
            return Purpose.TRAINING
        if _TEST.search(name) or (split and "test" in lower):
            return Purpose.TEST
        if _VALIDATION.search(name) or (split and re.search("val(?!ue)", lower)):
            return Purpose.VALIDATION
        return Purpose.TRAINING

    return {name: purpose(name) for name in names}


def owners(label: str, matrices: Collection[str], purpose: Mapping[str, Purpose]) -> list[str]:
    """Of the matrices that these labels fit, those they are named for: `Xval` for `yval`, `X2` for `y2`."""
    same_purpose = [name for name in matrices if purpose[name] == purpose[label]] or list(matrices)
    return [name for name in same_purpose if _subject(name) == _subject(label)] or same_purpose


def _subject(name: str) -> str:
    return _ROLE_WORD.sub("", name.lower())


def is_parameter(name: str, matrices: Arrays) -> bool:
    """A covariance, a loss matrix, or the means or centres that are often saved beside the samples."""
    matrix = matrices[name]
    length = max(matrix.shape)
    if min(matrix.shape) == length:
        # Beside w1 and w2, a square w3 is a small class.
        families = {_family(other) for other, array in matrices.items() if len(set(array.shape)) > 1}
        return np.array_equal(matrix, matrix.T) or _family(name) not in families
    longest = max(max(array.shape) for array in matrices.values())
    return length <= min(_MOST_CENTRES, longest // 2) and bool(_CENTRES.search(name))


def _family(name: str) -> str:
    return _MEMBER_SUFFIX.sub("", name)
