"""Find more patterns in text that has no marks (Patwardhan and Riloff 2006)."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Bools, Floats
from .formulas import affinity, pmi
from .patterns import Pattern
from .phrases import Parsed
from .ranking import MIN_EXTRACTIONS, RolePattern, describe
from .tally import Tally

ADDED_PATTERNS = 50
# Where all the text is on topic, good patterns meet known ones only as often as chance has it: a PMI of about 0.
MIN_PMI = -1.0


@dataclass(frozen=True, slots=True)
class Expansion:
    """Unmarked text, and the most patterns that each role may take from it."""

    documents: Sequence[Parsed]
    limit: int = ADDED_PATTERNS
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
    sentences: dict[tuple[int, int], set[Pattern]] = defaultdict(set)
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
