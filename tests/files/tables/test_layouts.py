"""Tables laid out as real ones are, with invented values: what is taken, and what is named as runner-up."""

import numpy as np
import pytest

ROWS = 90


def column(kind, random):
    """`3..8` is whole numbers, `a/b` is one of these, and a `?` after either leaves most cells empty."""
    if kind.endswith("?"):
        return np.where(random.random(ROWS) < 0.8, "", column(kind[:-1], random).astype(str))
    if ".." in kind:
        low, high = map(int, kind.split(".."))
        return random.integers(low, high + 1, ROWS)
    if "/" in kind:
        return random.choice(kind.split("/"), ROWS)
    return {
        "real": random.normal(5, 2, ROWS).round(2),
        "count": np.arange(ROWS) + 1,
        "recount": np.arange(ROWS) % 30 + 1,
        "blocks": 101 + np.arange(ROWS) // 6,
        "serial": 1000 + random.choice(9000, ROWS, replace=False),
        "rising": 100 + np.cumsum(random.integers(1, 5, ROWS)),
        "name": np.array([f"n{row}" for row in range(ROWS)]),
        "date": random.choice([f"2020-05-{day}" for day in range(10, 16)], ROWS),
        "town": random.choice([f"town {letter}" for letter in "abcdefghijklmn"], ROWS),
    }[kind]


def table(layout, seed):
    """From columns such as `age=18..70`. Without headings, it has no header."""
    random, columns = np.random.default_rng(seed), [each.rpartition("=") for each in layout.split()]
    header = ",".join(heading.replace("~", " ") for heading, _, _ in columns)
    rows = zip(*(column(kind, random) for _, _, kind in columns), strict=True)
    return "\n".join([header, *(",".join(map(str, row)) for row in rows)])


# The layout; the positions of x, y and the label; and words of the doubt, or None if there must be none.
LAYOUTS = {
    "specimens": ("Specimen~No=serial len=real wid=real kind=a/b/c", (2, 3, 4), None),
    "catalogue": ("Museum~number=serial kind=0/1 len=real wid=real", (3, 4, 2), None),
    "tags that rise": ("Tag=rising len=real wid=real kind=1/2", (2, 3, 4), None),
    "tags in no order": (
        "Tag=serial len=real wid=real mass=real kind=a/b",
        (1, 2, 5),
        "“wid” could be drawn",
    ),
    "a count called number": ("Seed~number=5..60 mass=real kind=a/b", (1, 2, 3), None),
    "a measured index": ("index=real NO=real len=real kind=a/b", (1, 2, 4), None),
    "trials of each subject": ("subject=a/b/c trial=recount f1=real f2=real", (3, 4, 1), None),
    "class number after a name": ("name=name kind=1..3 len=real wid=real", (3, 4, 2), None),
    "survey": (
        "no=count male=0/1 home=town cm=real kg=real hobby=p/q/r/s dorm=0/1 jump=real",
        (4, 5, 2),
        "“dorm”",
    ),
    "remarks last": ("len=real wid=real ill=0/1 remark=late/redo?", (1, 2, 3), "“remark”"),
    "a rare measurement last": ("cm=real kg=real sex=0/1 span=230/240/250/260?", (1, 2, 3), None),
    "a rare measurement first": ("span=real? cm=real kg=real sex=0/1", (2, 3, 4), None),
    "few rows labelled": ("len=real wid=real kind=0/1?", (1, 2, 3), "no label"),
    "dates first": ("day=date temp=real wind=real rain=0/1", (2, 3, 4), "“day”"),
    "patients": (
        "age=29..77 sex=0/1 pain=0..3 bp=94..200 sugar=0/1 st=real vessels=0..3 ill=0/1",
        (1, 3, 8),
        None,
    ),
    "history in words": (
        "row.names=count bp=100..200 ldl=real history=no/yes chd=0/1",
        (2, 3, 5),
        "“history”",
    ),
    "pregnancies first": ("0..12 60..199 real real 21..70 0/1", (1, 2, 6), "column 1"),
    "cultivar first": ("1..3 real real 70..160 real 280..1680", (2, 3, 1), None),
    "quality last": ("acid=real sugar=real alcohol=real quality=3..8", (1, 2, 4), None),
    "grades of 2 and 4": ("1000025..1400000 " + "1..10 " * 9 + "2/4", (2, 3, 11), "column 2"),
    "letters first": ("A/B/C/D/E/F/G/H " + "0..15 " * 16, (2, 3, 1), "column 17"),
    "pixels": ("0..0 0/1 " + "0..16 " * 20 + "0..9", (3, 4, 23), None),
    "a digit before its pixels": ("0..9 " + "0..255 " * 30, (2, 3, 1), None),
    "ages, and no label": ("cm=real kg=real age=18..45", (1, 2, None), "“age” could be"),
    "years in the middle": ("cm=real year=2015..2021 kg=real", (1, 2, None), "“year” could be"),
    "children, or a label": ("income=real children=0..4 rent=real", (1, 3, 2), "no label"),
    "a batch after the names": ("len=real wid=real kind=a/b/c batch=1..6", (1, 2, 3), "“batch”"),
    "shoe sizes, and no label": ("150..195 45..90 37..44", (1, 2, 3), "no label"),
    "large codes in blocks": ("real real blocks", (1, 2, 3), "no label"),
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_what_is_taken_and_what_is_doubted(read, name):
    layout, positions, doubt = LAYOUTS[name]
    for seed in range(3):
        reading = read(table(layout, seed))
        places = [*reading.layout.features, reading.layout.label]
        assert tuple(place and place.position for place in places) == positions
        assert doubt in reading.doubt if doubt else not reading.doubt
        assert not (doubt and reading.plain)
