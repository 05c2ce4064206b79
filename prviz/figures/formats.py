"""The kinds of file that a figure can become."""

from collections.abc import Mapping
from pathlib import Path

from prviz.core.basics.errors import PrvizError

FORMATS = {".png": "PNG picture", ".svg": "SVG drawing", ".pdf": "PDF drawing"}
ANIMATION_FORMATS = {".gif": "GIF animation", ".pdf": "PDF with a page for each step"}


def check_format(path: Path, formats: Mapping[str, str] = FORMATS) -> str:
    if path.suffix.lower() not in formats:
        *others, last = formats
        choices = f"{', '.join(others)} or {last}" if others else last
        raise PrvizError(f"Cannot tell the format of {path}: end its name with {choices}.")
    return path.suffix.lower()
