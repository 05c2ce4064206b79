"""A copy of unsaved work, kept so that it can be offered back after a crash.

A window has a copy for each unsaved project or lesson, and holds a lock beside it.
A copy whose lock can be taken has lost its window.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from prviz.core.basics.checks import PrvizError
from prviz.files.atomic import write_atomically
from prviz.files.project import SUFFIX, Project, save_project
from prviz.gui.appearance import preferences
from prviz.gui.state.session import OpenProject, Session
from prviz.gui.state.worker import Worker

_DELAY_MS = 1000


class RecoveryCopy:
    """One project's files in the recovery folder."""

    def __init__(self, path: Path) -> None:
        self.path, self._name_path = path, path.with_suffix(".name")
        self._lock = QLockFile(str(path.with_suffix(".lock")))
        self._lock.setStaleLockTime(0)  # only the end of its process frees a lock, never its age
        self._written: Project | None = None

    @property
    def name(self) -> str:
        with suppress(OSError, UnicodeError):
            return self._name_path.read_text(encoding="utf-8")
        return "Untitled"

    def claim(self) -> bool:
        with suppress(OSError):  # then the lock fails too
            self.path.parent.mkdir(parents=True, exist_ok=True)
        return self._lock.isLocked() or self._lock.tryLock(0)

    def release(self) -> None:
        self._lock.unlock()

    def write(self, project: Project, name: str) -> None:
        if not self.claim():
            raise PrvizError(f"Cannot write in {self.path.parent}.")
        if project is not self._written:  # a lesson out of view is written only once
            write_atomically(self._name_path, name.encode(errors="replace"))
            save_project(self.path, project)
            self._written = project

    def erase(self) -> None:
        self._written = None
        for path in (self.path, self._name_path):
            with suppress(OSError):
                path.unlink()
        self.release()


def recovery_folder() -> Path:
    return Path(preferences().fileName()).parent / "recovery"


def orphans() -> Iterator[RecoveryCopy]:
    """Each comes claimed, so that no other window offers it too."""
    files = [path for suffix in (SUFFIX, ".name", ".lock") for path in recovery_folder().glob(f"*{suffix}")]
    for path in sorted({file.with_suffix(SUFFIX) for file in files}):
        copy = RecoveryCopy(path)
        if not copy.claim():
            continue
        if path.exists():
            yield copy
        else:  # its window was killed with no copy, and left only a name or a lock
            copy.erase()


class Autosave(QObject):
    def __init__(self, session: Session, project: Callable[[OpenProject], Project]) -> None:
        super().__init__(session)
        self._session, self._project = session, project
        self._copies: dict[str, RecoveryCopy] = {}
        """By the key of their project."""
        self._unsaved: set[str] = set()
        self._worker, self._warned = Worker(self), False
        self.timer = QTimer(self, singleShot=True, interval=_DELAY_MS)
        self.timer.timeout.connect(self._save)
        session.saved_changed.connect(self._changed)

    def adopt(self, copy: RecoveryCopy) -> None:
        """The project in view keeps the copy that it was recovered from, so that it is never without one."""
        self._copies[self._session.opened.key] = copy

    def close(self) -> None:
        self.timer.stop()
        self._worker.close()
        for copy in self._copies.values():
            copy.erase()

    def leave_copies(self) -> bool:
        """Write the copies now and let go of them, for the next window to offer. False if that fails."""
        self._worker.close()  # an older write must not land after this one
        self._worker = Worker(self)
        try:
            self._plan()()
        except PrvizError:
            return False
        for opened in self._session.unsaved:
            self._copies.pop(opened.key).release()
        return True

    def _changed(self) -> None:
        before, self._unsaved = self._unsaved, {opened.key for opened in self._session.unsaved}
        if before - self._unsaved:
            self._save()  # work that was saved or given up must not be offered back
        elif self._unsaved and not self.timer.isActive():
            self.timer.start()

    def _save(self) -> None:
        self._worker.submit(self._plan(), lambda _: None, self._warn, let_finish=True)

    def _plan(self) -> Callable[[], None]:
        """The work that brings every copy up to date, since a worker may skip all but its newest request."""
        wanted = {each.key: (self._project(each), each.name) for each in self._session.unsaved}
        for key in wanted:
            self._copies.setdefault(key, RecoveryCopy(recovery_folder() / f"{key}{SUFFIX}"))
        return partial(_update, [(copy, wanted.get(key)) for key, copy in self._copies.items()])

    def _warn(self, message: str) -> None:
        if not self._warned:
            self._warned = True
            self._session.message.emit(f"Autosave is not working, so save often. {message}")


def _update(copies: Sequence[tuple[RecoveryCopy, tuple[Project, str] | None]]) -> None:
    """One copy that cannot be written does not stop the others."""
    problems = []
    for copy, content in copies:
        try:
            if content:
                copy.write(*content)
            else:
                copy.erase()
        except PrvizError as error:
            problems.append(error)
    if problems:
        raise problems[0]
