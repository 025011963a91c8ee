"""Grow each class from its example words to the corpus's other nouns, and to entity types."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, diags_array

from ..arrays import Floats
from ..logistic import WeightedLabels, feature_matrix, fit_logistic
from .patterns import NAME
from .phrases import NUMBER, NounPhrase

NEW_WORDS = 10  # that each class takes in as teachers; a second round of them makes it drift
PENALTY = 1.0
MEMBERS_WEIGHT = 100.0  # of a class's members together, against about 1 for each other noun
HALF_MEMBER = 7.0  # times the median noun's odds; probabilities mean little, as most members are among the negatives
UNKNOWN = 0.5  # the membership of a word that was never seen
RARE = 5  # mentions after which half of that benefit of the doubt is gone
MIN_DESCRIBED = 3
MIN_CONTEXT_COUNT = 3


@dataclass(frozen=True, slots=True)
class ClassLexicon:
    """How far each noun and entity type belongs to each class, from 0 to 1."""

    classes: Sequence[str]
    memberships: Mapping[str, Sequence[float]]

    def of(self, phrase: NounPhrase) -> Sequence[float]:
        """Return how far the phrase belongs to each class. A name is also what it is described as."""
        known = self.memberships
        own = known.get(phrase.head) or known.get(phrase.label) or [UNKNOWN] * len(self.classes)
        described = [known[word] for word in phrase.descriptions if word in known]
        return list(map(max, own, *described)) if described else own

    def members(self, name: str) -> list[str]:
        """Return the words that belong to the class more than one never seen does, best first."""
        number = self.classes.index(name)
        ranked = sorted(self.memberships.items(), key=lambda item: -item[1][number])
        return [word for word, memberships in ranked if memberships[number] > UNKNOWN]


def grow_lexicon(
    phrases: Sequence[NounPhrase], classes: Mapping[str, Sequence[str]], names: Collection[str]
) -> ClassLexicon:
    """Learn from the contexts of each class's words which other nouns are like them. `names` count as their types."""
    lemmas = {phrase.word: phrase.lemma for phrase in phrases if not phrase.label}  # Names keep their plurals.
    labels = {phrase.label for phrase in phrases}
    given: dict[str, Floats] = defaultdict(lambda: np.zeros(len(classes)))
    for number, examples in enumerate(classes.values()):
        for word in examples:
            for spelling in [word] if word in labels else [word.lower(), lemmas.get(word.lower(), word.lower())]:
                given[spelling][number] = 1

    def row_name(phrase: NounPhrase) -> str:
        if phrase.head in names and phrase.head not in given:
            return phrase.label or NAME
        return lemmas.get(phrase.head, phrase.head) if phrase.label else phrase.head

    mentions, words = feature_matrix([row_name(phrase)] for phrase in phrases)
    contexts, _ = feature_matrix(map(_contexts, phrases), MIN_CONTEXT_COUNT)
    counts = mentions.sum(axis=0, dtype=float)
    members = np.array([given.get(word, np.zeros(len(classes))) for word in words])
    lifts = _bootstrap(_unit_ppmi((mentions.T @ contexts).astype(float)), members, counts)

    memberships = lifts**2 / (lifts**2 + HALF_MEMBER**2) * lifts / lifts.max(axis=1, keepdims=True)
    doubt = (1 - memberships.max(axis=1)) * UNKNOWN * RARE / (RARE + counts)
    # What the user gave overrides what was learned, and a word's other forms share its row.
    table = dict(zip(words, memberships + doubt[:, None], strict=True)) | given
    table |= {label: np.eye(len(classes))[number] for label, number in _entity_types(phrases, table)} | given
    table = {word: table[lemma] for word, lemma in lemmas.items() if lemma in table} | table
    return ClassLexicon(tuple(classes), {word: row.round(3).tolist() for word, row in table.items()})


def _contexts(phrase: NounPhrase) -> Collection[str]:
    return dict.fromkeys((*(pattern.frame for pattern in phrase.patterns), *phrase.traits)).keys()


def _unit_ppmi(counts: csr_array) -> csr_array:
    """Turn (words, contexts) counts into rows of length 1, trusting rare contexts and single occurrences less."""
    cells = counts.tocoo()
    context_totals = cells.sum(axis=0) ** 0.75
    expected = cells.sum(axis=1)[cells.row] * context_totals[cells.col] / context_totals.sum()
    cells.data = np.maximum(np.log(cells.data / expected), 0) * cells.data / (cells.data + 1)
    return csr_array(diags_array((cells.power(2).sum(axis=1) + 1e-9) ** -0.5) @ cells)


def _bootstrap(vectors: csr_array, members: Floats, counts: Floats) -> Floats:
    """Tell each class's members from all other nouns, take in the likeliest, and do it again.

    Return the (words, classes) odds of membership, as multiples of the median word's.
    """
    trust = np.log1p(counts) / 3

    def lifts_of(column: Floats) -> Floats:
        weights = trust * ((counts > 1) + column * MEMBERS_WEIGHT / max(column.sum(), 1))
        scores = vectors @ fit_logistic(vectors, WeightedLabels.of(column, weights), PENALTY)[0]
        return np.exp(scores - np.median(scores))

    lifts = np.apply_along_axis(lifts_of, 0, members)
    merit = lifts.max(axis=1) * counts / (counts + 3) * ~members.any(axis=1)
    grown = members.copy()
    for number in range(members.shape[1]):
        hopeful = np.flatnonzero((lifts.argmax(axis=1) == number) & (merit > HALF_MEMBER / 2))
        grown[hopeful[np.argsort(-merit[hopeful])[:NEW_WORDS]], number] = 1
    return np.apply_along_axis(lifts_of, 0, grown)


def _entity_types(phrases: Sequence[NounPhrase], known: Mapping[str, Floats]) -> set[tuple[str, int]]:
    """Pair a class with an entity type if each is the other's commonest partner in "Ann Lee, the pilot"."""
    pairs = Counter(
        (phrase.label, int(known[word].argmax()))
        for phrase in phrases
        for word in phrase.descriptions
        if phrase.label not in (NAME, NUMBER) and word in known and known[word].max() > UNKNOWN
    )
    commonest: dict[object, tuple[str, int]] = {}
    for pair, count in pairs.most_common():
        if count >= MIN_DESCRIBED:
            for side in pair:
                commonest.setdefault(side, pair)
    return {(label, number) for label, number in commonest.values() if commonest[label] == commonest[number]}
