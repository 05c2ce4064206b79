import json

import pandas as pd
import pytest

from prviz.core.basics.checks import PrvizError

POINTS = [[1.234, 2], [0.5, -4], [5, 6.25], [7, 8.5], [9.5, 1], [2, 3.5]]
KINDS = list("aaabbb")
FRAME = pd.DataFrame(POINTS, columns=["u", "v"]).assign(kind=KINDS)
RECORDS = FRAME.to_dict("records")
BARE = FRAME[["u", "v"]].to_dict("records")
SHAPES = {
    **{
        orient: FRAME.to_json(orient=orient)
        for orient in ("records", "columns", "index", "split", "table", "values")
    },
    "lines": FRAME.to_json(orient="records", lines=True),
    "named rows": FRAME.set_axis(list("pqrstw")).to_json(),
    "indented": json.dumps(RECORDS, indent=4),
    "fenced": f"```json\n// leaves\n{json.dumps(RECORDS)}\n```\n",
    "wrapped": json.dumps({"title": "Leaves", "sites": [{"id": 1}], "samples": RECORDS}),
    "lists": json.dumps(FRAME.to_dict("list")),
    "matrix and labels": json.dumps({"data": POINTS, "target": KINDS, "feature_names": ["u", "v"]}),
    "a matrix for each class": json.dumps({"a": POINTS[:3], "b": POINTS[3:]}),
    "records for each class": json.dumps({"a": BARE[:3], "b": BARE[3:]}),
    "nested": json.dumps([{"features": p, "label": kind} for p, kind in zip(POINTS, KINDS, strict=True)]),
    "pairs": json.dumps(list(zip(POINTS, KINDS, strict=True))),
    "rows under a header": json.dumps([list(FRAME), *FRAME.to_numpy().tolist()]),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_shapes(read, shape):
    samples = read(SHAPES[shape]).samples
    assert samples.points.tolist() == POINTS
    assert (samples.classes, samples.labels.tolist()) == (("a", "b"), [0, 0, 0, 1, 1, 1])


def test_fields_are_matched_by_name_and_may_be_missing(read, rows, notes):
    records = [
        *RECORDS,
        {"kind": "a", "v": 1, "u": 2},
        {"u": 3, "v": 4},
        {"u": None, "v": 5},
        {"u": float("nan")},
    ]
    reading = read(json.dumps(records))
    assert reading.samples.features == ("u", "v")
    assert rows(reading)[6:] == [(2, 1, "a"), (3, 4, None)]
    assert "record 9 (no value for “u”)" in notes(reading)


def test_test_records_stay_apart(read):
    reading = read(json.dumps({"train": RECORDS[1:], "test": RECORDS[:1]}), split="list")
    assert (reading.samples.points.tolist(), reading.test.points.tolist()) == (POINTS[1:], POINTS[:1])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('[{"u": 1, "v": 2},\n {"u": 3 "v": 4}]', "not valid JSON at line 2, column 10"),
        ('{"X": [[1, 2], [3]], "y": [0, 1]}', "“X” is not a list of equally long rows"),
        ('{"title": "Leaves"}', "no matrix"),
        ("[" * 500_000, "no table"),
    ],
    ids=["broken", "ragged", "no numbers", "deep"],
)
def test_refusals(read, content, message):
    with pytest.raises(PrvizError, match=message):
        read(content)
