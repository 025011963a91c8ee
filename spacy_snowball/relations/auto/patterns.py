"""A corpus's patterns: which statements have them, what is expected of each, and which words are related."""

from itertools import compress

import numpy as np
from scipy.sparse import csr_array

from ...arrays import Bools, Floats, Ints
from ...execution.cache import digest, digest_of_lines, stage
from ..corpus import AnnotatedCorpus
from ..statements import Statements
from .features import (
    GENERAL,
    LENGTH,
    NAME,
    NEAR,
    PATH,
    PATH_WORD,
    PHRASE,
    SETTING,
    SKIPPED_NAME,
    STEP,
    WORD,
    MapBatches,
    recurring_patterns,
)
from .incidence import Incidence, with_ones
from .settings import PatternSettings

# Enough statements to stand for all, in estimating how common a pattern is.
BACKGROUND_SIZE = 20_000
# A word's vector counts half once it has been seen this often.
HALF_SEEN = 4
# A word is a kind of name, and no name itself, if this many entities have it and the prose uses it too.
FEWEST_NAMED = 4
# With fewer documents than this, a pattern may be of one of them alone.
MANY_DOCUMENTS = 20


def fetch_patterns(statements: Statements, corpus: AnnotatedCorpus) -> tuple[csr_array, list[str]]:
    """Return a boolean (statements, features) matrix and its features, from the cache if it has them."""

    def key() -> str:
        arrays = (statements.context, statements.fact, statements.facts, statements.document)
        texts = (statements.contexts.packed, statements.names, statements.paths)
        return digest(
            *(one.tobytes() for one in arrays), *map(digest_of_lines, texts), statements.schema, statements.lexicon
        )

    columns, ends, features = corpus.computed(shared_patterns, statements, corpus.map_batches, key=key)
    return csr_array((np.ones(len(columns), bool), columns, ends), (len(statements), len(features))), list(features)


@stage(version=1)
def shared_patterns(statements: Statements, map_batches: MapBatches) -> tuple[Ints, Ints, list[str]]:
    """Keep only the patterns that several entities share, so that none spells out a sentence or a name."""
    matrix, features = recurring_patterns(statements, map_batches)
    kinds = np.array([feature[0] for feature in features])
    spread_over = [*statements.facts[statements.fact].T]
    spread_over += [statements.document] if statements.document.max(initial=0) >= MANY_DOCUMENTS else []
    breadth = np.min([_distinct(matrix, groups) for groups in spread_over], axis=0)
    shared = set(compress(features, breadth > 1))
    for n in np.flatnonzero(kinds == NAME).tolist():
        word = features[n].rpartition(" ")[2]
        breadth[n] *= not word[0].isalpha() or f"{WORD}… {word} …" in shared
    is_kept = (breadth >= np.where(kinds == NAME, FEWEST_NAMED, 2)) | np.isin(kinds, [LENGTH, STEP, SKIPPED_NAME])
    matrix = matrix[:, is_kept]
    return matrix.indices, matrix.indptr, list(compress(features, is_kept))


class PatternTable:
    """`matrix` is (statements, features), and `words` are the features that have `vectors`."""

    def __init__(self, statements: Statements, settings: PatternSettings) -> None:
        assert statements.patterns
        matrix, features = statements.patterns
        self.features, self.kinds = np.array(features, dtype=object), np.array([feature[0] for feature in features])
        self.words = np.flatnonzero(np.isin(self.kinds, [NEAR, PATH_WORD]))
        self._uses = matrix[:, self.words].tocsc()
        self.vectors = self._word_vectors(matrix, settings.dimensions) * settings.shared_spread**0.5
        self.matrix = Incidence(matrix)
        costs = {LENGTH: settings.length_cost, STEP: settings.step_cost, SKIPPED_NAME: settings.skip_cost}
        self.expected = -np.array([costs.get(kind, 0.0) for kind in self.kinds.tolist()])
        self.spread = np.where(np.isin(self.kinds, [PATH, PATH_WORD]), settings.path_spread, settings.spread)
        self.spread[np.isin(self.kinds, list(costs))] = settings.path_spread**2
        self.spread[self.kinds == NAME] = 0
        self.background = np.flatnonzero(
            np.random.default_rng(0).random(len(statements)) * len(statements) < BACKGROUND_SIZE
        )

    def having(self, pattern: str) -> Bools:
        """Mark the features that a pattern's text names."""
        return np.isin(self.features, [kind + pattern for kind in (PHRASE, WORD, PATH)])

    def uses(self, word: int) -> Ints:
        """Return the statements that have the nth of the `words`."""
        return np.unique(self._uses.indices[self._uses.indptr[word] : self._uses.indptr[word + 1]])

    def _word_vectors(self, matrix: csr_array, dimensions: int) -> Floats:
        """Return (words, dimensions). Words are related if they link like names in like grammar.

        These are the leading singular vectors of the words' positive mutual information with those surroundings.
        """
        from scipy.sparse.linalg import svds

        is_frame = np.array([" * " in feature or "… …" in feature for feature in self.features], bool)
        surroundings = np.flatnonzero(np.isin(self.kinds, [NAME, GENERAL, SETTING]) | is_frame)
        uses = with_ones(self._uses.T, np.float32)
        counts = (uses @ with_ones(matrix[:, surroundings], np.float32)).tocoo().astype(np.float64)
        if not 0 < 2 * dimensions < min(counts.shape) or not counts.nnz:
            return np.zeros((len(self.words), 0))
        smoothed = counts.sum(axis=0) ** 0.75
        lift = counts.data * smoothed.sum() / counts.sum(axis=1)[counts.row] / smoothed[counts.col]
        counts.data = np.log(lift).clip(0) * np.log1p(counts.data)
        left, strength, _ = svds(counts.tocsr(), dimensions, v0=np.ones(min(counts.shape)))
        vectors = left * np.sqrt(strength)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9
        seen = uses.sum(axis=1)
        return (vectors - vectors.mean(axis=0)) * (seen / (seen + HALF_SEEN))[:, None]


def _distinct(matrix: csr_array, groups: Ints) -> Ints:
    """Return, for each feature, in how many groups of statements it is seen."""
    by_group = csr_array((np.ones(len(groups), bool), (groups, np.arange(len(groups))))) @ matrix
    return np.bincount(by_group.indices, minlength=matrix.shape[1])
