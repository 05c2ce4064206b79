import shlex
from typing import NamedTuple

import pytest

from prviz.cli.main import main

TABLES = {
    "train.csv": "u,v,kind\n2,6,A\n3,4,A\n3,8,A\n4,6,A\n1,-2,B\n3,0,B\n3,-4,B\n5,-2,B\n7,NA,B\n",
    "test.csv": "kind,v,u\nB,5,3\nB,-3,3\nB,-1,2\nA,7,3\n",
    "bare.txt": "0 0\n0 1\n9 0\n9 1\n9 2\n",
}


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The working folder, with the tables in it."""
    for name, text in TABLES.items():
        (tmp_path / name).write_text(text)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def prviz(folder, capsys):
    """Runs a command line, split as a shell would."""

    def run(line):
        try:
            status = main(shlex.split(line))
        except SystemExit as stop:
            status = stop.code
        return Outcome(status, *capsys.readouterr())

    return run
