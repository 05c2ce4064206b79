"""A project as the stored types, with every value spelled out."""

from typing import Any

import msgspec
from numpy.typing import NDArray

from prviz.core.basics.progress import batches
from prviz.core.classifiers.catalogue import CLASSIFIERS
from prviz.core.data.projection import Projection
from prviz.core.data.samples import Samples
from prviz.core.evaluation.schemes import Scheme
from prviz.document.state.document import LAYERS
from prviz.document.state.figure_settings import FigureSettings
from prviz.document.state.method import Comparison, Method
from prviz.document.state.settings import Clustering, TrueDistributions
from prviz.files.project import version_3 as stored
from prviz.files.project.columns import layout_of
from prviz.files.project.options import classifiers_in_use, every_option
from prviz.files.project.project import Project
from prviz.files.tables import Layout


def to_stored(project: Project) -> stored.File:
    document, subspace = project.document, project.document.subspace
    comparison, scheme, layout = document.comparison, document.scheme, layout_of(document)
    return stored.File(
        format="prviz",
        version=3,
        notes=document.notes,
        tab=project.tab,
        view=None if project.view is None else (*project.view,),
        mode=document.mode,
        equal_axes=document.equal_axes,
        layers=tuple(layer for layer in LAYERS if layer in document.layers),
        styles=tuple(stored.Style(s.colour, s.shape, s.hidden, s.left_out) for s in document.styles),
        positive=document.samples.positive,
        method=_chosen(document.method, comparison.show),
        comparison=_comparison(comparison),
        scheme=_scheme(scheme),
        viewpoint=stored.Viewpoint(subspace.drawn, subspace.sees, subspace.through, subspace.projection),
        probe=document.probe,
        moved_threshold=document.moved_threshold,
        step=document.step,
        direction=document.direction,
        section=stored.Section(document.section.ends, document.section.moved),
        camera=stored.Camera(document.camera.azimuth, document.camera.elevation),
        truth=None if document.truth is None else _truth(document.truth),
        clustering=_clustering(document.clustering),
        annotations=tuple(stored.Annotation(**vars(each)) for each in document.annotations),
        figures={key: _figure(settings) for key, settings in project.figures.items()},
        staging=stored.Staging(**project.staging._asdict()),
        columns=None if layout is None else _columns(layout),
        samples=_samples(document.samples),
        test=None if document.test is None else _samples(document.test),
    )


def _chosen(method: Method, show: str) -> stored.Method:
    """The side panel can turn to any classifier, so the options of all are written."""
    options = every_option(method, CLASSIFIERS, classifiers_in_use(method.classifier, show))
    return stored.Method(method.classifier, options, method.priors, method.loss, method.reject)


def _pinned(method: Method) -> stored.Method:
    in_use = classifiers_in_use(method.classifier)
    options = every_option(method, in_use, in_use)
    return stored.Method(method.classifier, options, method.priors, method.loss, method.reject)


def _comparison(comparison: Comparison) -> stored.Comparison:
    sweep = comparison.sweep
    swept = None if sweep is None else stored.Sweep(sweep.classifier, sweep.option, sweep.values)
    return stored.Comparison(comparison.show, tuple(map(_pinned, comparison.pinned)), swept)


def _scheme(scheme: Scheme) -> stored.Scheme:
    return stored.Scheme(
        kind=scheme.kind,
        share=scheme.share,
        folds=scheme.folds,
        seed=scheme.seed,
        validation=scheme.validation,
        fitted=scheme.fitted,
        in_order=scheme.in_order,
        marks="".join(map(str, scheme.marks)),
        rounds_down=scheme.rounds_down,
    )


def _truth(truth: TrueDistributions) -> stored.Truth:
    classes = []
    for each in truth.classes:
        components = (stored.Component(part.weight, part.mean, part.covariance) for part in each.components)
        classes.append(stored.TrueClass(each.prior, tuple(components)))
    return stored.Truth(tuple(classes), truth.decides, truth.count, truth.seed, truth.edited, truth.link)


def _clustering(clustering: Clustering) -> stored.Clustering:
    return stored.Clustering(
        method=clustering.method,
        k=clustering.k,
        start=clustering.start,
        centres=clustering.centres,
        seed=clustering.seed,
        step=clustering.step,
        standardise=clustering.standardise,
    )


def _figure(settings: FigureSettings) -> stored.Figure:
    layers = None if settings.layers is None else tuple(each for each in LAYERS if each in settings.layers)
    fields: dict[str, Any] = vars(settings) | {"size": tuple(settings.size), "layers": layers}
    return stored.Figure(**fields)


def _columns(layout: Layout) -> stored.Columns:
    return stored.Columns(
        features=tuple(stored.Column(column.name, column.position) for column in layout.features),
        label=None if layout.label is None else stored.Column(layout.label.name, layout.label.position),
        column_count=layout.column_count,
        has_header=layout.has_header,
        projection=None if layout.projection is None else _projection(layout.projection),
        transposed=layout.transposed,
        labels_apart=layout.labels_apart,
    )


def _projection(projection: Projection) -> stored.Projection:
    return stored.Projection(projection.method, projection.names, projection.centre, projection.axes)


def _samples(samples: Samples) -> stored.Samples:
    values = [_encoded_list(feature) for feature in samples.points.T]
    return stored.Samples(samples.features, samples.classes, values, _encoded_list(samples.labels))


def _encoded_list(values: NDArray[Any]) -> Any:
    """Encoded in parts, since a million numbers at once would hold up the window's thread."""
    parts = (msgspec.json.encode(values[rows].tolist())[1:-1] for rows in batches(len(values), 20_000))
    return msgspec.Raw(b"[%b]" % b",".join(parts))
