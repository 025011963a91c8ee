"""Count what each pattern extracts, and give patterns their roles: by affinity, keys, review or unmarked text."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Bools, Floats
from ..config import RolesOptions
from ..logistic import feature_matrix
from ..output.answers import YES
from .lexicon import ClassLexicon
from .patterns import SyntacticPattern
from .phrases import Parsed


def rlogf(relevant: Floats, total: Floats) -> Floats:
    """Return (r/n)·log2(r), for r of n extractions in relevant texts (Riloff 1996); 0 where r is at most 1."""
    return relevant / np.maximum(total, 1) * np.log2(np.maximum(relevant, 1))


def affinity(in_class: Floats, total: Floats) -> Floats:
    """Return a pattern's semantic affinity for a class (Patwardhan and Riloff 2006): RlogF, by class."""
    return rlogf(in_class, total)


def pmi(together: Floats, alone: Floats, seeded: float, sentences: int) -> Floats:
    """Return log2 of how much more often than by chance a pattern shares a sentence with a known one."""
    with np.errstate(divide="ignore"):
        return np.log2(sentences * together / np.maximum(alone * seeded, 1))


def excess(relevant: Floats, total: Floats, base_rate: float, prior: float) -> Floats:
    """Return how far r/n lies from the base rate towards 1, after adding `prior` extractions at the base rate."""
    rate = (relevant + prior * base_rate) / (total + prior)
    return np.maximum(rate - base_rate, 0) / ((1 - base_rate) or 1)


class Tally:
    """The phrases of a corpus against their patterns. Every sum has one entry for each of `patterns`."""

    def __init__(self, documents: Sequence[Parsed], lexicon: ClassLexicon) -> None:
        self.lexicon = lexicon
        self.phrases = [phrase for parsed in documents for phrase in parsed.phrases]
        self.document = np.repeat(np.arange(len(documents)), [len(parsed.phrases) for parsed in documents])
        rows = [lexicon.of(phrase) for phrase in self.phrases]
        self.memberships = np.array(rows).reshape(-1, len(lexicon.classes))  # (phrases, classes)

        by_text: dict[str, SyntacticPattern] = {}
        self._by_pattern, _ = feature_matrix(
            [by_text.setdefault(pattern.text, pattern).text for pattern in phrase.patterns] for phrase in self.phrases
        )
        self.patterns = list(by_text.values())
        self._by_frame, frames = feature_matrix(
            dict.fromkeys((pattern.frame for pattern in phrase.patterns), 1.0) for phrase in self.phrases
        )
        numbers = {frame: number for number, frame in enumerate(frames)}
        self._frame = np.array([numbers[pattern.frame] for pattern in self.patterns], dtype=int)

    def membership(self, name: str) -> Floats:
        """Return how far each phrase belongs to a class."""
        return self.memberships[:, self.lexicon.classes.index(name)]

    def own(self, values: Floats | Bools | float = 1.0) -> Floats:
        """Sum a value for each phrase over each pattern's extractions."""
        return self._by_pattern.T @ np.full(len(self.phrases), values, float)

    def pooled(self, values: Floats | Bools | float = 1.0) -> Floats:
        """Sum over the extractions of each pattern's whole frame: "was hired" learns from "hires" too."""
        return (self._by_frame.T @ np.full(len(self.phrases), values, float))[self._frame]


MIN_EXTRACTIONS = 3
MIN_RLOGF = 0.95  # Three relevant extractions of five pass, as in the paper.
PRIOR_EXTRACTIONS = 10.0
TYPICAL_STRENGTH = 2.3  # given to the pattern behind a role's typical extraction; at 1, a pattern is as likely as not
MIN_STRENGTH = 0.3
SURE_STRENGTH = 2.0  # the least for a pattern that a person, or another corpus, vouches for
MIN_KEYS_FOUND = 2


@dataclass(frozen=True, slots=True, kw_only=True)
class RolePattern:
    """A pattern in a role, and the counts behind it."""

    text: str
    role: str
    strength: float
    kind: str
    extractions: int
    relevant: int  # of those extractions
    rlogf: float
    affinity: float
    source: str  # affinity, keys, review or expansion


def assign(tally: Tally, relevant: Bools, role: str, is_key: Bools | None = None) -> list[RolePattern]:
    """Return the role's patterns. `relevant` and `is_key` say of each phrase where it stands and what it is."""
    membership = tally.membership(role)
    in_class, total = tally.pooled(membership), tally.pooled()
    # Affinity finds the class and not the event, so it is weighed by how strongly the pattern marks relevant text.
    merit = affinity(in_class, total)
    merit *= excess(tally.pooled(membership * relevant), in_class, float(relevant.mean()), PRIOR_EXTRACTIONS)
    merit *= (total >= MIN_EXTRACTIONS) & (rlogf(tally.pooled(relevant), total) >= MIN_RLOGF)
    strengths = merit * TYPICAL_STRENGTH / _typical(merit, tally, membership)
    by_keys = np.zeros_like(total) if is_key is None else tally.pooled(is_key)
    chosen = np.flatnonzero((strengths >= MIN_STRENGTH) | (by_keys >= MIN_KEYS_FOUND))
    sources = np.where(by_keys >= MIN_KEYS_FOUND, "keys", "affinity")
    return [
        replace(pattern, strength=round(float(strengths[n]), 3), source=str(sources[n]))
        for n, pattern in zip(chosen, describe(tally, relevant, role, chosen.tolist()), strict=True)
    ]


