"""A page of one file: the histogram of the first feature."""

import numpy as np

from prviz.core.models.options import Number
from prviz.figures.curves import curve_plot
from prviz.figures.figure import Figure, Series
from prviz.figures.marks import INK, Stroke
from prviz.pages.page import Content, Page
from prviz.reports.blocks import Sentence


def make(request):
    samples = request.analysis.document.samples
    counts, edges = np.histogram(samples.points[:, 0], request.settings["bins"])
    series = [Series("Count", (edges[:-1] + edges[1:]) / 2, counts, Stroke(INK, 2))]
    plot = curve_plot(series, samples.features[0], "Samples in the bin")
    report = [Sentence(f"The fullest bin holds {counts.max()} samples.")]
    yield Content(figure=Figure([plot], series=series), blocks=report)


BINS = Number("bins", "Bins", "How many bins there are", default=10, low=2, high=100)
HISTOGRAM = Page("Histogram", "How the first feature is spread", make, (BINS,))
