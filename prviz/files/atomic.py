"""Writing a file so that a failure leaves the old one whole."""

import errno
import os
import shutil
from contextlib import suppress
from pathlib import Path

from prviz.core.basics.errors import PrvizError
from prviz.core.basics.progress import checkpoint
from prviz.files.drafts import new_draft, remove_abandoned_drafts


def write_atomically(path: Path, content: bytes) -> None:
    # Resolving writes through a symbolic link instead of replacing it.
    target = Path(os.path.realpath(path))
    draft = new_draft(target.parent)
    try:
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise OSError(errno.EACCES, "it is read-only" if target.is_file() else "it is not a plain file")
        remove_abandoned_drafts(target.parent)
        with draft.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        checkpoint()
        try:
            draft.replace(target)
        except PermissionError as error:
            raise PrvizError(
                f"Cannot replace {path}: {error.strerror}. If it is open in another program, such as Excel, "
                "close it there and try again. Or choose another name."
            ) from None
    except OSError as error:
        cause = "its folder does not exist" if error.errno == errno.ENOENT else error.strerror
        raise PrvizError(f"Cannot write {path}: {cause}. Choose another place or name.") from None
    finally:
        with suppress(OSError):
            draft.unlink()
