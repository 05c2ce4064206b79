"""The entry point with no console, for a shortcut. What would have been printed goes in a message box."""

import io
import sys
from contextlib import redirect_stderr, redirect_stdout, suppress

from prviz.cli.main import main
from prviz.render.application import start_qt


def windowed_main() -> int:
    if sys.stdout and sys.stderr:
        return main()
    status, printed, errors = 0, io.StringIO(), io.StringIO()
    with redirect_stdout(printed), redirect_stderr(errors), suppress(SystemExit):  # as after --help
        status = main()
    if text := (errors if status else printed).getvalue():
        start_qt(needs_display=True)
        from prviz.gui.dialogs.messages import show_problem

        show_problem(None, text.removeprefix("prviz: ").strip())
    return status
