"""Score a table against gold rows, or fills against answer keys."""

import hashlib
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import NormalDist

import numpy as np
from scipy.sparse.csgraph import structural_rank

from ..entities.mentions import DOCUMENT, FORM, SENTENCE_START, START, MentionTable
from ..errors import SnowballError
from ..lang.lexicon import Lexicon
from ..logistic import feature_matrix
from ..progress import logger
from ..result import Row
from ..roles.fills import FILLS, read_fills, read_roles
from ..roles.inputs import Keys, head_noun, key_heads, read_gold
from ..roles.patterns import WORDS
from .gold import Gold, GoldColumn

LEVELS = range(11)


@dataclass(frozen=True, slots=True, kw_only=True)
class Score:
    """A share of nothing is None."""

    right: int
    judged: int
    wanted: int

    @property
    def precision(self) -> float | None:
        return self.right / self.judged if self.judged else None

    @property
    def recall(self) -> float | None:
        return self.right / self.wanted if self.wanted else None

    @property
    def f1(self) -> float | None:
        return 2 * self.right / (self.judged + self.wanted) if self.wanted else None


@dataclass(frozen=True, slots=True, kw_only=True)
class TableScores:
    """`listed` is the Ideal metric over every gold key, and `levels` over those seen at least so many times."""

    plain: Score
    listed: Score
    levels: Mapping[int, Score]

    def lines(self) -> list[tuple[str, int | None, Score]]:
        """Return each score with its metric and its level of occurrence."""
        return [
            ("plain", None, self.plain),
            ("ideal", None, self.listed),
            *(("ideal", level, score) for level, score in self.levels.items()),
        ]


def score_table(
    rows: Sequence[Row], gold: Gold, given: Sequence[Sequence[str]], key: int, occurrences: Mapping[str, int]
) -> TableScores:
    keys = gold.columns[key].keys
    given_keys = {keys[row] for cells in given for row in gold.columns[key].find(cells[key])}
    verdicts = _best_row_is_right(rows, gold, key)

    def ideal(wanted: set[str], seen: set[str]) -> Score:
        judged = (wanted - given_keys) & verdicts.keys()
        return Score(right=sum(verdicts[k] for k in judged & seen), judged=len(judged), wanted=len(wanted - given_keys))

    def seen_at_least(times: int) -> set[str]:
        return {name for name, count in occurrences.items() if count >= times}

    # As in the paper, a value that the corpus never puts beside its key is wrong.
    levels = {level: ideal(seen_at_least(level), seen_at_least(1)) for level in LEVELS}
    return TableScores(
        plain=_plain_score(without_given(rows, given, gold.lexicon), gold, given),
        listed=ideal(set(keys), set(keys)),
        levels={level: score for level, score in levels.items() if score.wanted},
    )


def without_given(rows: Sequence[Row], given: Sequence[Sequence[str]], lexicon: Lexicon) -> Sequence[Row]:
    """Go by the names, not by `round`: that a fuller name is a seed's is the learner's guess, and may be wrong."""
    own = Gold(given, lexicon, similarity=1)
    return [row for row in rows if not own.find(row.cells)] if given else rows


def _plain_score(rows: Sequence[Row], gold: Gold, given: Sequence[Sequence[str]]) -> Score:
    """Take the gold as complete. A fact found twice counts once."""
    known = {fact for cells in given for fact in gold.find(cells)}
    wanted = len(set(gold.facts) - known)
    right = wrong = 0
    for row in rows:
        facts = gold.find(row.cells)
        if new := facts - known:
            known.add(min(new))
            right += 1
        elif not facts:
            wrong += 1
    return Score(right=right, judged=right + wrong, wanted=wanted)


def _best_row_is_right(rows: Sequence[Row], gold: Gold, key: int) -> dict[str, bool]:
    """Judge the most confident row about each gold key. Any gold row with that key will do."""
    column = gold.columns[key]
    verdicts: dict[str, bool] = {}
    for row in sorted(rows, key=lambda row: -row.confidence):
        for name in {column.keys[number] for number in column.find(row.cells[key])} - verdicts.keys():
            verdicts[name] = any(fact[key] == name for fact in gold.find(row.cells))
    return verdicts


