"""A neural network with one hidden layer: h = tanh(W z + b) of the standardised z, then softmax(V h + c)."""

import copy
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from prviz.core.basics.arrays import Floats, Ints
from prviz.core.basics.errors import PrvizError
from prviz.core.basics.foreign import without_advice
from prviz.core.basics.progress import batches, checkpoint
from prviz.core.basics.wording import counted
from prviz.core.data.moments import rounding_at
from prviz.core.data.positive import present_classes
from prviz.core.data.samples import Samples
from prviz.core.decision.rule import Rule, Score
from prviz.core.densities.starts import MAX_SEED
from prviz.core.fast.tracers.network import network_regions
from prviz.core.models.classifier import Classifier
from prviz.core.models.options import Number, whole_steps
from prviz.core.models.scorer import NoEvidence, Scorer
from prviz.core.models.training import Training
from prviz.core.plane.grid import Grid
from prviz.core.plane.slicing import Plane

MOST_SAMPLES = 100_000
_MOST_KEPT_WEIGHTS = 1_000_000
_DRAFT_EPOCHS = 10
# A loss that falls by more than this in the last tenth of the epochs has not settled.
_SETTLED = 0.01


@dataclass(frozen=True, eq=False)
class Layers:
    """z = (x - centre) / spreads. weights: (H, d) W. biases: b. outputs: (M, H) V. offsets: c."""

    centre: Floats
    spreads: Floats
    weights: Floats
    biases: Floats
    outputs: Floats
    offsets: Floats

    def standardised(self, points: Floats) -> Floats:
        return np.asarray(np.subtract(points, self.centre, order="C") / self.spreads)

    def inputs(self, points: Floats) -> Floats:
        """(n, H) a = W z + b. A matrix product would round a point differently in each size of batch."""
        return np.asarray(np.einsum("nd,hd->nh", self.standardised(points), self.weights) + self.biases)

    def sliced(self, plane: Plane) -> "Layers":
        centre = plane.coordinates(self.centre)
        biases = self.inputs(plane.points(centre[None]))[0]
        weights = self.weights / self.spreads @ plane.basis.T
        return replace(self, centre=centre, spreads=np.ones(2), weights=weights, biases=biases)


class NetworkScorer(Scorer):
    def __init__(self, layers: Layers) -> None:
        self.layers = layers

    def scores(self, points: Floats) -> Floats:
        layers = self.layers
        hidden = (np.tanh(layers.inputs(points[part])) for part in batches(len(points), 8192))
        outputs = [np.einsum("nh,mh->nm", each, layers.outputs) for each in hidden]
        return np.ascontiguousarray((np.concatenate(outputs) + layers.offsets).T)

    def evidence(self, scores: Floats, rule: Rule) -> Floats:
        return super().evidence(scores - np.logaddexp.reduce(scores[rule.live]), rule)

    def sliced(self, plane: Plane) -> Scorer:
        return NetworkScorer(self.layers.sliced(plane))

    def regions(self, grid: Grid, rule: Rule) -> Ints:
        layers = self.layers
        slopes, decide = layers.weights / layers.spreads, partial(self.decide, rule=rule)
        return network_regions(grid, layers.inputs, slopes, layers.outputs, layers.offsets, rule, decide)


