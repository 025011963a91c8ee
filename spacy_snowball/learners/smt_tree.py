"""The Bayesian mixture of all sparse prediction trees (Eskin, Grundy and Singer 2000).

A node is a leaf, or skips up to `max_wildcards` tokens and branches on the next. The template tree overlays all such
trees. Their likelihoods depend on counts alone, so it is built a level at a time, and not an example at a time: a node
of level d has consumed d tokens, and was entered on the last of them.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import betaln

from ..arrays import Bools, Floats, Ints, group_sum

TOKEN_BITS = 32


@dataclass(frozen=True)
class Mixed:
    """The template tree with the mixture unrolled: P(y=1 | x) is 1/2 plus the votes of the nodes that x reaches.

    The arrays are (nodes,), sorted by level, parent and token. The root comes first, and is its own parent.
    """

    level: Ints
    parent: Ints
    token: Ints
    vote: Floats

    def reach(self, sequences: Ints, max_wildcards: int) -> Iterator[tuple[Ints, Ints]]:
        """Yield, level by level, pairs of a sequence and a node that it reaches. Unknown tokens are negative."""
        keys = self.parent.astype(np.int64) << TOKEN_BITS | self.token
        starts = np.searchsorted(self.level, np.arange(self.level[-1] + 2))
        visits = [(np.arange(len(sequences)), np.zeros(len(sequences), dtype=np.int64))]
        yield visits[0]
        for level in range(1, self.level[-1] + 1):
            start, stop = starts[level : level + 2]
            row, parent = map(np.concatenate, zip(*visits[-max_wildcards - 1 :], strict=True))
            branches = np.zeros(start, dtype=bool)
            branches[self.parent[start:stop]] = True
            row, parent = row[branches[parent]], parent[branches[parent]]
            wanted = parent << TOKEN_BITS | sequences[row, level - 1]
            node = start + np.searchsorted(keys[start : stop - 1], wanted)
            found = keys[node] == wanted
            visits.append((row[found], node[found]))
            yield visits[-1]


class Fit(NamedTuple):
    """The mixture, and what lies behind its nodes."""

    tree: Mixed
    probability: Floats  # (nodes,): the prediction as a leaf
    support: Ints  # (nodes,): distinct sources of positive examples
    log_likelihood: float  # of the labels, under the whole mixture


class _Nodes(NamedTuple):
    level: Ints
    parent: Ints
    token: Ints
    positives: Floats
    negatives: Floats
    support: Floats
    is_open: Bools  # reached by enough sources to predict and to branch


def fit(
    sequences: Ints,
    labels: Bools,
    sources: Ints,
    *,
    max_wildcards: int,
    smoothing: float,
    min_support: int = 1,
    min_mass: float = 0,
) -> Fit:
    """Mix all trees over `sequences`, which is (examples, depth). The examples of one source share a label.

    With the defaults this is exact. A node that fewer than `min_support` sources reach is a leaf, and abstains. One on
    which the posterior puts less than `min_mass` abstains too, which moves a prediction by half its mass at most.
    """
    by_source = np.argsort(sources, kind="stable")
    nodes = _count(sequences[by_source], labels[by_source], sources[by_source], max_wildcards, min_support)
    depth, size = sequences.shape[1], len(nodes.level)
    starts = np.searchsorted(nodes.level, np.arange(depth + 2))
    levels = [slice(*starts[level : level + 2]) for level in range(depth + 1)]
    skipped = nodes.level - nodes.level[nodes.parent] - 1

    # Upwards: the log likelihood of a node's examples under each of its choices, and under their mixture.
    as_leaf = betaln(nodes.positives + smoothing, nodes.negatives + smoothing) - betaln(smoothing, smoothing)
    ways = np.minimum(max_wildcards + 1, depth - nodes.level) * nodes.is_open
    as_branch = np.where(np.arange(max_wildcards + 1) < ways[:, None], 0, -np.inf)
    total = np.empty(size)
    for level in reversed(range(depth + 1)):
        here = levels[level]
        total[here] = np.logaddexp(as_leaf[here], np.logaddexp.reduce(as_branch[here], axis=1))
        if level:
            np.add.at(as_branch, (nodes.parent[here], skipped[here]), total[here] - np.log1p(ways[here]))

    # Downwards: the posterior probability that a tree holds the node.
    mass = np.ones(size)
    for here in levels[1:]:
        parent = nodes.parent[here]
        mass[here] = mass[parent] * np.exp(as_branch[parent, skipped[here]] - total[parent])

    probability = (nodes.positives + smoothing) / (nodes.positives + nodes.negatives + 2 * smoothing)
    vote = mass * np.exp(as_leaf - total) * (probability - 0.5)
    kept = nodes.is_open & (mass >= min_mass)
    tree = Mixed(nodes.level[kept], (np.cumsum(kept) - 1)[nodes.parent[kept]], nodes.token[kept], vote[kept])
    return Fit(tree, probability[kept], nodes.support[kept].astype(int), total[0] - np.log1p(ways[0]))


def _count(sequences: Ints, labels: Bools, sources: Ints, max_wildcards: int, min_support: int) -> _Nodes:
    """Grow the template tree. The examples are sorted by source, and stay so within each node."""
    row, zero = np.arange(len(sequences)), np.zeros(1, dtype=np.int64)
    support = len(np.unique(sources[labels]))
    root = _Nodes(zero, zero, zero, zero + labels.sum(), zero + (~labels).sum(), np.array([support]), zero == 0)
    levels, visits, size = [root], [(row, np.zeros_like(row))], 1
    for level in range(1, sequences.shape[1] + 1):
        row, parent = map(np.concatenate, zip(*visits[-max_wildcards - 1 :], strict=True))
        keys = parent << TOKEN_BITS | sequences[row, level - 1]
        order = np.argsort(keys, kind="stable")
        row, keys = row[order], keys[order]
        new_node = np.diff(keys, prepend=-1) != 0
        new_source = new_node | (np.diff(sources[row], prepend=0) != 0)
        node, keys, label = np.cumsum(new_node) - 1, keys[new_node], labels[row]
        positives, negatives, true_sources, all_sources = (
            group_sum(counted, node, len(keys)) for counted in (label, ~label, new_source & label, new_source)
        )
        is_open = all_sources >= min_support
        parent, token = np.divmod(keys, 1 << TOKEN_BITS)
        levels.append(_Nodes(np.full(len(keys), level), parent, token, positives, negatives, true_sources, is_open))
        visits.append((row[is_open[node]], size + node[is_open[node]]))
        size += len(keys)
    return _Nodes(*map(np.concatenate, zip(*levels, strict=True)))
