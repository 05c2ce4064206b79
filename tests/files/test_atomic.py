import errno
import os
import subprocess
import sys
from pathlib import Path

import pytest

from prviz import PrvizError
from prviz.core.basics.progress import Cancelled, Task
from prviz.files.atomic import write_atomically

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX links and permissions")

STALLED_SAVE = """
import os, sys
from pathlib import Path
from prviz.files.atomic import write_atomically
os.fsync = lambda _: (print("writing", flush=True), sys.stdin.read())
write_atomically(Path(sys.argv[1]), b"stalled")
"""


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "模式 识别" / "my work 作业.prviz"
    path.parent.mkdir()
    path.write_bytes(b"old")
    return path


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_a_file_is_replaced_and_no_temporary_file_is_left(old):
    write_atomically(old, b"new")
    assert contents(old.parent) == {old.name: b"new"}


# Permissions do not stop root, whom CI runs as, so the failures are injected.
@pytest.mark.parametrize(("call", "code"), [("fsync", errno.ENOSPC), ("replace", errno.EACCES)])
def test_a_failed_write_leaves_the_old_file_whole(old, monkeypatch, call, code):
    def fail(*_):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr(os, call, fail)
    with pytest.raises(PrvizError, match=os.strerror(code)):
        write_atomically(old, b"new")
    assert contents(old.parent) == {old.name: b"old"}


def test_a_read_only_file_is_not_replaced(old, monkeypatch):
    monkeypatch.setattr(os, "access", lambda *_: False)
    with pytest.raises(PrvizError, match="read-only"):
        write_atomically(old, b"new")
    assert contents(old.parent) == {old.name: b"old"}


def test_a_cancelled_write_leaves_the_old_file_whole(old):
    task = Task()
    with pytest.raises(Cancelled):
        task.run(lambda: (task.cancel(), write_atomically(old, b"new")))
    assert contents(old.parent) == {old.name: b"old"}


def test_a_wrong_place_is_named(old):
    with pytest.raises(PrvizError, match="folder does not exist"):
        write_atomically(old.parent / "missing" / "a.png", b"new")
    with pytest.raises(PrvizError, match="not a plain file"):
        write_atomically(old.parent, b"new")
    with pytest.raises(PrvizError, match="Cannot write"):
        write_atomically(old.with_name("a" * 300), b"new")
    assert contents(old.parent) == {old.name: b"old"}


@posix_only
def test_a_link_and_the_permissions_survive(old, tmp_path):
    old.chmod(0o640)
    link = tmp_path / "link.prviz"
    link.symlink_to(old)
    write_atomically(link, b"new")
    assert (link.is_symlink(), old.read_bytes(), old.stat().st_mode & 0o777) == (True, b"new", 0o640)


def test_a_temporary_file_is_removed_once_its_process_is_killed_and_not_before(old):
    command, pipe = [sys.executable, "-c", STALLED_SAVE, old], subprocess.PIPE
    with subprocess.Popen(command, cwd=Path(__file__).parents[2], stdin=pipe, stdout=pipe) as other:
        other.stdout.readline()
        [temporary] = old.parent.glob(".*")
        os.utime(temporary, (0, 0))
        write_atomically(old, b"new")
        assert temporary.exists()
        other.kill()
        other.stdout.read()
    write_atomically(old, b"newer")
    assert contents(old.parent) == {old.name: b"newer"}


def test_a_temporary_file_whose_process_cannot_be_seen_is_removed_only_when_old(old):
    temporary = old.with_name(".prviz-00000000-999999999-0123456789ab.tmp")
    temporary.write_bytes(b"half")
    write_atomically(old, b"new")
    assert temporary.exists()
    os.utime(temporary, (0, 0))
    write_atomically(old, b"new")
    assert not temporary.exists()


@pytest.mark.parametrize("name", [".prviz-notes.tmp", ".prviz-0123456789ab.tmp.bak", "0123456789ab.tmp"])
def test_a_file_that_only_looks_like_a_temporary_file_is_kept(old, name):
    other = old.with_name(name)
    other.write_bytes(b"mine")
    os.utime(other, (0, 0))
    write_atomically(old, b"new")
    assert other.exists()
