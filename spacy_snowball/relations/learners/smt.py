"""Snowball-SMT: a context is a sequence, and patterns may skip terms (Agichtein, Eskin and Gravano 2000).

It predicts by the Bayesian mixture of all sparse prediction trees (Eskin, Grundy and Singer 2000).
A node is a leaf, or skips up to `max_wildcards` tokens and branches on the next. The template tree overlays all such
trees. Their likelihoods depend on counts alone, so it is built a level at a time, and not an example at a time: a node
of level d has consumed d tokens, and was entered on the last of them.
"""

from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from typing import Any, NamedTuple, Self

import numpy as np
from pydantic import Field, PositiveInt, model_validator
from scipy.special import betaln

from ... import registry
from ...arrays import Bools, Floats, Ints, group_sum
from ...config import Share
from ..statements import SIDE_TERMS, Context, Statements, slot
from .base import Learner, Pattern, RoundState, Scorer, Scores, Thresholds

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


class MixtureFit(NamedTuple):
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


def fit_mixture(
    sequences: Ints,
    labels: Bools,
    sources: Ints,
    *,
    max_wildcards: int,
    smoothing: float,
    min_support: int = 1,
    min_mass: float = 0,
) -> MixtureFit:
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
    return MixtureFit(tree, probability[kept], nodes.support[kept].astype(int), total[0] - np.log1p(ways[0]))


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


PADDING = "¶"  # beyond the terms that a context holds
WILDCARD, EITHER_ARGUMENT = "*", "[?]"
MIN_MASS = 1e-4  # A node that the posterior trusts less is not kept.
MIN_PATTERN_VOTE = 0.01  # A node that adds less to a confidence is not shown as a pattern.
BLOCK_ROWS = 1 << 15


class SMTSettings(Thresholds):
    min_confidence: Share = 0.6
    window: int = Field(0, ge=0, le=SIDE_TERMS)  # terms before the first argument
    depth: int = Field(8, le=14)  # terms read in all, the arguments included; work nearly doubles with each
    max_wildcards: int = Field(1, ge=0, le=3)  # in a row
    smoothing: float = Field(0.5, ge=1e-6, le=1e6)  # the Dirichlet prior's α
    min_support: PositiveInt = 2  # distinct facts behind a node; with 1, the model holds the examples' words in order
    max_statements: PositiveInt = 3  # learned from, for each fact that the user did not give

    @model_validator(mode="after")
    def _trees_can_skip_the_window(self) -> Self:
        if self.window > min(self.max_wildcards, self.depth - 2):
            raise ValueError(f"window must be at most max_wildcards, and depth less 2, but is {self.window}.")
        return self


class Sequences(NamedTuple):
    """Contexts as rows of term numbers, padded so that the first argument stands in one column."""

    tokens: Ints  # (contexts, depth)
    terms: list[str]

    @classmethod
    def of(cls, contexts: Sequence[Context], window: int, depth: int) -> Self:
        numbers: dict[str, int] = defaultdict(count().__next__)
        tokens, padding = array("i"), [PADDING] * depth
        for context in contexts:
            left = (padding + context.left.split())[-window:] if window else []
            rest = f"{slot(context.order[0])} {context.middle} {slot(context.order[-1])} {context.right}".split()
            tokens.extend(map(numbers.__getitem__, (left + rest + padding)[:depth]))
        return cls(np.array(tokens).reshape(-1, depth), list(numbers))


