"""Score fills against answer keys by head noun, as is usual for MUC-4: "armed men" is "5 armed men"."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from scipy.sparse.csgraph import structural_rank

from .linear import feature_matrix
from .marks import Keys
from .patterns import WORDS

AFTER_HEAD = re.compile(rf",\s|[(\[]|\s(?:--?|[–—]|{'|'.join(WORDS['after_head'] + WORDS['relative_pronouns'])})\s")
NOT_IN_HEAD = re.compile(rf"{WORDS['possessive_marker']}\b|\.")
PRONOUNS = frozenset(WORDS["pronouns"] + WORDS["relative_pronouns"])


@dataclass(frozen=True, slots=True)
class Score:
    """Counts for one role."""

    right: int
    wrong: int
    gold: int

    @property
    def precision(self) -> float:
        return self.right / max(self.right + self.wrong, 1)

    @property
    def recall(self) -> float:
        return self.right / max(self.gold, 1)

    @property
    def f1(self) -> float:
        return 2 * self.right / max(self.right + self.wrong + self.gold, 1)


def head_noun(phrase: str) -> str:
    """Return the last word before any preposition, comma or bracket, without case or possessive."""
    plain = " ".join(unicodedata.normalize("NFKC", phrase).casefold().replace("’", "'").split())
    parts = (re.findall(r"\w+", NOT_IN_HEAD.sub("", part)) for part in AFTER_HEAD.split(plain))
    return next((words[-1] for words in parts if words), "")


def key_heads(keys: Keys, role: str) -> set[str]:
    return {head_noun(mention) for entity in keys.get(role, ()) for mention in entity}


def score_fills(
    fills: Iterable[tuple[str, str, str]], gold: Mapping[str, Keys], optional: Mapping[str, Keys], roles: Sequence[str]
) -> dict[str, Score]:
    """Score (document, role, text) on the documents of `gold`. A fill that is only `optional` counts neither way."""
    found: dict[tuple[str, str], set[str]] = defaultdict(set)
    for doc_id, role, text in fills:
        if text.casefold() not in PRONOUNS:
            found[doc_id, role].add(head_noun(text))
    scores = {}
    for role in roles:
        right = wrong = total = 0
        for doc_id, keys in gold.items():
            entities: dict[str, set[str]] = defaultdict(set)  # Those that are first called by one head count once.
            for mentions in keys.get(role, ()):
                entities[head_noun(mentions[0])].update(map(head_noun, mentions))
            heads = found[doc_id, role]
            right += _matched(heads, entities.values())
            wrong += len(heads.difference(key_heads(optional.get(doc_id, {}), role), *entities.values()))
            total += len(entities)
        scores[role] = Score(right, wrong, total)
    return scores


def _matched(heads: set[str], entities: Iterable[set[str]]) -> int:
    """Return how many entities can each be given a head of their own."""
    hits = [hit for entity in entities if (hit := entity & heads)]
    return int(structural_rank(feature_matrix(hits)[0])) if len(hits) > 1 else len(hits)
