"""No command writes over a file that it reads."""

import os
from pathlib import Path

import pytest

from prviz.cli.main import main
from prviz.files.examples import find_example

TABLE = "x,y,class\n0,0,A\n1,0.5,A\n0.5,1,A\n3,3,B\n4,3.5,B\n3.5,4,B\n"


@pytest.fixture(autouse=True)
def tables(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("train.csv", "test.csv", "table.svg"):
        Path(name).write_text(TABLE)
    Path("labels.csv").write_text("p\np\np\nq\nq\nq\n")


def assert_refused(capsys, *arguments):
    before = {path: path.read_bytes() for path in Path().glob("*.*")}
    status = main(list(arguments))
    assert {path: path.read_bytes() for path in Path().glob("*.*")} == before
    assert status == 2
    assert "uses as input" in capsys.readouterr().err


@pytest.mark.parametrize(
    "command",
    [
        "compare train.csv -o train.csv",
        "compare t*.csv -o test.csv",
        "compare train.csv --test test.csv -o test.csv",
        "compare train.csv --labels labels.csv -o labels.csv",
        "compare train.csv -o missing/../train.csv",
        "plot table.svg -o table.svg",
        "cluster table.svg -o table.svg",
    ],
)
def test_an_input_is_refused_as_the_output(command, capsys):
    assert_refused(capsys, *command.split())


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_a_link_to_an_input_is_refused(link, capsys):
    try:
        link("train.csv", "link.csv")
    except OSError:
        pytest.skip("this user or this disk cannot make links")
    assert_refused(capsys, "compare", "train.csv", "-o", "link.csv")
    assert_refused(capsys, "compare", "link.csv", "-o", str(Path("train.csv").absolute()))


def test_the_disk_decides_whether_case_makes_another_file(capsys):
    if Path("TRAIN.csv").exists():
        assert_refused(capsys, "compare", "train.csv", "-o", "TRAIN.csv")
    else:
        assert main(["compare", "train.csv", "-o", "TRAIN.csv"]) == 0


def test_an_example_is_an_input(capsys):
    assert_refused(capsys, "plot", "--example", "iris", "-o", str(find_example("iris").path))


def test_any_other_file_is_replaced():
    assert main(["compare", "train.csv", "-o", "test.csv"]) == 0
    assert Path("test.csv").read_text(encoding="utf-8") != TABLE
