"""Draws in another process, for a thread that may not use Qt. Importing this loads no Qt."""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable

from prviz.core.basics.errors import PrvizError

_REFUSED = 3


def call_in_new_process(draw: Callable[[], None]) -> None:
    """multiprocessing would not do, since it runs the caller's script again."""
    # Unlike pickle, it sends whole any class that the script defines, since the child cannot import that.
    import cloudpickle

    try:
        pickled = cloudpickle.dumps(draw)
    except Exception as error:
        raise PrvizError(
            f"This model cannot be sent to the process that draws for this thread ({error}). "
            "Export from the main thread."
        ) from error
    child = subprocess.run(
        [sys.executable, "-P", "-c", f"from {__name__} import _serve; _serve()"],
        input=pickled,
        capture_output=True,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
    )
    if child.returncode == _REFUSED:
        raise PrvizError(child.stdout.decode())
    if child.returncode:
        cause = child.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise PrvizError(
            f"The process that draws for this thread stopped with status {child.returncode} ({cause}). "
            "Export from the main thread."
        )


def _serve() -> None:
    try:
        pickle.load(sys.stdin.buffer)()
    except PrvizError as error:
        sys.stdout.buffer.write(str(error).encode(errors="replace"))
        sys.exit(_REFUSED)
