"""The mass of a Gaussian in each region of a model whose boundaries are conics.

In the Gaussian's own frame (u, v) it is standard normal. Along a line of constant v the decision changes
only at roots of quadratics, so each run has an exact mass. Adaptive quadrature adds the lines up.
"""

import numpy as np

from prviz.core.basics.arrays import Floats
from prviz.core.basics.progress import batches
from prviz.core.decision.rule import Rule
from prviz.core.densities.mixture import Mixture
from prviz.core.models.model import Model

# Every line is cut at the conic of each pair of classes; past this many, the lattice is quicker.
_MOST_CLASSES = 8
# In standard deviations. The mass beyond it is 1e-15.
_REACH = 8.0
# Boundaries often lie along the axes, and lines that cross them at an angle need less refining.
_TURN = np.array([[0.8, -0.6], [0.6, 0.8]])
_STEPS = np.linspace(0, 1, 5)
_BOOLE = np.array([7, 32, 12, 32, 7]) / 90
_SIMPSON = np.array([1, 0, 4, 0, 1]) / 6


def can_scan(model: Model) -> bool:
    rule = model.rule
    if model.scorer.discriminants is None or rule.offsets is None:
        return False
    return len(rule.live) <= _MOST_CLASSES if rule.reject is None else len(rule.live) == 2


def scanned_shares(mixture: Mixture, model: Model, draft: bool) -> tuple[Floats, Floats]:
    """(1 + M,) the share that is rejected, then that of each class; and how far each may be off."""
    tolerance = (1e-4 if draft else 1e-9) * len(mixture.weights)
    frames = np.linalg.cholesky(mixture.covariances) @ _TURN
    shares = mixture.weights @ [
        _Scan(model, mean, frame).shares(tolerance) for mean, frame in zip(mixture.means, frames, strict=True)
    ]
    # The tolerance is on Simpson's rule, and Boole's is taken. But the finer the panels, the more add up.
    uncertainty = tolerance * (0.49 if draft else 4)
    return shares / shares.sum(), np.full(len(shares), uncertainty)


class _Scan:
    def __init__(self, model: Model, mean: Floats, frame: Floats) -> None:
        assert model.scorer.discriminants is not None
        assert model.rule.offsets is not None
        self.model, self.mean, self.frame = model, mean, frame
        value, gradient, curvature, _ = model.scorer.discriminants.expand(mean[None], np.zeros(2))
        level, slope = value[:, 0] + model.rule.offsets, gradient[..., 0].T @ frame
        bend = frame.T @ curvature @ frame
        terms = np.column_stack([bend[:, 0, 0], 2 * bend[:, 0, 1], bend[:, 1, 1], slope, level])
        terms = terms[model.rule.live]
        if model.rule.reject is None:
            terms = _contenders(terms)
            first, second = np.triu_indices(len(terms), 1)
            conics = terms[first] - terms[second]
        else:
            conics = terms[0] - terms[1] - np.outer(_turning_leads(model.rule), np.eye(6)[5])
        # Rows multiply u², uv, v², u, v and 1. Scaled, their products cannot overflow.
        self.conics = conics.T / np.maximum(np.abs(conics).max(axis=1), 1e-300)

    def shares(self, tolerance: float) -> Floats:
        edges = self._panel_edges()
        starts, widths = edges[:-1], np.diff(edges)
        total = np.zeros(len(self.model.rule.priors) + 1)
        while len(starts):
            v = starts[:, None] + widths[:, None] * _STEPS
            parts = batches(v.size, 65_536 // (self.conics.shape[1] + 1))
            lines = np.concatenate([self._line_shares(v.ravel()[part]) for part in parts])
            weights = widths[:, None] * np.exp(-v * v / 2) / np.sqrt(2 * np.pi)
            masses = lines.reshape(*v.shape, -1) * weights[..., None]
            rough = np.abs((_BOOLE - _SIMPSON) @ masses).max(axis=1) > tolerance
            total += (_BOOLE @ masses[~rough]).sum(axis=0)
            starts, widths = v[rough, :4].ravel(), np.repeat(widths[rough] / 4, 4)
        return total

    def _panel_edges(self) -> Floats:
        """With edges where a conic touches a line or crosses u = 0, no small region hides between lines."""
        uu, uv, vv, u, v, one = self.conics
        touches = _roots(uv * uv - 4 * uu * vv, 2 * uv * u - 4 * uu * v, u * u - 4 * uu * one)
        even = np.linspace(-_REACH, _REACH, 17)
        return np.unique(np.concatenate([even, touches.ravel(), _roots(vv, v, one).ravel()]))

    def _line_shares(self, heights: Floats) -> Floats:
        """(lines, 1 + M) the share of each line that gets each decision."""
        from scipy.special import ndtr

        uu, uv, vv, u, v, one = self.conics
        height = heights[:, None]
        roots = _roots(uu, uv * height + u, (vv * height + v) * height + one)
        ends = np.full_like(height, _REACH)
        cuts = np.sort(np.hstack([-ends, *roots, ends]))
        line, run = np.nonzero(cuts[:, 1:] > cuts[:, :-1])
        low, high = cuts[line, run], cuts[line, run + 1]
        # Off centre, where a symmetric problem is less likely to have a tie.
        inside = self.frame @ [0.55 * low + 0.45 * high, heights[line]]
        columns = len(self.model.rule.priors) + 1
        cells = line * columns + self.model.decide(inside.T + self.mean) + 1
        masses = np.bincount(cells, ndtr(high) - ndtr(low), len(heights) * columns)
        return masses.reshape(-1, columns).astype(np.float64, copy=False)


def _turning_leads(rule: Rule) -> Floats:
    """The leads of the first of two scores at which the decision may change: 0, and those of rejection."""
    assert rule.offsets is not None
    assert rule.reject is not None
    # With odds q for the first class, a decision's risk equals the reject cost where q a + b = 0.
    a, b = rule.costs[np.ix_(rule.live, rule.live)] - rule.reject
    log_odds = np.log(-b[a * b < 0] / a[a * b < 0])
    first, second = rule.offsets[rule.live] - rule.log_factors[rule.live]
    return np.append(0, log_odds + first - second)


def _contenders(terms: Floats) -> Floats:
    """The scores that no other beats everywhere within reach."""
    leads = terms[:, None] - terms
    swings = np.abs(leads[..., :3]).sum(axis=2) * _REACH**2 + np.abs(leads[..., 3:5]).sum(axis=2) * _REACH
    return np.asarray(terms[~(leads[..., 5] > swings).any(axis=0)])


def _roots(a: Floats, b: Floats, c: Floats) -> Floats:
    """(2, ...) the roots of a t² + b t + c. One that is missing or out of reach is put at the rim."""
    with np.errstate(all="ignore"):
        q = -(b + np.copysign(np.sqrt(b * b - 4 * a * c), b)) / 2
        return np.asarray(np.fmax(np.fmin([q / a, c / q], _REACH), -_REACH))
