import io
import json

import numpy as np
import openpyxl
import pytest

HEADINGS = ["\u200blength", "wid\xadth", "class\u200e"]
LABELS = ["甲", "甲\ufeff", "\u200d甲\u2060", "\ufeff乙", "乙\u200b ", "\u202a乙\u202c"]
ROWS = [[index + 0.5, 7.25 - index, label] for index, label in enumerate(LABELS)]
BODY = "".join(",".join(map(str, row)) + "\n" for row in ROWS)


def saved(save):
    file = io.BytesIO()
    save(file)
    return file.getvalue()


def workbook():
    book = openpyxl.Workbook()
    for row in [HEADINGS, *ROWS]:
        book.active.append(row)
    return saved(book.save)


FORMATS = {
    "csv": ",".join(HEADINGS) + "\n" + BODY,
    "xlsx": workbook(),
    "arff": "@attribute {} real\n@attribute {} real\n@attribute {} {{甲,乙}}\n@data\n".format(*HEADINGS)
    + BODY,
    "orange": "\t".join(HEADINGS) + "\nc\tc\td\n\t\tclass\n" + BODY.replace(",", "\t"),
    "json": json.dumps([dict(zip(HEADINGS, row, strict=True)) for row in ROWS]),
    "npz": saved(lambda file: np.savez(file, **dict(zip(HEADINGS, zip(*ROWS, strict=True), strict=True)))),
}


@pytest.mark.parametrize("name", FORMATS)
def test_names_that_look_the_same_are_the_same(read, name):
    samples = read(FORMATS[name], label="class").samples
    assert samples.features == ("length", "width")
    assert (samples.classes, samples.counts.tolist()) == (("乙", "甲"), [3, 3])


def test_numbers_and_missing_labels(read, rows):
    reading = read("u,v,class\n1.5,2,1\n\ufeff3.5,\u200e-4,1.0\u200b\n5.5,6,?\u200b\n7.5,8,\u200b")
    assert rows(reading) == [(1.5, 2, "1"), (3.5, -4, "1"), (5.5, 6, None), (7.5, 8, None)]


@pytest.mark.parametrize("name", ["👩\u200d🔬", "👩🏽\u200d🔬", "🏳\ufe0f\u200d🌈", "گل\u200cها", "क्\u200dष"])
def test_a_joiner_that_shows_stays(read, name):
    assert read(f"u,v,class\n1.5,2,{name}\n3.5,4,{name}\u200d").samples.classes == (name,)
