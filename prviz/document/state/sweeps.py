"""The values that an option goes through, until the user types others."""

from prviz.core.data.samples import labelled
from prviz.core.models.options import steps_for
from prviz.document.state.choices import split_samples
from prviz.document.state.document import Document
from prviz.document.state.method import Sweep
from prviz.document.state.space import space_of


def usual_values(document: Document, sweep: Sweep) -> tuple[float, ...]:
    """Those that the option suggests, or else a few from its value upwards."""
    option, samples = sweep.varied, labelled(split_samples(space_of(document).seen).training)
    steps = list(steps_for(option.sweep or option.slider, samples)) if len(samples) else []
    if not option.sweep:
        steps = steps[:: len(steps) // 12 + 1]
    if not steps:
        now = document.method.values[option.name]
        start = now if isinstance(now, int | float) else max(option.low, 1)
        steps = [start + more for more in range(5) if start + more <= option.high]
    return tuple(dict.fromkeys(option.check(step) or 0 for step in steps))
