"""A project from the stored types, once its parts are seen to fit together."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np
from msgspec.structs import asdict

from prviz.core.basics.errors import PrvizError
from prviz.core.basics.wording import counted
from prviz.core.data.projection import Projection
from prviz.core.data.samples import Samples
from prviz.core.evaluation.schemes import Scheme
from prviz.core.plane.view import View, centred_view
from prviz.document.state.document import Document
from prviz.document.state.figure_settings import FigureSettings, Size
from prviz.document.state.method import BAYES_RULE, Comparison, Method, Sweep
from prviz.document.state.settings import (
    Annotation,
    Camera,
    Clustering,
    Component,
    Section,
    Subspace,
    TrueClass,
    TrueDistributions,
)
from prviz.document.state.space import sees_projection, used_features
from prviz.document.state.styles import ClassStyle
from prviz.document.state.truth import truth_of
from prviz.files.project import version_3 as stored
from prviz.files.project.estimators import without_absent_estimators
from prviz.files.project.options import classifiers_in_use, sort_options
from prviz.files.project.project import Project, Staging
from prviz.files.tables.layout import ColumnPlace, Layout


def from_stored(file: stored.File) -> Project:
    d = len(file.samples.features)
    file, notes = without_absent_estimators(file)
    document = Document(
        samples=replace(_samples(file.samples, d, "samples"), notes=notes, positive=file.positive),
        styles=_styles(file),
        method=_chosen(file),
        layers=frozenset(file.layers),
        equal_axes=file.equal_axes,
        columns=None if file.columns is None else _layout(file.columns, d),
        test=None if file.test is None else _samples(file.test, d, "test"),
        scheme=_scheme(file.scheme),
        subspace=_subspace(file.viewpoint, d),
        probe=None if file.probe is None else _for_each_feature(file.probe, 2, "probe"),
        moved_threshold=file.moved_threshold,
        step=file.step,
        direction=file.direction,
        section=_section(file.section, 2),
        camera=Camera(file.camera.azimuth, file.camera.elevation),
        comparison=_comparison(file),
        truth=None if file.truth is None else _truth(file.truth, len(file.samples.classes), d),
        mode=file.mode,
        notes=file.notes,
        annotations=tuple(Annotation(**asdict(each)) for each in file.annotations),
    )
    document = document.but(
        clustering=_clustering(
            file.clustering, 2 if sees_projection(document) else len(used_features(document))
        )
    )
    with _at("truth"):
        truth_of(document)  # refuses, for one, a covariance that is not positive definite
    figures = {key: _figure(figure) for key, figure in file.figures.items()}
    view = None if file.view is None else _view(View(*file.view))
    return Project(document, view, file.tab, figures, Staging(**asdict(file.staging)))


def _error(cause: str, path: str) -> PrvizError:
    return PrvizError(f"{cause} (at `$.{path}`)")


@contextmanager
def _at(path: str) -> Iterator[None]:
    """Adds the place in the file to a refusal from the rest of prviz."""
    try:
        yield
    except (PrvizError, ValueError) as error:
        raise _error(str(error).rstrip("."), path) from None


def _for_each_feature(entries: tuple[object, ...], d: int, path: str) -> Any:
    """The same entries. The result is Any because the document's types count their features."""
    if len(entries) != d:
        raise _error(f"a list needs one entry for each of the {d} features, not {len(entries)}", path)
    return entries


def _samples(samples: stored.Samples, d: int, path: str) -> Samples:
    features = _for_each_feature(samples.features, d, f"{path}.features")
    _for_each_feature(tuple(samples.values), d, f"{path}.values")
    count = len(samples.values[0])
    points = np.empty((count, d))
    for index, values in enumerate(samples.values):
        if len(values) != count:
            raise _error(f"one feature has {counted(count, 'value')} but another {len(values):,}", path)
        points[:, index] = values
    with _at(path):
        return Samples(points, np.array(samples.labels, dtype=np.intp), samples.classes, features)


def _styles(file: stored.File) -> tuple[ClassStyle, ...]:
    if len(file.styles) != len(file.samples.classes):
        raise _error(f"it needs a style for each of the {len(file.samples.classes)} classes", "styles")
    return tuple(ClassStyle(style.colour, style.shape, style.hidden, style.left_out) for style in file.styles)


def _chosen(file: stored.File) -> Method:
    with _at("method"):
        if file.method.classifier == BAYES_RULE:
            raise PrvizError("the Bayes rule can be pinned, but it is no classifier to choose")
        return _method(file.method, len(file.samples.classes), file.comparison.show)


def _comparison(file: stored.File) -> Comparison:
    pinned = []
    for index, method in enumerate(file.comparison.pinned):
        with _at(f"comparison.pinned[{index}]"):
            if method.classifier == BAYES_RULE and file.truth is None:
                raise PrvizError("the Bayes rule is pinned, but there are no true distributions")
            pinned.append(_method(method, len(file.samples.classes)))
    return Comparison(file.comparison.show, tuple(pinned)).sweeping(_sweep(file.comparison.sweep))


