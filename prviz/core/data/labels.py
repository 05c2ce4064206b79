"""Class names: how a label of any type is spelled, and the order names take."""

import re
from decimal import Decimal

import numpy as np

_NUMBER = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]{1,3})?")
_WHOLE_WITH_DECIMALS = re.compile(r"[+-]?[0-9]+\.(0*|[0-9]+[eE][+-][0-9]{1,2})")


def class_name(label: object) -> str | None:
    """The name for a label, or None for a missing one. `1.0` and "1.000000" are both "1"."""
    if isinstance(label, bytes):
        label = label.decode(errors="backslashreplace")
    if _is_missing(label):
        return None
    name = str(label).strip()
    if _WHOLE_WITH_DECIMALS.fullmatch(name) and Decimal(name) == int(Decimal(name)):
        return str(int(Decimal(name)))
    return name or None


def _is_missing(label: object) -> bool:
    """NaN and NaT differ from themselves. Comparing pandas' NA, or a masked value, gives that value again."""
    differs: object = label != label
    if isinstance(differs, bool | np.bool_):
        return label is None or bool(differs)
    return differs is label


def natural_key(name: str) -> tuple[object, ...]:
    """Sorts numbers by value and before words, and "class 2" before "class 10"."""
    if _NUMBER.fullmatch(name):
        return (0, Decimal(name), name)
    parts = re.split(r"([0-9]+)", name.casefold())
    return (1, [Decimal(part) if index % 2 else part for index, part in enumerate(parts)], name)
