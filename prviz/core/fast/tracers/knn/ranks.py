"""The decision from the classes of exactly k voters in order, with one vote each."""

from functools import cached_property

import numpy as np

from prviz.core.basics.arrays import Floats, Ints
from prviz.core.decision.rule import Rule
from prviz.core.fast.bounds import UNSURE
from prviz.core.fast.tracers.knn.lists import Ranking
from prviz.core.neighbours.vote import Vote


class RankVote:
    """Decides as `Vote` does, where the order of the neighbours is all that matters."""

    def __init__(self, vote: Vote, rule: Rule) -> None:
        self._vote, self._rule = vote, rule
        self._classes = np.arange(len(vote.class_sizes), dtype=np.int8)

    def decide(self, ranking: Ranking) -> Ints:
        """UNSURE where a swap of two close neighbours could matter."""
        decisions = self._by_one_vote.take(ranking.labels[0]) if self._vote.k == 1 else self._count(ranking)
        decisions[ranking.close[-1]] = UNSURE
        return decisions

    def _count(self, ranking: Ranking) -> Ints:
        k, is_class = self._vote.k, ranking.labels == self._classes[:, None, None]
        nearness = np.arange(k, 0, -1, dtype=np.min_scalar_type(k))[:, None]
        tied = np.empty(0, dtype=np.intp)

        def nearest_voter_ranks(which: Ints) -> Floats:
            nonlocal tied
            tied = which
            return np.asarray(-1.0 * (is_class.take(which, axis=2) * nearness).max(axis=1))

        votes = is_class.view(np.uint8).sum(axis=1, dtype=nearness.dtype)
        scores = self._scores_by_votes.take(votes + np.arange(len(votes))[:, None] * (k + 1))
        decisions = self._rule.decide(scores, nearest_voter_ranks)
        # A tie is settled if the winner's nearest voter stays ahead of all that follow it.
        first = (ranking.labels.take(tied, axis=1) == decisions[tied]).argmax(axis=0)
        decisions[tied[ranking.close[first, tied]]] = UNSURE
        return decisions

    @cached_property
    def _scores_by_votes(self) -> Floats:
        return self._vote.log_likelihoods(np.arange(self._vote.k + 1.0))

    @cached_property
    def _by_one_vote(self) -> Ints:
        return self._count(Ranking(self._classes[None], np.zeros((1, len(self._classes)), dtype=bool)))