def describe(tally: Tally, relevant: Bools, role: str, numbers: Sequence[int]) -> list[RolePattern]:
    """Return some of the tally's patterns with their counts, as if a person had given them the role."""
    total, inside = tally.own(), tally.own(relevant)
    ranks, affinities = rlogf(inside, total), affinity(tally.own(tally.membership(role)), total)
    return [
        RolePattern(
            text=tally.patterns[n].text,
            role=role,
            strength=SURE_STRENGTH,
            kind=tally.patterns[n].kind,
            extractions=int(total[n]),
            relevant=int(inside[n]),
            rlogf=float(ranks[n]),
            affinity=float(affinities[n]),
            source="review",
        )
        for n in numbers
    ]


def apply_verdicts(
    patterns: Sequence[RolePattern], verdicts: Mapping[str, str], tally: Tally, relevant: Bools, roles: Sequence[str]
) -> list[RolePattern]:
    """Follow a person: "no" drops a pattern, "yes" confirms its strongest role, and a role becomes its only one."""
    kept = {(p.text, p.role): p for p in patterns if verdicts.get(p.text, YES) in (YES, p.role)}
    strongest = {p.text: p.role for p in sorted(kept.values(), key=lambda p: p.strength)}
    wanted = {text: strongest.get(text) if verdict == YES else verdict for text, verdict in verdicts.items()}
    for role in roles:
        numbers = [n for n, pattern in enumerate(tally.patterns) if wanted.get(pattern.text) == role]
        for pattern in describe(tally, relevant, role, numbers):
            strength = max(pattern.strength, kept.get((pattern.text, role), pattern).strength)
            kept[pattern.text, role] = replace(pattern, strength=strength)
    return list(kept.values())


def _typical(merit: Floats, tally: Tally, membership: Floats) -> float:
    """Return the mean score of an extraction, weighted by that score. It sets a scale that suits any size of corpus."""
    return float(tally.own(membership**2) @ merit**2 / (tally.own(membership) @ merit)) if merit.any() else 1.0


# Where all the text is on topic, good patterns meet known ones only as often as chance has it: a PMI of about 0.
MIN_PMI = -1.0


@dataclass(frozen=True, slots=True)
class Expansion:
    """Unmarked text, and the most patterns that each role may take from it."""

    documents: Sequence[Parsed]
    limit: int = RolesOptions().added_patterns
    checked: bool = True  # Unlike the paper, refuse what the marked corpus speaks against.


def expand(expansion: Expansion, known: Sequence[RolePattern], marked: Tally, relevant: Bools) -> list[RolePattern]:
    """Return the patterns to add. Their counts are those of the unmarked text."""
    tally = Tally(expansion.documents, marked.lexicon)
    seeds = {(pattern.text, pattern.role) for pattern in known if pattern.strength >= 1}
    total = tally.own()
    on_topic = (total >= MIN_EXTRACTIONS) & (_pmi_with(tally, {text for text, _ in seeds}) >= MIN_PMI)
    other = affinity(tally.own(1 - tally.memberships.max(axis=1)), total)
    added = []
    for role in dict.fromkeys(pattern.role for pattern in known):
        affinities = affinity(tally.own(tally.membership(role)), total)
        refused = _refused_frames(marked, relevant, role) if expansion.checked else set()
        hopeful = np.flatnonzero(on_topic & (affinities > other))
        ranked = hopeful[np.argsort(-affinities[hopeful], kind="stable")].tolist()
        new = [
            n for n in ranked if (tally.patterns[n].text, role) not in seeds and tally.patterns[n].frame not in refused
        ]
        added += describe(tally, np.zeros(len(tally.phrases), dtype=bool), role, new[: expansion.limit])
    return [replace(pattern, source="expansion") for pattern in added]


def _pmi_with(tally: Tally, seeds: set[str]) -> Floats:
    """Count sentences. A seed on the pattern's own word is no evidence: "fired <dobj>" always meets "<subj> fired"."""
    sentences: dict[tuple[int, int], set[SyntacticPattern]] = defaultdict(set)
    for document, phrase in zip(tally.document.tolist(), tally.phrases, strict=True):
        sentences[document, phrase.sentence].update(phrase.patterns)
    alone: Counter[str] = Counter()
    together: Counter[str] = Counter()
    seeded = 0
    for patterns in sentences.values():
        triggers = {pattern.trigger for pattern in patterns if pattern.text in seeds}
        seeded += bool(triggers)
        alone.update({pattern.text for pattern in patterns})
        together.update({pattern.text for pattern in patterns if triggers - {pattern.trigger}})
    counts = ([counter[pattern.text] for pattern in tally.patterns] for counter in (together, alone))
    return pmi(np.array(next(counts)), np.array(next(counts)), seeded, len(sentences))


def _refused_frames(marked: Tally, relevant: Bools, role: str) -> set[str]:
    """Return the frames whose share of relevant extractions is nearer to the corpus's own than to 1."""
    membership = marked.membership(role)
    is_weak = marked.pooled(membership * relevant) < marked.pooled(membership) * (1 + relevant.mean()) / 2
    return {marked.patterns[n].frame for n in np.flatnonzero(is_weak)}