class Epochs(Training[Scorer]):
    """Each epoch is one step of Adam down the mean log loss of all the samples.

    losses: (last + 1,), at the start and after each epoch.
    """

    def __init__(self, samples: Samples, hidden: int, epochs: int, seed: int) -> None:
        self.samples, self.hidden, self.last, self._seed = samples, hidden, epochs, seed
        # Adam moves every weight by about the rate, so the more of them add up, the less it must be.
        self.rate = 0.1 / max(1, hidden / 16, len(samples.features) / 16) ** 0.5
        self._centre = samples.points[0] + (samples.points - samples.points[0]).mean(axis=0)
        spreads = (samples.points - self._centre).std(axis=0)
        self._spreads = np.where(spreads > rounding_at(np.abs(self._centre)), spreads, np.inf)
        self._kept: dict[int, Layers] = {}
        self._network = self._new_network()
        self.layers = self._train(self._network, samples, epochs, self.rate, self._kept)
        self.losses = np.append(self._network.loss_curve_, _loss(self.layers, samples))

    def scorer_at(self, step: int) -> Scorer:
        """What was not kept is trained again. The start is what a vanishing rate leaves."""
        layers = self._kept.get(step) or self._train(
            self._new_network(), self.samples, step or 1, self.rate if step else 1e-300, {}
        )
        return TrainedNetwork(layers, self, finished=False)

    def caption(self, step: int) -> str:
        return f"Epoch {step:,} of {self.last:,}, loss {self.losses[step]:.3g}"

    def continued(self, samples: Samples) -> Layers:
        """A few gentle epochs more, on samples that have changed a little."""
        return self._train(copy.deepcopy(self._network), samples, _DRAFT_EPOCHS, self.rate / 20, {})

    def _new_network(self) -> Any:
        from sklearn.neural_network import MLPClassifier

        return MLPClassifier(
            (self.hidden,), "tanh", alpha=0, shuffle=False, random_state=self._seed, warm_start=True
        )

    def _train(
        self, network: Any, samples: Samples, epochs: int, rate: float, kept: dict[int, Layers]
    ) -> Layers:
        before = getattr(network, "n_iter_", 0)

        def after_epoch(*_: object) -> None:
            checkpoint()
            if len(kept) * (network.coefs_[0].size + self.hidden * len(samples.classes)) < _MOST_KEPT_WEIGHTS:
                kept[network.n_iter_] = self._layers_of(network)

        network.set_params(
            max_iter=epochs,
            n_iter_no_change=before + epochs,
            learning_rate_init=rate,
            batch_size=len(samples),
        )
        # Its test for stopping early is the one call that it makes after each epoch. Stepping by partial_fit
        # instead takes ten times as long.
        network._update_no_improvement_count = after_epoch
        with without_advice():
            network.fit((samples.points - self._centre) / self._spreads, samples.labels)
        del network._update_no_improvement_count
        if network.n_iter_ < epochs:  # it catches Ctrl+C, and returns half trained
            raise KeyboardInterrupt
        return self._layers_of(network)

    def _layers_of(self, network: Any) -> Layers:
        """Of two classes only the positive one has an output, which is its log odds."""
        (weights, learned), (biases, constants) = network.coefs_, network.intercepts_
        outputs, offsets = (
            np.zeros((len(self.samples.classes), self.hidden)),
            np.zeros(len(self.samples.classes)),
        )
        classes = present_classes(self.samples)[: len(constants)]
        # With two classes, scikit-learn's one output is the log odds of the later.
        sign = 1 if classes[-1] == network.classes_[-1] else -1
        outputs[classes], offsets[classes] = sign * learned.T, sign * constants
        return Layers(self._centre, self._spreads, weights.T.copy(), biases.copy(), outputs, offsets)


class TrainedNetwork(NetworkScorer):
    training: Epochs

    def __init__(self, layers: Layers, epochs: Epochs, finished: bool = True) -> None:
        super().__init__(layers)
        self.training, classes = epochs, int(np.count_nonzero(epochs.samples.counts))
        self.parameters = {
            "hidden layer": layers.weights.size + epochs.hidden,
            # Only differences between the outputs matter, so one of them is not free.
            "output layer": (epochs.hidden + 1) * (classes - 1),
        }
        if finished and epochs.losses[epochs.last * 9 // 10] - epochs.losses[-1] > _SETTLED:
            self.notes = (f"The loss was still falling after {counted(epochs.last, 'epoch')}. Try more.",)

    def warm_start(self, samples: Samples) -> "TrainedNetwork | None":
        before = self.training.samples
        if len(samples) > MOST_SAMPLES or not np.array_equal(samples.counts > 0, before.counts > 0):
            return None
        if samples.features != before.features:
            return None
        return TrainedNetwork(self.training.continued(samples), self.training)


def _loss(layers: Layers, samples: Samples) -> float:
    scores = NetworkScorer(layers).scores(samples.points)
    own = scores[samples.labels, np.arange(len(samples))]
    return float(np.mean(np.logaddexp.reduce(scores[samples.counts > 0]) - own))


def _fit(samples: Samples, hidden: int, epochs: int, seed: int) -> Scorer:
    if len(samples) > MOST_SAMPLES:
        raise PrvizError(
            f"{len(samples):,} samples are past the limit of {MOST_SAMPLES:,} for a neural network: "
            "use fewer, or choose another classifier."
        )
    if np.count_nonzero(samples.counts) < 2:
        return NoEvidence(len(samples.classes))
    training = Epochs(samples, hidden, epochs, seed)
    return TrainedNetwork(training.layers, training)


HIDDEN = Number(
    "hidden",
    "Hidden units",
    "How many units the hidden layer has. Each bends the boundary along one line",
    default=8,
    low=1,
    high=256,
    slider=whole_steps(64),
    sweep=(1, 2, 3, 4, 6, 8, 12, 16, 32),
    wording="{} hidden",
)
EPOCHS = Number(
    "epochs", "Epochs", "How many passes through the samples", 200, 1, 100_000, slider=whole_steps(5000)
)

NETWORK = Classifier(
    "network",
    "Neural network",
    "Learns one hidden layer of tanh units, and takes the largest posterior",
    _fit,
    Score.POSTERIOR,
    (HIDDEN, EPOCHS, Number("seed", "Seed", "Chooses the starting weights", 0, 0, MAX_SEED)),
    signed=True,
)