Sentence = tuple[int, int]  # its document and its start


def count_occurrences(gold: Gold, key: int, tables: Iterable[MentionTable]) -> Counter[str]:
    """Return, for each gold key that is mentioned at all, the number of sentences that hold a true row about it.

    Mentions of every label count, so that a name with the wrong label is a miss and not an excuse.
    """
    keys = gold.columns[key].keys
    counts: Counter[str] = Counter()
    for table in tables:
        by_column = [_mentions_by_row(column, table) for column in gold.columns]
        together = set()
        for sentence, row in by_column[key]:
            counts.setdefault(keys[row], 0)
            mentions = [column.get((sentence, row), set()) for column in by_column]
            # One "Ashland" cannot be both the firm and its town.
            if all(mentions) and len(set.union(*mentions)) >= len(mentions):
                together.add((sentence, keys[row]))
        counts.update(name for _, name in together)
    return counts


def _mentions_by_row(column: GoldColumn, table: MentionTable) -> dict[tuple[Sentence, int], set[int]]:
    """Return where the mentions start that stand for a gold row's cell, by sentence and gold row."""
    found = [column.find(form.key) | column.find(form.own_key) for form in table.forms]
    is_listed = np.array(list(map(bool, found)), dtype=bool)[table.rows[:, FORM]]
    mentions = defaultdict(set)
    for document, sentence, start, form in table.rows[is_listed][:, [DOCUMENT, SENTENCE_START, START, FORM]].tolist():
        for row in found[form]:
            mentions[(document, sentence), row].add(start)
    return mentions


Z_95 = NormalDist().inv_cdf(0.975)


def draw_sample(rows: Sequence[Row], size: int, seed: int) -> list[Row]:
    """Return random rows.

    Each row draws its lot from its own cells. So a larger sample extends a smaller one, and most of a sample, with
    the work of judging it, outlives a change to the table.
    """
    return sorted(rows, key=lambda row: hashlib.sha256(ascii((seed, row.cells)).encode()).digest())[:size]


def wilson_interval(right: int, judged: int) -> tuple[float, float]:
    """Return the 95% interval of a share (Wilson 1927)."""
    centre = (right + Z_95**2 / 2) / (judged + Z_95**2)
    margin = Z_95 * math.sqrt(right * (judged - right) / judged + Z_95**2 / 4) / (judged + Z_95**2)
    return max(centre - margin, 0.0), min(centre + margin, 1.0)


PRONOUNS = frozenset(WORDS["pronouns"] + WORDS["relative_pronouns"])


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
        scores[role] = Score(right=right, judged=right + wrong, wanted=total)
    return scores


def _matched(heads: set[str], entities: Iterable[set[str]]) -> int:
    """Return how many entities can each be given a head of their own."""
    hits = [hit for entity in entities if (hit := entity & heads)]
    return int(structural_rank(feature_matrix(hits)[0])) if len(hits) > 1 else len(hits)


def evaluate_fills(folder: Path, gold_path: Path) -> Mapping[str, Score]:
    """Score the folder's fills, on the documents that the gold has keys for."""
    fills, (gold, optional) = read_fills(folder), read_gold(gold_path)
    filled = {doc_id for doc_id, _, _ in fills}
    if filled and filled.isdisjoint(gold):
        raise SnowballError(
            f"No document of {folder / FILLS}, such as {min(filled)!r}, is in {gold_path}, which has {min(gold)!r}. "
            "Run `extract` on the gold's documents first, and give them an `id`."
        )
    if unjudged := filled - gold.keys():
        logger.warning(f"{len(unjudged):,} documents with fills are not in the gold, such as {min(unjudged)!r}.")
    roles = read_roles(folder)
    if strays := set(roles) - {role for keys in gold.values() for role in keys}:
        raise SnowballError(f"{gold_path} has no keys for the role {min(strays)!r}. Name its roles as the classes do.")
    return score_fills(fills, gold, optional, roles)