@dataclass(frozen=True, slots=True)
class SMTScorer(Scorer):
    patterns: Sequence[Pattern]
    pattern_nodes: Ints  # (patterns,), by rising vote
    tree: Mixed
    terms: dict[str, int]  # the tree's tokens
    window: int
    depth: int
    max_wildcards: int

    def score(self, statements: Statements) -> Scores:
        return self.score_sequences(statements, Sequences.of(statements.contexts, self.window, self.depth))

    def score_sequences(self, statements: Statements, sequences: Sequences) -> Scores:
        """A statement is credited to the node that votes most for it, and a fact is as sure as its best statement."""
        tokens = np.array([self.terms.get(term, -1) for term in sequences.terms], dtype=np.int32)[sequences.tokens]
        pattern_of = np.full(len(self.tree.vote), -1)
        pattern_of[self.pattern_nodes] = np.arange(len(self.pattern_nodes))
        probability, pattern = np.full(len(tokens), 0.5), np.full(len(tokens), -1)
        for start in range(0, len(tokens), BLOCK_ROWS):
            block = slice(start, start + BLOCK_ROWS)
            row, node = map(np.concatenate, zip(*self.tree.reach(tokens[block], self.max_wildcards), strict=True))
            probability[block] += group_sum(self.tree.vote[node], row, len(tokens[block]))
            np.maximum.at(pattern[block], row, pattern_of[node])
        score = probability.clip(0, 1)[statements.context]
        return Scores.from_probabilities(score, pattern[statements.context])

    def to_data(self) -> dict[str, Any]:
        return {
            "window": self.window,
            "depth": self.depth,
            "max_wildcards": self.max_wildcards,
            "patterns": [list(pattern) for pattern in self.patterns],
            "pattern_nodes": self.pattern_nodes.tolist(),
            "terms": list(self.terms),
            "tree": {name: column.tolist() for name, column in vars(self.tree).items()},
        }

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        return cls(
            [Pattern(*pattern) for pattern in data["patterns"]],
            np.array(data["pattern_nodes"], dtype=np.intp),
            Mixed(**{name: np.array(column) for name, column in data["tree"].items()}),
            {term: token for token, term in enumerate(data["terms"])},
            data["window"],
            data["depth"],
            data["max_wildcards"],
        )


@registry.learners("spacy_snowball.smt.v1")
class SMTLearner(Learner):
    """Trains from nothing in each round, on the statements of facts that are held true or false."""

    scorer_class, settings_class = SMTScorer, SMTSettings

    @cached_property
    def _sequences(self) -> Sequences:
        return Sequences.of(self.statements.contexts, self.settings.window, self.settings.depth)

    def learn(self, state: RoundState) -> tuple[SMTScorer, Scores]:
        statements, settings = self.statements, self.settings
        examples = self._examples(state)
        fact = statements.fact[examples]
        tree, probability, support, _ = fit_mixture(
            self._sequences.tokens[statements.context[examples]],
            state.true[fact],
            fact,
            max_wildcards=settings.max_wildcards,
            smoothing=settings.smoothing,
            min_support=settings.min_support,
            min_mass=MIN_MASS,
        )
        used, token = np.unique(tree.token[1:], return_inverse=True)
        tree, terms = replace(tree, token=np.append(0, token)), [self._sequences.terms[old] for old in used]
        nodes = np.argsort(tree.vote, kind="stable")
        nodes = nodes[tree.vote[nodes] >= MIN_PATTERN_VOTE]
        patterns = [
            Pattern(_describe(tree, node, terms, settings.window), float(probability[node]), int(support[node]))
            for node in nodes
        ]
        scorer = SMTScorer(
            patterns,
            nodes,
            tree,
            {term: token for token, term in enumerate(terms)},
            settings.window,
            settings.depth,
            settings.max_wildcards,
        )
        return scorer, scorer.score_sequences(statements, self._sequences)

    def _examples(self, state: RoundState) -> Ints:
        """Take few statements of each fact, or one mistake about a much-mentioned name would outvote the seeds."""
        fact = self.statements.fact
        known = np.flatnonzero((state.true | state.false)[fact])
        known = known[np.argsort(fact[known], kind="stable")]
        place_in_fact = np.arange(len(known)) - np.searchsorted(fact[known], fact[known])
        return known[(place_in_fact < self.settings.max_statements) | state.given[fact[known]]]


def _describe(tree: Mixed, node: int, terms: Sequence[str], window: int) -> str:
    """Return the path to a node, such as `[1] * based in [2] …`. Whatever follows it is free."""
    path = [EITHER_ARGUMENT if position == window else WILDCARD for position in range(tree.level[node])]
    while node:
        path[tree.level[node] - 1] = terms[tree.token[node]]
        node = tree.parent[node]
    return " ".join([*path, "…"])
