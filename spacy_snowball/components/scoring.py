"""The scorer behind `nlp.evaluate`."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from spacy.scorer import PRFScore
from spacy.training import Example

from .records import relations


def score_relations(examples: Iterable[Example], **_: Any) -> dict[str, Any]:
    """Compare the labels and character offsets of relations. Gold ones go on the reference Doc."""
    total = PRFScore()
    by_label: dict[str, PRFScore] = defaultdict(PRFScore)
    for example in examples:
        found, gold = ({(r.label, r.offsets) for r in relations(doc)} for doc in (example.predicted, example.reference))
        total.score_set(found, gold)
        for label in {label for label, _ in found | gold}:
            by_label[label].score_set({r for r in found if r[0] == label}, {r for r in gold if r[0] == label})
    return {
        "snowball_p": total.precision,
        "snowball_r": total.recall,
        "snowball_f": total.fscore,
        "snowball_per_type": {label: score.to_dict() for label, score in by_label.items()},
    }
