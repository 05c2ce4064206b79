"""A decision tree, with its root at the left and a row for each leaf."""

from collections import deque
from collections.abc import Callable, Sequence

import numpy as np

from prviz.core.basics.arrays import Floats
from prviz.core.classifiers.tree import Tree
from prviz.core.plane.view import View
from prviz.figures.figure import Figure, Plot
from prviz.figures.marks import MUTED, Label, Lines, Mark, Marker, Scatter, Stroke

_MOST_ROWS, _MOST_LEVELS = 12, 4
_BRANCH, _POINTED = Stroke(MUTED, 1.2), Stroke("#e6b800", 15, opacity=0.3)
_FOLDED = Marker(MUTED, "circle", 7, "hollow")


class TreeLayout:
    """places: the nodes that there is room for, each before its children. ends: those with none drawn."""

    def __init__(self, tree: Tree) -> None:
        self.tree, self.places, self.ends = tree, dict[int, Floats](), list[int]()
        self._opened, waiting = set[int](), deque([(0, 0)])
        while waiting and len(self._opened) + 1 < _MOST_ROWS:
            node, level = waiting.popleft()
            if not tree.is_leaf(node) and level < _MOST_LEVELS:
                self._opened.add(node)
                waiting += [(child, level + 1) for child in tree.children[node].tolist()]
        self._place(0, 0)
        levels, rows = max(place[0] for place in self.places.values()), len(self.ends)
        # The last row is for the words on a node that is pointed at.
        self.view = View(-0.62, max(levels, 2) * 1.25 + 0.15, 0.4 - rows - max(rows / 9, 0.5), 0.6)

    def _place(self, node: int, level: int) -> None:
        self.places[node] = np.array([level, -len(self.ends)], dtype=float)
        if node not in self._opened:
            self.ends.append(node)
            return
        for child in (children := self.tree.children[node].tolist()):
            self._place(child, level + 1)
        self.places[node][1] = np.mean([self.places[child][1] for child in children])

    def node_at(self, place: Floats) -> int | None:
        """The words of an end lie to its right."""
        nodes = list(self.places)
        centres = np.array([self.places[node] + (0.35 * (node in self.ends), 0) for node in nodes])
        gaps = (np.abs(centres - place) / (0.6, max(len(self.ends) / 12, 0.5))).max(axis=1)
        return nodes[gaps.argmin()] if gaps.min() <= 1 else None

    def branches(self, nodes: Sequence[int]) -> list[Floats]:
        """The line that leads to each node but the root."""
        pairs = [(self.places[self.tree.path(node)[-1].parent], self.places[node]) for node in nodes if node]
        return [np.array([start, (start[0], end[1]), end]) for start, end in pairs]

    def figure(self, words: Callable[[int], str], marker: Callable[[int], Marker]) -> Figure:
        """`words` are written on each node, and a leaf has its `marker` too."""
        marks: list[Mark] = [Lines(self.branches(list(self.places)), _BRANCH)]
        for node in self.ends:
            end = marker(node) if self.tree.is_leaf(node) else _FOLDED
            marks.append(Scatter(self.places[node][None], [end]))
        marks += [self._label(node, words(node)) for node in self.places]
        if self._opened:
            for answer, child, side in zip(("yes", "no"), self.tree.children[0], (1, 0), strict=True):
                corner = np.array([[-0.03, self.places[child][1]]])
                marks.append(Label(answer, corner, MUTED, (1, 0.25 + side / 2), backed=False))
        return Figure([Plot(self.view, marks=marks, has_axes=False)])

    def pointed(self, node: int, caption: str) -> list[Mark]:
        """To go over the figure: the way to a node as if by a highlighter, and a caption at the foot."""
        way = self.branches([step.child for step in self.tree.path(node)])
        start = self.places[0] - np.array([0.3, 0])
        stroke = np.vstack([start, *way, self.places[node] + np.array([0.3, 0])])
        foot = np.array([[self.view.x0, self.view.y0]])
        return [Lines([stroke], _POINTED), Label(caption, foot, anchor=(0, 1))]

    def _label(self, node: int, text: str) -> Label:
        if node in self.ends:
            return Label(text, self.places[node] + np.array([[0.07, 0]]), anchor=(0, 0.5), backed=False)
        return Label(text, self.places[node] + np.outer([0, 0.15, 0.3, 0.45, 0.6, -0.2, -0.4], (1, 0)))
