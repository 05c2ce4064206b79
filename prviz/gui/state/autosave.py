"""A copy of unsaved work, kept so that it can be offered back after a crash.

Each window holds a lock beside its copy. A copy whose lock can be taken has lost its window.
"""

import secrets
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from prviz.core.basics.errors import PrvizError
from prviz.files.atomic import write_atomically
from prviz.files.project import SUFFIX, Project, save_project
from prviz.gui.appearance.theme import preferences
from prviz.gui.state.session import Session
from prviz.gui.state.worker import Worker

_DELAY_MS = 1000


class Slot:
    """One window's files in the recovery folder."""

    def __init__(self, path: Path) -> None:
        self.path, self._name_path = path, path.with_suffix(".name")
        self._lock = QLockFile(str(path.with_suffix(".lock")))
        self._lock.setStaleLockTime(0)  # only the end of its process frees a lock, never its age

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
        write_atomically(self._name_path, name.encode(errors="replace"))
        save_project(self.path, project)

    def erase(self) -> None:
        for path in (self.path, self._name_path):
            with suppress(OSError):
                path.unlink()


def recovery_folder() -> Path:
    return Path(preferences().fileName()).parent / "recovery"


def orphans() -> Iterator[Slot]:
    """Each comes claimed, so that no other window offers it too."""
    files = [path for suffix in (SUFFIX, ".name", ".lock") for path in recovery_folder().glob(f"*{suffix}")]
    for path in sorted({file.with_suffix(SUFFIX) for file in files}):
        slot = Slot(path)
        if not slot.claim():
            continue
        if path.exists():
            yield slot
        else:  # its window was killed with no copy, and left only a name or a lock
            slot.erase()
            slot.release()


def _new_slot() -> Slot:
    return Slot(recovery_folder() / f"{secrets.token_hex(8)}{SUFFIX}")


class Autosave(QObject):
    def __init__(self, session: Session, project: Callable[[], Project]) -> None:
        super().__init__(session)
        self._session, self._project = session, project
        self._slot = _new_slot()
        self._worker, self._warned = Worker(self), False
        self.timer = QTimer(self, singleShot=True, interval=_DELAY_MS)
        self.timer.timeout.connect(self._save)
        session.saved_changed.connect(self._changed)

    def adopt(self, slot: Slot) -> None:
        """Carry on in a recovered slot, so that the work is never without a copy."""
        self._slot.erase()
        self._slot.release()
        self._slot = slot

    def close(self) -> None:
        self.timer.stop()
        self._worker.close()
        self._slot.erase()
        self._slot.release()

    def leave_copy(self) -> bool:
        """Write the copy now and let go of it, for the next window to offer. False if that fails."""
        self._worker.close()  # an older write must not land after this one
        self._worker = Worker(self)
        if not self._slot.claim():
            return False
        try:
            self._slot.write(self._project(), self._session.name)
        except PrvizError:
            return False
        self._slot.release()
        self._slot = _new_slot()
        return True

    def _changed(self) -> None:
        if not self._session.modified:
            self.timer.stop()
            self._worker.submit(self._slot.erase, lambda _: None)
        elif not self.timer.isActive():
            self.timer.start()

    def _save(self) -> None:
        slot, project, name = self._slot, self._project(), self._session.name
        if slot.claim():
            self._worker.submit(
                lambda: slot.write(project, name), lambda _: None, self._warn, let_finish=True
            )
        else:
            self._warn(f"Cannot write in {slot.path.parent}.")

    def _warn(self, message: str) -> None:
        if not self._warned:
            self._warned = True
            self._session.message.emit(f"Autosave is not working, so save often. {message}")
