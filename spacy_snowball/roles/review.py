"""Choose the patterns that a person should look at, and the examples to show."""

from collections import defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass

from ..corpus.document import Document
from ..results.outcome import Evidence
from .learning import Learned
from .marks import Keys
from .model import Fill, plausibility
from .outputs import evidence_of
from .phrases import Parsed
from .ranking import NO, YES, RolePattern
from .scoring import head_noun, key_heads

MIN_STRENGTH_ASKED = 0.5
MIN_PRECISION = 0.25  # A pattern adds to F1 if its precision is above half of F1.


@dataclass(frozen=True, slots=True)
class Question:
    """Does this pattern fill this role?"""

    pattern: RolePattern
    evidence: Sequence[Evidence]  # the phrases of the role's class that it extracts

    def verdict_from(self, gold: Mapping[str, Keys]) -> str | None:
        """Answer as a person who knew the keys would, or None if they cover none of the examples."""
        right = [
            head_noun(mention.names[0]) in key_heads(gold[mention.doc_id], self.pattern.role)
            for mention in self.evidence
            if mention.doc_id in gold
        ]
        return (YES if sum(right) >= MIN_PRECISION * len(right) else NO) if right else None


def questions(
    learned: Learned, documents: Iterable[tuple[Document, Parsed]], answered: Container[str]
) -> list[Question]:
    """Return a question for each pattern that matters, in its strongest role, from the top of the RlogF ranking."""
    strongest = {pattern.text: pattern for pattern in sorted(learned.patterns, key=lambda pattern: pattern.strength)}
    examples: dict[tuple[str, str], list[Evidence]] = defaultdict(list)
    for document, parsed in documents:
        for role in learned.model.patterns:
            for candidate in learned.model.candidates(parsed, role, relevance=1.0):
                if candidate.strength >= MIN_STRENGTH_ASKED:
                    start, end, sentence = candidate.phrase[:3]
                    fill = Fill(role, start, end, plausibility(candidate.strength), candidate.pattern, sentence)
                    examples[fill.pattern, role].append(evidence_of(fill, document, parsed))
    return [
        Question(pattern, examples[pattern.text, pattern.role])
        for pattern in learned.patterns
        if pattern is strongest[pattern.text] and pattern.text not in answered
        if (pattern.text, pattern.role) in examples
    ]
