"""Judge how likely a document is to be relevant, since new text comes unmarked."""

from collections.abc import Collection, Sequence

import numpy as np
from scipy.sparse import csr_array, diags_array

from ..arrays import Bools, Floats
from .linear import Features, Linear, feature_matrix, fit_logistic, predict
from .phrases import Parsed

FOLDS = 5
PENALTY = 30.0
MIN_DOCUMENTS = 3


def document_features(parsed: Parsed) -> Features:
    words = [word for sentence in parsed.sentences for word in sentence.words]
    return dict.fromkeys(words + [pattern.frame for phrase in parsed.phrases for pattern in phrase.patterns], 1.0)


def learn_relevance(documents: Sequence[Parsed], relevant: Bools, names: Collection[str]) -> tuple[Linear, Floats]:
    """Return the classifier, and what it would say of each document had it not seen it."""
    rows = ([word for word in document_features(parsed) if word not in names] for parsed in documents)
    matrix, words = feature_matrix(rows, MIN_DOCUMENTS)
    folds = np.zeros(len(relevant), dtype=int)
    for group in (relevant, ~relevant):  # Neighbours often tell one story, so they stay together.
        folds[group] = np.arange(group.sum()) * FOLDS // group.sum()
    unseen = np.zeros(len(relevant))
    for fold in np.unique(folds):
        held = folds == fold
        unseen[held] = predict(matrix[held], _fit(matrix[~held], relevant[~held]))
    return Linear.of(words, _fit(matrix, relevant)), unseen


def _fit(matrix: csr_array, relevant: Bools) -> Floats:
    """Scale each feature by its naive Bayes log ratio first, which helps on few documents."""
    inside, outside = matrix.T @ relevant + 1, matrix.T @ ~relevant + 1
    ratios = np.log(inside / inside.sum() * outside.sum() / outside)
    return fit_logistic(matrix @ diags_array(ratios), relevant.astype(float), PENALTY) * np.append(ratios, 1)
