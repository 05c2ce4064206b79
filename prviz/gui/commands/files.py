"""Opening, importing, saving and exporting."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from prviz.core.basics.errors import PrvizError
from prviz.core.basics.wording import counted, name_list
from prviz.core.data.samples import match_classes
from prviz.document.analysis import Analysis, analyse, evaluate_for_rings
from prviz.document.class_edits import replace_samples
from prviz.document.document import Document, blank_document
from prviz.document.figure_settings import FigureSettings, Size
from prviz.document.sample_edits import append_samples, matching_features
from prviz.figures.figure import Figure
from prviz.files.atomic import write_atomically
from prviz.files.project import (
    SUFFIX,
    Project,
    is_project,
    open_project,
    read_test_samples,
    save_project,
)
from prviz.files.project.columns import with_reading
from prviz.files.tables import SUFFIXES, Reading, Recipe, Source, extract, load_files, samples_as_csv
from prviz.files.versions import FileVersion, changed_since, version_of
from prviz.gui.appearance.theme import preferences
from prviz.gui.dialogs.export import ExportDialog, copy_figure, export_size, remembered_settings
from prviz.gui.dialogs.export_subject import Subject, canvas_subject, chart_subject
from prviz.gui.dialogs.importing import ImportDialog, Loader
from prviz.gui.dialogs.messages import Answer, Role, ask, choose_files, choose_target, guarded
from prviz.gui.dialogs.waiting import wait_for
from prviz.gui.workspace import Workspace
from prviz.scenes.canvas import TabMarks

_FILTERS = f"Projects and tables ({' '.join(f'*{each}' for each in (SUFFIX, *SUFFIXES))});;All files (*)"
_MOST_RECENT = 10
_SAVE = Answer("Save", Role.AcceptRole)
_SAVE_AS = Answer("Save As…", Role.AcceptRole)
_DISCARD = Answer("Don't Save", Role.DestructiveRole)
_OVERWRITE = Answer("Overwrite", Role.DestructiveRole)
_CANCEL = Answer("Cancel", Role.RejectRole)


def recent_files() -> list[Path]:
    names = preferences().value("recent", [], type=list)
    return [Path(name) for name in names] if isinstance(names, list) else []


def _remember(path: Path) -> None:
    paths = [path.absolute(), *(each for each in recent_files() if each != path.absolute())]
    preferences().setValue("recent", [str(each) for each in paths[:_MOST_RECENT]])


class FileCommands:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._session = workspace, workspace.session
        self._version: FileVersion | None = None
        """The project's file, as this window last read or wrote it."""

    def may_discard(self) -> bool:
        """Whether the document may go, after offering to save its changes."""
        self._session.cancel()
        if not self._session.modified:
            return True
        question = f"Save the changes to {self._session.name}?"
        answer = ask(self._workspace, question, [_SAVE, _DISCARD, _CANCEL])
        if answer is _SAVE:
            return guarded(self._workspace, self.save)
        return answer is _DISCARD

    def new(self, features: int = 2) -> None:
        if self.may_discard():
            self._workspace.show_project(Project(blank_document(features)))

    def open(self, paths: Sequence[Path] = (), always_ask: bool = False) -> None:
        paths = paths or choose_files(self._workspace, "Import Samples" if always_ask else "Open", _FILTERS)
        if not paths:
            return
        reading = f"Reading {name_list([path.name for path in paths])}…"
        if not any(map(is_project, paths)):
            load = partial(_load, paths)
            self.import_source(
                wait_for(self._workspace, reading, partial(load, None, None)), load, paths[0], always_ask
            )
        elif len(paths) > 1:
            raise PrvizError("A project opens on its own. Choose one project, or only tables.")
        else:
            project, version = wait_for(self._workspace, reading, partial(read_project, paths[0]))
            if self.may_discard():
                # Saving on the way may have changed this very file.
                if self._session.path == paths[0]:
                    project, version = wait_for(self._workspace, reading, partial(read_project, paths[0]))
                self.show_file(project, version)
        if len(paths) == 1:
            _remember(paths[0])

    def show_file(self, project: Project, version: FileVersion) -> None:
        self._version = version
        self._workspace.show_project(project, version.path.stem, version.path)

    def import_source(
        self, source: Source, load: Loader | None, path: Path | None, always_ask: bool = False
    ) -> None:
        """A table replaces the samples or joins them, as one step that can be undone."""
        session = self._session
        reading = wait_for(self._workspace, "Reading…", partial(_plain_reading, source))
        appends = False
        if reading is None or always_ask:
            dialog = ImportDialog(self._workspace, source, load, can_append=len(session.document.samples) > 0)
            reading = dialog.reading if dialog.exec() else None
            appends = dialog.appends
            dialog.deleteLater()
        if reading is None:
            return
        samples, had_samples = reading.samples, len(session.document.samples) > 0
        if appends:
            more = matching_features(samples, session.document)
            session.is_lesson = False  # the user's own samples are worth saving
            session.apply("Append Samples", lambda document: append_samples(document, more))
        else:
            document = with_reading(replace_samples(session.document, samples), reading)
            if len(samples.features) > 2:
                document = document.but(viewpoint=document.viewpoint.but(sees="drawn"))
            if session.history.undo_label is None and not had_samples and session.path is None:
                session.start(document, path.stem if path else session.name, saved=path is not None)
            else:
                # Save must not write other data over the project that was open.
                about_others = had_samples or session.document.truth is not None
                session.apply("Open Samples", lambda _: document.but(notes="") if about_others else document)
                session.rename(path.stem if path else session.name)
        if not appends:
            self._workspace.figures.clear()  # their limits and titles were for other samples
        self._workspace.canvas.fit_view()
        self._workspace.side.data.show_kind("samples")
        self._workspace.notes.setVisible(bool(session.document.notes))
        summary = f"{counted(len(samples), 'sample')} in {counted(len(samples.classes), 'class', 'classes')}."
        if not samples.classes:
            unlabelled = counted(len(samples), "unlabelled sample")
            summary = f"{unlabelled}. Cluster them, or select some and press 1."
        sentences = [summary, *samples.notes]
        if had_samples and not appends:
            sentences.append("Undo brings back the earlier samples.")
        session.message.emit(" ".join(sentences))

    def open_test_file(self) -> None:
        if not (paths := choose_files(self._workspace, "Open Test Samples", _FILTERS)):
            return
        document = self._session.document
        test = wait_for(
            self._workspace, "Reading the test samples…", partial(read_test_samples, paths, document)
        )
        match_classes(test, document.classes)  # refuses too many classes now, rather than when drawing
        scheme = replace(document.scheme, kind="test-file")
        self._session.apply(
            "Open Test Samples", lambda current: current.but(test=test, scheme=scheme, mode="classify")
        )
        if (drawn := self._workspace.canvas.space.drawn.test) is not None:
            self._workspace.canvas.reveal(drawn.points)
        self._session.message.emit(
            " ".join([f"{counted(len(test), 'test sample')}, drawn hollow.", *test.notes])
        )

    def save(self, anew: bool = False) -> bool:
        session = self._session
        session.cancel()
        path = None if anew else session.path
        if path and wait_for(self._workspace, "Saving…", partial(changed_since, path, self._version)):
            answer = self._ask_to_overwrite(path)
            if answer is _CANCEL:
                return False
            if answer is _SAVE_AS:
                path = None
        path = path or choose_target(self._workspace, "Save Project", session.name + SUFFIX, "prviz project")
        if path is None:
            return False
        if not is_project(path):
            raise PrvizError(f"A project's name must end in {SUFFIX}. For a table, use Export Samples.")
        project = self._workspace.project()
        self._version = wait_for(
            self._workspace, f"Saving {path.name}…", partial(_write_project, path, project)
        )
        session.mark_saved(project.document, path)
        _remember(path)
        return True

    def export_samples(self) -> None:
        samples = self._session.document.samples
        if path := choose_target(self._workspace, "Export Samples", f"{self._session.name}.csv", "CSV table"):
            wait_for(
                self._workspace,
                f"Writing {path.name}…",
                lambda: write_atomically(path, samples_as_csv(samples)),
            )
            self._session.message.emit(f"Saved {counted(len(samples), 'sample')} in {path.name}.")

    def export_canvas(self) -> None:
        canvas, analysis = self._workspace.canvas, self._analysis()
        # The figure draws the query point itself, so that it can be made again without the tab.
        explained = self._workspace.pane.opened == "explain" and analysis.document.probe is not None
        subject = canvas_subject(analysis, canvas.visible_view, TabMarks() if explained else canvas.tab_marks)
        self._export(subject, export_size(canvas.size()), self._session.name, explained)

    def export_chart(self, figure: Figure) -> None:
        page = self._workspace.pane.opened or "chart"
        self._export(chart_subject(figure, page), Size(2000, 1500), f"{self._session.name} {page}")

    def copy_canvas(self) -> None:
        canvas = self._workspace.canvas
        settings = FigureSettings(size=export_size(canvas.size()))
        copy_figure(self._workspace, canvas.export_figure(self._analysis()), settings)
        self._session.message.emit("The figure is on the clipboard.")

    def _analysis(self) -> Analysis:
        """The session's own if it is ready. A file must never show a draft, or an earlier document."""
        session = self._session
        return wait_for(self._workspace, "Fitting…", partial(_for_export, session.document, session.analysis))

    def _ask_to_overwrite(self, path: Path) -> Answer:
        text = (
            f"Another window or program has changed {path.name} since it was opened or saved here. "
            "Overwriting it loses those changes."
        )
        return ask(self._workspace, text, [_SAVE_AS, _OVERWRITE, _CANCEL])

    def _export(self, subject: Subject, screen_size: Size, name: str, explained: bool = False) -> None:
        figures = self._workspace.figures
        settings = figures.get(subject.key) or remembered_settings(screen_size)
        if explained:
            settings = settings.but(query_point=True)
        dialog = ExportDialog(self._workspace, subject, settings, screen_size, name)
        if dialog.exec() and dialog.settings != figures.get(subject.key):
            figures[subject.key] = dialog.settings
            if self._session.path:
                self._session.mark_unsaved()
        dialog.deleteLater()
        self._session.message.emit(dialog.outcome)


def _for_export(document: Document, previous: Analysis | None) -> Analysis:
    analysis = analyse(document, previous)
    evaluate_for_rings(analysis)
    return analysis


def read_project(path: Path) -> tuple[Project, FileVersion]:
    version = version_of(path)
    return open_project(path), version


def _write_project(path: Path, project: Project) -> FileVersion:
    save_project(path, project)
    return version_of(path)


def _load(paths: Sequence[Path], sheet: str | None, encoding: str | None) -> Source:
    return load_files(paths, sheet=sheet, encoding=encoding)


def _plain_reading(source: Source) -> Reading | None:
    """None where the user must have a say, which includes a guess that failed."""
    try:
        reading = extract(source, Recipe(keep_others=True))
    except PrvizError:
        return None
    return reading if reading.plain else None
