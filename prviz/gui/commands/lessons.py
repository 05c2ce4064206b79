"""Going through the lessons of a course, or of a folder."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from prviz.core.basics.progress import part_of_task
from prviz.core.basics.wording import counted
from prviz.document.analysis import analyse, evaluate_for_rings
from prviz.document.figure_settings import FigureSettings
from prviz.figures.formats import check_format
from prviz.files.atomic import write_atomically
from prviz.files.examples import Example, chapter_in, list_examples
from prviz.files.project import Project, open_project
from prviz.gui.commands.files import FileCommands, read_project
from prviz.gui.dialogs.gallery import Gallery
from prviz.gui.dialogs.messages import choose_folder, choose_target
from prviz.gui.dialogs.waiting import wait_for
from prviz.gui.workspace import Workspace
from prviz.plot.handout import Entry, handout_as_pdf
from prviz.scenes.exported import exported_canvas, exported_chart
from prviz.scenes.framing import home_view
from prviz.scenes.page_charts import page_blocks, page_chart, page_marks


class LessonCommands(QObject):
    changed = Signal()

    def __init__(self, workspace: Workspace, files: FileCommands) -> None:
        super().__init__(workspace)
        self._workspace, self._session, self._files = workspace, workspace.session, files
        self._course: Sequence[Example] = ()
        self._position, self._is_own = 0, False

    @property
    def lesson(self) -> Example | None:
        return self._course[self._position] if self._session.is_lesson else None

    @property
    def chapter(self) -> list[Example]:
        return [each for each in self._course if self.lesson and each.chapter == self.lesson.chapter]

    def why_not(self, step: int = 0) -> str:
        """Why there is no lesson so many steps on."""
        if self.lesson is None:
            return "Open a lesson first"
        if 0 <= self._position + step < len(self._course):
            return ""
        return "This is the last lesson" if step > 0 else "This is the first lesson"

    def browse(self) -> None:
        gallery = Gallery(self._workspace)
        example = gallery.chosen if gallery.exec() else None
        gallery.deleteLater()
        if example:
            self.open_example(example)

    def open_example(self, example: Example) -> None:
        if self._files.may_discard():
            course = list_examples()
            self._open(course, course.index(example), is_own=False)

    def open_folder(self, folder: Path | None = None) -> None:
        if folder := folder or choose_folder(self._workspace, "Open a Folder as a Chapter"):
            course = chapter_in(folder)
            if self._files.may_discard():
                self._open(course, 0, is_own=True)

    def go(self, step: int) -> None:
        if not self._files.may_discard():
            return
        self._position += step  # even if it cannot be opened, so that the next one can
        self.changed.emit()
        self._open(self._course, self._position, self._is_own)

    def reset(self) -> None:
        """It can be undone."""
        project, _ = wait_for(
            self._workspace, "Reading…", partial(read_project, self._course[self._position].path)
        )
        self._session.apply("Reset", lambda _: project.document)
        self._workspace.canvas.look_at(project.view or home_view(project.document))
        self._workspace.set_up(project)

    def export_handout(self) -> None:
        chapter = self.chapter
        if path := choose_target(
            self._workspace, "Export Handout", f"{chapter[0].chapter}.pdf", "PDF handout"
        ):
            wait_for(self._workspace, f"Writing {path.name}…", partial(_write_handout, chapter, path))
            self._session.message.emit(f"Saved {counted(len(chapter), 'lesson')} in {path.name}.")

    def _open(self, course: Sequence[Example], position: int, is_own: bool) -> None:
        lesson = course[position]
        project, version = wait_for(self._workspace, "Reading…", partial(read_project, lesson.path))
        self._course, self._position, self._is_own = course, position, is_own
        if is_own:
            self._files.show_file(project, version)
        else:
            self._workspace.show_project(project, lesson.name)
        self._session.is_lesson = True
        self.changed.emit()


def _write_handout(chapter: Sequence[Example], path: Path) -> None:
    def entries() -> Iterator[Entry]:
        for index, lesson in enumerate(chapter):
            with part_of_task(index, len(chapter)):
                yield _entry(lesson, open_project(lesson.path))

    check_format(path, {".pdf": ""})
    write_atomically(path, handout_as_pdf(chapter[0].chapter, entries()))


def _entry(lesson: Example, project: Project) -> Entry:
    analysis = analyse(project.document)
    evaluate_for_rings(analysis)
    settings = FigureSettings("paper", query_point=project.tab == "explain")
    page, shows, part = project.tab, project.staging.shows, project.staging.part
    figures = [exported_canvas(analysis, settings, project.view, page_marks(analysis, page))]
    if shows != "canvas" and (chart := page_chart(analysis, page, part)):
        figures = [*(figures if shows == "both" else []), exported_chart(chart, settings)]
    title, _, text = project.document.notes.partition("\n")
    return Entry(
        title or lesson.name, text, figures, page_blocks(analysis, page, part) if shows != "canvas" else []
    )
