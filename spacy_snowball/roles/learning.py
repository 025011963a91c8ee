"""Learn a role model from parsed documents: classes, then patterns, then a scorer for what they extract."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from scipy.sparse import csr_array, diags_array

from ..arrays import Bools, Floats
from ..errors import SnowballError
from ..logistic import Linear, WeightedLabels, feature_matrix, fit_logistic, sigmoid
from .inputs import Classes, Mark, head_noun, key_heads
from .lexicon import grow_lexicon
from .model import Candidate, RoleModel, document_features, plausibility
from .phrases import Parsed
from .ranking import Expansion, RolePattern, Tally, apply_verdicts, assign, expand

PENALTY = 1.5
MIN_FEATURE_COUNT = 2
NAME_ODDS = 2


@dataclass(frozen=True, slots=True)
class RoleFit:
    model: RoleModel
    patterns: Sequence[RolePattern]  # by RlogF


def learn_roles(
    documents: Sequence[Parsed],
    marks: Sequence[Mark],
    classes: Classes,
    *,
    verdicts: Mapping[str, str] | None = None,
    expansion: Expansion | None = None,
) -> RoleFit:
    """Learn from the marks' keys if they have any, and else from relevance alone. `verdicts` are by pattern."""
    check_marks(marks, classes)
    names = _names(documents)
    phrases = [phrase for parsed in documents for phrase in parsed.phrases]
    _check_words(classes, {word for phrase in phrases for word in (phrase.word, phrase.lemma, phrase.label)})
    tally = Tally(documents, grow_lexicon(phrases, classes.words, names))
    relevant = np.array([mark.relevant for mark in marks], dtype=bool)
    in_relevant = relevant[tally.document]
    answers = {role: _answers(marks, role) for role in classes.roles}
    head_of = cache(head_noun)

    patterns = []
    for role, heads in answers.items():
        is_key = heads and [
            head_of(p.word) in heads.get(n, ()) for n, p in zip(tally.document.tolist(), phrases, strict=True)
        ]
        patterns += assign(tally, in_relevant, role, np.array(is_key) if is_key else None)
    if expansion:
        added = expand(expansion, patterns, tally, in_relevant)
        patterns = list({(pattern.text, pattern.role): pattern for pattern in patterns + added}.values())
    patterns = apply_verdicts(patterns, verdicts or {}, tally, in_relevant, classes.roles)
    patterns.sort(key=lambda pattern: (-pattern.rlogf, -pattern.strength, pattern.text))
    if not patterns:
        raise SnowballError(
            f"No pattern sets the {relevant.sum():,} relevant documents apart from the {(~relevant).sum():,} others. "
            "Add documents, check that the marks are not swapped, or give example words that the texts often use."
        )

    relevance, unseen = learn_relevance(documents, relevant, names)
    strengths = {role: {p.text: p.strength for p in patterns if p.role == role} for role in classes.roles}
    model = RoleModel(tally.lexicon, relevance, strengths, scorers={})
    scorers = {}
    for role, heads in answers.items():
        taught = [(n, c) for n in heads or range(len(marks)) for c in model.candidates(documents[n], role, unseen[n])]
        # Without keys, a strong pattern in a relevant document stands in for a right answer.
        targets = [
            head_of(c.phrase.word) in heads[n] if heads else relevant[n] * plausibility(c.strength) for n, c in taught
        ]
        if taught:
            scorers[role] = _fit_scorer([candidate for _, candidate in taught], np.array(targets, dtype=float), names)
    return RoleFit(replace(model, scorers=scorers), patterns)


def check_marks(marks: Sequence[Mark], classes: Classes, *, keys: bool = False) -> None:
    """Refuse marks that can teach nothing. This needs no parse, so it can come first."""
    relevant = sum(mark.relevant for mark in marks)
    if relevant in (0, len(marks)):
        raise SnowballError(
            f"{relevant:,} of the {len(marks):,} documents are marked relevant. "
            "Patterns are found by contrast, so give both kinds: about as many of one as of the other."
        )
    if keys or any(mark.keys is not None for mark in marks):
        filled = {role for mark in marks for role, entities in (mark.keys or {}).items() if entities}
        if missing := [role for role in classes.roles if role not in filled]:
            raise SnowballError(
                f"No document's `roles` field has a key for {missing[0]!r}; those with keys are {sorted(filled)}. "
                "Name the class as the keys do, or learn without keys."
            )


def _check_words(classes: Classes, seen: set[str]) -> None:
    for role in classes.roles:
        if not any(word in seen or word.lower() in seen for word in classes.words[role]):
            raise SnowballError(
                f"No example word of {role!r}, such as {classes.words[role][0]!r}, heads a noun phrase in the corpus. "
                "Give single nouns, spelled as the texts spell them."
            )


def _names(documents: Sequence[Parsed]) -> set[str]:
    """Return the words that the tagger mostly takes for names. A model gives them no weight."""
    named = Counter(word for parsed in documents for word in parsed.names)
    common: Counter[str] = Counter()
    for parsed in documents:
        words = {word for sentence in parsed.sentences for word in sentence.words}
        common.update(words.union(phrase.word for phrase in parsed.phrases if not phrase.label))
    return {word for word, count in named.items() if count > NAME_ODDS * common[word]}


def _answers(marks: Sequence[Mark], role: str) -> dict[int, set[str]]:
    """Return the right head nouns of each document that has keys."""
    return {n: key_heads(mark.keys, role) for n, mark in enumerate(marks) if mark.keys is not None}


def _fit_scorer(candidates: Sequence[Candidate], targets: Floats, names: Collection[str]) -> Linear:
    matrix, features = feature_matrix((candidate.features for candidate in candidates), MIN_FEATURE_COUNT)
    kept = [n for n, feature in enumerate(features) if feature.partition(":")[2] not in names]
    return Linear.of((features[n] for n in kept), *fit_logistic(matrix[:, kept], WeightedLabels.of(targets), PENALTY))


FOLDS = 5
RELEVANCE_PENALTY = 30.0
MIN_DOCUMENTS = 3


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
        weights, bias = _fit(matrix[~held], relevant[~held])
        unseen[held] = sigmoid(matrix[held] @ weights + bias)
    return Linear.of(words, *_fit(matrix, relevant)), unseen


def _fit(matrix: csr_array, relevant: Bools) -> tuple[Floats, float]:
    """Scale each feature by its naive Bayes log ratio first, which helps on few documents."""
    inside, outside = matrix.T @ relevant + 1, matrix.T @ ~relevant + 1
    ratios = np.log(inside / inside.sum() * outside.sum() / outside)
    weights, bias = fit_logistic(matrix @ diags_array(ratios), WeightedLabels.of(relevant), RELEVANCE_PENALTY)
    return weights * ratios, bias
