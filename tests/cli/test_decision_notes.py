"""The commands say what the window says about empty regions and tied neighbours."""

import json
import shutil
from pathlib import Path

import pytest

NO_REGION = "No part of the figure is decided as C."
TIED = "report tied.csv --classifier knn --at 0 0"


@pytest.fixture(autouse=True)
def _tables(folder):
    shutil.copy(Path(__file__).with_name("no-region.csv"), folder)
    (folder / "tied.csv").write_text("x,y,class\n1,0,A\n0,1,A\n2,0,B\n0,2,B\n-2,0,B\n")


@pytest.mark.parametrize("command", ["plot -o a.png", "plot -o a.svg", "report", "report --json"])
def test_a_class_without_a_region_gets_a_note(prviz, qapp, command):
    status, out, err = prviz(f"{command} no-region.csv --covariance shared")
    assert (status, err.count(f"Note: {NO_REGION}")) == (0, 1)
    if "--json" in command:
        assert any(note.startswith(NO_REGION) for note in json.loads(out)["notes"])

    status, _, err = prviz(f"{command} no-region.csv --covariance shared --priors equal")
    assert status == 0
    assert "No part of the figure" not in err


@pytest.mark.parametrize(
    ("flags", "decision", "posteriors", "said"),
    [
        (
            "-k 3",
            "B",
            [2 / 5, 3 / 5],
            ["(ties: share), A would be decided, with 66.7%.", "Any choice of the 3 nearest gives A."],
        ),
        ("-k 3 --ties share", "A", [2 / 3, 1 / 3], ["(ties: all), B would be decided, with 60.0%."]),
        ("-k 2", "A", [1, 0], []),
    ],
)
def test_json_says_where_the_rule_for_ties_matters(prviz, flags, decision, posteriors, said):
    status, out, err = prviz(f"{TIED} {flags} --json")
    result = json.loads(out)
    assert status == 0
    assert result["at"] == [{"point": [0, 0], "decision": decision, "posteriors": pytest.approx(posteriors)}]
    notes = [note for note in result["notes"] if note.startswith("At (0, 0): ")]
    for note, ending in zip(notes, said, strict=True):
        assert note.endswith(ending)
        assert note in err
