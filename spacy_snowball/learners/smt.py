"""Snowball-SMT: a context is a sequence, and patterns may skip terms (Agichtein, Eskin and Gravano 2000)."""

from array import array
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from ..arrays import Ints, group_max, group_sum
from ..candidates.context import SIDE_TERMS, Context, slot
from ..candidates.table import Candidates
from .protocol import Beliefs, Pattern, Scores
from .smt_tree import Mixed, fit
from .thresholds import Thresholds

PADDING = "¶"  # beyond the terms that a context holds
WILDCARD, EITHER_ARGUMENT = "*", "[?]"
MIN_MASS = 1e-4  # A node that the posterior trusts less is not kept.
MIN_PATTERN_VOTE = 0.01  # A node that adds less to a confidence is not shown as a pattern.
BLOCK_ROWS = 1 << 15


@dataclass(frozen=True, kw_only=True)
class SMTSettings(Thresholds):
    promote_at: float = 0.6
    min_confidence: float = 0.6
    window: int = 0  # terms before the first argument
    depth: int = 8  # terms read in all, the arguments included
    max_wildcards: int = 1  # in a row
    smoothing: float = 0.5  # the Dirichlet prior's α
    min_support: int = 2  # distinct facts behind a node; with 1, the model holds the examples' words in order
    max_statements: int = 3  # learned from, for each fact that the user did not give

    def __post_init__(self) -> None:
        super().__post_init__()
        self.require("max_wildcards", least=0, most=3)
        # With fewer wildcards, no tree could skip the left context.
        self.require("window", least=0, most=min(self.max_wildcards, SIDE_TERMS))
        self.require("depth", least=self.window + 2, most=14)  # Work nearly doubles with each further term.
        self.require("smoothing", least=1e-6, most=1e6)
        self.require("min_support", "max_statements", least=1)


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
class SMTScorer:
    name: ClassVar[str] = "smt"

    patterns: Sequence[Pattern]
    pattern_nodes: Ints  # (patterns,), by rising vote
    tree: Mixed
    terms: dict[str, int]  # the tree's tokens
    window: int
    depth: int
    max_wildcards: int

    def score(self, candidates: Candidates) -> Scores:
        return self.score_sequences(candidates, Sequences.of(candidates.contexts, self.window, self.depth))

    def score_sequences(self, candidates: Candidates, sequences: Sequences) -> Scores:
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
        score = probability.clip(0, 1)[candidates.context]
        return Scores(score, group_max(score, candidates.fact, len(candidates.facts)), pattern[candidates.context])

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


class SMTLearner:
    """Trains from nothing in each round, on the statements of facts that are held true or false."""

    def __init__(self, candidates: Candidates, settings: SMTSettings) -> None:
        self.candidates = candidates
        self.settings = settings
        self._sequences = Sequences.of(candidates.contexts, settings.window, settings.depth)

    def learn(self, beliefs: Beliefs) -> tuple[SMTScorer, Scores]:
        candidates, settings = self.candidates, self.settings
        examples = self._examples(beliefs)
        fact = candidates.fact[examples]
        tree, probability, support, _ = fit(
            self._sequences.tokens[candidates.context[examples]],
            beliefs.true[fact],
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
        return scorer, scorer.score_sequences(candidates, self._sequences)

    def _examples(self, beliefs: Beliefs) -> Ints:
        """Take few statements of each fact, or one mistake about a much-mentioned name would outvote the seeds."""
        fact = self.candidates.fact
        known = np.flatnonzero((beliefs.true | beliefs.false)[fact])
        known = known[np.argsort(fact[known], kind="stable")]
        place_in_fact = np.arange(len(known)) - np.searchsorted(fact[known], fact[known])
        return known[(place_in_fact < self.settings.max_statements) | beliefs.given[fact[known]]]


def _describe(tree: Mixed, node: int, terms: Sequence[str], window: int) -> str:
    """Return the path to a node, such as `[1] * based in [2] …`. Whatever follows it is free."""
    path = [EITHER_ARGUMENT if position == window else WILDCARD for position in range(tree.level[node])]
    while node:
        path[tree.level[node] - 1] = terms[tree.token[node]]
        node = tree.parent[node]
    return " ".join([*path, "…"])
