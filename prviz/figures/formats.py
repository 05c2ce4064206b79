"""The kinds of file that a figure can become."""

from pathlib import Path

from prviz.core.basics.errors import PrvizError

FORMATS = {".png": "PNG picture", ".svg": "SVG drawing", ".pdf": "PDF drawing"}


def check_format(path: Path) -> str:
    if path.suffix.lower() not in FORMATS:
        raise PrvizError(f"Cannot tell the format of {path}: end its name with .png, .svg or .pdf.")
    return path.suffix.lower()
