"""The hidden files that saves are written to, and the removal of those that a killed process left.

A draft's name holds its machine and its process, so another process can tell whether that save still runs.
"""

import ctypes
import os
import platform
import re
import secrets
import sys
import time
import zlib
from contextlib import suppress
from pathlib import Path

# Windows and its Linux subsystem share a host name and folders, but not process numbers.
_MACHINE = f"{zlib.crc32(ascii((platform.node(), sys.platform)).encode()):08x}"
# Release 1.0 named no owner.
_NAME = re.compile(r"\.prviz-((?P<machine>[0-9a-f]{8})-(?P<process>[0-9]{1,9})-)?[0-9a-f]{12}\.tmp")
_LONGEST_SAVE_SECONDS = 24 * 60 * 60


def new_draft(folder: Path) -> Path:
    return folder / f".prviz-{_MACHINE}-{os.getpid()}-{secrets.token_hex(6)}.tmp"


def remove_abandoned_drafts(folder: Path) -> None:
    for path in folder.glob(".prviz-*.tmp"):
        with suppress(OSError):  # it has gone already, or is another user's
            if _is_abandoned(path):
                path.unlink()


def _is_abandoned(path: Path) -> bool:
    name = _NAME.fullmatch(path.name)
    if name is None or path.is_symlink():
        return False
    if name["machine"] == _MACHINE:
        return not _is_running(int(name["process"]))
    # A process on another machine cannot be seen, so only age tells.
    return time.time() - path.stat().st_mtime > _LONGEST_SAVE_SECONDS


def _is_running(process: int) -> bool:
    """Raises OSError where the system will not say."""
    if sys.platform == "win32":
        synchronize, no_such_process, ended = 0x100000, 87, 0
        kernel = ctypes.WinDLL("kernel32", use_last_error=True)
        handle = kernel.OpenProcess(synchronize, False, process)
        if not handle:
            return ctypes.get_last_error() != no_such_process
        state: int = kernel.WaitForSingleObject(handle, 0)
        kernel.CloseHandle(handle)
        return state != ended
    try:
        os.kill(process, 0)  # signal 0 only asks
    except ProcessLookupError:
        return False
    return True
