import pytest

from prviz.files.tables import Recipe, read_tables


@pytest.fixture
def write(tmp_path):
    def write(content, name="table.csv"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def read(write):
    return lambda content, **choices: read_tables([write(content)], Recipe(**choices))


@pytest.fixture
def rows():
    """A reading as (x, y, class name or None) for each sample."""

    def rows(reading):
        samples = reading.samples
        names = [*samples.classes, None]
        return [(x, y, names[i]) for (x, y), i in zip(samples.points.tolist(), samples.labels, strict=True)]

    return rows


@pytest.fixture
def notes():
    return lambda reading: "\n".join(reading.samples.notes)
