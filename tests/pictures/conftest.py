from functools import partial

import pytest

from tests.outside import drawing_of, open_in_window, write_project


@pytest.fixture
def project(qapp, tmp_path):
    """Writes a project of points, their classes' names, layers, and any other fields of the file."""
    return partial(write_project, tmp_path)


@pytest.fixture
def draw(project):
    """Exports such a project, and reads the picture."""
    return lambda *samples, **fields: drawing_of(project(*samples, **fields))


@pytest.fixture
def show(project, user):
    """Opens such a project in the window."""
    return lambda *samples, **fields: open_in_window(user, project(*samples, **fields))