def _sweep(sweep: stored.Sweep | None) -> Sweep | None:
    if sweep is None:
        return None
    with _at("comparison.sweep"):
        result = Sweep(sweep.classifier, sweep.option, sweep.values)
        return result.but(values=tuple(map(result.varied.check, sweep.values)))


def _method(method: stored.Method, class_count: int, show: str = "off") -> Method:
    options, unknown = sort_options(method.options, classifiers_in_use(method.classifier, show))
    result = Method(method.classifier, options, method.priors, method.loss, method.reject, unknown)
    result.check(class_count)
    return result


def _scheme(scheme: stored.Scheme) -> Scheme:
    with _at("scheme"):
        return Scheme(
            kind=scheme.kind,
            share=scheme.share,
            folds=scheme.folds,
            seed=scheme.seed,
            validation=scheme.validation,
            fitted=scheme.fitted,
            in_order=scheme.in_order,
            marks=bytes(map(int, scheme.marks)),
            rounds_down=scheme.rounds_down,
        )


def _subspace(subspace: stored.Viewpoint, d: int) -> Subspace:
    drawn, sees, through = subspace.drawn, subspace.sees, subspace.through
    chosen = range(d) if isinstance(sees, str) else sees
    if len(set(chosen)) < len(chosen) or max(chosen) >= d:
        raise _error(f"it must list different features, from 0 to {d - 1}", "viewpoint.sees")
    if drawn[0] == drawn[1] or max(drawn) >= max(d, 2) or (len(chosen) > 1 and not set(drawn) <= set(chosen)):
        raise _error("it must be two different features of those that are seen", "viewpoint.drawn")
    if subspace.projection and len(chosen) < 2:
        raise _error("a projection needs two features or more", "viewpoint.projection")
    through = None if through is None else _for_each_feature(through, d, "viewpoint.through")
    return Subspace(drawn, sees, through, subspace.projection)


def _section(section: stored.Section, d: int) -> Section:
    if section.ends is None:
        return Section(None, section.moved)
    start, end = (_for_each_feature(point, d, f"section.ends[{i}]") for i, point in enumerate(section.ends))
    return Section((start, end), section.moved)


def _truth(truth: stored.Truth, class_count: int, d: int) -> TrueDistributions:
    if len(truth.classes) != class_count:
        raise _error(f"it needs a distribution for each of the {class_count} classes", "truth.classes")
    if isinstance(truth.count, tuple) and len(truth.count) != class_count:
        raise _error(f"it needs a count for each of the {class_count} classes", "truth.count")
    classes = []
    for index, each in enumerate(truth.classes):
        path = f"truth.classes[{index}].components"
        components = (_component(part, d, f"{path}[{i}]") for i, part in enumerate(each.components))
        classes.append(TrueClass(each.prior, tuple(components)))
    return TrueDistributions(tuple(classes), truth.decides, truth.count, truth.seed, truth.edited, truth.link)


def _component(component: stored.Component, d: int, path: str) -> Component:
    mean = _for_each_feature(component.mean, d, f"{path}.mean")
    covariance = _for_each_feature(component.covariance, d, f"{path}.covariance")
    for index, row in enumerate(covariance):
        _for_each_feature(row, d, f"{path}.covariance[{index}]")
    return Component(component.weight, mean, covariance)


def _clustering(clustering: stored.Clustering, d: int) -> Clustering:
    centres = (
        _for_each_feature(centre, d, f"clustering.centres[{index}]")
        for index, centre in enumerate(clustering.centres)
    )
    return Clustering(
        method=clustering.method,
        k=clustering.k,
        start=clustering.start,
        centres=tuple(centres),
        seed=clustering.seed,
        step=clustering.step,
        standardise=clustering.standardise,
    )


def _figure(figure: stored.Figure) -> FigureSettings:
    layers = None if figure.layers is None else frozenset(figure.layers)
    fields: dict[str, Any] = asdict(figure) | {"size": Size(*figure.size), "layers": layers}
    with _at("figures"):
        return FigureSettings(**fields)


def _layout(columns: stored.Columns, d: int) -> Layout:
    features = tuple(ColumnPlace(column.name, column.position) for column in columns.features)
    label = None if columns.label is None else ColumnPlace(columns.label.name, columns.label.position)
    projection = None if columns.projection is None else _projection(columns.projection, d)
    with _at("columns"):
        return Layout(
            features,
            label,
            columns.column_count,
            columns.has_header,
            projection,
            columns.transposed,
            columns.labels_apart,
        )


def _projection(projection: stored.Projection, d: int) -> Projection:
    names = _for_each_feature(projection.names, d, "columns.projection.names")
    axes = _for_each_feature(projection.axes, d, "columns.projection.axes")
    with _at("columns.projection"):
        return Projection(projection.method, names, projection.centre, axes)


def _view(view: View) -> View:
    if not np.allclose(centred_view(view.centre, view.span).span, view.span, rtol=0.01, atol=0):
        raise _error("its view is not x from, x to, y from, y to, each pair rising", "view")
    return view
