import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint
from PySide6.QtWidgets import QApplication, QComboBox
from scipy.io import savemat

from prviz.files.tables import load_files
from prviz.gui.dialogs.importing.dialog import ImportDialog
from tests.user import PLAIN, SHIFT

TABLE = """sex,a,b,c,is_train,bought
F,5.9,2.3,1.5,1,1
M,3.7,4.1,2.5,1,0
F,4.7,4.0,,1,0
M,4.6,3.7,0.5,0,0
F,4.2,2.5,3.5,1,1
M,2.9,4.5,4.5,0,1
"""


@pytest.fixture
def importing(user):
    """Opens the dialog on a file. It is modal, but does not block the test."""
    dialogs = []

    def importing(content):
        path = user.folder / "table"
        if isinstance(content, dict):
            savemat(path, content, appendmat=False)
        else:
            path.write_text(content)

        def load(sheet, encoding):
            return load_files([path], sheet=sheet, encoding=encoding)

        dialog = ImportDialog(user.window, load(None, None), load, can_append=True)
        dialogs.append(dialog)
        user._busy_dialogs.append(dialog)
        dialog.setModal(True)
        dialog.resize(940, 500)
        dialog.show()
        user.settle()
        return dialog

    yield importing
    for dialog in dialogs:
        dialog.reject()
        dialog.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def test_a_doubtful_label_is_shown_and_changed(user, importing):
    dialog = importing(TABLE)
    assert "“bought” instead of “sex”" in dialog.doubt.text()
    assert not any("--label" in note for note in dialog.reading.samples.notes)
    user.choose("Role of bought", "Label")
    samples = dialog.reading.samples
    assert (samples.features, samples.labels.tolist()) == (("a", "b"), [1, 0, 0, 0, 1, 1])
    assert user.find("Role of sex").currentText() == "Ignored"
    assert dialog.doubt.isHidden()
    assert (dialog.width(), dialog.height()) == (940, 500)


def test_features_axes_and_gaps(user, importing):
    dialog = importing(TABLE)
    user.choose("x", "b")
    assert (dialog.reading.samples.features, dialog.reading.samples.drawn) == (("a", "b", "bought"), (1, 0))
    user.choose("Role of bought", "Ignored")
    user.click("Skip rows with gaps")
    assert (dialog.reading.samples.features, len(dialog.reading.samples)) == (("a", "b", "c"), 5)
    user.choose("Role of b", "Ignored")
    user.choose("Role of c", "Ignored")
    assert dialog.reading.samples.points.T.tolist() == [[5.9, 3.7, 4.7, 4.6, 4.2, 2.9]]
    assert [name for _, name in dialog.chart.view.figure.plots[0].y_ticks] == ["F", "M"]
    user.choose("Role of a", "Ignored")
    assert dialog.reading is None
    assert not dialog.replace.isEnabled()


def test_a_split(user, importing):
    dialog = importing(TABLE)
    assert dialog.reading.test is None
    user.choose("Role of is_train", "Split")
    assert (len(dialog.reading.samples), dialog.reading.test.points[:, 0].tolist()) == (4, [4.6, 2.9])
    user.choose("Test rows", "1")
    assert dialog.reading.samples.points[:, 0].tolist() == [4.6, 2.9]


def test_a_thousand_columns(user, importing):
    values = np.random.default_rng(0).normal(size=(30, 1000)).round(2)
    dialog = importing("\n".join(",".join(map(str, row)) for row in values))
    header = dialog.table.horizontalHeader()
    for index, modifiers in ((1, PLAIN), (4, SHIFT)):
        place = QPoint(header.sectionViewportPosition(index) + 20, header.height() - 6)
        user.mouse("Click", header, place, modifiers=modifiers)
    user.choose("Role of column 3", "Ignored")
    dialog.table.horizontalScrollBar().setValue(10**9)
    user.settle()
    user.choose("Role of column 1000", "Ignored")
    assert dialog.reading.samples.points.tolist() == values[:, [0, *range(5, 999)]].tolist()
    assert len(dialog.table.findChildren(QComboBox)) < 40


def test_transposing_and_blocks(user, importing):
    dialog = importing("1.5 2.5 3.5 4.5 5.5\n6 7 8.5 9 1\n")
    user.click("More")
    user.click("Samples are columns")
    assert dialog.reading.samples.points[:, 1].tolist() == [6, 7, 8.5, 9, 1]
    user.fill("Class sizes", "2, 2")
    assert dialog.reading is None
    assert "add up to 4 rows" in dialog.chart.message.text()
    user.fill("Class sizes", "2, 3")
    user.choose("x", "column 2")
    assert dialog.isVisible()
    assert (dialog.reading.samples.labels.tolist(), dialog.reading.samples.drawn) == ([0, 0, 1, 1, 1], (1, 0))


def test_a_label_file(user, importing):
    dialog = importing("1.5 2.5\n3.5 4.5\n5.5 6\n")
    (user.folder / "y.txt").write_text("b\na\nb\n")
    user.click("More")
    user.expect(user.picks(user.folder / "y.txt"))
    user.click("Label file")
    assert dialog.reading.samples.labels.tolist() == [1, 0, 1]
    user.click("Stop using the label file")
    assert dialog.reading.samples.classes == ()


def test_roles_of_variables(user, importing):
    a, b, c = (np.random.default_rng(count).normal(size=(count, 2)) for count in (6, 7, 8))
    dialog = importing({"a": a, "b": b, "c": c, "y": [1, 2, 2, 1, 1, 2]})
    assert dialog.reading.samples.points.tolist() == a.tolist()
    user.choose("Role of variable b", "A class, for training")
    user.choose("Role of variable a", "A class, for training")
    user.choose("Role of variable c", "Test samples of b")
    user.choose("x", "column 2")
    reading = dialog.reading
    assert (reading.samples.classes, reading.samples.counts.tolist()) == (("a", "b"), [6, 7])
    assert (reading.test.points.tolist(), reading.test.counts.tolist()) == (c.tolist(), [0, 8])
    user.choose("Sheet or variable", "c")
    assert (dialog.reading.samples.points.tolist(), dialog.reading.test) == (c.tolist(), None)
